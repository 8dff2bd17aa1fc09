"""The same independent jobs on this machine's cores or on a Dask cluster."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from interloom.analytics.parallel import map_chunks
from interloom.model.errors import InputError

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Out = TypeVar("Out")


def map_jobs(
    work: Callable[[Shared, Item], Out], shared: Shared, items: Sequence[Item], label: str, scheduler: str | None = None
) -> list[Out]:
    """``work(shared, item)`` for each item, in order: on threads, or on the workers of a Dask ``scheduler``.

    ``work`` is a function at the top of a module, and its result depends on nothing but its arguments.
    """
    if scheduler is None:
        return list(
            map_chunks(lambda part: work(shared, items[part.start]), len(items), 1, label if items[1:] else None)
        )
    try:
        from interloom.analytics.workers import on_workers
    except ModuleNotFoundError as error:
        raise InputError("--scheduler needs Dask. Install it with: pip install 'interloom[dask]'") from error
    return on_workers(work, shared, items, label, scheduler)
