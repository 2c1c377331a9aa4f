"""Library calls that cannot be taken in steps, but must not keep Ctrl-C waiting."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Result = TypeVar("Result")
_BRIEF = 1 << 20  # No call on so few numbers takes long.


def interruptible(function: Callable[[Any], Result], array: Any) -> Result:
    """``function(array)``, which must release the GIL. After Ctrl-C it runs on unheeded."""
    if array.size < _BRIEF:
        return function(array)
    outcome: Future[Result] = Future()

    def work() -> None:
        try:
            outcome.set_result(function(array))
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=work, daemon=True).start()  # An executor would hold up the process's exit.
    return outcome.result()


def eigh(matrix: NDArray[Any]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """All the eigenvalues, rising, and the eigenvectors of a symmetric matrix."""
    return interruptible(np.linalg.eigh, matrix)


def orthonormal(columns: NDArray[Any]) -> NDArray[np.float64]:
    """As many orthonormal columns, of which the first k span the first k given."""
    return interruptible(np.linalg.qr, columns).Q
