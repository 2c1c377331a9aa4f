import threading

import numpy as np
import pytest

from segcut.spectral._long_calls import interruptible

LARGE = np.broadcast_to(0, 1 << 20)


def test_only_a_large_call_leaves_the_callers_thread():
    def thread(_):
        return threading.current_thread()

    assert interruptible(thread, LARGE[:9]) is threading.current_thread()
    assert interruptible(thread, LARGE).daemon


def test_its_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        interruptible(lambda _: 1 / 0, LARGE)
