"""Interrupting real commands at chosen moments of their writes, and telling what state they left."""

import hashlib
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from interloom import server
from tests.conftest import cleared

_VARYING = ("started", "seconds")
_PROGRAM = """
import signal
import interloom.store.journal
from interloom.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)  # which a background job would ignore
interloom.store.journal.BATCH = 300  # many small steps
main()
"""


def edges(genes, count, rng_seed=0):
    """A random weighted edge list."""
    rng = np.random.default_rng(rng_seed)
    a, b = rng.integers(genes, size=(2, count))
    weight = rng.uniform(0.1, 1, count).round(3)
    return pd.DataFrame({"a": [f"G{i}" for i in a], "b": [f"G{i}" for i in b], "weight": weight})


def snapshot(db):
    """A digest of the whole graph, after one ordinary command. Any debris changes it."""
    db.ls()
    nodes = db.store.rows("MATCH (n) WHERE NOT n:Store RETURN labels(n), properties(n)")
    links = db.store.rows(
        "MATCH (a)-[r]->(b) RETURN [a.run, a.id, a.name], collect([type(r), b.run, b.id, properties(r)])"
    )
    rows = [(sorted(labels), {k: v for k, v in node.items() if k not in _VARYING}) for labels, node in nodes]
    rows += [(start, link) for start, outgoing in links for link in outgoing]
    lines = sorted(json.dumps(row, sort_keys=True, default=repr) for row in rows)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def launch(target, words, **variables):
    environment = {key: value for key, value in os.environ.items() if key != "INTERLOOM_DEBUG"} | variables
    words = [sys.executable, "-c", _PROGRAM, "--db", *map(str, (target, *words))]
    return subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=environment)


def written(db):
    """How many transactions Interloom has committed, read without helping any write along."""
    return sum(count for (count,) in db.store.rows("MATCH (s:Store) RETURN s.counter"))


@contextmanager
def relay(db):
    """A loopback relay to the database. Gives its URI, and a function that drops every connection through it."""
    port, links = int(db.store.connection.address().uri.rpartition(":")[2]), []

    def carry(*pair):
        with suppress(OSError, ValueError), pair[0], pair[1]:
            while data := (source := select.select(pair, [], [])[0][0]).recv(65536):
                pair[source is pair[0]].sendall(data)

    def accept():
        with suppress(OSError):
            while True:
                links.append(pair := (listener.accept()[0], socket.create_connection(("127.0.0.1", port))))
                for each in pair:
                    each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=carry, args=pair, daemon=True).start()

    def drop():
        for client, _ in links:
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield f"bolt://127.0.0.1:{listener.getsockname()[1]}", drop


def interrupt(db, words, how, transactions, pause=0.0):
    """Run a command and strike once it has committed so many transactions. Gives its exit code and messages."""
    first = written(db)
    with relay(db) as (uri, drop):
        password = db.store.connection.address().password
        job = launch(uri if how == "connection" else db.target, words, NEO4J_PASSWORD=password)
        while job.poll() is None and written(db) < first + transactions:
            time.sleep(0.005)
        time.sleep(pause)
        if how == "connection":
            drop()
        elif how == "server":
            os.kill(server.status(db.target).pid, signal.SIGKILL)
        elif how == "second writer":
            db.load_network(edges(30, 60, 9).replace("^G", "X", regex=True), name="second")
        else:
            job.send_signal(signal.SIGINT if how == "ctrl-c" else signal.SIGKILL)
        messages = job.communicate(timeout=300)[1]
    return job.returncode, messages


@dataclass
class Writes:
    """A small study, and a command for each kind of write to it."""

    db: object
    folder: Path

    def __post_init__(self):
        db, folder = cleared(self.db), self.folder
        edges(300, 2500, 1).to_csv(folder / "new.csv", index=False)
        pairs = {"entrez": [str(1 + i // 2) for i in range(300)], "alias": [f"G{i}" for i in range(300)]}
        pd.DataFrame(pairs).to_csv(folder / "ids.csv", index=False)
        db.load_network(edges(300, 2000), name="n")
        db.load_diseases(pd.DataFrame({"disease": "gout", "gene": [f"G{i}" for i in range(20)]}), name="d")
        db.query("MATCH (g:Gene {id: 'G1'}) SET g.note = 'mine'", write=True)
        db.db_backup(folder / "study.zip")
        self.commands = {
            "load": ["load", "network", folder / "new.csv", "--name", "other"],
            "replace": ["load", "network", folder / "new.csv", "--name", "n", "--replace"],
            "scores": ["centrality", "degree", "edge-betweenness", "--network", "n", "--unweighted"],
            "module": ["module", "--disease", "gout", "--network", "n", "--method", "diamond", "--no-evidence"],
            "merge": ["load", "genes", folder / "ids.csv"],
            "drop": ["drop", "n"],
            "restore": ["db", "restore", folder / "study.zip"],
        }

    def reset(self, kind):
        """Go back to the state before a write of this kind, and give it."""
        cleared(self.db)
        if kind != "restore":
            self.db.db_restore(self.folder / "study.zip")
        return snapshot(self.db)

    def undisturbed(self, kind):
        """The state after the write, its transactions, and its seconds."""
        self.reset(kind)
        first, started = written(self.db), time.perf_counter()
        job = launch(self.db.target, self.commands[kind])
        messages = job.communicate()[1]
        assert job.returncode == 0, messages
        seconds = time.perf_counter() - started
        return snapshot(self.db), written(self.db) - first, seconds
