import numpy as np

from vision import network
from vision.view import SIDE, levels


def test_two_views_shares_add_up_to_the_first_layer_as_it_was_trained():
    views = np.random.default_rng(0).integers(0, 256, (2, 3, SIDE, SIDE, 3), np.uint8)
    views[1] //= 2
    now, before = (
        (view * levels(view)[0] + levels(view)[1]).transpose(0, 3, 1, 2).reshape(9, SIDE, SIDE)
        for view in views
    )
    patches = np.concatenate([now, now - before]).reshape(18, SIDE // 2, 2, SIDE // 2, 2)
    with np.load(network.WEIGHTS.with_suffix(".npz")) as layer:
        due = np.einsum("ocij,cyixj->yxo", layer["weights"], patches) + layer["bias"]
    later, earlier = map(network.Shares, views)
    summed = (later.later + earlier.earlier).transpose(1, 2, 0)
    np.testing.assert_allclose(summed + later.later_bias + earlier.earlier_bias, due, atol=1e-3)
