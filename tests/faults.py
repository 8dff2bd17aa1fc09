"""Interrupting real commands at chosen moments of their writes, and telling what state they left."""

import hashlib
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import pandas as pd

from interloom import server

_VARYING = ("started", "seconds")


def edges(genes, count, rng_seed=0):
    """A random weighted edge list."""
    rng = np.random.default_rng(rng_seed)
    a, b = rng.integers(genes, size=(2, count))
    return pd.DataFrame({"a": [f"G{i}" for i in a], "b": [f"G{i}" for i in b], "weight": rng.random(count).round(3)})


def snapshot(db):
    """A digest of the whole graph, after one ordinary command. Any debris changes it."""
    db.ls()
    key = "[labels({0}), {0}.run, {0}.id, {0}.name]"
    nodes = db.store.rows("MATCH (n) WHERE NOT n:Store RETURN labels(n), properties(n)")
    links = db.store.rows(
        f"MATCH (a)-[r]->(b) RETURN {key.format('a')}, collect([type(r), b.run, b.id, properties(r)])"
    )
    rows = [(labels, {k: v for k, v in node.items() if k not in _VARYING}) for labels, node in nodes]
    rows += [(start, link) for start, outgoing in links for link in outgoing]
    lines = sorted(json.dumps(row, sort_keys=True, default=repr) for row in rows)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def launch(db, *words, batch=2000):
    """Start a command whose writes take many small steps."""
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "  # Background jobs ignore it.
        f"import interloom.store.journal as journal; journal.BATCH = {batch}; from interloom.cli import main; main()"
    )
    words = [sys.executable, "-c", program, "--db", *map(str, (db.target, *words))]
    environment = {key: value for key, value in os.environ.items() if key != "INTERLOOM_DEBUG"}
    return subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=environment)


def written(db):
    """How many transactions Interloom has committed, read without helping any write along."""
    return sum(count for (count,) in db.store.rows("MATCH (s:Store) RETURN s.counter"))


def interrupt(db, words, how, transactions, pause=0.0):
    """Run a command and strike once it has committed so many transactions. Gives its exit code and messages."""
    first = written(db)
    job = launch(db, *words)
    while job.poll() is None and written(db) < first + transactions:
        time.sleep(0.002)
    time.sleep(pause)
    if how == "server":
        os.kill(server.status(db.target).pid, signal.SIGKILL)
    else:
        with suppress(ProcessLookupError):
            job.send_signal(signal.SIGINT if how == "ctrl-c" else signal.SIGKILL)
    messages = job.communicate(timeout=300)[1]
    return job.returncode, messages
