"""Evidence codes, as the Gene Ontology and Reactome give them."""

import re

from interloom.loaders.files import shown
from interloom.loaders.table import Table
from interloom.loaders.tally import Tally
from interloom.model.errors import InputError

_EXPERIMENTAL = {"EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"}
_CURATED = _EXPERIMENTAL | {"IBA", "IBD", "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IC"}
_GROUPS = {"EXPERIMENTAL": _EXPERIMENTAL, "CURATED": _CURATED, "ALL": _CURATED | {"IEA"}}


def keep_evidence(tally: Tally, table: Table, column: int, evidence: str | None) -> None:
    """Drop the rows whose code is not among those named, singly or as a group."""
    if evidence is None:
        return
    codes = {code for word in re.findall(r"[^\s,]+", evidence.upper()) for code in _GROUPS.get(word, {word})}
    for code in sorted(codes - _GROUPS["ALL"]):
        raise InputError(
            f"{shown(code)} is no evidence code. Give experimental, curated, all, or codes such as IDA,IMP."
        )
    tally.drop(~table.matches(column, "|".join(codes)), "rows with other evidence")
