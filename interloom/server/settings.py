"""How the server is configured: Neo4j's settings, and the environment variables that users may set."""

import os
import re
from pathlib import Path

import psutil

from interloom.model.errors import DatabaseError

VERSION = "2026.08.1"
HOST = "127.0.0.1"
USERNAME = "neo4j"

NO_TELEMETRY = {
    "client.allow_telemetry": "false",
    "dbms.usage_report.enabled": "false",
    "dbms.fleet_manager.enabled": "false",
    "server.fleet_discovery.enabled": "false",
}

FIXED = NO_TELEMETRY | {
    "dbms.security.auth_enabled": "true",
    "server.bolt.enabled": "true",
    "server.default_listen_address": HOST,
    "server.http.enabled": "false",
    "server.https.enabled": "false",
}
"""What a folder's own neo4j.conf cannot change."""

_MANAGED = ("server.bolt.listen_address", "server.directories.data", "initial.dbms.default_database")

DEFAULTS = {
    "db.query.default_language": "CYPHER_5",  # the language of the oldest server accepted by URI
    "db.relationship_grouping_threshold": "1",  # faster loads
    "db.tx_log.preallocate": "false",  # an empty database takes megabytes, not half a gigabyte
    "db.tx_log.rotation.retention_policy": "keep_none",
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
    # A full disk can tear the log's last entry, which no client saw committed. Neo4j would then never start again.
    "internal.dbms.tx_log.fail_on_corrupted_log_files": "false",
    "server.directories.import": "import",
}

_MB = 2**20


def neo4j_settings(overrides: Path | None = None) -> dict[str, str]:
    """The defaults, then the ``name=value`` lines of the user's file, then what must not change."""
    page_cache = min(psutil.virtual_memory().total // _MB // 8, 2048)
    settings = DEFAULTS | {"server.memory.pagecache.size": f"{page_cache}m"}
    if overrides and overrides.exists():
        for number, line in enumerate(overrides.read_text("utf-8-sig", "replace").splitlines(), 1):
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            if not (match := re.fullmatch(r"\s*([\w.]+)\s*=(.*[^\\]|)", line)):
                raise DatabaseError(f"{overrides}, line {number} is not a setting. Write it as name=value.")
            name, value = match[1], match[2].strip()
            if FIXED.get(name, value) != value or name in _MANAGED:
                raise DatabaseError(f"{overrides}, line {number}: {name} cannot be changed. Remove the line.")
            settings[name] = value
    return settings | FIXED


def heap_flags() -> list[str]:
    """A quarter of the memory, from 2 to 16 GB. Java holds it to half of what a container or a job may use."""
    text = os.environ.get("INTERLOOM_HEAP", "").strip()
    if not text:
        megabytes = min(max(psutil.virtual_memory().total // _MB // 4, 2048), 16384)
        return ["-XX:MaxRAMPercentage=50", f"-XX:ErgoHeapSizeLimit={megabytes}m"]
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *([mg])(?:i?b)?", text.lower())
    megabytes = int(float(match[1]) * (1024 if match[2] == "g" else 1)) if match else 0
    if megabytes < 256:
        raise DatabaseError(f'INTERLOOM_HEAP is "{text}". Give a size of at least 256m, such as 4g.')
    return [f"-Xmx{megabytes}m"]


def idle_seconds() -> float:
    text = os.environ.get("INTERLOOM_IDLE_SECONDS", "").strip() or "600"
    if not re.fullmatch(r"\d+(\.\d+)?", text):
        raise DatabaseError(f'INTERLOOM_IDLE_SECONDS is "{text}". Give a number of seconds, such as 600.')
    return float(text)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("INTERLOOM_CACHE") or user_cache_path("interloom", False)).expanduser().resolve()
