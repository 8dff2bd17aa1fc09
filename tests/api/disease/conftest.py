import numpy as np
import pandas as pd
import pytest

from interloom.model.genesets import GeneSets


@pytest.fixture
def annotated(loaded, simulated):
    """With the pathways "paths": one holds the first planted module, and one is named after a disease."""
    rng, genes, name = np.random.default_rng(0), simulated.network.genes, "simulated disease 1"
    planted = [*simulated.known.genes_of[name], *simulated.hidden.genes_of[name]]
    sets = {"planted": planted, "Planted syndrome": planted} | {f"set {n}": rng.choice(genes, 20) for n in range(30)}
    loaded.load_pathways(GeneSets.from_dict(sets).members.rename(columns={"set": "pathway"}), name="paths")
    change = np.where(np.isin(genes, planted), 3, rng.normal(0, 0.5, len(genes)))
    pvalue = np.exp(-2 * change**2)
    table = pd.DataFrame({"gene": genes, "log2FoldChange": change, "pvalue": pvalue, "padj": np.minimum(pvalue * 9, 1)})
    loaded.load_expression(table, name="treated")
    return loaded
