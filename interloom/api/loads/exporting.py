"""The command that writes what is stored for other programs."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Literal

from interloom.api.command import command
from interloom.api.parameters import Option
from interloom.exporters.files import TABLE_FORMATS, check_output, writing
from interloom.model.errors import InputError, counted, not_found, sample
from interloom.model.result import Result

if TYPE_CHECKING:
    import pandas as pd

    from interloom.api.loads.gathering import Subject
    from interloom.api.study import Study

EXPORT_FORMATS = (*TABLE_FORMATS, "graphml", "cx2", "gmt")


@command("export")
def export(
    study: "Study",
    name: str,
    *,
    output: Annotated[str | PathLike[str], Option(role="output", flags=("-o", "--output"))] | None = None,
    format: Annotated[str, Option(choices=EXPORT_FORMATS)] | None = None,
    table: str | None = None,
    network: str | None = None,
    scores: Sequence[str] | None = None,
    ids: Literal["symbol", "gene"] = "symbol",
) -> Result:
    """Write a network, a module, a gene set or any run for Excel, Cytoscape, igraph or GSEA, with scores attached.

    Args:
        name: A run or a network; or one module, disease, pathway or drug, by its name or as RUN:ID.
        output: The file to write. Without one, the table is printed.
        format: The format, if the file's extension does not tell it.
        table: The table to write: nodes, edges, members, or one that the run stores.
        network: The network from which a gene set takes its edges; by default its own, or the only one.
        scores: The scores to attach, or "none". By default all, except those computed on another network.
        ids: How GMT names genes: by symbol where they have one, or by id.

    Examples:
        interloom export lsd -o lsd.cx2
        interloom export menche --table nodes -o genes.tsv
    """
    import pandas as pd

    from interloom.api.loads.gathering import gather
    from interloom.api.stored import staleness

    if output is not None:
        extension = check_output(output, None if format else (*EXPORT_FORMATS, "txt", ""))
        format = format or (extension if extension in EXPORT_FORMATS else "tsv")
    elif format not in (None, "tsv"):
        raise InputError(f"--format {format} needs a file. Add -o FILE.{format}.")
    if table and format not in (None, *TABLE_FORMATS):
        raise InputError(f"--table does not apply to {format}. Leave it out.")
    wanted = scores and [key.strip() for each in scores for key in each.split(",") if key.strip() != "none"]
    subject = gather(study, name, network, wanted)
    warnings = [f'"{subject.run.name}" is stale: {reason}.' for reason in staleness(study.store, subject.run)]
    if output is None:
        rows = _table(subject, table or _main_table(subject))
        _check_scores(subject, [rows])
        return Result(rows, [], warnings)
    data, what = _content(subject, str(format), table, ids)
    with writing(output) as path:
        path.write_bytes(data)
    return Result(pd.DataFrame(), [f"Wrote {what} to {output}."], warnings)


def _content(subject: "Subject", kind: str, table: str | None, ids: str) -> tuple[bytes, str]:
    """The file's bytes, and what it holds in words."""
    from interloom.exporters.cx2 import cx2
    from interloom.exporters.gmt import gmt
    from interloom.exporters.graphml import graphml
    from interloom.exporters.tables import table_bytes, workbook_bytes

    if kind == "gmt":
        sets = subject.sets
        if ids == "symbol":
            rows = subject.study.with_symbols(sets.members)
            sets = replace(sets, members=rows.assign(gene=rows["symbol"].fillna(rows["gene"])))
        return gmt(sets), counted(len(sets.sets), "set")
    if kind in ("graphml", "cx2"):
        graph = subject.graph
        _check_scores(subject, [graph.nodes, graph.edges])
        sizes = f"{counted(len(graph.nodes), 'node')} and {counted(len(graph.edges), 'edge')}"
        return (cx2 if kind == "cx2" else graphml)(graph), sizes
    names = [table] if table else _sheets(subject) if kind == "xlsx" else [_main_table(subject)]
    tables = {name: _table(subject, name) for name in names}
    _check_scores(subject, list(tables.values()))
    what = sample((f'"{name}" ({counted(len(rows), "row")})' for name, rows in tables.items()), 12)
    return (workbook_bytes(tables) if kind == "xlsx" else table_bytes(tables[names[0]], kind)), what


def _main_table(subject: "Subject") -> str:
    """What a load stored, and not the one row that it printed; what an analysis printed."""
    run = subject.run
    if subject.part is None and subject.name == run.name and not run.command.startswith(("load", "fetch", "derive")):
        return "table"
    return "members" if subject.label else "edges" if run.owned.networks else "table"


def _stored_tables(subject: "Subject") -> list[str]:
    from interloom.api.stored import RESOLVED_IDS

    return [name for name in subject.run.owned.tables if name != RESOLVED_IDS]


def _sheets(subject: "Subject") -> list[str]:
    main = _main_table(subject)
    if main == "edges":
        return ["edges", "nodes", "about"]
    among = subject.label == "Module" and subject.network_name and len(subject.sets.sets) == 1
    return list(
        dict.fromkeys([main, *["edges"] * bool(among), *(_stored_tables(subject) * (main == "table")), "about"])
    )


def _table(subject: "Subject", name: str) -> "pd.DataFrame":
    import pandas as pd

    from interloom.store.runs import to_json

    run = subject.run
    if name in _stored_tables(subject):
        result = subject.study.result(run.name)
        rows = result.tables.get(name, result.table)
        attach = name == "table" and "gene" in rows and (subject.label == "Module" or subject.scores)
        return subject.scored(rows) if attach else rows
    match name:
        case "members":
            plain = subject.scores is None and subject.label != "Module" and len(subject.sets.sets) > 1
            return subject.study.with_symbols(subject.members) if plain else subject.scored(subject.members)
        case "nodes":
            return subject.graph.nodes
        case "edges":
            nodes, edges = subject.graph.nodes, subject.graph.edges
            symbols = nodes.set_index(nodes.columns[0])["symbol"]
            named = {f"{side}_symbol": edges[side].map(symbols) for side in ("source", "target")}
            return edges.assign(**named) if symbols.notna().any() else edges
        case "about":
            facts = [("run", run.name), ("command", run.command), ("version", run.version), ("started", run.started)]
            facts += [(key, to_json(value)) for key, value in run.parameters.items() if value is not None]
            facts += [("summary", line) for line in run.summary] + [("warning", line) for line in run.warnings]
            return pd.DataFrame(facts, columns=["about", "value"])
    raise not_found(
        f'table of "{subject.name}"', name, ["nodes", "edges", "members", "about", *_stored_tables(subject)]
    )


def _check_scores(subject: "Subject", tables: list["pd.DataFrame"]) -> None:
    for key in subject.scores or ():
        if not any(key in table for table in tables):
            raise InputError(f'Nothing in this export has the score "{key}". Without --scores it gets all there are.')
