"""Network files. Importing this package imports nothing heavy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from interloom.loaders.formats import choose_format, read_format
from interloom.model.method import Method

if TYPE_CHECKING:
    from interloom.loaders.files import Source
    from interloom.model.network import EdgeList

NETWORK_FORMATS: dict[str, Method] = {
    "edges": Method(f"{__name__}.edges:read", "A table with an edge a row"),
}


def read_network(
    source: Source,
    *,
    input_format: str | None = None,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    weight: str | int | None = None,
    header: bool | None = None,
) -> EdgeList:
    """Read a network from a path or a data frame, in the format that its content shows.

    Columns are given by name or by number, from 1. ``weight`` may be "none"; by default an evident column is taken.
    """
    from interloom.loaders.files import open_source

    file = open_source(source)
    options = {"source_column": source_column, "target_column": target_column, "weight": weight, "header": header}
    return read_format(NETWORK_FORMATS, choose_format(NETWORK_FORMATS, file, input_format), file, options)
