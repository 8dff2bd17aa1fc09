import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.linalg import expm

from interloom.model.errors import InputError

DISEASE = "simulated disease 1"


@pytest.fixture(scope="module")
def kernel(graph):
    return pd.DataFrame(expm(-0.1 * nx.laplacian_matrix(graph).toarray()), list(graph), list(graph))


def test_a_disease(stocked, stored, kernel, simulated, cli, tmp_path):
    shown = cli(stocked, "diffuse", "--disease", DISEASE, "--network", "sim", "--plot", tmp_path / "d.svg")
    assert shown.stdout.splitlines()[0].split() == [
        "input",
        "gene",
        "symbol",
        "degree",
        "value",
        "score",
        "z",
        "z_degree",
    ]
    assert "without the seeds" in (tmp_path / "d.svg").read_text()
    assert stored("g", "heat") == pytest.approx(
        kernel[simulated.known.genes_of[DISEASE]].sum(axis=1).to_dict(), abs=1e-9
    )
    y = pd.Series(kernel.index.isin(simulated.known.genes_of[DISEASE]), kernel.index, float)
    spread = (kernel.var(axis=1) * y.var() * (len(y) - 1)) ** 0.5
    assert stored("g", "heat_z") == pytest.approx((kernel @ (y - y.mean()) / spread).to_dict(), abs=1e-6)


def test_all_diseases_equal_each_alone(stocked, stored):
    together = stocked.diffuse("rwr", network="sim", all=True).table
    alone = stocked.diffuse("rwr", network="sim", disease=DISEASE, save=False).table
    assert together["input"].nunique() == 3
    pd.testing.assert_frame_equal(together[together["input"] == DISEASE], alone)
    assert stored("g", "rwr_simulated_disease_1_z") == pytest.approx(alone.set_index("gene")["z"].dropna().to_dict())


def test_a_contrasts_statistics(stocked, kernel):
    stat = pd.Series(np.random.default_rng(0).normal(0, 2, 400), kernel.index[:400])
    rows = pd.DataFrame({"gene": stat.index, "log2FoldChange": stat / 2, "stat": stat, "padj": np.exp(-(stat**2))})
    stocked.load_expression(rows.reset_index(drop=True), name="treated")
    for options, values in (({}, stat), ({"statistic": "log2fc", "absolute": True}, stat.abs() / 2)):
        table = stocked.diffuse(network="sim", contrast="treated", save=False, **options).table.set_index("gene")
        assert table["score"].to_dict() == pytest.approx((kernel[stat.index] @ values).to_dict(), abs=1e-9)
        assert table["value"].count() == 400
    assert stocked.diffuse(network="sim", contrast="treated", top=7, save=False).table["value"].sum() == 7


def test_a_table_of_inputs(stocked, stored, kernel):
    inputs = pd.DataFrame({"gene": [*kernel.index[:2], "stranger"], "A b": [1.0, 2, 3], "a-B": [0.5, 0, 1]})
    result = stocked.diffuse(network="sim", inputs=inputs, raw=True, name="mine")
    assert stored("g", "mine_a_b_2") == pytest.approx((kernel.iloc[:, 0] / 2).to_dict(), abs=1e-9)
    assert "The network lacks 1 gene of the input." in result.summary


def test_edges_inside_a_module(stocked, stored, graph, members):
    stocked.diffuse(module="one", edges=True, time=0.3)
    inside = nx.Graph(graph.subgraph(members["one"]))
    expected = pd.DataFrame(expm(-0.3 * nx.laplacian_matrix(inside).toarray()), list(inside), list(inside))
    assert stored("r", "heat_one") == pytest.approx({frozenset(pair): expected.loc[pair] for pair in inside.edges})


def test_estimates_are_labelled(stocked):
    result = stocked.diffuse(network="sim", disease=DISEASE, samples=8, edges=True, save=False)
    assert result.stats["approximate"]
    assert [line.split()[:2] for line in result.warnings] == [["Approximate:", "z-scores"], ["Approximate:", "edge"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Give something to diffuse"),
        ({"disease": DISEASE, "all": True}, "only one of"),
        ({"disease": DISEASE, "absolute": True}, "need --contrast"),
        ({"disease": DISEASE, "time": -1}, "diffusion time"),
        ({"edges": True, "max_minutes": 0}, "--samples"),
    ],
)
def test_refusals(stocked, options, message):
    with pytest.raises(InputError, match=message):
        stocked.diffuse(network="sim", **options)
