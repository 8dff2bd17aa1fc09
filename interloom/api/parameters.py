"""The parameters of a command, as its annotations and docstring declare them, and the checks on their values."""

import inspect
import math
import numbers
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, TypedDict, Union, get_args, get_origin

from interloom.model.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

REQUIRED: Any = inspect.Parameter.empty


@dataclass(frozen=True, eq=False)
class Option:
    """What a type alone cannot say about a parameter: ``Annotated[int, Option(least=1)]``."""

    choices: Collection[str] = ()
    least: float | None = None
    most: float | None = None
    flags: tuple[str, ...] = ()
    """In place of ``--the-name``."""
    values: tuple[str, ...] = ()
    """What follows the flag, for a sequence that is given in one go."""
    role: Literal["source", "seeds", "output"] | None = None
    local: bool = False
    """It reaches beyond the database, as an address does, so HTTP does not offer it."""
    default: Any = None
    """For a key of a ``TypedDict``, which cannot have one of its own."""


Source: TypeAlias = Annotated[Union[str, PathLike[str], "pd.DataFrame"], Option(role="source")]
"""A file or folder to read, ``-`` for standard input, or a data frame. A run records its hash."""

Genes: TypeAlias = Annotated[
    Union[str, PathLike[str], "pd.DataFrame", Iterable[str | int], Mapping[str, float]], Option(role="seeds")
]
"""A ``Source`` of gene ids, the ids themselves, or weights by id."""

Output: TypeAlias = Annotated[str | PathLike[str], Option(role="output")]
"""A file to write. HTTP does not offer it."""

RngSeed: TypeAlias = Annotated[int, Option(least=0, most=2**31 - 1)]
Count: TypeAlias = Annotated[int, Option(least=1)]
Share: TypeAlias = Annotated[float, Option(least=0, most=1)]

SHARED_HELP = {
    "network": "The network; not needed when only one is loaded.",
    "rng_seed": "The seed of all randomness.",
    "input_format": "The file's format, where its content misleads.",
}


class RunOptions(TypedDict, total=False):
    """What every command that stores a run takes.

    Args:
        name: The name to store the run under.
        replace: Replace any run of that name.
        force: Go ahead even if that deletes what others attached; compute afresh what is already stored.
        save: Store the result.
        plot: Draw the result into a PNG, SVG or PDF file.
    """

    name: str | None
    replace: bool
    force: bool
    save: Annotated[bool, Option(default=True)]
    plot: Output | None


class Typed(str):
    """A value of ``key=value`` as typed on the command line, whose type is for the command to tell."""


@dataclass(frozen=True)
class Parameter:
    name: str
    kinds: tuple[Any, ...]
    """Any of these types; for a list, of its items."""
    option: Option
    default: Any
    help: str
    positional: bool = False
    many: bool = False
    mapping: bool = False
    optional: bool = False

    @property
    def key(self) -> str:
        """Its name where Python's keywords are no obstacle."""
        return self.name.removesuffix("_")

    @property
    def flags(self) -> tuple[str, ...]:
        return self.option.flags or ("--" + self.key.replace("_", "-"),)

    @property
    def label(self) -> str:
        return self.key.upper() if self.positional else self.flags[-1]

    def check(self, value: Any) -> Any:
        """The value in its one plain form, so that equal requests make equal runs."""
        if value is REQUIRED or (value is None and self.default is REQUIRED):
            raise InputError(f"{self.label} is missing. {self.help}")
        if value is None:
            return None if self.optional else self.check(self.default)
        if self.mapping:
            return dict(value) if isinstance(value, Mapping) else self._refuse(value, "names with values")
        if not self.many:
            return self._one(value)
        single = isinstance(value, str | PathLike) or hasattr(value, "columns") or not isinstance(value, Iterable)
        values = [self._one(each) for each in ([value] if single else value)]
        if values and (names := self.option.values) and len(values) != len(names):
            self._refuse(value, " ".join(names))
        return values or (self.check(REQUIRED) if self.default is REQUIRED else None if self.optional else [])

    def _one(self, value: Any) -> Any:
        if self.option.role:
            if isinstance(value, str | PathLike) or (hasattr(value, "columns") and self.option.role != "output"):
                return value
            if self.option.role == "seeds" and isinstance(value, Iterable):
                return dict(value) if isinstance(value, Mapping) else list(value)
            return self._refuse(value, "a file")
        if choices := self.option.choices:
            folded = {choice.casefold(): choice for choice in choices}
            return folded.get(str(value).casefold()) or self._refuse(value, "one of " + ", ".join(choices))
        if isinstance(value, bool):
            if bool in self.kinds:
                return value
        elif isinstance(value, numbers.Real) and (float in self.kinds or (int in self.kinds and value % 1 == 0)):
            return self._within(float(value) if float in self.kinds else int(float(value)))
        elif isinstance(value, str | numbers.Real) and str in self.kinds:
            return str(value)
        words = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
        return self._refuse(value, " or ".join(words[kind] for kind in self.kinds))

    def _within(self, number: float) -> float:
        least, most = self.option.least, self.option.most
        if not math.isfinite(number):
            self._refuse(number, "a finite number")
        if least is not None and number < least:
            self._refuse(number, f"at least {least:,}")
        if most is not None and number > most:
            self._refuse(number, f"at most {most:,}")
        return number

    def _refuse(self, value: Any, wanted: str) -> Any:
        raise InputError(f'{self.label} is "{str(value)[:60]}". Give {wanted}.')


def parameters_of(function: Any) -> list[Parameter]:
    """All but the first, with the keys of an unpacked ``TypedDict`` as further options."""
    helps = SHARED_HELP | _helps(function)
    found = []
    for each in list(inspect.signature(function).parameters.values())[1:]:
        if each.kind is not each.VAR_KEYWORD:
            parameter = _parameter(each.name, each.annotation, each.default, helps)
            found.append(replace(parameter, positional=each.kind is not each.KEYWORD_ONLY))
            continue
        (group,) = get_args(each.annotation)
        # A TypedDict forgets its bases, so the help of the usual one is looked up by name.
        helps = _helps(RunOptions) | _helps(group) | helps
        for name, annotation in sorted(group.__annotations__.items(), key=lambda item: item[0] in RUN_OPTIONS):
            parameter = _parameter(name, annotation, None, helps)
            flag = parameter.kinds == (bool,) and not parameter.optional
            found.append(
                replace(parameter, default=bool(parameter.option.default) if flag else parameter.option.default)
            )
    return found


RUN_OPTIONS = frozenset(RunOptions.__annotations__)


def _parameter(name: str, annotation: Any, default: Any, helps: dict[str, str]) -> Parameter:
    shape: dict[str, Any] = {"option": Option()}

    def kinds(hint: Any) -> list[Any]:
        origin, inner = get_origin(hint), get_args(hint)
        if origin is Annotated:
            found = [str] if inner[-1].role else kinds(inner[0])
            shape["option"] = replace(inner[-1], choices=inner[-1].choices or shape["option"].choices)
            return found
        if origin in (Union, UnionType):
            shape["optional"] = shape.get("optional") or NoneType in inner
            return [kind for each in inner if each is not NoneType for kind in kinds(each)]
        if origin is Literal:
            shape["option"] = Option(choices=inner)
            return [str]
        if origin in (Sequence, Mapping):
            shape["many" if origin is Sequence else "mapping"] = True
            return kinds(inner[0])
        if hint not in (str, int, float, bool):
            raise TypeError(f"A command cannot take {name}: {hint!r}.")
        return [hint]

    found = tuple(dict.fromkeys(kinds(annotation)))
    return Parameter(name, found, default=default, help=helps.get(name, ""), **shape)


def sections(documented: object) -> dict[str, str]:
    """The docstring's description, under "", and its ``Args`` and ``Examples``."""
    parts = re.split(r"^(Args|Examples):\n", inspect.cleandoc(documented.__doc__ or "") + "\n", flags=re.MULTILINE)
    return dict(zip(["", *parts[1::2]], parts[::2], strict=True))


def _helps(documented: object) -> dict[str, str]:
    entries = re.findall(r"^    (\w[\w, ]*): (.*(?:\n {8}.*)*)", sections(documented).get("Args", ""), re.MULTILINE)
    return {name: " ".join(text.split()) for names, text in entries for name in names.split(", ")}
