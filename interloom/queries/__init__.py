"""The named Cypher queries, a ``.cypher`` file each.

A file begins with a comment that says what it answers, and a comment for each parameter::

    // The best-connected genes of a network.
    // $network (network): The network.
    // $limit (int = 20): How many genes.

A parameter is ``text``, ``int`` or ``float``; a ``gene`` by any of its ids, a ``network`` or a ``run``; or a
``module``, ``disease``, ``pathway``, ``drug`` or ``contrast`` by name, which the query gets as a map with its ``run``
and ``id``.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple


class QueryParameter(NamedTuple):
    name: str
    kind: str
    default: str | None
    help: str


@dataclass(frozen=True)
class NamedQuery:
    about: str
    parameters: list[QueryParameter]
    cypher: str


@cache
def named_queries() -> dict[str, NamedQuery]:
    found = {}
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".cypher"):
            text = file.read_text("utf-8")
            declared = re.finditer(r"^// \$(\w+) \((\w+)(?: = (.*?))?\): (.*)$", text, re.MULTILINE)
            cypher = re.sub(r"\A(//.*\n)+", "", text).strip()
            about = text.splitlines()[0].removeprefix("// ")
            parameters = [QueryParameter(*match.groups()) for match in declared]
            found[file.name.removesuffix(".cypher")] = NamedQuery(about, parameters, cypher)
    return found
