"""The errors Interloom raises on purpose. Each message names the bad value and what to do about it."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice


class InterloomError(Exception):
    """Something the user can put right. The command line prints it without a traceback."""


class InputError(InterloomError):
    """A file or an option cannot be used."""


class NotFoundError(InterloomError):
    """Nothing is stored under that name."""


class ConflictError(InterloomError):
    """The change would overwrite or delete something."""


class ProtectedError(ConflictError):
    """The change would delete what others attached. ``owners`` holds their runs, and None for a user's own Cypher."""

    def __init__(self, message: str, owners: set[str | None]) -> None:
        super().__init__(message)
        self.owners = owners


class DatabaseError(InterloomError):
    """The database cannot be started, reached or used."""


class UnreachableError(DatabaseError):
    """The server does not answer."""


class QueryError(InterloomError):
    """A Cypher query was refused or failed."""


class CancelledError(InterloomError):
    """The user stopped the work."""


def sample(values: Iterable[object], most: int = 5) -> str:
    """The first few values, for a message: ``a, b, c and 12 more``."""
    rest = iter(values)
    shown = ", ".join(str(value) for value in islice(rest, most))
    left = sum(1 for _ in rest)
    return f"{shown} and {left:,} more" if left else shown


def not_found(what: str, name: str, known: Iterable[str]) -> NotFoundError:
    """The error for an unknown name, with the nearest known ones."""
    folded = {option.casefold(): option for option in sorted(known)}
    containing = [option for option in folded if name.casefold() in option]
    near = list(dict.fromkeys(get_close_matches(name.casefold(), folded, cutoff=0.7) + containing))[:5]
    if near:
        hint = "Did you mean " + " or ".join(f'"{folded[option]}"' for option in near) + "?"
    else:
        hint = f"There are: {sample(folded.values(), 8)}." if folded else "None is stored."
    return NotFoundError(f'No {what} is named "{name}". {hint}')


def left_out(dropped: dict[str, int]) -> list[str]:
    """A sentence for each reason why rows were left out."""
    return [f"Left out {reason}: {count:,}." for reason, count in dropped.items()]


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """``1 gene``, ``13,460 genes``."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
