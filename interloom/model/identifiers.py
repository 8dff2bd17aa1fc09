"""How an id is spelled once typing, spreadsheets and data frames have had their way with it."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

# Matched with their letter case, because `na` is a fly gene.
MISSING = frozenset(
    {"", "-", "--", "---", ".", "?", "NA", "N/A", "n/a", "#N/A", "#NV", "<NA>", "NaN", "nan", "NULL", "null", "None"}
    | {"\\N", "–", "—", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "```"}
)
PADDING = " \t\r\n\u00a0\u2009\u202f\u200b\ufeff"

# A column of Entrez ids with one gap turns into floats, and R prints 100000 as 1e+05.
_AS_FLOAT = re.compile(r"([0-9]+)[.,]0{1,2}|([1-9])e\+(0[5-9])")


def clean_id(value: object) -> str | None:
    """The id without padding, ``1026`` for ``1026.0``, or None for a blank or a marker such as ``NA``."""
    text = str(value).strip(PADDING)
    if not text.isascii():
        text = unicodedata.normalize("NFKC" if text.isdecimal() else "NFC", text)
    if text in MISSING:
        return None
    if number := _AS_FLOAT.fullmatch(text):
        return number[1] or number[2] + "0" * int(number[3])
    return text


def clean_ids(values: Iterable[object]) -> np.ndarray:
    """An object array of ``clean_id`` of each value. ``pd.isna`` of it finds the missing ones, to be counted."""
    codes, distinct = pd.factorize(np.fromiter(values, dtype=object))
    return np.array([*map(clean_id, distinct), None], dtype=object)[codes]


UNIPROT = r"[OPQ]\d[A-Z0-9]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z0-9]{2}\d){1,2}"

_DECORATED = re.compile(
    r"(?:\d{3,}\.(?=[A-Z])|(?:uniprot(?:kb)?|ensembl|refseq|ncbigene|entrez(?:gene)?|geneid):|hgnc:(?=hgnc:))?"
    r"(?:(ENS[A-Z]*\d{11}|[NXWY][MRP]_\d+|AT[1-5CM]G\d{5})\.\d+(?:_PAR_Y)?"
    rf"|({UNIPROT})(?:[-.]\d+|-PRO_\d+)|(?:sp|tr)\|({UNIPROT})(?:-\d+)?\|\w+|LOC(\d+)|(.+))",
    re.IGNORECASE | re.DOTALL,
)
_MONTH = "(?:jan|feb|mar|mär|mrz|apr|may|jun|jul|aug|sep|sept|oct|okt|nov|dec|dez)"
_DATE = re.compile(
    rf"\d\d?(?:[-/ ]|\. ?){_MONTH}\.?(?:[-/ ]\d\d(?:\d\d)?)?|{_MONTH}[-/ ]\d\d?"
    r"|\d{4}-\d\d-\d\d(?:[ T]00:00:00)?|\d\d?([/.])\d\d?\1(?:19|20)\d\d|\d\d?/\d\d?/\d\d",
    re.IGNORECASE,
)


def bare_id(text: str) -> str:
    """The id without a version, an isoform or a database's prefix. ``LOC123`` is NCBI's name for gene 123."""
    found = _DECORATED.fullmatch(text)
    return found[found.lastindex or 0] if found else text


def is_date(text: str) -> bool:
    """Whether this is what a spreadsheet makes of MARCH1 or SEPT2. ``1-Mar`` was either MARCH1 or MARC1."""
    return _DATE.fullmatch(text) is not None
