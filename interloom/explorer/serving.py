"""The command that runs the explorer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from interloom.api.command import command
from interloom.api.parameters import Option
from interloom.model.errors import InputError
from interloom.model.progress import say
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study

_USUAL_PORT = 8765


@command("serve", local=True)
def serve(
    study: "Study",
    *,
    port: Annotated[int, Option(least=0, most=65535)] | None = None,
    host: str = "127.0.0.1",
    allow_host: Sequence[str] = (),
) -> Result:
    """Explore the database in a browser, and offer every command as a JSON API.

    The printed link holds a random token, or the one in INTERLOOM_TOKEN. Whoever has it can read and change
    the database.

    Args:
        port: By default 8765, or any free one if that is taken.
        host: The address to listen on. Any but loopback lets other machines connect, unencrypted.
        allow_host: A name other than localhost by which browsers reach the service.
    """
    import os
    import secrets
    import socket
    import threading
    from contextlib import suppress
    from urllib.parse import quote

    import pandas as pd
    import uvicorn

    from interloom.api.views.modules import rehearse
    from interloom.explorer.app import create_app

    token = os.environ.get("INTERLOOM_TOKEN") or secrets.token_urlsafe(24)
    if len(token) < 16:
        raise InputError("INTERLOOM_TOKEN is too easy to guess. Give 16 characters or more.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for attempt in [_USUAL_PORT, 0] if port is None else [port]:
        try:
            listener = socket.create_server((host, attempt), family=family)
            break
        except OSError as error:
            cause = error.strerror
    else:
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host.")
    # Without this, a response sent in two parts waits 40 ms for the first to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = "127.0.0.1" if host in ("0.0.0.0", "::") else host
    app = create_app(study.database, token, [name, *allow_host])
    study.store.settled()
    threading.Thread(target=rehearse, args=(study.store,), daemon=True).start()
    address = f"{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"
    say(f"Open http://{address}/?token={quote(token, safe='')}\nPress Ctrl-C to stop.")
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, timeout_graceful_shutdown=3
    )
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
    return Result(pd.DataFrame())
