"""Write docs/commands.md from the commands' declarations."""

from pathlib import Path

from interloom.api.parameters import REQUIRED, RUN_OPTIONS, Parameter
from interloom.cli import COMMANDS
from interloom.queries import named_queries

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"

_INTRODUCTION = """# Command reference

`scripts/write_reference.py` writes this page. `interloom COMMAND --help` shows the same. In Python,
`load network --min-score` is `db.load_network(min_score=…)`, and `--with` is `with_`. Commands that print a table take
`--format` and `-o`. Those that store a run also take `--name`, `--replace`, `--force` and `--no-save`;
see [runs](runs.md).
"""


def _row(parameter: Parameter) -> str:
    label, default = parameter.label, parameter.default
    if parameter.kinds == (bool,) and default is not False:
        label += f"/--no-{label[2:]}"
    choices = ", ".join(f"`{each}`" for each in parameter.option.choices)
    shown = (
        "required"
        if default is REQUIRED
        else ""
        if default is None or default is False or default == ()
        else f"`{default}`"
    )
    about = " ".join(filter(None, [parameter.help, choices and f"One of {choices}."])).replace("|", r"\|")
    return f"| `{label}{'…' * parameter.many}` | {about} | {shown} |"


def reference() -> str:
    lines = [_INTRODUCTION, " · ".join(f"[{name}](#{name.replace(' ', '-')})" for name in COMMANDS), ""]
    for name, command in COMMANDS.items():
        lines += [f"## {name}", "", command.about, ""]
        own = [each for each in command.parameters if not command.stores or each.name not in RUN_OPTIONS - {"plot"}]
        if own:
            lines += ["| Option | Meaning | Default |", "|---|---|---|", *map(_row, own), ""]
        if command.examples:
            lines += ["```sh", *command.examples, "```", ""]
    lines += ["## Named queries", "", "| `query --named` | Answers | `-p` |", "|---|---|---|"]
    for name, query in named_queries().items():
        given = (each.name if each.default is None else f"{each.name}={each.default}" for each in query.parameters)
        lines.append(f"| `{name}` | {query.about} | {', '.join(f'`{each}`' for each in given)} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
