"""Tables that go with a matrix: the genes of its probes, and weights for its values."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from interloom.loaders.files import Source, open_source
from interloom.loaders.matrices import read_matrix
from interloom.loaders.table import read_table
from interloom.model.errors import InputError, sample
from interloom.model.matrix import Matrix

_PROBE = ("ID", "Probe Set ID", "probe_set", "probe", "PROBEID", "probe_id", "ID_REF")
_GENE = ("ENTREZ_GENE_ID", "Entrez Gene", "ENTREZID", "entrez", "Gene ID", "gene", "Gene Symbol", "symbol", "ensembl")


def read_probe_genes(source: Source, matrix: Matrix) -> np.ndarray:
    """The gene of each row of the matrix; missing for a probe with none or several."""
    file = open_source(source)
    if file.frame is None:  # GEO puts lines of its own around a platform's table.
        file = replace(file, data=re.sub(rb"(?m)^[!^]", b"#", file.data))
    table = read_table(file, known=_PROBE + _GENE)
    probes = table.column(None, *_PROBE, default=0)
    genes = table.column(None, *_GENE, default=1 - probes if table.width == 2 else None)
    pairs = pd.DataFrame({"probe": table.ids(probes), "gene": table.ids(genes)}, dtype=str).dropna().drop_duplicates()
    single = pairs[~pairs["probe"].duplicated(keep=False) & ~pairs["gene"].str.contains("///|[;,|]")]
    found = single.set_index("probe")["gene"].reindex(matrix.genes)
    if found.isna().all():
        raise file.error(None, f"it gives no gene for the matrix's probes, such as {sample(matrix.genes[:3])}.")
    return found.to_numpy(dtype=object)


def read_weights(source: Source, matrix: Matrix) -> np.ndarray:
    """A weight for each value, matched by gene and sample."""
    table = read_matrix(source)
    weights = table.frame().reindex(index=matrix.genes, columns=matrix.samples).to_numpy()
    if (bad := ~(weights >= 0) & ~np.isnan(matrix.values)).any():
        gene, column = np.argwhere(bad)[0]
        raise InputError(f"{table.name} needs a weight from 0 for {matrix.genes[gene]} in {matrix.samples[column]}.")
    return np.nan_to_num(weights)
