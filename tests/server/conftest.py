import shutil

import pytest
from neo4j import GraphDatabase

from interloom import server


@pytest.fixture(scope="session")
def ask():
    def ask(address, query):
        # One attempt, without the driver's retries: the server must be ready as soon as it is said to be.
        with GraphDatabase.driver(address.uri, auth=address[1:]) as driver, driver.session() as session:
            return session.run(query).value()

    return ask


@pytest.fixture
def folder(tmp_path):
    """Where a database may go. Its server does not outlive the test."""
    path = tmp_path / "my études" / "it's #1.db"
    yield path
    shutil.rmtree(path, ignore_errors=True)
    assert not server.status(path).running
