"""The command that runs Cypher."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from interloom.api.command import command
from interloom.api.parameters import Count, Option
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("query", local=True)
def query(
    study: "Study",
    cypher: str | None = None,
    *,
    named: str | None = None,
    parameters: Annotated[Mapping[str, Any], Option(flags=("-p", "--parameter"))] | None = None,
    write: bool = False,
    limit: Count | None = None,
    timeout: Annotated[float, Option(least=0.001)] | None = None,
) -> Result:
    """Run Cypher, or a named query. With neither, list the named queries.

    Args:
        cypher: One statement.
        named: A named query.
        parameters: The value of a $parameter. It is read as JSON where it is JSON, but ids and names stay text.
        write: Allow the query to change the database.
        limit: The most rows to fetch.
        timeout: Stop the query after this many seconds.

    Examples:
        interloom query "MATCH (g:Gene)-[r:IN_MODULE]->(:Module {run: 'lsd'}) RETURN g.id, r.rank ORDER BY r.rank"
        interloom query --named gene_diseases -p gene=2629
    """
    import pandas as pd

    from interloom.api.runs.questions import ask
    from interloom.queries import named_queries

    if cypher is None and named is None:
        rows = [
            (
                name,
                each.about,
                " ".join(p.name if p.default is None else f"{p.name}={p.default}" for p in each.parameters),
            )
            for name, each in named_queries().items()
        ]
        table = pd.DataFrame(rows, columns=["name", "about", "parameters"])
        return Result(table, ["Run one with --named NAME -p key=value, or give your own Cypher."])
    return ask(study.store, cypher, named, parameters or {}, write, limit, timeout)[0]
