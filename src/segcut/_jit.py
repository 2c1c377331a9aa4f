"""The compiler options that every Numba kernel shares."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

# Kernels never allocate: without Numba's runtime they count no references and compile sooner.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}

# Casts, for use in kernels, whose numbers are annotated as plain int and float.
# An unsigned index spares the check for negative ones.
uintp = cast(Callable[[Any], int], np.uintp)
uint32 = cast(Callable[[Any], int], np.uint32)
int32 = cast(Callable[[Any], int], np.int32)
int64 = cast(Callable[[Any], int], np.int64)
float32 = cast(Callable[[Any], float], np.float32)


class _Cache(FunctionCache):
    """Numba's cache of machine code, but quicker to load from, and never a reason to fail."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first set up its whole compiler, which takes longer than a usual cut.
        # Finished code needs none of that, as long as it does not use Numba's runtime.
        try:
            return self._load_overload(sig, target_context)
        except (OSError, EOFError, UnpicklingError):
            self._forget()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError:  # A full disk. The index may now name the code of an older source.
            self._forget()

    def _forget(self) -> None:
        try:
            self.flush()
        except OSError:
            self.disable()


def kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile `function` on first use, and keep the machine code for later runs."""
    compiled = numba.njit(**options | _OPTIONS)(function)
    with suppress(RuntimeError):  # No folder is writable, so each process compiles for itself.
        compiled._cache = _Cache(function)
    return compiled


def summing_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A `kernel` that may reorder floating-point sums, so that they vectorise."""
    return kernel(function, fastmath={"reassoc", "contract"})


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a step into the kernels that call it.

    Keep it in their file: the cache does not notice an edit to another one.
    """
    options: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True}
    return numba.njit(**_OPTIONS, **options)(function)


def _prefetch(context: Any, array: Any, index: Any) -> Any:
    """In a kernel, start loading `array[index]` into the cache. Any index is safe."""

    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = target.make_array(array)(target, builder, arguments[0]).data
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), pointer)
        for_writing, every_level, is_data = flag(1), flag(3), flag(1)
        builder.call(function, [address, for_writing, every_level, is_data])

    return numba.void(array, numba.intp), generate


prefetch: Callable[..., None] = intrinsic(_prefetch)


class _WaitNotice(event.Listener):
    """Says, once a process, why a call is slow. Loading from the cache does not set it off."""

    given = False

    def on_start(self, compilation: Any) -> None:
        if not self.given and compilation.data["dispatcher"].__module__.startswith("segcut."):
            self.given = True
            logging.getLogger("segcut").warning(
                "segcut is compiling its solver for this machine. "
                "That takes some seconds; later runs reuse the result."
            )

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _WaitNotice())
