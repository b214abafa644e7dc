"""Strategies that the parsers' tests share."""

from hypothesis import strategies as st

_AWKWARD = [-1, 0, 1, 2**31, 10**30, 10**400, 1e308, "", "\ud800", "\0", "a\nb", "²", "../x"]
SCALARS = st.none() | st.booleans() | st.sampled_from(_AWKWARD) | st.floats() | st.text(max_size=5)
JSON = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@st.composite
def spoilt(draw, good):
    """The object with one of its fields, at any depth, dropped or given any other value."""
    key = draw(st.sampled_from(sorted(good)))
    rest = {name: value for name, value in good.items() if name != key}
    deeper = [spoilt(good[key])] * 3 if isinstance(good[key], dict) and good[key] else []
    values = draw(st.sampled_from([None, SCALARS, JSON, *deeper]))
    return rest if values is None else rest | {key: draw(values)}


@st.composite
def mangled(draw, good):
    """The text or bytes with a stretch cut out, or replaced by another or by anything."""
    start, other = (draw(st.integers(0, len(good))) for _ in range(2))
    anything = st.binary(max_size=4) if isinstance(good, bytes) else st.text(max_size=4)
    patch = draw(anything | st.just(good[other : other + 12]))
    return good[:start] + patch + good[start + draw(st.integers(0, 12)) :]
