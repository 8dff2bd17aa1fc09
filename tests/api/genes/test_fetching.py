import gzip
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from interloom.api.genes import downloading
from interloom.api.genes.publishers import DownloadError
from interloom.model import limits
from interloom.model.errors import ConflictError, InputError

HGNC = b"hgnc_id\tsymbol\tlocus_group\tentrez_id\nHGNC:11998\tTP53\tprotein-coding gene\t7157\n"
HGNC_FOLDER = "storage.googleapis.com/public-download-files/hgnc/archive/archive/monthly/tsv"
HGNC_FILE = f"{HGNC_FOLDER}/hgnc_complete_set_2026-10-06.txt"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A mirror on loopback. A page is its bytes, or a list of the answers to give in turn."""
    pages, asked = {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(path := self.path[1:].partition("?")[0])
            answer = pages.get(path, 404)
            answer = answer.pop(0) if isinstance(answer, list) else answer
            body = HGNC[:20] if answer == "cut" else answer if isinstance(answer, bytes) else b""
            self.send_response(answer if isinstance(answer, int) else 200)
            self.send_header("Content-Length", str(len(body) + 50 * (answer == "cut")))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("INTERLOOM_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(downloading, "cache", lambda: tmp_path)
        monkeypatch.setattr(downloading, "PAUSES", (0, 0))
        yield SimpleNamespace(pages=pages, asked=asked, cache=tmp_path)
        server.shutdown()


def test_the_newest_release_is_found_recorded_and_cached(db, site):
    listing = b'[{"name": "hgnc_complete_set_2026-10-06.txt"}, {"name": "hgnc_complete_set_2026-09-04.txt"}]'
    site.pages |= {"storage.googleapis.com/storage/v1/b/public-download-files/o": listing, HGNC_FILE: HGNC}
    result = db.fetch("hgnc")
    assert (result.run, result.stats["release"], result.stats["licence"]) == ("hgnc", "2026-10-06", "CC0 1.0")
    assert db.resolve("tp53").table["gene"].tolist() == ["7157"]
    assert db.fetch("hgnc").reused and site.asked.count(HGNC_FILE) == 1
    site.pages[HGNC_FILE] = HGNC.replace(b"TP53", b"NEW")
    with pytest.raises(ConflictError, match="--replace"):
        db.fetch("hgnc", refresh=True)
    site.pages.clear()
    with pytest.raises(DownloadError, match="the cache has 2026-10-06"):
        db.fetch("hgnc")
    db.fetch("hgnc", release="2026-10-06", replace=True)
    assert db.resolve("NEW").table["gene"].tolist() == ["7157"]


def test_failures_are_retried_and_leave_nothing_behind(db, site):
    site.pages[HGNC_FILE] = ["cut", 503, "cut"]
    with pytest.raises(DownloadError, match="broke off"):
        db.fetch("hgnc", release="2026-10-06")
    assert not [path for path in site.cache.rglob("*") if path.is_file()] and db.ls().table.empty
    site.pages[HGNC_FILE] = ["cut", 429, HGNC]
    assert db.fetch("hgnc", release="2026-10-06").table["genes"].tolist() == [1]


def test_what_is_no_data_is_refused(db, site, monkeypatch):
    site.pages[HGNC_FILE] = b"<!DOCTYPE html><p>Please sign in"
    with pytest.raises(DownloadError, match="no release 2026-10-06"):
        db.fetch("hgnc", release="2026-10-06")
    site.pages[HGNC_FILE] = HGNC
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    with pytest.raises(DownloadError, match="the limit"):
        db.fetch("hgnc", release="2026-10-06")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("hgnc", {"species": "mouse"}, "only human"),
        ("string", {"release": "../12"}, "look like 12.0"),
        ("go", {"min_score": 700}, "does not apply"),
        ("go", {"species": "unicorn"}, "not known"),
    ],
)
def test_bad_options_are_refused_before_any_download(db, site, source, options, message):
    with pytest.raises(InputError, match=message):
        db.fetch(source, **options)
    assert not site.asked


def test_string_comes_with_its_aliases(db, site, cli):
    tables = {
        "info": "#string_protein_id\tpreferred_name\n4932.YJR104C\tSOD1\n4932.YMR038C\tCCS1\n",
        "aliases": "#string_protein_id\talias\tsource\n4932.YJR104C\t853568\tKEGG_GENEID\n",
        "physical.links": "protein1 protein2 combined_score\n4932.YJR104C 4932.YMR038C 999\n4932.Q1 4932.Q2 150\n",
    }
    for kind, text in tables.items():
        name = f"protein.{kind}.v12.0"
        site.pages[f"stringdb-downloads.org/download/{name}/4932.{name}.txt.gz"] = gzip.compress(text.encode())
    cli(db, "fetch", "string", "--species", "yeast", "--release", "12", "--physical", "--min-score", "700")
    assert set(db.ls().table["name"]) == {"string_ids", "string"}
    assert db.store.rows("MATCH ({id: '853568'})-[r:INTERACTS]-(g) RETURN g.symbol, r.weight") == [["CCS1", 0.999]]
    assert db.store.rows("MATCH (n:Network) RETURN n.release, n.licence") == [["12.0", "CC BY 4.0"]]
    with pytest.raises(InputError, match="another --db"):
        db.fetch("string", species="human")


def test_biogrid_takes_one_species_from_the_archive(db, site, data):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packed:
        packed.write(data / "formats/biogrid.tab3.txt", "BIOGRID-ORGANISM-Homo_sapiens-5.0.1.tab3.txt")
        packed.writestr("BIOGRID-ORGANISM-Mus_musculus-5.0.1.tab3.txt", "x" * 100_000)
    site.pages["downloads.thebiogrid.org/BioGRID/Latest-Release/"] = b"<h2>BioGRID Release 5.0.1</h2>"
    folder = "downloads.thebiogrid.org/Download/BioGRID/Release-Archive/BIOGRID-5.0.1"
    site.pages[f"{folder}/BIOGRID-ORGANISM-5.0.1.tab3.zip"] = archive.getvalue()
    direct = db.load_network(data / "formats/biogrid.tab3.txt", species="human", save=False)
    assert db.fetch("biogrid").stats["edges"] == direct.stats["edges"] > 0


def test_pathway_sources(db, site):
    gaf = (
        "UniProtKB\tP04637\tTP53\tenables\tGO:0000002\tPMID:1\tIDA\t\tP\tp53\t\tprotein\ttaxon:9606\t20200101\tX\t\t\n"
    )
    obo = "[Term]\nid: GO:0000001\nname: top\n\n[Term]\nid: GO:0000002\nname: low\nis_a: GO:0000001\n"
    pages = {
        "reactome.org/ContentService/data/database/version": "96",
        "download.reactome.org/96/NCBI2Reactome.txt": "7157\tR-HSA-2\thttps://x/R-HSA-2\tLow\tTAS\tHomo sapiens\n",
        "download.reactome.org/96/ReactomePathwaysRelation.txt": "R-HSA-1\tR-HSA-2\n",
        "download.reactome.org/96/ReactomePathways.txt": "R-HSA-1\tTop\tHomo sapiens\nR-HSA-2\tLow\tHomo sapiens\n",
        "data.wikipathways.org/current/gmt/": '<a href="wikipathways-20261210-gmt-Homo_sapiens.gmt">',
        "data.wikipathways.org/current/gmt/wikipathways-20261210-gmt-Homo_sapiens.gmt": (
            "Wiki%WikiPathways_20261210%WP1%Homo sapiens\thttps://x/WP1\t7157\t1026\n"
        ),
        "current.geneontology.org/metadata/release-date.json": '{"date": "2024-06-17"}',
        "release.geneontology.org/2024-06-17/annotations/goa_human.gaf.gz": f"!gaf-version: 2.2\n{gaf}",
        "release.geneontology.org/2024-06-17/ontology/go-basic.obo": obo,
    }
    site.pages |= {path: text.encode() for path, text in pages.items()} | {HGNC_FILE: HGNC}
    for source in ("reactome", "wikipathways", "go"):
        db.fetch(source)
    db.fetch("hgnc", release="2026-10-06")
    found = db.store.rows(
        "MATCH ({symbol: 'TP53'})-[:IN_PATHWAY]->(p) RETURN p.collection + ':' + p.name AS n ORDER BY n"
    )
    assert [row[0] for row in found] == ["go:low", "go:top", "reactome:Low", "reactome:Top", "wikipathways:Wiki"]
