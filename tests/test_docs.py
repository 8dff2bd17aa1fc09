"""The documented examples work."""

import re
import shlex
from pathlib import Path

import click
import pytest

from interloom.cli import cli as command_line
from interloom.queries import named_queries
from scripts.write_reference import PAGE, reference

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "(?:sh|bash)?")).replace("\\\n", " ").splitlines()
    calls = (shlex.split(line, comments=True) for line in lines if re.match("(uv run )?interloom ", line))
    return [words[words.index("interloom") + 1 :] for words in calls]


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "Run scripts/write_reference.py."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_lead_somewhere(page):
    for words in commands(page):
        command, words = command_line, words[2:] if words[0] == "--db" else words
        while isinstance(command, click.Group):
            command = command.get_command(None, words.pop(0))
        assert command.make_context(command.name, words).command is command
    links = re.findall(r"\]\((?!http|#)([^)#\s]+)", re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.S))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_tutorial_and_the_cookbook_run_as_written(db, cli, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in re.findall(r"^\| `(\S+)` \|", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.MULTILINE):
        Path(name).symlink_to(next(data.rglob(name)))
    messages = "".join(cli(db, *words).stderr for words in commands(ROOT / "docs/tutorial.md"))
    assert "These seeds form a module" in messages
    for cypher in blocks(ROOT / "docs/cookbook.md", "cypher"):
        assert len(db.query(cypher, write=" SET " in cypher).table), cypher

    # Plans depend on the data, so they are checked on a real study.
    def operators(plan):
        return [plan["operatorType"], *(name for child in plan.get("children", []) for name in operators(child))]

    db.store.rows("CALL db.clearQueryCaches()")
    samples = {"int": 1, "float": 0.5} | {kind: {"run": "x", "id": "x"} for kind in ("module", "disease", "contrast")}
    scans = set()
    with db.store.connection.session() as session:
        for name, query in named_queries().items():
            values = {each.name: samples.get(each.kind, "x") for each in query.parameters}
            plan = operators(session.run(f"EXPLAIN {query.cypher}", values).consume().plan)
            scans |= {(name, step) for step in plan if re.search(r"(Labels?|Types?|All\w+)Scan", step)}
    assert not scans
