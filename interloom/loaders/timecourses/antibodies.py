"""Which genes each antibody detects."""

import numpy as np
import pandas as pd

from interloom.loaders.files import Source
from interloom.loaders.layout import is_heading, key
from interloom.loaders.table import read_table
from interloom.model.errors import sample

_HEADINGS = ("antibody", "antibody_name", "probe", "gene", "symbol", "hugo", "hugo_id")


def read_antibodies(source: Source, probes: np.ndarray) -> pd.DataFrame:
    """``antibody`` and ``gene``, many to many, from two columns in either order.

    A cell may list several genes, also as sites such as ``AKT1_pS473.AKT2_pS473``. Antibodies are spelled as in
    ``probes`` where only letter case or punctuation differs.
    """
    table = read_table(source, known=_HEADINGS)
    spelled = {key(probe): probe for probe in probes}
    if table.width < 2:
        raise table.file.error(None, "an antibody map needs a column of antibodies and one of genes.")
    # An antibody to a whole protein may bear its gene's name, so the column that names more probes is theirs.
    named = [len({key(cell) for cell in table.text(at)} & set(spelled)) for at in range(table.width)]
    if not max(named):
        raise table.file.error(None, f"it names none of the measured antibodies, such as {sample(probes, 3)}.")
    first = table.find("antibody", "antibody_name", "probe")
    first = int(np.argmax(named)) if first is None else first
    second = table.column(None, "gene", "symbol", "hugo", "hugo_id", default=int(first == 0))
    pairs = pd.DataFrame({"antibody": table.ids(first), "gene": table.ids(second)}, dtype=str).dropna()
    if table.has_header and not any(key(name) in map(key, _HEADINGS) or is_heading(name) for name in table.columns):
        pairs.loc[-1] = [table.columns[first], table.columns[second]]
    exact = set(probes)
    pairs["antibody"] = [name if name in exact else spelled.get(key(name), name) for name in pairs["antibody"]]
    sites = pairs["gene"].str.replace(r"(?:_(?:p[STY]?|P?[STY])\d+)+(?:\.|$)", " ", regex=True)
    pairs = pairs.assign(gene=sites.str.findall(r"[^\s,;|/]+")).explode("gene").dropna()
    return pairs.astype(str).drop_duplicates().sort_values(["antibody", "gene"], ignore_index=True)
