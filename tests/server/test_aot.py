import pytest

from interloom.server import aot
from interloom.server.jars import server_jars
from interloom.server.launch import Neo4j


def test_a_cache_serves_only_the_jars_it_was_trained_on(tmp_path, monkeypatch):
    monkeypatch.setenv("INTERLOOM_CACHE", str(tmp_path))
    jar = tmp_path / "a.jar"
    jar.write_text("one")
    neo4j = Neo4j(tmp_path, [jar], {})
    assert aot.accelerated(neo4j) == neo4j
    cache = aot.cache_file([jar])
    cache.parent.mkdir(parents=True)
    cache.touch()
    assert aot.accelerated(neo4j).flags == [f"-XX:AOTCache={cache}"]
    jar.write_text("another")
    assert aot.accelerated(neo4j) == neo4j


def test_java_accepts_the_trained_cache(tmp_path):
    neo4j = aot.accelerated(Neo4j(tmp_path, server_jars(), {}))
    if not neo4j.flags:
        pytest.skip("no cache yet; python -m interloom.server.aot trains it")
    neo4j._configure(0)
    # With this mode Java refuses to run on a cache that it would otherwise ignore.
    assert neo4j._java("check", [*neo4j.flags, "-XX:AOTMode=on", "-version"]).wait() == 0
