"""Arguments that are odd or wrong. A call may refuse them, but only with a `ValueError`."""

import numpy as np
from hypothesis import strategies as st

DTYPES = [bool, np.uint8, np.int8, np.uint16, np.int16, np.uint64, np.float16, np.float32, ">f8"]
EXTREMES = [0, -1, 1e-300, 1e300, 2**31, 2**63, 10**30, np.nan, np.inf, -np.inf]


def mostly(usual, odd):
    """Odd one time in six, so that most calls get past their checks and reach the kernels."""
    return st.integers(0, 5).flatmap(lambda roll: odd if roll == 5 else usual)


def numbers(low, high):
    return mostly(st.floats(low, high), st.sampled_from([*EXTREMES, None, "1", [1, 2]]))


def counts(low, high):
    return mostly(st.integers(low, high), st.sampled_from([*EXTREMES, 2.5, None, "1", True]))


def shapes(axes=2, longest=24):
    return st.tuples(*[mostly(st.integers(1, longest), st.integers(0, 2))] * axes)


@st.composite
def arrays(draw, shape, high=255, dtypes=DTYPES):
    """Noise, a constant or a few levels; perhaps reversed, read-only, or with one wild value."""
    random = np.random.default_rng(draw(st.integers(0, 999)))
    levels = draw(st.sampled_from([1, 2, 3, high + 1]))
    values = random.integers(0, high + 1, levels)[random.integers(0, levels, shape)]
    array = np.asarray(values).astype(draw(st.sampled_from(dtypes)))
    if array.size and array.dtype.kind == "f" and draw(mostly(st.just(False), st.just(True))):
        with np.errstate(over="ignore"):
            array.flat[-1] = float(draw(st.sampled_from(EXTREMES)))
    array = draw(st.sampled_from([array, np.asfortranarray(array), np.flip(array)]))
    array.flags.writeable = draw(st.booleans())
    return array


def images(shape):
    channels = st.sampled_from([(), (1,), (2,), (3,), (3,), (4,), (7,)])
    return channels.flatmap(lambda last: arrays((*shape, *last)))


def boxes(shape):
    """Corners in and around an image, in any order."""
    height, width = shape
    corners = st.tuples(*(st.integers(-2, side + 2) for side in (width, height, width, height)))
    return mostly(corners, st.lists(numbers(-9, 30), min_size=3, max_size=5).map(tuple))


@st.composite
def seeds(draw, shape, highest=2):
    """A few marked pixels, or any array of about the right kind."""
    marks = np.zeros(shape, np.uint8)
    for _ in range(draw(st.integers(0, 6)) if marks.size else 0):
        marks.flat[draw(st.integers(0, marks.size - 1))] = draw(st.integers(1, highest))
    return draw(mostly(st.just(marks), arrays(shape, highest) | shapes().flatmap(arrays)))


def attempt(function, *arguments, **options):
    """A call's result, or None if it was refused. It must leave its arrays as they came."""
    given = [each for each in (*arguments, *options.values()) if isinstance(each, np.ndarray)]
    before = [array.tobytes() for array in given]
    try:
        result = function(*arguments, **options)
    except ValueError as refusal:
        # NumPy's own complaints do not tell a user which argument is at fault.
        frame = refusal.__traceback__
        while frame.tb_next:
            frame = frame.tb_next
        assert frame.tb_frame.f_globals["__name__"].startswith("segcut"), refusal
        result = None
    assert before == [array.tobytes() for array in given]
    return result
