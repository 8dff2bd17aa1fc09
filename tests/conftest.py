import os
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import settings

import interloom
from interloom import schema
from interloom.analytics.simulate import simulate_study
from interloom.cli import cli as command_line
from interloom.server.folder import Folder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# The heap in which every write must fit; and a server left behind by an interrupted test run soon stops.
os.environ.update(INTERLOOM_HEAP="2g", INTERLOOM_IDLE_SECONDS="20", INTERLOOM_DEBUG="1")
# These servers live too briefly for Java's optimising compiler to repay its time.
os.environ["INTERLOOM_JAVA_OPTIONS"] = "-XX:TieredStopAtLevel=1"
os.environ.pop("INTERLOOM_DB", None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share servers or compiled kernels stay on one worker, and the two long groups start first."""

    def group(item):
        area, part, *_ = [*item.path.relative_to(Path(__file__).parent).parts, ""]
        if area in ("api", "cli"):
            return "1 commands"
        return "2 servers" if area in ("store", "server", "explorer", "test_docs.py") else f"3 {area} {part}"

    items.sort(key=group)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))


@pytest.fixture(scope="session")
def data():
    """The folder of public data, which is not part of the repository."""
    folder = Path(os.environ.get("INTERLOOM_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        (pytest.fail if os.environ.get("INTERLOOM_REQUIRE_DATA") else pytest.skip)(f"no public data in {folder}")
    return folder


@contextmanager
def private_database(folder, *settings):
    # Tests empty and refill the graph, and Neo4j would plan every statement again each time.
    Folder(folder).create()
    Folder(folder).overrides.write_text("\n".join(["dbms.cypher.min_replan_interval=10h", *settings]))
    database = interloom.connect(folder)
    try:
        yield database
    finally:
        database.db_stop()


def cleared(database):
    if database.store.connection.exists:
        database.store.rows("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS")
        database.store.rows(
            "MATCH (n) WHERE NOT n:Store OR n.app IS NULL DELETE n "
            "WITH count(*) AS done MATCH (s:Store) SET s.format = $format REMOVE s.pending",
            format=schema.FORMAT,
        )
    return database


@pytest.fixture(scope="session")
def shared_database(tmp_path_factory):
    with private_database(tmp_path_factory.mktemp("shared")) as database:
        yield database


@pytest.fixture
def db(shared_database):
    """An empty database on a real private Neo4j."""
    return cleared(shared_database)


@pytest.fixture(scope="session")
def simulated():
    return simulate_study(genes=600, diseases=3, module_size=45)


@pytest.fixture
def loaded(db, simulated):
    """``db`` with the simulated network "sim" and its diseases "sim_diseases" ("simulated disease 1" to 3)."""
    network = simulated.network
    db.load_network(pd.DataFrame({"a": network.genes[network.source], "b": network.genes[network.target]}), name="sim")
    db.load_diseases(simulated.known.members.rename(columns={"set": "disease"}), name="sim_diseases")
    return db


@pytest.fixture(scope="session")
def menche_db(data, tmp_path_factory):
    """A second database with "menche" and "diamond70", never cleared: name your runs, and load nothing into it."""
    with private_database(tmp_path_factory.mktemp("menche")) as database:
        database.load_network(data / "interactomes/menche2015_DataS1_interactome.tsv.gz", name="menche")
        database.load_diseases(data / "diseases/diamond2015_seeds_70.tsv", name="diamond70")
        yield database


@pytest.fixture(scope="session")
def cli():
    """``cli(db, "ls")`` runs the command line, requires the exit ``code``, and gives ``.stdout`` and ``.stderr``."""

    def run(database, *arguments, code=0, stdin=None):
        target = getattr(database, "target", database)
        words = ["--db", *map(str, (target, *arguments))]
        outcome = CliRunner().invoke(command_line, words, input=stdin, catch_exceptions=False)
        assert outcome.exit_code == code, outcome.stderr
        return outcome

    return run
