from pathlib import Path

import yaml

from interloom.server.settings import DEFAULTS, NO_TELEMETRY, VERSION

COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())
SERVICE = COMPOSE["services"]["neo4j"]


def test_it_runs_the_private_servers_version_and_settings():
    assert SERVICE["image"] == f"neo4j:{VERSION}-community"
    settings = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in SERVICE["environment"].items()
    }
    shared = {
        name: value for name, value in DEFAULTS.items() if name.startswith(("db.", "dbms.", "internal.dbms.tx_log."))
    }
    assert settings.items() >= (NO_TELEMETRY | shared).items()


def test_it_is_closed_by_default_and_keeps_its_data():
    assert {port.rsplit(":", 2)[0] for port in SERVICE["ports"]} == {"127.0.0.1"}
    assert SERVICE["environment"]["NEO4J_AUTH"].startswith("neo4j/${NEO4J_PASSWORD:?")
    assert SERVICE["volumes"] == [f"{name}:/data" for name in COMPOSE["volumes"]]
    assert "RETURN 1" in SERVICE["healthcheck"]["test"][-1]
