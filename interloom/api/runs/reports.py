"""The command that writes a report."""

from typing import TYPE_CHECKING, Annotated, Any

from interloom.api.command import command
from interloom.api.parameters import Option, Output
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study
    from interloom.store.store import Store


@command("report")
def report(
    study: "Study", name: str, *, output: Annotated[Output, Option(role="output", flags=("-o", "--output"))]
) -> Result:
    """Write one HTML file about a run that opens offline and can be mailed.

    Args:
        name: A run, or one module of a run as RUN:NAME.
        output: The file to write.

    Examples:
        interloom report lsd -o lsd.html
    """
    import pandas as pd

    from interloom.exporters.files import check_output, writing

    check_output(output, ("html", "htm"))
    page = report_html(study.store, name)
    with writing(output) as path:
        path.write_text(page, "utf-8")
    return Result(pd.DataFrame(), [f"Wrote {output}."])


def report_html(store: "Store", name: str) -> str:
    from base64 import b64encode
    from contextlib import suppress

    import pandas as pd

    from interloom.api.finding import find_set
    from interloom.api.stored import staleness
    from interloom.api.views.modules import module_view
    from interloom.api.views.runs import figure, run_summary, run_view
    from interloom.exporters.tables import table_bytes
    from interloom.model.errors import NotFoundError
    from interloom.plots.pages import report_page
    from interloom.store.runs import all_runs, get_run

    is_module = ":" in name and name not in all_runs(store, [name])
    if not is_module:
        whole = run_summary(get_run(store, name))
        is_module = whole["command"] == "module" and whole["counts"].get("Module") == 1
    run, module = find_set(store, "Module", name) if is_module else (name, None)
    view = run_view(store, run) if module is None else module_view(store, run, module)
    if module is None:
        table = pd.DataFrame(view["tables"]["table"]["rows"])
    else:
        table = pd.DataFrame(view["genes"]).drop(columns=["why", "at"], errors="ignore")
    content: dict[str, Any] = {
        "view": view,
        "stale": staleness(store, get_run(store, run)),
        "table": b64encode(table_bytes(table, "tsv")).decode(),
    }
    with suppress(NotFoundError):
        content["figure"] = b64encode(figure(store, run, module, "png")).decode()
    return report_page(view["module"]["name"] if module else run, content)
