"""CX and CX2, the formats of NDEx and Cytoscape."""

import json
import re
from collections import defaultdict
from typing import Any

import pandas as pd

from interloom.loaders.files import File, shown
from interloom.loaders.networks.graph import from_graph
from interloom.model.network import EdgeList

_Elements = dict[Any, dict[str, Any]]


def recognises(file: File) -> bool:
    return re.match(rb"\s*\[\s*\{", file.data) is not None


def read(file: File, *, weight: str | int | None = None) -> EdgeList:
    try:
        aspects: dict[str, list[Any]] = defaultdict(list)
        for fragment in json.loads(file.data):
            for name, elements in fragment.items():
                aspects[name] += elements if isinstance(elements, list) else [elements]
        for status in (status for status in aspects["status"] if status.get("success") is False):
            problem = shown(status.get("error") or "no reason given")
            raise file.error(None, f"its export did not finish ({problem}). Export the network again.")
        nodes, edges = ((_cx2 if "CXVersion" in aspects else _cx1)(aspects, kind) for kind in ("node", "edge"))
        ends = [(int(edge["s"]), int(edge["t"])) for edge in aspects["edges"]]
        if len(ends) != len(edges):
            raise file.error(None, "two edges share an id. Export the network again.")
    except json.JSONDecodeError as error:
        raise file.error(error.lineno, f"this is not valid JSON ({error.msg}).") from None
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise file.error(None, f"this JSON is not CX or CX2 ({error!r}). Export the network again.") from None
    named = {
        node: (str(found.get("gene") or found.get("name") or found.get("represents") or ""), found.get("type"))
        for node, found in nodes.items()
    }
    return from_graph(file, named, ends, pd.DataFrame(list(edges.values()), dtype=object), weight)


def _cx1(aspects: dict[str, list[Any]], kind: str) -> _Elements:
    short = {"n": "name", "r": "represents", "i": "interaction"}
    found = {
        int(element["@id"]): {name: element[letter] for letter, name in short.items() if letter in element}
        for element in aspects[f"{kind}s"]
    }
    for attribute in aspects[f"{kind}Attributes"]:
        for owner in attribute["po"] if isinstance(attribute["po"], list) else [attribute["po"]]:
            found.get(owner, {}).setdefault(attribute["n"].casefold(), attribute.get("v"))
    return found


def _cx2(aspects: dict[str, list[Any]], kind: str) -> _Elements:
    declared = {
        name: about for part in aspects["attributeDeclarations"] for name, about in part.get(f"{kind}s", {}).items()
    }
    names = {about["a"]: name for name, about in declared.items() if "a" in about}
    defaults = {name.casefold(): about["v"] for name, about in declared.items() if "v" in about}
    return {
        int(element["id"]): defaults
        | {names.get(name, name).casefold(): value for name, value in element.get("v", {}).items()}
        for element in aspects[f"{kind}s"]
    }
