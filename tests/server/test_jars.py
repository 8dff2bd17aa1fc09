import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from interloom import server
from interloom.model.errors import DatabaseError
from interloom.server import jars
from interloom.server.launch import free_port

FILES = {"/org/demo/a/1.0/a-1.0.jar": b"first", "/org/demo/b/2/b-2-linux.jar": b"second"}
A, B = FILES


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        if (content := self.server.files.get(self.path)) is None:
            return self.send_error(404)
        self.server.served.append(self.path)
        self.send_response(200)
        self.send_header("Content-Length", str(len(content) + (self.server.cuts.pop(self.path, 0))))
        self.end_headers()
        return self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as http:
        http.files, http.served, http.cuts = dict(FILES), [], {}
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("INTERLOOM_MAVEN_MIRROR", f"http://me:secret@127.0.0.1:{http.server_port}/")
        monkeypatch.setenv("INTERLOOM_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("INTERLOOM_JARS", raising=False)
        first, second = (hashlib.sha256(content).hexdigest() for content in FILES.values())
        monkeypatch.setattr(jars, "PINS", tmp_path / "demo.pins")
        jars.PINS.write_text(f"# header\n{first} org.demo a 1.0\n{second} org.demo b 2 linux\n")
        yield http
        http.shutdown()


def fetched():
    return [path.read_bytes() for path in jars.server_jars()]


def test_jars_are_fetched_once_however_many_ask(mirror):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: fetched(), range(3))) == [[b"first", b"second"]] * 3
    assert sorted(mirror.served) == [A, B]


def test_a_jar_damaged_in_the_cache_is_fetched_again(mirror):
    jars.server_jars()[0].write_bytes(b"fir")
    mirror.served.clear()
    assert fetched() == [b"first", b"second"]
    assert mirror.served == [A]


def test_a_broken_transfer_is_retried(mirror):
    mirror.cuts[A] = 100
    assert fetched() == [b"first", b"second"]
    assert mirror.served.count(A) == 2


@pytest.mark.parametrize(("content", "cause"), [(b"<html>Log in</html>", "wrong checksum"), (None, "did not serve")])
def test_a_bad_download_leaves_nothing_and_the_next_try_works(mirror, tmp_path, content, cause):
    mirror.files[B] = content
    with pytest.raises(DatabaseError, match=cause) as error:
        server.Lease(tmp_path / "db").ensure()
    assert "b-2-linux.jar" in str(error.value)
    assert "secret" not in str(error.value)
    assert not list(tmp_path.rglob("*linux.jar"))
    assert not (tmp_path / "db").exists()
    mirror.files[B] = FILES[B]
    assert fetched() == [b"first", b"second"]


def test_an_unreachable_mirror_is_named(mirror, monkeypatch):
    monkeypatch.setenv("INTERLOOM_MAVEN_MIRROR", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(DatabaseError, match="INTERLOOM_MAVEN_MIRROR: the connection failed"):
        fetched()


def test_a_cache_that_cannot_be_written_is_named(mirror, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(DatabaseError, match="Set INTERLOOM_CACHE"):
        fetched()


def test_a_ready_made_folder_is_checked_and_needs_neither_network_nor_cache(mirror, tmp_path, monkeypatch):
    ready = jars.server_jars()[0].parent.rename(tmp_path / "ready made")
    mirror.served.clear()
    monkeypatch.setenv("INTERLOOM_JARS", str(ready))
    monkeypatch.setenv("INTERLOOM_CACHE", str(jars.PINS / "not a folder"))
    assert fetched() == [b"first", b"second"]
    (ready / "org.demo-a-1.0.jar").write_bytes(b"other")
    with pytest.raises(DatabaseError, match=r"1 jar .* missing or changed \(org.demo-a-1.0.jar\)"):
        fetched()
    assert mirror.served == []
