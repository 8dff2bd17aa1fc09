"""The commands that list, describe and drop runs."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from interloom.api.command import command
from interloom.model.errors import ProtectedError, counted, not_found
from interloom.model.result import Result
from interloom.model.run import Run

if TYPE_CHECKING:
    from interloom.api.study import Study


def holdings(run: Run) -> str:
    """What a run wrote, in a few words."""
    owned = run.owned
    if len(owned.networks) == 1 and {"genes", "edges"} <= run.stats.keys():
        return f"{counted(run.stats['genes'], 'gene')}, {counted(run.stats['edges'], 'edge')}"
    parts = [counted(each["count"], each["label"].lower(), _PLURALS.get(each["label"])) for each in owned.nodes]
    links = Counter[str]()
    for each in owned.relationships:
        links[_LINKS.get(each["type"], "")] += each["count"]
    parts += [counted(count, noun) for noun, count in links.items() if noun]
    parts += [f"g.{key}" for key in owned.gene_keys] + [f"r.{key}" for keys in owned.edge_keys.values() for key in keys]
    return ", ".join(parts[:6]) + (", …" if len(parts) > 6 else "") or counted(len(owned.tables), "table")


_PLURALS = {"Entity": "entities"}
_LINKS = {
    **dict.fromkeys(("IN_MODULE", "IN_PATHWAY"), "member"),
    **dict.fromkeys(("SEPARATION", "PROXIMITY"), "pair"),
    **{"ASSOCIATED_WITH": "association", "TARGETS": "target", "MEASURED_IN": "gene", "ENRICHED_FOR": "enrichment"},
}


@command("ls")
def ls(study: "Study") -> Result:
    """List the stored runs, and whether each is fresh or stale."""
    import pandas as pd

    from interloom.api.stored import staleness
    from interloom.store.runs import all_runs

    runs = all_runs(study.store).values()
    reasons = {run.name: staleness(study.store, run) for run in runs}
    rows = [
        (run.name, run.command, "stale" if reasons[run.name] else "fresh", holdings(run), run.started[:19] + "Z")
        for run in runs
    ]
    table = pd.DataFrame(rows, columns=["name", "command", "status", "holds", "started"])
    summary = [f'"{name}" is stale: {"; ".join(why)}.' for name, why in reasons.items() if why]
    return Result(table, summary if runs else [f"Nothing is stored in {study.store.connection}."])


@command("info")
def info(study: "Study", name: str, *, table: str | None = None) -> Result:
    """Describe a run: its parameters, what it read and what it wrote.

    Args:
        name: The run.
        table: Print one of its stored tables instead; "table" is the one that it printed.

    Examples:
        interloom info lsd
        interloom info lsd --table table -o lsd.tsv
    """
    import pandas as pd

    from interloom.api.stored import staleness, stored_result
    from interloom.store.removing import intact
    from interloom.store.runs import MAIN_TABLE, get_run, to_json

    run = get_run(study.store, name)
    stale = staleness(study.store, run)
    warnings = [*run.warnings, *(f'"{name}" is stale: {reason}.' for reason in stale)]
    if table is not None:
        result = stored_result(study.store, name)
        tables = {MAIN_TABLE: result.table, **result.tables}
        if table not in tables:
            raise not_found(f'table of "{name}"', table, tables)
        return Result(tables[table], warnings=warnings, run=name)
    if not run.lost and not intact(study.store, run):
        warnings.append(f'What "{name}" wrote has been edited since; the figures here are as it wrote them.')
    fields = {
        **{"name": name, "command": run.command, "status": "stale" if stale else "fresh", "started": run.started},
        **{"seconds": run.seconds, "version": run.version, "holds": holdings(run)},
        **{f"parameter.{key}": value for key, value in run.parameters.items() if value is not None},
        "inputs": ", ".join(f"{kind} {key}{f':{part}' if part else ''}" for kind, key, part, _ in run.inputs),
        "tables": ", ".join(run.owned.tables),
        **{f"stats.{key}": value for key, value in run.stats.items()},
    }
    values = [value if isinstance(value, str) else to_json(value) for value in fields.values()]
    return Result(pd.DataFrame({"field": list(fields), "value": values}), run.summary, warnings, run.stats, run=name)


@command("drop")
def drop(study: "Study", names: Sequence[str], *, force: bool = False) -> Result:
    """Remove runs and all that they wrote.

    Args:
        names: The runs. Each is removed whole or not at all.
        force: Go ahead even if that deletes what other runs or your own Cypher attached.
    """
    import pandas as pd

    from interloom.store.changes import abandon, dropping, protect
    from interloom.store.runs import all_runs, get_run

    store, names = study.store, list(dict.fromkeys(names))
    abandoned = abandon(store, names)
    runs = [get_run(store, name) for name in names if name != abandoned]
    for run in () if force or len(runs) < 2 else runs:
        try:
            protect(store, run, force)
        except ProtectedError as error:
            if not error.owners <= set(names):
                raise
    # Newest first, since runs attach to older ones.
    for name in reversed([name for name in all_runs(store) if name in names]):
        store.write(lambda state, name=name: dropping(store, name, force or len(runs) > 1))  # type: ignore[misc]
    rows = [(run.name, run.command, holdings(run)) for run in runs]
    return Result(pd.DataFrame(rows, columns=["name", "command", "held"]), [f'Dropped "{name}".' for name in names])
