"""Choosing a reader from a registry and handing it the options that were given.

A format is a module with ``recognises(file) -> bool`` and a reader whose keyword arguments are the options it takes.
"""

from __future__ import annotations

import sys
from collections.abc import Mapping
from inspect import signature
from typing import TYPE_CHECKING, Any

from interloom.model.errors import InputError
from interloom.model.method import Method

if TYPE_CHECKING:
    from interloom.loaders.files import File


def choose_format(formats: Mapping[str, Method], file: File, name: str | None) -> str:
    """The format that was named, or else the first to recognise the file. The last one takes anything."""
    if name is not None:
        if name.casefold() not in formats:
            raise InputError(f'There is no format "{name}". Choose one of {", ".join(formats)}.')
        return name.casefold()
    *particular, general = formats
    return next((name for name in particular if sys.modules[formats[name].load().__module__].recognises(file)), general)


def takes(method: Method, option: str) -> bool:
    """Whether a reader has this option."""
    return option in signature(method.load()).parameters


def read_format(
    formats: Mapping[str, Method], name: str, file: File, options: Mapping[str, Any], **context: Any
) -> Any:
    """Call a reader. An option that it does not take is refused; ``context`` goes to readers that ask for it."""
    method = formats[name]
    given = {option: value for option, value in options.items() if value is not None}
    for option in given:
        if not takes(method, option):
            raise file.error(None, f'--{option.replace("_", "-")} does not apply to the format "{name}". Leave it out.')
    return method.load()(file, **given, **{option: value for option, value in context.items() if takes(method, option)})
