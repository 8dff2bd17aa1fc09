"""Refusing, before it starts, a job that would not finish."""

from typing import NamedTuple

import psutil

from interloom.analytics.parallel import thread_count
from interloom.model.errors import InputError


class Cost(NamedTuple):
    """An estimate, good to a small factor on interactomes."""

    seconds: float = 0
    """Of processor time, on all threads together."""
    memory: float = 0
    """In bytes."""


def afford(job: str, cost: Cost, max_minutes: float, remedy: str) -> None:
    """Raise unless the job fits the free memory and the time allowed. ``remedy`` names the cheaper way."""
    free, minutes = psutil.virtual_memory().available, cost.seconds / thread_count() / 60
    if cost.memory > free:
        raise InputError(f"{job} needs about {cost.memory / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB are free. {remedy}.")
    if minutes > max_minutes:
        takes = f"{minutes:.2g} minutes" if minutes < 90 else f"{minutes / 60:,.0f} hours"
        raise InputError(f"{job} would take about {takes}. {remedy}, or raise --max-minutes from {max_minutes:g}.")
