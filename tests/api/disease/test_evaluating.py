import io

import pandas as pd
import pytest

from interloom.analytics.disease.ranking import Options
from interloom.analytics.disease.recovery import recovery
from interloom.model.errors import InterloomError


def test_compares_rankers_with_their_own_settings(annotated, simulated, cli, tmp_path):
    methods = ["fusion", "diamond:alpha=10", "rwr:restart=0.15:symmetric"]
    words = ["evaluate", "--method", ",".join(methods), "--with", "paths", "-k", 20, "--repeats", 1, "--rewired", 1]
    printed = cli(annotated, *words, "--plot", tmp_path / "recall.svg").stdout
    table = pd.read_csv(io.StringIO(printed), sep="\t", index_col="method")
    diseases = [simulated.network.positions(genes) for genes in simulated.known.genes_of.values()]
    walk = recovery(simulated.network, diseases, "rwr", Options(restart=0.15, symmetric=True), 20, repeats=1)
    assert list(table.index) == methods
    assert table["recall@20"].iloc[2] == pytest.approx(walk.mean(), rel=1e-5)
    assert (table["recall_rewired"] < table["recall@20"]).all()
    assert "<svg" in (tmp_path / "recall.svg").read_text()
    assert cli(annotated, *words, "--force").stdout == printed


def test_one_list_of_genes_gets_an_interval_over_its_genes(loaded, simulated):
    genes = list(simulated.known.genes_of["simulated disease 2"])
    [row] = loaded.evaluate(seeds=genes, method=["rwr"], k=[10], rewired=0).table.to_dict("records")
    assert 0 < row["recall@10_low"] < row["recall@10"] < row["recall@10_high"]


def test_bad_requests_are_named(loaded):
    for options, message in [
        ({"method": ["diamond:beta=2"]}, 'no setting "beta"'),
        ({"method": ["diamond:alpha=0"]}, "at least 1"),
        ({"method": ["difusion"]}, "fusion"),
        ({"min_genes": 99}, "No disease has 99 genes"),
        ({"by_locus": True}, "No gene has a location"),
    ]:
        with pytest.raises(InterloomError, match=message):
            loaded.evaluate(**options)
