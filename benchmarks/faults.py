"""Every kind of write under kills, dropped connections, a second writer and a full disk."""

import shutil
import subprocess
import time
from collections import Counter

import numpy as np

import interloom
from benchmarks.harness import Bench
from tests.faults import Writes, interrupt, launch, snapshot, written

_KILLS = 100


def long_interruptions(bench: Bench) -> None:
    rng, writes = np.random.default_rng(0), Writes(bench.db, bench.scratch)
    kinds = list(writes.commands)
    clean = {kind: writes.undisturbed(kind) for kind in kinds}
    trials = [(kinds[at % len(kinds)], "server" if at % 5 == 0 else "kill") for at in range(_KILLS)]
    trials += [(kind, how) for kind in kinds for how in ("connection", "second writer")]
    outcomes: dict[str, Counter[str]] = {}
    for kind, how in trials:
        before = writes.reset(kind)
        after, transactions, seconds = clean[kind]
        # One in five strikes before the commit, at any moment from the command's start.
        early = how in ("kill", "server") and rng.random() < 0.2
        moment = (0, rng.uniform(0, seconds)) if early else (rng.integers(1, transactions), rng.uniform(0, 0.02))
        _, messages = interrupt(bench.db, writes.commands[kind], how, *moment)
        if how == "second writer":
            bench.db.drop("second")
        state = {before: "before", after: "after"}.get(snapshot(bench.db), f"NEITHER ({kind})")
        outcomes.setdefault(how, Counter())[state if "Traceback" not in messages else "TRACEBACK"] += 1
    for how, counts in outcomes.items():
        bench.figure(f"{how}, over {len(kinds)} kinds of write: {dict(counts)}.")


def long_full_disk(bench: Bench) -> None:
    """It mounts a small file system, so it needs root."""
    (disk := bench.scratch / "disk").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk], check=True)
    db, outcomes = interloom.connect(disk / "full.db"), Counter[str]()
    try:
        writes = Writes(db, bench.scratch)
        for kind, words in writes.commands.items():
            after = writes.undisturbed(kind)[0]
            before, first = writes.reset(kind), written(db)
            job = launch(db.target, words)
            while job.poll() is None and written(db) < first + 2:
                time.sleep(0.002)
            subprocess.run(["fallocate", "-l", str(shutil.disk_usage(disk).free), disk / "filler"], check=False)
            messages = job.communicate()[1]
            (disk / "filler").unlink()
            db.db_stop()
            state = {before: "before", after: "after"}.get(snapshot(db), f"NEITHER ({kind})")
            outcomes[f"{state}, exit {job.returncode}" if "Traceback" not in messages else "TRACEBACK"] += 1
    finally:
        db.db_stop()
        subprocess.run(["umount", "--lazy", disk], check=True)
    bench.figure(f"A disk that fills during each kind of write: {dict(outcomes)}.")
