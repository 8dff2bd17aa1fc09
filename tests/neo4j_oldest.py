"""The oldest Neo4j that Interloom accepts by URI, for tests."""

from contextlib import contextmanager
from pathlib import Path

from interloom.server.jars import fetch
from interloom.server.launch import Neo4j
from interloom.server.settings import neo4j_settings

VERSION = "5.26.30"
PINS = Path(__file__).with_name(f"neo4j-{VERSION}.pins")

QUIET_PERIOD = "internal.dbms.bolt.netty_server_shutdown_quiet_period"
UNKNOWN_TO_IT = {
    "db.query.default_language",
    "dbms.fleet_manager.enabled",
    "server.fleet_discovery.enabled",
    f"{QUIET_PERIOD}_duration",
}


@contextmanager
def oldest_server(folder):
    """Run a new database in an empty folder, and give its ``Address``."""
    settings = {name: value for name, value in neo4j_settings().items() if name not in UNKNOWN_TO_IT}
    settings |= {QUIET_PERIOD: "0", "dbms.cypher.min_replan_interval": "10h"}
    neo4j = Neo4j(Path(folder).resolve(), fetch(PINS), settings, main="org.neo4j.server.CommunityEntryPoint")
    with neo4j.running() as address:
        yield address
