"""The HTTP service: the JSON API and the one page that uses it."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse
from fastapi.security import HTTPBearer

from interloom.api.database import Database
from interloom.explorer.commands import command_routes, status_of
from interloom.explorer.guard import Guard
from interloom.explorer.jobs import Jobs
from interloom.explorer.pages import page_routes
from interloom.model.errors import InterloomError
from interloom.model.version import __version__
from interloom.plots.pages import page

_SCRIPTS = ("client.js", "start.js", "find.js", "modules.js", "things.js", "console.js", "reference.js", "router.js")


def create_app(database: Database, token: str, hosts: Iterable[str] = ()) -> FastAPI:
    jobs, uploads = Jobs(), TemporaryDirectory(prefix="interloom-uploads-")

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with uploads:
            yield
            jobs.close()

    # FastAPI's own pages of documentation load their scripts from a CDN.
    app = FastAPI(title="Interloom", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan)
    app.add_middleware(Guard, token=token, hosts=hosts)
    documented_token = [Depends(HTTPBearer(auto_error=False))]
    app.include_router(command_routes(database, jobs, Path(uploads.name)), dependencies=documented_token)
    app.include_router(page_routes(database, jobs), dependencies=documented_token)
    html = page("Interloom", [files(__package__) / "web" / name for name in _SCRIPTS], connect="'self'")

    @app.get("/", include_in_schema=False)
    async def index() -> HTMLResponse:
        return HTMLResponse(html)

    @app.get("/docs", include_in_schema=False)
    async def docs() -> RedirectResponse:
        return RedirectResponse("/#/api")

    @app.exception_handler(InterloomError)
    async def refused(request: Request, error: InterloomError) -> JSONResponse:
        return JSONResponse({"error": str(error)}, status_of(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        problems = (f"{'.'.join(map(str, each['loc'][1:])) or 'body'}: {each['msg']}." for each in error.errors()[:5])
        return JSONResponse({"error": " ".join(problems)}, 422)

    return app
