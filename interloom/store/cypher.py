"""Running a user's own Cypher."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import neo4j
import pandas as pd
from neo4j.exceptions import Neo4jError
from neo4j.graph import Entity, Path

from interloom.model.errors import NotFoundError, QueryError, UnreachableError
from interloom.store.connection import reason
from interloom.store.store import Store

_HARMLESS_PROCEDURE = re.compile(
    r"(db\.(labels|relationshipTypes|propertyKeys|info|ping|schema\.\w+|index\.\w+\.query\w+)|dbms\.components)\("
)
_ACTS_OUTSIDE = ("LoadCSV", "TerminateTransactions")


@dataclass(frozen=True)
class Answer:
    table: pd.DataFrame
    records: list[neo4j.Record]
    """The same rows with the driver's nodes, relationships and paths."""
    changes: dict[str, int]
    cut: bool
    """Whether rows past the limit were left out."""


def run_cypher(
    store: Store,
    cypher: str,
    parameters: Mapping[str, Any],
    write: bool = False,
    limit: int | None = None,
    timeout: float | None = None,
) -> Answer:
    def run(session: neo4j.Session) -> Answer:
        try:
            if not write:
                _check_reads_only(session.run(f"EXPLAIN {cypher}", dict(parameters)).consume())
            result = session.run(neo4j.Query(cypher, timeout=timeout), dict(parameters))
            keys, records = result.keys(), list(islice(result, limit))
            cut = result.peek() is not None
            counters = vars(result.consume().counters)
        except Neo4jError as error:
            if error.is_retryable() and not write and "Memory" not in str(error.code):
                raise
            raise QueryError(_explained(error, timeout, write)) from error
        except (TypeError, OverflowError, ValueError) as error:
            raise QueryError(f"A parameter cannot be sent to Neo4j: {error}") from error
        changes = {key: count for key, count in counters.items() if count and not key.startswith("_")}
        columns = {key: _column([_plain(record[at]) for record in records]) for at, key in enumerate(keys)}
        return Answer(pd.DataFrame(columns), records, changes, cut)

    if write:
        store.prepare()
        # Never repeated: a user's write may not be safe to run twice.
        try:
            with store.connection.session() as session:
                return run(session)
        except UnreachableError as error:
            raise UnreachableError(f"{error}\nThe query may have been committed: look before repeating it.") from error
    if not store.connection.exists:
        raise NotFoundError(f"There is no database at {store.connection}. Load something first, or give --db.")
    return store.read(lambda: store.connection.retrying(run, read_only=True))


def _check_reads_only(summary: neo4j.ResultSummary) -> None:
    """A read session still loads files, calls procedures and ends transactions; only the plan tells reliably."""
    for operator in _operators(summary.plan or {}):
        name, details = operator["operatorType"].partition("@")[0], operator.get("args", {}).get("Details", "")
        if name in _ACTS_OUTSIDE or (name == "ProcedureCall" and not _HARMLESS_PROCEDURE.match(details)):
            what = details.partition("(")[0] if name == "ProcedureCall" else name
            raise QueryError(f"The query uses {what}, which does more than read the graph. It needs --write.")
        if "apoc.cypher." in details.replace("`", "").lower():
            raise QueryError("The query runs Cypher through APOC, which cannot be checked. It needs --write.")
    if summary.query_type in ("w", "rw") or (summary.query_type == "s" and not summary.plan):
        raise QueryError("The query would change the database. It needs --write.")


def _operators(plan: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if plan:
        yield plan
    for child in plan.get("children", []):
        yield from _operators(child)


def _explained(error: Neo4jError, timeout: float | None, write: bool) -> str:
    code, text = str(error.code), reason(error)
    if "TimedOut" in code and timeout:
        return f"The query was stopped after {timeout:g} s."
    if code.endswith(("AccessMode", "Forbidden")) and not write:
        return "The query would change the database. It needs --write."
    if code.endswith("ParameterMissing"):
        return f"{text}. Give each as -p key=value."
    # Positions count from the EXPLAIN that was put in front.
    shift = 0 if write else len("EXPLAIN ")
    place = re.search(r"\(line (\d+), column (\d+)", error.message or "")
    where = f" (line {place[1]}, column {int(place[2]) - shift * (place[1] == '1')})" if place else ""
    return re.sub(r" ?\(line \d+, column .*", "", text)[:300] + where


def _plain(value: Any) -> Any:
    """Nodes and relationships as their properties, paths as lists of nodes, times as text."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Entity | dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Path | list):
        return [_plain(item) for item in (value.nodes if isinstance(value, Path) else value)]
    return f"<{len(value):,} bytes>" if isinstance(value, bytes | bytearray) else str(value)


def _column(values: list[Any]) -> pd.Series:
    whole_with_gaps = None in values and pd.api.types.infer_dtype(values, skipna=True) == "integer"
    return pd.Series(values, dtype="Int64" if whole_with_gaps else None)
