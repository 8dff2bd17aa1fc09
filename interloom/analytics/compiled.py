"""The one way to compile a loop."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, overload

import numba

F = TypeVar("F", bound=Callable[..., Any])


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(*, reorder: bool = False, inline: bool = False) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, *, reorder: bool = False, inline: bool = False) -> Any:
    """Compile a function with numba on first call: serial, without the GIL, and cached where a folder is writable.

    Division by zero gives inf or NaN as in NumPy, and indices are not checked. The cache misses changes in other
    files, so a kernel calls only kernels beside it. Spread work over threads with ``parallel.map_chunks``.

    ``reorder`` lets the compiler regroup floating-point sums, which vectorises reductions; NaN and inf keep their
    meaning. ``inline`` pastes a small helper into the kernels that call it.
    """
    if function is None:
        return partial(kernel, reorder=reorder, inline=inline)
    compiled = numba.njit(
        nogil=True,
        error_model="numpy",
        fastmath={"reassoc", "contract", "nsz"} if reorder else False,
        inline="always" if inline else "never",
    )(function)
    if not numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        with suppress(RuntimeError):  # Raised when no folder is writable.
            compiled.enable_caching()
    return compiled


@kernel
def warm_up() -> None:
    """A process's first kernel takes half a second to load, whichever it is. Call this while waiting for data."""
