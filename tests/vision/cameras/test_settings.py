import pytest

from vision.cameras.settings import CameraSettings


@pytest.mark.parametrize(
    ("key", "value"), [("device", -1), ("width", 100), ("timeout", 0), ("timeout", float("nan"))]
)
def test_bad_value_names_its_key(key, value):
    with pytest.raises(ValueError, match=f"^{key}: must be"):
        CameraSettings(**{key: value})
