"""Files that are too large, damaged, or ask a parser to do more than read them."""

import gzip
import io
import os
import threading
import tracemalloc
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import xlsxwriter

from interloom.loaders import files
from interloom.loaders.files import open_source
from interloom.loaders.genesets import read_gene_sets
from interloom.loaders.networks import read_network
from interloom.model import limits, network
from interloom.model.errors import InputError

KGML = '<pathway name="path:hsa1" title="{}"><entry id="1" name="hsa:1" type="gene"/></pathway>'
DOCUMENTS = [
    (read_gene_sets, KGML.format("&x;")),
    (read_gene_sets, '<Pathway Name="&x;"/>'),
    (read_gene_sets, '<RDF xmlns:bp="biopax-level3">&x;</RDF>'),
    (read_network, "<graphml>&x;</graphml>"),
]


@pytest.fixture
def server():
    """The address of a server of our own, and the list of what was asked of it."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{running.server_port}", asked
        running.shutdown()


def test_an_external_dtd_is_not_fetched(write, server):
    address, asked = server
    found = read_gene_sets(write(f'<!DOCTYPE pathway SYSTEM "{address}/kgml.dtd">' + KGML.format("T")))
    assert (list(found.sets["name"]), asked) == (["T"], [])


@pytest.mark.parametrize(("read", "document"), DOCUMENTS)
def test_entities_are_not_expanded(write, server, read, document):
    address, asked = server
    for entity in ('"text"', f'SYSTEM "{address}/x"', f'SYSTEM "{write("text", "other.txt").as_uri()}"'):
        with pytest.raises(InputError, match="entities"):
            read(write(f"<!DOCTYPE root [<!ENTITY x {entity}>]>{document}"))
    assert not asked


def test_a_file_that_expands_past_the_limit_is_refused_without_being_held(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2**28)
    monkeypatch.setattr(files, "_UNCHECKED_BYTES", 2**20)
    path = write(gzip.compress((b"A" * 1023 + b"\n") * 2**12) * 70)
    tracemalloc.start()
    with pytest.raises(InputError, match="over 268,435,456 bytes"):
        open_source(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**25


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_large_file_is_read_whole_after_its_check(write, monkeypatch, pack):
    monkeypatch.setattr(files, "_UNCHECKED_BYTES", 100)
    monkeypatch.setattr(files, "_BLOCK", 64)
    text = "".join(f"A{n}\tB{n}\n" for n in range(5000)).encode()
    assert open_source(write(pack(text))).data == text


@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe")
def test_a_pipe_is_read_once(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_UNCHECKED_BYTES", 1)
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=(gzip.compress(b"A1\tB1\n"),)).start()
    assert list(read_network(pipe).genes) == ["A1", "B1"]


@pytest.mark.parametrize(
    ("module", "limit", "text", "message"),
    [
        (files, "MAX_LINES", "A1\tB1\n" * 9, "over 3 lines"),
        (files, "MAX_MARKUP_BYTES", "<graphml/>", "over 3 bytes"),
        (network, "MAX_GENES", "A1\tB1\nC1\tD1\n", "4 genes; the limit is 3"),
        (network, "MAX_EDGES", "A1\tB1\nC1\tD1\nA1\tC1\nA1\tD1\n", "4 edges; the limit is 3"),
    ],
)
def test_counts_past_a_limit(write, monkeypatch, module, limit, text, message):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(InputError, match=message):
        read_network(write(text)).simplified()


def far_corner():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "TP53")
        sheet.write("XFD1048576", "MDM2")
    return data.getvalue()


def two_files():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("a.txt", "A\tB")
        archive.writestr("b.txt", "A\tB")
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: gzip.compress(b"A" * 2**22) * 6, "a line of over"),
        (lambda: "A1\t" * 200_001 + "B1\n", "columns, the limit"),
        (lambda: "A1\tB1\nC1\t" + "D" * 1001, "1,000 characters"),
        (far_corner, "reaches XFD1048576"),
        (two_files, "holds 2 files"),
        (lambda: gzip.compress(b"A1\tB1\n" * 99)[:-12], "damaged"),
        (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not text"),
        (lambda: '[{"nodes":' + "[" * 100_000, "not CX"),
    ],
)
def test_refusals(write, content, message):
    with pytest.raises(InputError, match=message):
        read_network(write(content()))
