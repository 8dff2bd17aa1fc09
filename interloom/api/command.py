"""The one declaration of a command, from which its CLI options, method, batch step and HTTP route all come."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec

from interloom.api.parameters import Parameter, parameters_of, sections
from interloom.model.errors import InputError, not_found
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study

P = ParamSpec("P")


class Command(Generic[P]):
    """As an attribute of ``Database``, it is a method with the function's parameters."""

    def __init__(
        self, function: Callable[Concatenate[Study, P], Result], name: str, figure: str | None, local: bool
    ) -> None:
        self.function = function
        self.name = name
        self.figure = figure
        self.local = local

    @cached_property
    def parameters(self) -> list[Parameter]:
        return [each for each in parameters_of(self.function) if each.name != "plot" or self.figure]

    @property
    def stores(self) -> bool:
        """Whether its result is a run."""
        return any(each.name == "save" for each in self.parameters)

    @property
    def about(self) -> str:
        return sections(self.function)[""].strip()

    @property
    def examples(self) -> list[str]:
        return [line.strip() for line in sections(self.function).get("Examples", "").strip().splitlines()]

    def check(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A checked value for every parameter, by its Python name."""
        known = {each.key: each for each in self.parameters}
        values = {key.replace("-", "_").removesuffix("_"): value for key, value in given.items()}
        for key in sorted(values.keys() - known.keys()):
            raise InputError(str(not_found(f"option of {self.name}", key, known)))
        return {each.name: each.check(values.get(key, each.default)) for key, each in known.items()}

    def __get__(self, database: Any, owner: type) -> Callable[P, Result]:
        signature = inspect.signature(self.function)
        signature = signature.replace(parameters=list(signature.parameters.values())[1:])

        @wraps(self.function)
        def method(*args: P.args, **kwargs: P.kwargs) -> Result:
            return database.run(self.name, {**signature.bind_partial(*args).arguments, **kwargs})

        vars(method)["__signature__"] = signature
        return method


def command(
    name: str, *, figure: str | None = None, local: bool = False
) -> Callable[[Callable[Concatenate[Study, P], Result]], Command[P]]:
    """Declare a command.

    Args:
        name: As typed, such as ``load network``.
        figure: ``module:function`` of what draws its result on a Matplotlib figure.
        local: It acts on this machine, so HTTP does not offer it.
    """
    return lambda function: Command(function, name, figure, local)
