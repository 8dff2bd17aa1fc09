"""Jobs on a Dask cluster. Use it through ``cluster.map_jobs``."""

import pickle
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Lock
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, WorkerPlugin, get_worker, wait
from distributed.client import FutureCancelledError

from interloom.analytics.parallel import on_this_thread
from interloom.model.errors import InputError, InterloomError
from interloom.model.progress import progress, say
from interloom.model.version import __version__

CONNECT_SECONDS = 10


class Shipment(WorkerPlugin):
    """What all jobs share. The scheduler keeps it and hands it once to each worker, even one that joins later, so no
    worker's death can lose it. It travels as bytes, which the scheduler has no need to unpack."""

    def __init__(self, shared: Any) -> None:
        self.packed, self.version = pickle.dumps(shared, pickle.HIGHEST_PROTOCOL), __version__

    def setup(self, worker: Any) -> None:
        self.lock = Lock()

    def unpacked(self) -> Any:
        if self.version != __version__:
            raise InputError(f"A worker has Interloom {__version__}, not {self.version}. Install the same on all.")
        with self.lock:
            if self.packed:
                self.shared, self.packed = pickle.loads(self.packed), b""
        return self.shared


def _job(item: Any, work: Callable[[Any, Any], Any], shipment: str) -> Any:
    with on_this_thread():
        return work(get_worker().plugins[shipment].unpacked(), item)  # type: ignore[attr-defined]


def on_workers(
    work: Callable[[Any, Any], Any], shared: Any, items: Sequence[Any], label: str, scheduler: str
) -> list[Any]:
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f'No Dask scheduler answers at "{scheduler}". Give its address as tcp://HOST:PORT, and see that it runs.'
        ) from error
    name = f"interloom-{uuid4().hex}"
    with client, client.as_current():
        try:
            client.register_plugin(Shipment(shared), name)
            if not client.nthreads():
                say("Waiting for the cluster's first worker.")
            futures = [client.submit(_job, item, work, name, key=(name, number)) for number, item in enumerate(items)]
            return _gathered(futures, label)
        except KilledWorker as error:
            raise InterloomError("One job ended several workers in a row. Give each worker more memory.") from error
        except ModuleNotFoundError as error:
            raise InputError(f"The cluster lacks {error.name}. Install interloom[dask] on all its machines.") from error
        except (OSError, FutureCancelledError) as error:
            raise InterloomError(f'The Dask scheduler at "{scheduler}" was lost. Nothing was stored.') from error
        finally:
            with suppress(Exception):  # The error that matters is already on its way.
                client.unregister_worker_plugin(name)


def _gathered(futures: list[Any], label: str) -> list[Any]:
    """Each result is fetched as it comes and then released, so that a worker's death repeats only unfinished jobs."""
    results, pending = {}, set(futures)
    with progress(label, len(futures)) as advance:
        while pending:
            done: set[Any] = set()
            with suppress(TimeoutError):
                done, pending = wait(pending, timeout=1, return_when="FIRST_COMPLETED")
            for future in done:
                results[future.key] = future.result()
                future.release()
            advance(len(done))
    return [results[future.key] for future in futures]
