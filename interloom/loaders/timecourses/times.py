"""Times as people write them: ``5min``, ``4 hr``, ``1h30min``, ``day 3``, ``t0``, ``01:30:00`` or a bare number."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from interloom.loaders.files import shown
from interloom.model.errors import InputError

SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86_400, "wk": 604_800}
TIME_NAMES = ("time", "timepoint", "times", "time_h", "time_min", "minute", "minutes", "hour", "hours", "day", "days")

_UNITS = {
    "s": "seconds?|secs?|s",
    "min": "minutes?|mins?|m|'",
    "h": "hours?|hrs?|hp[ift]|h",
    "d": "days?|dp[ift]|d",
    "wk": "weeks?|wks?|w",
}
_UNIT = "|".join(_UNITS.values())
_NUMBER = r"(?:\d+(?:[.,]\d+)?|\.\d+)"
_AMOUNT = rf"({_NUMBER})[ _]?({_UNIT})(?![a-z])"
_LEAD = r"(?:time[ _.]?point|time|tp|t|x)[ _.=]?"
_NAMED = rf"(days?|d|weeks?|wk|hours?|min)[ _.]?({_NUMBER})"
_WITHIN = re.compile(
    rf"(?<![a-z0-9])(?:(?:{_LEAD})?(?:(?<![a-z0-9])-)?(?:{_AMOUNT} ?)+"
    rf"|{_NAMED}|(?:time|tp|t)[ _.=]?{_NUMBER})(?![a-z0-9])"
)
_REPLICATE = re.compile(r"(?:^|[ _.-]+)(?:(?:replicate|rep|r)[ _.-]?)?\d+$|[ _.-]+[a-f]$", re.IGNORECASE)


class Time(NamedTuple):
    amount: float
    unit: str


class Heading(NamedTuple):
    """What the name of a column such as ``wt_5min_r1`` says."""

    time: str
    condition: str


def _unit(word: str) -> str:
    return next((unit for unit, spellings in _UNITS.items() if re.fullmatch(spellings, word)), "")


def parse_time(text: str) -> Time | None:
    text = re.sub(rf"^{_LEAD}", "", text.strip().casefold().replace("−", "-").replace("\u00a0", " "))
    sign, text = -1 if text.startswith("-") else 1, text.lstrip("+-")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}(?!\d).*", text):
        return None  # 1,440 may be a thousand times 1.440.
    text = text.replace(",", ".")
    if re.fullmatch(rf"{_NUMBER}(?:e[-+]?\d\d?)?", text):
        return Time(sign * float(text), "")
    if clock := re.fullmatch(r"(\d+):([0-5]\d):([0-5]\d)", text):
        return Time(sign * (60 * int(clock[1]) + int(clock[2]) + int(clock[3]) / 60), "min")
    if named := re.fullmatch(_NAMED, text):
        return Time(sign * float(named[2]), _unit(named[1]))
    if not re.fullmatch(rf"(?:{_AMOUNT}[ .]?)+", text):
        return None
    parts = [(float(number), _unit(word)) for number, word in re.findall(_AMOUNT, text)]
    unit = parts[-1][1]
    return Time(sign * sum(number * (SECONDS[each] / SECONDS[unit]) for number, each in parts), unit)


def read_times(
    cells: Sequence[str] | np.ndarray, error: Callable[[int, str], InputError], heading: str = ""
) -> tuple[np.ndarray, str]:
    """The times in the smallest unit among them, and that unit. Bare numbers take the one that ``heading`` names."""
    texts, first, codes = np.unique(np.asarray(cells, dtype=object), return_index=True, return_inverse=True)
    times = []
    for text, row in zip(texts, first, strict=True):
        if (time := parse_time(text)) is None:
            problem = f"{shown(text)} is not a time" if text else "the time is missing"
            raise error(row, f"{problem}. Write a number, or one with a unit such as 5min or 4hr.")
        times.append(time)
    usual = next(filter(None, map(_unit, re.findall("[a-z]+", heading.casefold()))), "")
    units = {time.unit or usual for time in times if time.amount}
    if "" in units and len(units) > 1:
        bare = next(at for at, time in enumerate(times) if time.amount and not time.unit)
        raise error(first[bare], f"{shown(texts[bare])} has no unit, though other times do. Add one.")
    unit = min(units, key=lambda unit: SECONDS.get(unit, 0), default=usual)
    amounts = [time.amount * SECONDS.get(time.unit or usual, 1) / SECONDS.get(unit, 1) for time in times]
    return np.array([float(f"{amount:.14g}") for amount in amounts])[codes], unit


def parse_heading(name: str) -> Heading | None:
    """The time in a column's name, and what is left without it and a replicate's number."""
    if parse_time(name) is not None:
        return Heading(name, "")
    found = list(_WITHIN.finditer(name.lower()))
    # A condition may read like a time, as D66 does; a number before a unit is the surer sign.
    found = [match for match in found if re.search(_AMOUNT, match[0])] or found
    if len(found) != 1:
        bare = re.fullmatch(rf"({_NUMBER})[ _-]+(?:replicate|rep|r)[ _]?\d+", name, re.IGNORECASE)
        return Heading(bare[1], "") if bare else None
    before, after = name[: found[0].start()], _REPLICATE.sub("", name[found[0].end() :])
    before = re.sub(r"(?i)(?<![a-z0-9])(?:replicate|rep|r)[ _]?\d+(?![a-z0-9])", "", before)
    return Heading(found[0][0], "_".join(filter(None, (part.strip(" _.-") for part in (before, after)))))
