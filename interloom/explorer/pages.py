"""The routes that the explorer's pages read from."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, FiniteFloat

from interloom.analytics.disease import RANKERS
from interloom.api.database import Database
from interloom.api.naming import slug
from interloom.api.runs.questions import ask
from interloom.api.runs.reports import report_html
from interloom.api.stored import staleness
from interloom.api.views import modules, runs, things
from interloom.api.views.graphs import graph_view
from interloom.explorer.jobs import Jobs
from interloom.model.errors import InputError, NotFoundError
from interloom.model.result import Result
from interloom.queries import named_queries
from interloom.store import browsing
from interloom.store.positions import save_positions
from interloom.store.runs import get_run

MAX_QUERY_ROWS, MAX_QUERY_SECONDS = 10_000, 30

_MEDIA = {"png": "image/png", "svg": "image/svg+xml", "pdf": "application/pdf"}

Kind = Literal["png", "svg", "pdf"]
SetLabel = Literal["Disease", "Pathway", "Drug"]


class Question(BaseModel):
    cypher: str | None = None
    named: str | None = None
    parameters: dict[str, Any] = {}
    limit: int = Field(1000, ge=1, le=MAX_QUERY_ROWS)
    timeout: float = Field(MAX_QUERY_SECONDS, gt=0, le=MAX_QUERY_SECONDS)


def page_routes(database: Database, jobs: Jobs) -> APIRouter:
    router = APIRouter(prefix="/api", tags=["reading"])
    store = database.store

    @router.get("/overview")
    def overview() -> JSONResponse:
        """The networks, the runs, the rankers and the named queries."""
        queries = {
            name: {"about": each.about, "cypher": each.cypher, "parameters": [p._asdict() for p in each.parameters]}
            for name, each in named_queries().items()
        }
        rankers = {name: method.about for name, method in RANKERS.items()}
        return JSONResponse(things.overview(store) | {"rankers": rankers, "queries": queries})

    @router.get("/search")
    def search(q: Annotated[str, Query(max_length=200)], label: SetLabel | None = None) -> JSONResponse:
        """Genes, diseases, pathways and drugs by name or id."""
        text = q.strip()
        return JSONResponse(browsing.search(store, text, label) if text else [])

    @router.get("/gene")
    def gene(id: str) -> JSONResponse:
        """A gene's properties, partners, diseases, pathways, modules and fold changes."""
        return JSONResponse(things.gene_view(store, id))

    @router.get("/set")
    def gene_set(label: SetLabel, run: str, id: str) -> JSONResponse:
        """A disease, pathway or drug, with its genes."""
        return JSONResponse(things.set_view(store, label, run, id))

    @router.get("/run")
    def run(name: str) -> JSONResponse:
        """A run's summary, tables and methods paragraph."""
        return JSONResponse(runs.run_view(store, name))

    @router.get("/stale")
    def stale(name: str) -> list[str]:
        """Why a run is stale; nothing if it is fresh."""
        return staleness(store, get_run(store, name))

    @router.get("/module")
    def module(run: str, id: str | None = None) -> JSONResponse:
        """A module's evidence, genes, edges and layout. The id is not needed where the run has one module."""
        return JSONResponse(modules.module_view(store, *modules.place(store, run, id)))

    @router.get("/pair")
    def pair(run: str, other_run: str, id: str | None = None, other_id: str | None = None) -> JSONResponse:
        """Two modules, with their shared genes in the same places."""
        first, second = modules.place(store, run, id), modules.place(store, other_run, other_id)
        return JSONResponse(modules.pair_view(store, first, second))

    @router.put("/positions", status_code=204)
    def positions(run: str, id: str, places: dict[str, tuple[FiniteFloat, FiniteFloat]]) -> None:
        """Save where a module's genes are drawn. With none, go back to the computed layout."""
        save_positions(store, *modules.place(store, run, id), places)

    def unsaved(key: str) -> Result:
        job = jobs.get(key)
        if job.command != "module" or job.result is None or job.result.reused:
            raise NotFoundError("That job has no new module.")
        return job.result

    @router.get("/jobs/{key}/module")
    def job_module(key: str) -> JSONResponse:
        """The module that a job found, whether or not it was saved."""
        return JSONResponse(modules.unsaved_view(store, unsaved(key)))

    @router.get("/jobs/{key}/figure")
    def job_figure(key: str, format: Kind = "png") -> Response:
        """The evidence for the module that a job found."""
        return _file(runs.draw("module", unsaved(key), format), f"evidence.{format}", _MEDIA[format])

    @router.get("/figure")
    def figure(run: str, id: str | None = None, format: Kind = "png") -> Response:
        """A run's figure, or that of one of its modules."""
        return _file(runs.figure(store, run, id, format), f"{slug(run)}.{format}", _MEDIA[format])

    @router.get("/report")
    def report(name: str) -> Response:
        """The self-contained report of a run, or of a module as RUN:ID."""
        return _file(report_html(store, name).encode(), f"{slug(name)}.html")

    @router.get("/export")
    def export(name: str, format: Annotated[str, Query(pattern="^[a-z0-9]{1,8}$")]) -> Response:
        """A network, module or run as tsv, csv, json, xlsx, graphml, cx2 or gmt."""
        with TemporaryDirectory(prefix="interloom-") as scratch:
            path = Path(scratch, f"{slug(name)}.{format}")
            try:
                database.export(name, output=path)
            except InputError as error:
                raise InputError(str(error).replace(str(path), path.name)) from error
            return _file(path.read_bytes(), path.name)

    @router.post("/query")
    def query(question: Question) -> JSONResponse:
        """Cypher or a named query. It can only read the graph, and has limits on its time and rows."""
        cypher, named, parameters = question.cypher, question.named, question.parameters
        result, answer = ask(store, cypher, named, parameters, False, question.limit, question.timeout)
        table = runs.table_view(result.table, None)
        return JSONResponse({"table": table, "warnings": result.warnings, "graph": graph_view(answer.records)})

    return router


def _file(data: bytes | None, name: str, media: str = "application/octet-stream") -> Response:
    return Response(data, media_type=media, headers={"Content-Disposition": f'attachment; filename="{quote(name)}"'})
