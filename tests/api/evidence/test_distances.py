import numpy as np
import pandas as pd
import pytest

from interloom.model.errors import InputError, NotFoundError
from tests.oracles import setdistances as oracle

FIRST, SECOND = "simulated disease 1", "simulated disease 2"


@pytest.fixture
def drugged(loaded, simulated):
    known, rng = simulated.known.genes_of[FIRST], np.random.default_rng(0)
    targets = {f"drug {at}": rng.choice(simulated.network.genes, 3, replace=False) for at in range(20)}
    targets |= {"cure $x$": known[:5], "elsewhere": ["stranger"]}
    rows = pd.DataFrame([(drug, gene) for drug, genes in targets.items() for gene in genes], columns=["drug", "gene"])
    loaded.load_drugs(rows, name="drugs")
    return loaded


def test_separation_covers_all_pairs_and_stores_them(loaded, simulated, cli, tmp_path):
    printed = cli(loaded, "separation", "--name", "apart", "--plot", tmp_path / "map.png").stdout
    assert printed.split("\t")[:3] == ["a", "b", "separation"] and (tmp_path / "map.png").stat().st_size
    stored = loaded.query("MATCH (a)-[r:SEPARATION {run: 'apart'}]->(b) RETURN a.name, b.name, r.separation").table
    graph = oracle.as_graph(simulated.network)
    genes = {name: simulated.network.positions(ids).tolist() for name, ids in simulated.known.genes_of.items()}
    assert len(stored) == 3
    for a, b, found in stored.to_numpy():
        assert found == pytest.approx(oracle.separation(graph, genes[a], genes[b]))
    named = cli(loaded, "query", "--named", "closest_diseases", "-p", f"disease={SECOND}", "-p", "run=apart")
    assert len(named.stdout.splitlines()) == 3
    loaded.drop("apart")
    assert loaded.query("MATCH ()-[r:SEPARATION]->() RETURN count(r) AS n").table["n"][0] == 0


def test_separation_of_named_diseases_and_across_collections(loaded, simulated, tmp_path):
    assert loaded.separation(disease=SECOND.upper(), plot=tmp_path / "bars.svg").table["a"].tolist() == [SECOND] * 2
    assert len(loaded.separation(disease=[FIRST, SECOND], save=False).table) == 1
    more = pd.concat([simulated.hidden.members, pd.DataFrame({"set": ["lone"], "gene": ["SIM001"]})])
    loaded.load_diseases(more.rename(columns={"set": "disease"}), name="hidden")
    result = loaded.separation(disease=f"sim_diseases:{FIRST}", collection="hidden", name="across")
    assert len(result.table) == 3 and result.table["b"][0] == f"{FIRST} (hidden:{FIRST})"
    assert any('1 disease with fewer than 2 genes in the network: "lone"' in line for line in result.summary)
    ends = loaded.query("MATCH (a)-[:SEPARATION {run: 'across'}]->(b) RETURN DISTINCT a.run, b.run").table
    assert ends.to_numpy().tolist() == [["sim_diseases", "hidden"]]
    with pytest.raises(InputError, match="Add --collection"):
        loaded.separation()
    with pytest.raises(InputError, match='"lone" has 1 gene in the network'):
        loaded.separation(disease="lone")


def test_proximity_ranks_drugs_and_stores_them(drugged, simulated, cli, tmp_path):
    result = drugged.proximity(name="near", plot=tmp_path / "near.png")
    best = result.table.iloc[0]
    assert len(result.table) == 21 * 3
    assert best[["drug", "disease", "rank", "distance", "overlap"]].tolist() == ["cure $x$", FIRST, 1, 0, 5]
    assert best["padj"] < 0.001 and best["nearest"] == ", ".join(simulated.known.genes_of[FIRST][:5])
    assert any('"elsewhere"' in line for line in result.summary)
    named = cli(drugged, "query", "--named", "closest_drugs", "-p", f"disease={FIRST}", "-p", "run=near")
    assert named.stdout.splitlines()[1].startswith("1\tcure $x$\t0")
    one = drugged.proximity(drug="cure $x$", disease=FIRST, save=False).table
    listed = drugged.proximity(targets=simulated.known.genes_of[FIRST][:5], seeds=simulated.known.genes_of[FIRST]).table
    assert one["z"][0] == pytest.approx(best["z"]) == listed["z"][0]


def test_proximity_of_any_sets_to_a_module(drugged):
    drugged.module(disease=SECOND, size=15, name="second")
    table = drugged.proximity(module="second", drugs="SIM_DISEASES", draws=0, name="sets").table
    assert table[["drug", "distance"]].iloc[0].tolist() == [SECOND, 0]
    count = "MATCH (:Disease)-[r:PROXIMITY {run: 'sets'}]->(:Module {run: 'second'}) RETURN count(r) AS n"
    assert drugged.query(count).table["n"][0] == 3
    with pytest.raises(InputError, match="--disease and --module do not go together"):
        drugged.proximity(module="second", disease=FIRST)
    with pytest.raises(NotFoundError, match='Did you mean "drugs"'):
        drugged.proximity(drugs="drug")
    with pytest.raises(InputError, match="load genes"):
        drugged.proximity(drug="elsewhere")
    with pytest.raises(InputError, match="No disease has 99 genes"):
        drugged.proximity(min_genes=99)
