"""Option types that the commands of this package share."""

from typing import Annotated, TypeAlias

from interloom.api.parameters import Option

Samples: TypeAlias = Annotated[int, Option(least=2, most=1_000_000)]
Minutes: TypeAlias = Annotated[float, Option(least=0)]

MAX_MINUTES = 15.0
