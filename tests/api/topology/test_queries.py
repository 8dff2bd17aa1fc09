import networkx as nx
import pytest

from interloom.queries import named_queries

A, B = "SIM007", "SIM300"


@pytest.fixture
def ask(stocked):
    return lambda name, **parameters: stocked.query(named=name, parameters=parameters).table


def test_hubs(ask, graph):
    table = ask("hubs", network="sim", limit=5)
    assert table["gene"].tolist() == sorted(graph, key=lambda gene: (-graph.degree[gene], gene))[:5]
    assert table["strength"].tolist() == pytest.approx([graph.degree(gene, "weight") for gene in table["gene"]])


@pytest.mark.parametrize("steps", [1, 2])
def test_neighbourhood(ask, graph, steps):
    table = ask("neighbourhood", gene=A, network="sim", steps=steps)
    assert {A: 0, **table.set_index("gene")["steps"]} == nx.single_source_shortest_path_length(graph, A, steps)


def test_paths(ask, graph):
    table = ask("paths", source=A, target=B, network="sim", limit=1000)
    assert sorted(table["genes"].map(list)) == sorted(nx.all_shortest_paths(graph, A, B))
    assert table["length"].is_monotonic_increasing
    assert ask("paths", source=A, target=A, network="sim")["steps"].tolist() == [0]


def test_module_subgraph(ask, graph, members):
    table = ask("module_subgraph", module="one")
    assert sorted(map(sorted, table[["source", "target"]].values)) == sorted(
        map(sorted, graph.subgraph(members["one"]).edges)
    )


def test_bridges(ask, graph, members):
    table = ask("bridges", a="one", b="two", network="sim").set_index("gene")
    around = [genes | nx.node_boundary(graph, genes) for genes in members.values()]
    assert set(table.index) == around[0] & around[1]
    assert set(table.index[table["member_of"] == "both"]) == members["one"] & members["two"]
    assert table["links_to_b"].to_dict() == {gene: len(members["two"] & set(graph[gene])) for gene in table.index}


def test_module_links(stocked, ask, graph):
    table = stocked.module(all=True, network="sim", method="rwr", size=20, evidence=False, name="three").table
    genes, found = table.groupby("module")["gene"].agg(set), ask("module_links", run="three")
    assert len(found) == 3
    for a, b, edges, _ in found.values:
        assert edges == len(list(nx.edge_boundary(graph, genes[a], genes[b])))


def test_top_edges(ask, graph):
    expected = sorted(nx.get_edge_attributes(graph, "weight").values())[:-4:-1]
    assert ask("top_edges", score="weight", network="sim", limit=3)["score"].tolist() == expected
    assert ask("top_edges", score="absent", network="sim").empty


@pytest.mark.parametrize(
    "name", ["hubs", "neighbourhood", "paths", "module_subgraph", "bridges", "module_links", "top_edges"]
)
def test_plans_scan_nothing(stocked, name):
    def operators(plan):
        return [plan["operatorType"], *(each for child in plan.get("children", []) for each in operators(child))]

    query = named_queries()[name]
    examples = {"module": {"run": "one", "id": "one"}, "int": 2}
    values = {each.name: examples.get(each.kind, "sim") for each in query.parameters}
    plan = stocked.store.connection.transact(lambda tx: tx.run(f"EXPLAIN {query.cypher}", values).consume().plan)
    assert [each for each in operators(plan) if "Scan" in each] == []
