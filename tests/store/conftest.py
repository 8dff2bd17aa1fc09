"""Here ``db`` is in turn the private Neo4j and the oldest one accepted by URI."""

import pytest

import interloom
from tests.conftest import cleared
from tests.neo4j_oldest import VERSION, oldest_server


@pytest.fixture(scope="package")
def oldest(tmp_path_factory):
    with oldest_server(tmp_path_factory.mktemp("oldest")) as address, pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEO4J_USERNAME", address.username)
        patch.setenv("NEO4J_PASSWORD", address.password)
        with interloom.connect(address.uri) as database:
            yield database


@pytest.fixture(params=["private", VERSION])
def db(request):
    return cleared(request.getfixturevalue("shared_database" if request.param == "private" else "oldest"))
