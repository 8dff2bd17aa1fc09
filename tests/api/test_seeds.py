import pandas as pd
import pytest

from interloom.model.errors import InputError

CHANGES = pd.DataFrame(
    {
        "gene": ["SIM001", "SIM002", "SIM003", "SIM004", "ELSEWHERE", "SIM005"],
        "log2FoldChange": [2.0, -1.5, 0.2, 3.0, 4.0, 1.0],
        "pvalue": [1e-5, 1e-8, 1e-4, 0.3, 1e-9, None],
        "padj": [1e-4, 1e-7, 1e-3, 0.5, 1e-8, None],
    }
)


def seeds(db, **options):
    table = db.module(method="degree", size=1, evidence=False, save=False, **options).table
    return table["gene"][table["seed"]].tolist()


def test_a_contrast_gives_its_most_significant_genes_in_the_network(loaded):
    loaded.load_expression(CHANGES, name="c")
    assert seeds(loaded, contrast="c") == ["SIM001", "SIM002", "SIM003"]
    assert seeds(loaded, contrast="c", min_lfc=1) == ["SIM001", "SIM002"]
    assert seeds(loaded, contrast="c", direction="up") == ["SIM001", "SIM003"]
    assert seeds(loaded, contrast="c", top=1) == ["SIM002"]
    with pytest.raises(InputError, match="Relax"):
        seeds(loaded, contrast="c", padj=1e-20)
    loaded.module(contrast="c", method="degree", evidence=False, name="m")
    assert loaded.info("m").table.set_index("field")["value"]["parameter.top"] == "200"


def test_seeds_come_as_ids_weights_or_a_stored_module(loaded):
    assert seeds(loaded, seeds={"SIM002", "SIM001"}) == seeds(loaded, seeds={"SIM001": 2, "SIM002": 1})
    stored = loaded.module(seeds=["SIM001"], method="degree", size=3, evidence=False, name="m").table
    assert seeds(loaded, seed_set="m") == sorted(stored["gene"])
    with pytest.raises(InputError, match="Add --contrast"):
        seeds(loaded, seeds=["SIM001"], top=5)


def test_a_module_stays_fresh_when_genes_outside_its_network_gain_a_location(loaded):
    loaded.module(disease="simulated disease 1", method="degree", name="m")
    loaded.query("CREATE (:Gene {id: 'X', location: '6p21'})", write=True)
    assert set(loaded.ls().table["status"]) == {"fresh"}
    loaded.query("MATCH (g:Gene {id: 'SIM001'}) SET g.location = '6p21'", write=True)
    assert loaded.ls().table["status"].tolist()[-1] == "stale"
