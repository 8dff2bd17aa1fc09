"""A route for every command, generated from its declaration, with the uploads and jobs that they use."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field, create_model

from interloom.api.command import Command
from interloom.api.database import COMMANDS, Database
from interloom.api.parameters import REQUIRED, Parameter
from interloom.explorer.jobs import Job, Jobs
from interloom.model.errors import ConflictError, DatabaseError, InputError, InterloomError, NotFoundError

Wait = Annotated[float, Query(ge=0, le=3600, description="Seconds to wait for the job to end before answering.")]


def status_of(error: Exception) -> int:
    for kind, status in ((NotFoundError, 404), (ConflictError, 409), (DatabaseError, 503), (InterloomError, 400)):
        if isinstance(error, kind):
            return status
    return 500


def command_routes(database: Database, jobs: Jobs, folder: Path) -> APIRouter:
    router = APIRouter(prefix="/api")
    uploads: dict[str, Path] = {}

    @router.post("/uploads", tags=["jobs"], status_code=201)
    async def upload(request: Request, name: str) -> dict[str, str]:
        """Send a file's bytes as the body. Give the answer's `upload` wherever a command takes a file."""
        if not name.isprintable() or Path(name).name != name or name in ("", "..") or len(name.encode()) > 200:
            raise InputError("Give a plain file name, such as ppi.tsv.")
        key = secrets.token_hex(8)
        (folder / key).mkdir()
        with (folder / key / name).open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        uploads[key] = folder / key / name
        return {"upload": key}

    def uploaded(value: Any) -> Any:
        if isinstance(value, str) and value not in uploads:
            raise InputError(f'"{value[:60]}" is not an upload. Send the file to /api/uploads, and give the answer.')
        return uploads[value] if isinstance(value, str) else value

    def route(command: Command[Any], offered: list[Parameter]) -> Callable[..., Awaitable[JSONResponse]]:
        fields: dict[str, Any] = {each.name: _field(each) for each in offered}
        body = create_model(command.name.title().replace(" ", ""), __config__=ConfigDict(extra="forbid"), **fields)

        async def run(options: BaseModel, wait: Wait = 30) -> JSONResponse:
            values = options.model_dump(exclude_unset=True)
            for each in offered:
                if each.option.role and (value := values.get(each.name)) is not None:
                    values[each.name] = (
                        list(map(uploaded, value)) if each.many and isinstance(value, list) else uploaded(value)
                    )
            command.check(values)
            return await _answer(jobs.start(command.name, lambda: database.run(command.name, values)), wait)

        run.__annotations__["options"] = body
        return run

    for command in COMMANDS.values():
        offered = [each for each in command.parameters if each.option.role != "output" and not each.option.local]
        if not command.local and all(each in offered for each in command.parameters if each.default is REQUIRED):
            path = "/commands/" + command.name.replace(" ", "/")
            router.post(path, tags=["commands"], name=command.name, description=command.about)(route(command, offered))

    @router.get("/jobs/{key}", tags=["jobs"])
    async def job(key: str, wait: Wait = 0) -> JSONResponse:
        """A job's status and progress, and then its result or error. The code is 202 until it has ended."""
        return await _answer(jobs.get(key), wait)

    @router.delete("/jobs/{key}", tags=["jobs"])
    def cancel(key: str) -> dict[str, str]:
        """Cancel a job, or discard the result of one that has ended. A write that is committed still happens."""
        return {"status": jobs.discard(key).status}

    return router


async def _answer(job: Job, wait: float) -> JSONResponse:
    await asyncio.wait([asyncio.wrap_future(job.finished)], timeout=wait)

    def respond() -> JSONResponse:
        view = job.view()
        failed = view["status"] == "failed" and job.error
        return JSONResponse(
            view, status_of(failed) if failed else 202 if view["status"] in ("waiting", "running") else 200
        )

    return await run_in_threadpool(respond)


def _field(parameter: Parameter) -> tuple[Any, Any]:
    option, about = parameter.option, parameter.help
    kind: Any = Literal[tuple(option.choices)] if option.choices else reduce(or_, parameter.kinds)
    if option.role == "seeds":
        kind, about = list[str | int] | dict[str, float] | str, "Gene ids, weights by id, or an upload."
    elif option.role:
        about = f"An upload. {about}"
    if parameter.many:
        kind = list[kind] | kind
    elif parameter.mapping:
        kind = dict[str, Any]
    default = ... if parameter.default is REQUIRED else parameter.default
    return kind | None if parameter.optional else kind, Field(default, description=about, alias=parameter.key)
