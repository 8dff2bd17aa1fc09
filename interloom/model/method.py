"""Registry entries that name an implementation by import path, so that listing them imports nothing heavy."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Method:
    """One ranker, kernel or file format. ``path`` is ``package.module:function``."""

    path: str
    about: str
    citation: str = ""

    def load(self) -> Callable[..., Any]:
        return resolve_name(self.path)
