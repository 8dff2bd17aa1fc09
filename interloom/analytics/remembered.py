"""Precomputation that lives as long as the model values it came from."""

from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

F = TypeVar("F", bound=Callable[..., Any])


def remembered(function: F) -> F:
    """Compute ``function(*values)`` once, even under threads, and forget it when any of the values is freed.

    The arguments are model values (``Network``, ``GeneSets``), told apart by identity. The result must not refer to
    them, and callers must not change it.
    """
    root: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()
    lock = RLock()

    @wraps(function)
    def recall(*values: Any) -> Any:
        with lock:
            level = root
            for value in values:
                level = level.setdefault(value, WeakKeyDictionary())
            if function not in level:
                level[function] = function(*values)
            return level[function]

    return cast(F, recall)
