import http.client
import threading

import pytest

from interloom.api.database import COMMANDS
from interloom.explorer.jobs import Jobs
from interloom.model.limits import MAX_REQUEST_BYTES
from interloom.model.progress import progress


def test_requests_need_the_token_and_our_own_host_and_origin(db, service):
    assert service.address.startswith("http://127.0.0.1:")
    assert service.get("/api/overview").status_code == 200
    for headers, status in [
        ({"Authorization": None}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Host": "rebound.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ]:
        assert service.get("/api/overview", headers=headers).status_code == status
        assert service.post("/api/commands/ls", json={}, headers=headers).status_code == status
    assert service.token not in service.get("/", headers={"Authorization": None}).text


def test_a_large_request_is_refused_before_it_is_read(service):
    connection = http.client.HTTPConnection(service.address.removeprefix("http://"))
    connection.request("POST", "/api/query", headers={**service.headers, "Content-Length": MAX_REQUEST_BYTES + 1})
    assert connection.getresponse().status == 413
    connection.close()


def test_commands_take_uploads_and_never_paths(db, service, tmp_path):
    (file := tmp_path / "ppi.tsv").write_text("A\tB\nB\tC\n")
    refused = service.post("/api/commands/load/network", json={"files": str(file)})
    assert (refused.status_code, "not an upload" in refused.json()["error"]) == (400, True)
    assert service.post("/api/uploads", params={"name": "../ppi.tsv"}, data=b"x").status_code == 400
    upload = service.post("/api/uploads", params={"name": "ppi.tsv"}, data=file.read_bytes()).json()["upload"]
    job = service.post("/api/commands/load/network?wait=200", json={"files": upload}).json()
    assert (job["status"], job["result"]["run"], job["result"]["stats"]["edges"]) == ("done", "ppi", 2)
    assert db.load_network(file).reused
    for options in ({"seeds": str(file)}, {"seeds": ["A"], "plot": "x.png"}, {"seeds": ["A"], "scheduler": "x"}):
        assert service.post("/api/commands/module", json=options).status_code in (400, 422)
    missing = service.post("/api/commands/info", json={"name": "ppj"})
    assert (missing.status_code, missing.json()["status"]) == (404, "failed")


def test_every_command_that_is_not_local_has_a_route(service):
    paths = service.get("/openapi.json").json()["paths"]
    routed = {path.removeprefix("/api/commands/").replace("/", " ") for path in paths if "/commands/" in path}
    assert routed == {name for name, each in COMMANDS.items() if not each.local} - {"report"}
    assert not routed & {"batch", "fetch", "query", "db stop"}


@pytest.mark.parametrize(
    "question",
    [
        {"cypher": "MATCH (g:Gene) DETACH DELETE g", "write": True},
        {"cypher": "LOAD CSV FROM 'file:///absent.csv' AS row RETURN row"},
        {"cypher": "UNWIND range(1, 99999) AS a UNWIND range(1, 99999) AS b RETURN sum(a % b)", "timeout": 0.2},
    ],
)
def test_the_console_only_reads_and_not_for_ever(loaded, service, question):
    assert service.post("/api/query", json=question).status_code == 400
    answer = service.post("/api/query", json={"cypher": "MATCH (g:Gene) RETURN g", "limit": 7}).json()
    assert (len(answer["table"]["rows"]), len(answer["graph"]["genes"]), len(answer["warnings"])) == (7, 7, 1)


def test_two_modules_share_the_places_of_shared_genes(loaded, service):
    for method in ("diamond", "rwr"):
        loaded.module(disease="simulated disease 1", method=method, size=20, evidence=False, name=method)
    left, right = (
        {gene["gene"]: gene["at"] for gene in view["genes"]}
        for view in service.get("/api/pair", params={"run": "diamond", "other_run": "rwr"}).json()
    )
    shared = left.keys() & right.keys()
    assert 30 <= len(shared) < 50 and all(left[gene] == right[gene] for gene in shared)


def test_a_job_reports_progress_and_can_be_cancelled():
    begun, jobs = threading.Event(), Jobs()

    def work():
        with progress("Counting", 10) as advance:
            advance(3)
            begun.set()
            while True:
                advance(0)

    job = jobs.start("count", work)
    begun.wait()
    assert job.view()["progress"] == [{"label": "Counting", "done": 3, "total": 10}]
    jobs.discard(job.id)
    job.finished.result(60)
    assert job.view()["status"] == "cancelled"
    jobs.close()
