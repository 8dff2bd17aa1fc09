"""From a query and its parameters, as the user gave them, to its answer."""

import json
import re
from collections.abc import Mapping
from typing import Any

from interloom.api.finding import find_network, find_set
from interloom.api.parameters import Typed
from interloom.model.errors import InputError, NotFoundError, not_found, sample
from interloom.model.identifiers import clean_id
from interloom.model.result import Result
from interloom.queries import QueryParameter, named_queries
from interloom.schema import MEMBERSHIPS
from interloom.store.cypher import Answer, run_cypher
from interloom.store.genes import read_genes
from interloom.store.networks import list_networks
from interloom.store.runs import get_run
from interloom.store.store import Store

_TEXT_KEYS = "id|ids|symbol|name|entrez|ensembl|uniprot|run|network|collection"


def ask(
    store: Store,
    cypher: str | None,
    named: str | None,
    parameters: Mapping[str, Any],
    write: bool = False,
    limit: int | None = None,
    timeout: float | None = None,
) -> tuple[Result, Answer]:
    if named is not None:
        if cypher is not None:
            raise InputError("Give either Cypher or --named, not both.")
        cypher, values = _named(store, named, parameters)
    elif cypher is None or not cypher.strip():
        raise InputError("The query is empty. Give Cypher, or --named.")
    else:
        values = {key: _untyped(cypher, key, value) for key, value in parameters.items()}
    answer = run_cypher(store, cypher, values, write, limit, timeout)
    summary = [f"{key.replace('_', ' ').capitalize()}: {count:,}." for key, count in answer.changes.items()]
    warnings = [f"Only the first {limit:,} rows are shown."] if answer.cut else []
    pools = re.search(r"INTERACTS|REGULATES", cypher) and not re.search(r"\bnetwork\b", cypher)
    if pools and len(networks := list_networks(store)) > 1:
        warnings.append(
            f"The query names no network, so it pools {sample(networks)}. "
            f"To keep to one, write [:INTERACTS {{network: {json.dumps(next(iter(networks)))}}}]."
        )
    return Result(answer.table, summary, warnings, dict(answer.changes)), answer


def _untyped(cypher: str, key: str, value: Any) -> Any:
    """What was typed, as JSON if it is that. Ids are text, so a number that is compared with one stays text."""
    if not isinstance(value, Typed):
        return value
    name, text, operator = rf"\${re.escape(key)}\b", rf"\b({_TEXT_KEYS})\b", r"\s*(:|=|<>|\bIN\b)\s*"
    as_text = str if re.search(rf"{text}{operator}{name}|{name}{operator}\w+\.{text}", cypher, re.I) else None
    try:
        return json.loads(value, parse_constant=str, parse_int=as_text, parse_float=as_text)
    except ValueError:
        return str(value)


def _named(store: Store, name: str, given: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    queries = named_queries()
    if (query := queries.get(name.replace("-", "_").casefold())) is None:
        raise not_found("query", name, queries)
    known = [each.name for each in query.parameters]
    for key in sorted(given.keys() - known):
        raise InputError(f'Query "{name}" has no parameter "{key}". It takes: {", ".join(known) or "none"}.')
    return query.cypher, {
        each.name: _value(store, each, given.get(each.name, each.default)) for each in query.parameters
    }


def _value(store: Store, parameter: QueryParameter, given: Any) -> Any:
    name, kind, _, about = parameter
    if kind == "network":
        return find_network(store, None if given is None else str(given))
    if given is None:
        raise InputError(f"The query needs -p {name}=… {about}")
    text = str(given)
    if kind in ("int", "float"):
        try:
            return int(text) if kind == "int" else float(text)
        except ValueError:
            raise InputError(f'{name} is "{text}". Give a {"whole " * (kind == "int")}number.') from None
    if kind == "gene":
        (gene,) = read_genes(store).look_up([clean_id(text) or text])
        if not store.rows("MATCH (g:Gene {id: $id}) RETURN 1", id=gene):
            raise NotFoundError(f'No gene is named "{text}". If it is another kind of id, run "interloom load genes".')
        return gene
    if kind.capitalize() in MEMBERSHIPS:
        return dict(zip(("run", "id"), find_set(store, kind.capitalize(), text), strict=True))
    return get_run(store, text).name if kind == "run" else text
