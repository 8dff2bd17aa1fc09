"""The HTML around the scripts that draw runs and modules, for reports and for the explorer."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

_WEB = files("interloom.plots") / "web"
_SCRIPTS = ("dom.js", "table.js", "scales.js", "network.js", "module.js", "run.js")


def page(title: str, scripts: Iterable[Traversable], content: object = None, connect: str = "'none'") -> str:
    """One self-contained page. Its policy lets only this very script run, and reach nothing but ``connect``."""
    script = '"use strict";\n' + "\n".join(
        each.read_text("utf-8") for each in (*(_WEB / name for name in _SCRIPTS), *scripts)
    )
    allowed = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{allowed}'; style-src 'unsafe-inline'; img-src data: blob:; "
        f"connect-src {connect}; base-uri 'none'; form-action 'none'"
    )
    data = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{escape(title)}</title><style>{(_WEB / 'style.css').read_text('utf-8')}</style></head>"
        '<body><noscript>This page needs JavaScript.</noscript><header id="top"></header><main id="main"></main>'
        f'<script type="application/json" id="content">{data}</script><script>{script}</script></body></html>\n'
    )


def report_page(title: str, content: dict[str, Any]) -> str:
    return page(f"{title} · Interloom report", [_WEB / "report.js"], content)
