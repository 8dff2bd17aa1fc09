"""The commands that look after the database's server."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from interloom.api.command import command
from interloom.api.parameters import Output, Source
from interloom.model.errors import InputError, NotFoundError, counted
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study


def _fields(fields: dict[str, Any], summary: list[str]) -> Result:
    import pandas as pd

    table = pd.DataFrame({"field": list(fields), "value": [str(value) for value in fields.values()]})
    return Result(table, summary, stats=fields)


def _folder(study: "Study") -> Path:
    if study.store.connection.folder is None:
        raise InputError(f"{study.store.connection} is your own server. Interloom starts and stops only a folder's.")
    return study.store.connection.folder


@command("db status", local=True)
def status(study: "Study") -> Result:
    """Say whether the database is running, and how to connect from Neo4j Desktop or cypher-shell."""
    from shlex import quote

    from interloom import server
    from interloom.store.state import read_state

    connection = study.store.connection
    if connection.folder is None:
        read_state(connection)
        uri, user, _ = connection.address()
        version = connection.rows("CALL dbms.components() YIELD versions RETURN versions[0]")[0][0]
        fields = {"status": "running", "uri": uri, "username": user, "neo4j": version}
        return _fields(fields, [f"To connect: cypher-shell -a {quote(uri)} -u {quote(user)}"])
    folder = {"folder": str(connection.folder)}
    if not server.exists(connection.folder):
        return _fields({"status": "absent", **folder}, [f"There is no database at {connection}; a load creates it."])
    found = server.status(connection.folder)
    files = {"password_file": str(found.password_file), "neo4j": found.neo4j_version, "log": str(found.log)}
    if found.address is None:
        advice = 'The database is stopped. Any command starts it; "interloom db start" keeps it up for other clients.'
        return _fields({"status": "stopped", **folder, **files}, [advice])
    uri, user, _ = found.address
    until = 'until "interloom db stop"' if found.pinned else 'until idle; "interloom db start" keeps it up'
    summary = [
        f"The database is running {until}.",
        f"Neo4j Desktop: add a remote connection to {uri} as {user}, with the password in {found.password_file}",
        f'cypher-shell: NEO4J_PASSWORD="$(cat {quote(str(found.password_file))})" cypher-shell -a {uri} -u {user}',
    ]
    return _fields({"status": "running", **folder, "uri": uri, "username": user, "pid": found.pid, **files}, summary)


@command("db start", local=True)
def start(study: "Study") -> Result:
    """Start the database and keep it up until "db stop"."""
    from interloom import server

    server.start(_folder(study))
    return status.function(study)


@command("db stop", local=True)
def stop(study: "Study") -> Result:
    """Stop the database. The next command starts it again."""
    from interloom import server

    folder = _folder(study)
    study.database.close()
    was_running = server.stop(folder)
    summary = "The database has stopped." if was_running else "The database was not running."
    return _fields({"status": "stopped", "folder": str(folder)}, [summary])


def _moved(verb: str, manifest: dict[str, Any]) -> Result:
    counts = {key: manifest[key] for key in ("nodes", "relationships")}
    return _fields(
        counts, [f"{verb} {counted(counts['nodes'], 'node')} and {counted(counts['relationships'], 'relationship')}."]
    )


@command("db backup", local=True)
def backup(study: "Study", output: Output) -> Result:
    """Write the whole database, with what you added in Cypher, as a zip of JSON.

    Args:
        output: The file to write.

    Examples:
        interloom db backup study.zip
    """
    from interloom.exporters.files import writing
    from interloom.store.backups import write_backup

    if not study.store.connection.exists:
        raise NotFoundError(f"There is no database at {study.store.connection}. Give --db.")
    with writing(output) as path:
        return _moved("Backed up", write_backup(study.store, path))


@command("db restore", local=True)
def restore(study: "Study", file: Source) -> Result:
    """Fill an empty database from a backup.

    Args:
        file: What "db backup" wrote.

    Examples:
        interloom --db copy.db db restore study.zip
    """
    from interloom.store.restoring import restore_backup

    if not isinstance(file, Path):
        raise InputError("Give the path of a backup.")
    manifest, problems = restore_backup(study.store, file)
    result = _moved("Restored", manifest)
    result.warnings += problems
    return result
