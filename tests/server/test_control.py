"""Real servers. Starts are costly, so each test follows one database through several events."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest
from neo4j.exceptions import AuthError, Neo4jError

import interloom
from interloom import server
from interloom.model.errors import DatabaseError
from interloom.server.launch import is_alive
from interloom.server.settings import NO_TELEMETRY, VERSION

CLIENT = """
import sys, pathlib
import interloom
from interloom import server
lease = server.Lease(pathlib.Path(sys.argv[1]))
print(lease.ensure().uri, flush=True)
sys.stdin.read()
"""


def client(folder):
    command = [sys.executable, "-c", CLIENT, folder]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def java(folder):
    return psutil.Process(server.status(folder).pid)


def kill(process):
    process.kill()
    until(lambda: not is_alive(process))


class First(NamedTuple):
    folder: Path
    status: server.Status
    uris: list
    listening: list
    command_lines: str
    settings: dict
    load_csv: str
    wrong_password: type


@pytest.fixture(scope="module")
def first(tmp_path_factory, ask):
    """What was seen of a database that three processes created at once. It is stopped, and holds one node."""
    folder = tmp_path_factory.mktemp("first") / 'a "new" étude.db'
    clients = [client(folder) for _ in range(3)]
    try:
        uris = [process.stdout.readline().strip() for process in clients]
        status = server.status(folder)
        ask(status.address, "CREATE (:Note {text: 'kept'})")
        process = java(folder)
        sockets = [each for each in process.net_connections("inet") if each.status != psutil.CONN_ESTABLISHED]
        (folder / "import").mkdir(exist_ok=True)
        (folder / "import" / "a.csv").write_text("1\n")
        with pytest.raises(Neo4jError) as load_csv:
            ask(status.address, "LOAD CSV FROM 'file:///a.csv' AS row RETURN row")
        with pytest.raises(Neo4jError) as wrong_password:
            ask(status.address._replace(password="neo4j"), "RETURN 1")
        return First(
            folder,
            status,
            uris,
            [each.laddr for each in sockets if not each.raddr],
            " ".join(process.cmdline() + process.parent().cmdline() + list(process.environ().values())),
            dict(ask(status.address, "SHOW SETTINGS YIELD name, value RETURN [name, value]")),
            str(load_csv.value),
            wrong_password.type,
        )
    finally:
        for process in clients:
            process.communicate("")
        server.stop(folder)


@pytest.fixture
def copy(first, folder):
    shutil.copytree(first.folder, folder)
    return folder


def test_commands_starting_at_once_share_one_server(first):
    assert first.uris == [first.status.address.uri] * 3
    assert (first.status.running, first.status.pinned, first.status.neo4j_version) == (True, False, VERSION)


def test_one_socket_listens_and_on_loopback(first):
    [(host, port)] = first.listening
    assert f"bolt://{host.removeprefix('::ffff:')}:{port}" == first.status.address.uri
    assert host.endswith("127.0.0.1")


def test_nothing_is_reported_and_no_file_is_served(first):
    assert {name: first.settings[name] for name in NO_TELEMETRY} == dict.fromkeys(NO_TELEMETRY, "false")
    assert "allow_csv_import_from_file_urls" in first.load_csv


def test_the_password_is_needed_and_in_one_private_file(first):
    password = first.status.address.password
    assert first.wrong_password is AuthError
    assert password not in first.command_lines + repr(first.status)
    holders = [path for path in first.folder.rglob("*") if path.is_file() and password.encode() in path.read_bytes()]
    assert holders == [first.status.password_file]
    assert first.status.password_file.stat().st_mode & 0o777 == 0o600


def test_a_stopped_database_is_small_and_says_so(first):
    assert server.exists(first.folder)
    assert server.status(first.folder).address is None
    assert not server.stop(first.folder)
    assert sum(path.stat().st_size for path in first.folder.rglob("*")) < 20e6


def test_crashes_lose_nothing_and_the_idle_server_stops(first, copy, ask, monkeypatch):
    monkeypatch.setenv("INTERLOOM_IDLE_SECONDS", "0.3")
    with closing(server.Lease(copy)) as lease:
        address = lease.ensure()
        assert address == first.status.address  # the same port and password in the folder's new place
        ask(address, "CREATE (:Note {text: 'new'})")

        crashed = java(copy)
        kill(crashed)
        with ThreadPoolExecutor(3) as pool:
            assert set(pool.map(lambda _: lease.ensure(), range(3))) == {address}
        assert ask(address, "MATCH (n:Note) RETURN n.text ORDER BY n.text") == ["kept", "new"]

        process = java(copy)
        assert process != crashed
        kill(process.parent())
        assert lease.ensure() == address
        assert java(copy) == process  # adopted, so other clients' transactions go on

        other = client(copy)
        assert other.stdout.readline().strip() == address.uri
    time.sleep(1)
    assert is_alive(process)
    other.kill()
    other.communicate()
    until(lambda: not is_alive(process))
    assert "Stopped." in server.status(copy).log.read_text()


def test_a_pinned_server_stays_with_its_own_settings_on_a_free_port(first, copy, ask, monkeypatch, tmp_path):
    monkeypatch.setenv("INTERLOOM_IDLE_SECONDS", "0")
    monkeypatch.setenv("INTERLOOM_HEAP", "0.5 GB")
    (copy / "neo4j.conf").write_text("# mine\ndbms.security.allow_csv_import_from_file_urls = true\n")
    with socket.create_server(("127.0.0.1", first.listening[0].port)):
        status = server.start(copy)
    assert status.pinned
    assert status.address.uri != first.status.address.uri
    time.sleep(0.6)
    assert ask(status.address, "LOAD CSV FROM 'file:///a.csv' AS row RETURN row") == [["1"]]
    assert "-Xmx512m" in (copy / "run" / "server.args").read_text()

    # A copy of a running folder is never taken for the original.
    shutil.copytree(copy, tmp_path / "twin")
    assert not server.status(tmp_path / "twin").running
    assert not server.stop(tmp_path / "twin")
    assert server.status(copy) == status

    assert server.stop(copy)
    assert not server.status(copy).running


def test_a_killed_first_start_is_redone_and_a_deleted_folder_takes_its_server_along(folder, ask):
    starter = client(folder)
    until((folder / "data" / "databases" / "system").exists)
    process = psutil.Process(json.loads((folder / "run" / "server.json").read_text())["pid"])
    supervisor = process.parent()
    starter.kill()
    starter.communicate()
    kill(supervisor)
    kill(process)

    with closing(server.Lease(folder)) as lease:
        assert ask(lease.ensure(), "MATCH (n) RETURN count(n)") == [0]
        process = java(folder)
        shutil.rmtree(folder)
        until(lambda: not is_alive(process))
    assert not folder.exists()


def refusal(folder):
    with pytest.raises(DatabaseError) as error:
        server.Lease(folder).ensure()
    assert len(str(error.value).splitlines()) <= 2
    return str(error.value)


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


def test_a_failed_start_names_its_cause(copy):
    (copy / "neo4j.conf").write_text("db.no_such_setting=1\n")
    message = refusal(copy)
    assert "db.no_such_setting" in message
    assert str(server.status(copy).log) in message
    assert not server.status(copy).running


def test_a_flag_that_java_refuses_is_named(copy, monkeypatch):
    monkeypatch.setenv("INTERLOOM_JAVA_OPTIONS", "-XX:+NoSuchFlag")
    assert "NoSuchFlag" in refusal(copy)


def test_a_log_torn_by_a_full_disk_loses_nothing_that_was_committed(copy, ask):
    with closing(server.Lease(copy)) as lease:
        ask(lease.ensure(), "CREATE (:Committed)")
        kill(java(copy))
        with max((copy / "data/transactions/neo4j").glob("neostore.transaction.db.*")).open("ab") as log:
            log.write(b"\xff" * 200)
        assert ask(lease.ensure(), "MATCH (n:Committed) RETURN count(n)") == [1]


def test_a_damaged_store_is_an_error_and_is_kept(copy):
    store = copy / "data" / "databases" / "neo4j" / "neostore"
    store.write_bytes(b"damaged")
    with interloom.connect(copy) as db, pytest.raises(DatabaseError, match="may be damaged"):
        db.ls()
    server.stop(copy)
    assert store.read_bytes().startswith(b"damaged")


def test_a_folder_in_use_on_another_host_is_refused_until_that_host_falls_silent(copy):
    state = copy / "run" / "server.json"
    fields = {"host": "node7", "inode": copy.stat().st_ino, "pid": os.getpid(), "flag": "-Dx", "port": 1, "ready": True}
    state.write_text(json.dumps(fields))
    before = contents(copy)
    assert "in use on the host node7" in refusal(copy)
    assert contents(copy) == before
    for command in (server.stop, server.status):
        with pytest.raises(DatabaseError, match="node7"):
            command(copy)
    os.utime(state, (0, 0))
    assert not server.status(copy).running


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("interloom-database.json", '{"neo4j": "2026.10.0"}', "Neo4j 2026.10.0"),
        ("interloom-database.json", "[1", "is damaged"),
        ("neo4j.conf", "\nserver.bolt.listen_address=127.0.0.1:1", "line 2: server.bolt.listen_address cannot"),
        ("neo4j.conf", "dbms.security.auth_enabled=false", "cannot be changed"),
        ("neo4j.conf", "server.directories.data=elsewhere", "cannot be changed"),
        ("neo4j.conf", "more memory", "line 1 is not a setting"),
    ],
)
def test_an_unusable_database_is_refused_untouched(copy, name, text, message):
    (copy / name).write_text(text)
    before = contents(copy)
    assert message in refusal(copy)
    assert contents(copy) == before


def test_a_lost_password_is_named(copy):
    (copy / "password").unlink()
    assert "password is missing" in refusal(copy)


def test_other_files_are_refused_untouched(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    before = contents(tmp_path)
    assert "not an Interloom database" in refusal(tmp_path)
    assert "is a file" in refusal(tmp_path / "thesis.tex")
    assert not server.exists(tmp_path)
    assert not server.stop(tmp_path)
    assert contents(tmp_path) == before


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    parent = tmp_path / "parent"
    if os.geteuid() == 0:
        parent.touch()  # permissions do not stop root
    else:
        parent.mkdir(mode=0o500)
    assert f"Cannot use the database folder {parent / 'db'}" in refusal(parent / "db")


@pytest.mark.parametrize(
    ("name", "value"), [("INTERLOOM_HEAP", "lots"), ("INTERLOOM_HEAP", "4"), ("INTERLOOM_IDLE_SECONDS", "-1")]
)
def test_a_bad_variable_is_named_before_anything_is_made(folder, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert f'{name} is "{value}"' in refusal(folder)
    assert not folder.exists()


def test_asking_creates_nothing(folder):
    server.Lease(folder).close()
    assert (server.exists(folder), server.stop(folder), server.status(folder).running) == (False, False, False)
    assert not folder.parent.exists()


def test_importing_is_light():
    code = "import sys, interloom.server; print({'neo4j', 'pandas', 'numpy', 'jgo'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
