"""One way to reach Neo4j, whether it is the private server of a folder or the user's own."""

import logging
import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError

from interloom import server
from interloom.model.errors import DatabaseError, UnreachableError

T = TypeVar("T")

OLDEST = (5, 26)
_PAUSES = (0.0, 0.2, 1.0, 3.0)
_CLUSTER_PAUSES = (*_PAUSES, 5.0, 10.0, 10.0)
"""Long enough for a cluster to elect a leader, as with the driver's own retries."""

# Without a handler, the driver prints its own line for each lost connection, even one that a retry mends.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Connection:
    """Opens on first use, and reopens after the server restarts. Safe to share between threads."""

    def __init__(self, target: str | Path) -> None:
        self.folder = target if isinstance(target, Path) else None
        self._target = str(target)
        self._lease = server.Lease(self.folder) if self.folder else None
        self._lock = threading.Lock()
        self._driver: neo4j.Driver | None = None
        self._address: server.Address | None = None
        self._lost = False
        self._database = "neo4j" if self.folder else os.environ.get("NEO4J_DATABASE")
        self._bookmarks = None if self.folder else neo4j.GraphDatabase.bookmark_manager()

    def __str__(self) -> str:
        return re.sub(r"://.*@", "://", self._target)

    @property
    def exists(self) -> bool:
        return self.folder is None or self._driver is not None or server.exists(self.folder)

    def address(self) -> server.Address:
        """Where the server is; a private one is started."""
        if self._lease:
            return self._lease.ensure()
        if str(self) != self._target:
            raise DatabaseError(f"Give {self} without a user or password. Set NEO4J_USERNAME and NEO4J_PASSWORD.")
        user, password = os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ.get("NEO4J_PASSWORD", "")
        return server.Address(self._target, user, password)

    def _current(self) -> neo4j.Driver:
        """Other threads may be using the driver, and its pool mends itself: it is replaced only if the server moved."""
        with self._lock:
            if self._driver is None or self._lost:
                address = self.address()
                if self._driver is None or address != self._address:
                    old, self._driver, self._address = self._driver, self._open(*address), address
                    if old:
                        old.close()
                self._lost = False
            return self._driver

    def _open(self, uri: str, user: str, password: str) -> neo4j.Driver:
        try:
            driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(user, password) if password else None,
                connection_timeout=10,
                liveness_check_timeout=30,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ConfigurationError, ValueError) as error:
            raise DatabaseError(f"{self} is not a Neo4j address, such as bolt://localhost:7687.") from error
        try:
            agent = driver.get_server_info().agent
        except (DriverError, Neo4jError, ValueError) as error:
            driver.close()
            if isinstance(error, AuthError):
                advice = "Check NEO4J_USERNAME and NEO4J_PASSWORD."
                raise DatabaseError(f'{self} refused the password of user "{user}". {advice}') from error
            raise UnreachableError(f"Cannot reach Neo4j at {self}: {reason(error)}") from error
        if tuple(map(int, re.findall(r"\d+", agent)[1:3])) < OLDEST:
            driver.close()
            raise DatabaseError(f"{self} runs {agent}. Interloom needs Neo4j {OLDEST[0]}.{OLDEST[1]} or later.")
        return driver

    @contextmanager
    def session(self, read_only: bool = False) -> Iterator[neo4j.Session]:
        """Unless ``read_only``, it goes to a cluster's leader, so that successive reads never go back in time."""
        mode = neo4j.READ_ACCESS if read_only else neo4j.WRITE_ACCESS
        try:
            with self._current().session(
                database=self._database, default_access_mode=mode, fetch_size=20_000, bookmark_manager=self._bookmarks
            ) as session:
                try:
                    yield session
                except BaseException as error:
                    if not _interrupted(error):
                        raise
                    # Closing would wait for the statement and commit it. Only the async driver has a public cancel().
                    session._handle_cancellation()
                    raise KeyboardInterrupt from None
        except DriverError as error:
            self._lost = True
            raise UnreachableError(f"Lost the connection to {self}: {reason(error)}") from error

    def retrying(self, work: Callable[[neo4j.Session], T], read_only: bool = False) -> T:
        """Run ``work``, again after a deadlock or a lost connection: it must be safe to repeat."""
        pauses = iter(_CLUSTER_PAUSES if self._target.startswith("neo4j") and not self.folder else _PAUSES)
        connected = self._driver is not None or self._lease is not None
        while True:
            try:
                with self.session(read_only) as session:
                    connected = True
                    return work(session)
            except UnreachableError:
                if not connected or (pause := next(pauses, None)) is None:
                    raise
            except Neo4jError as error:
                if not error.is_retryable() or (pause := next(pauses, None)) is None:
                    down = self.folder and str(error.code).endswith("DatabaseUnavailable")
                    advice = f"\nThe folder may be damaged, or its disk full: see {self.folder}/logs." if down else ""
                    raise DatabaseError(f"Neo4j at {self} says: {reason(error)}{advice}") from error
            time.sleep(pause)

    def transact(self, work: Callable[[neo4j.Transaction], T]) -> T:
        def in_transaction(session: neo4j.Session) -> T:
            tx = session.begin_transaction()  # unless committed, it ends with the session
            value = work(tx)
            tx.commit()
            return value

        return self.retrying(in_transaction)

    def rows(self, cypher: str, /, **parameters: Any) -> list[list[Any]]:
        """The rows of one statement. A folder that holds no database yet has none, and is not created."""
        return self.retrying(lambda session: session.run(cypher, parameters).values()) if self.exists else []

    def close(self) -> None:
        with self._lock:
            if self._driver:
                self._driver.close()
                self._driver = None
            if self._lease:
                self._lease.close()


def _interrupted(error: BaseException | None) -> bool:
    """Ctrl-C in the midst of the driver's reading can surface as another error."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _interrupted(error.__context__))


def reason(error: Exception) -> str:
    """The line of a driver's error that says what went wrong."""
    if isinstance(error, Neo4jError) and str(error.code).endswith("TransactionLogError"):
        return "The transaction log cannot be written. The disk may be full."
    text = error.message if isinstance(error, Neo4jError) else str(error)
    return (text or type(error).__name__).strip().splitlines()[0]
