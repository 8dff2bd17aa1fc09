import igraph
import pytest

from interloom.loaders.networks import read_network
from interloom.model.errors import InputError

STRING = (
    "protein1 protein2 experimental textmining combined_score\n"
    "9606.ENSP01 9606.ENSP02 900 0 900\n9606.ENSP02 9606.ENSP01 900 0 900\n9606.ENSP01 9606.ENSP03 0 400 400\n"
)


def rows(path, **options):
    network = read_network(path, **options).simplified()
    third = network.weights if network.sign is None else network.sign
    return list(zip(network.genes[network.source], network.genes[network.target], third.tolist(), strict=True))


@pytest.mark.parametrize("options", [{"min_score": 700}, {"min_score": 0.7}, {"channels": "experiments"}])
def test_string_has_one_scale(write, options):
    assert rows(write(STRING), **options) == [("ENSP01", "ENSP02", 0.9)]


def test_scores_can_select_edges_and_then_be_set_aside(write):
    assert rows(write(STRING), min_score=700, weight="none") == [("ENSP01", "ENSP02", 1)]


def test_costs_become_confidences(write):
    assert rows(write("a\tb\tcost\nA1\tB1\t0.25\n")) == rows(write("A1\tB1\t0.25\n"), costs=True) == [("A1", "B1", 4)]


def test_opposite_signs_cancel_and_directions_stay_apart(write):
    path = write("A1\tB1\tActivation\nA1\tB1\tRepression\nB1\tA1\tRepression\nC1\tA1\tActivation\nC1\tB1\tUnknown\n")
    assert rows(path) == [("A1", "B1", 0), ("B1", "A1", -1), ("C1", "A1", 1), ("C1", "B1", 0)]
    assert rows(path, directed=False) == [("A1", "B1", 1), ("A1", "C1", 1), ("B1", "C1", 1)]


def test_dorothea_levels(write):
    path = write("tf\tconfidence\ttarget\tmor\nMYC\tA\tCDK4\t1\nMYC\tC\tCDKN1A\t-1\n")
    assert rows(path, levels="AB") == [("MYC", "CDK4", 1)]


def test_flags_named_as_a_pair_are_not_the_genes(write):
    body = "".join(f"{n % 2}\t1\tA{n}\tB{n}\n" for n in range(20))
    assert rows(write("screen_1\tscreen_2\tensembl_a\tensembl_b\n" + body))[0] == ("A0", "B0", 1)


def test_numbered_nodes_may_start_with_a_hub(write):
    assert len(rows(write("".join(f"0 {n}\n" for n in range(1, 30))))) == 29


def test_missing_and_float_ids(write):
    found = read_network(write("gene1,gene2\n1026.0,7157\nNA,7157\nNaN,1\n1e+05,7157\n"))
    assert (sorted(found.genes), found.dropped) == (["100000", "1026", "7157"], {"rows with a missing gene": 2})


@pytest.mark.parametrize("directed", [False, True])
def test_graphml_from_igraph(tmp_path, directed):
    graph = igraph.Graph.TupleList([("A1", "B1", -1)], edge_attrs="sign", directed=directed)
    graph.add_vertex("C1")
    graph.write_graphml(str(tmp_path / "graph.xml"))
    network = read_network(tmp_path / "graph.xml").simplified()
    assert (list(network.genes), network.n_edges, network.directed) == (["A1", "B1", "C1"], 1, directed)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no data"),
        ('# From NDEx\n[{"CXVersion": "2.0"}]', {}, "line 2: CX starts here"),
        ('My network\n\n<?xml version="1.0"?>\n<graphml/>', {}, "line 3: XML starts here"),
        ('[{"nodes": []}, {"status": [{"success": false, "error": "timeout"}]}]', {}, "did not finish .*timeout"),
        ("TP53\nMDM2\n", {}, "one column"),
        ("source\ttarget\tweight\nA\tB\t1\nA\tC\t2\n\nB\tC\thigh\n", {}, 'line 5: "high" .* --weight'),
        ("source\ttarget\tweight\nA\tB\t0.5 nM\n", {}, 'line 2: "0.5 nM"'),
        ("source\ttarget\tweight\nA\tB\t-0.5\n", {}, "negative"),
        ("gene1\tgene2\n1.01E+08\t7157\n672\t7157\n", {}, "line 2: .* formatted number"),
        ("gene1\tgene2\n1 026\t7 157\n672\t7 157\n", {}, "formatted number"),
        ('gene1,gene2\nA,"B\nC,D\nE,F\n', {}, "quote"),
        ("A1\tB1\n", {"min_score": 0.5}, "no scores"),
        ("A1\tB1\n", {"channels": "database"}, "--channels does not apply"),
        ("A1\tB1\n", {"input_format": "gml"}, "Choose one of"),
        (STRING, {"min_score": 950}, "the highest is 0.9"),
        (STRING, {"channels": "fusion"}, "It has experiments, textmining"),
        (STRING + "9606.ENSP01 9606.ENSP04 0 0 0.5\n", {}, "line 5: .* one scale"),
    ],
)
def test_errors_name_the_cause(write, text, options, message):
    with pytest.raises(InputError, match=message):
        read_network(write(text), **options)


@pytest.mark.parametrize("header", ["tf\ttarget\tmor\n", "source\ttarget\tweight\n", ""])
@pytest.mark.parametrize("minus", ["(1)", "1-", "(1.00)", "inactivates"])
def test_spellings_of_a_negative_sign(write, header, minus):
    path = write(f"{header}A1\tB1\t1\nA1\tC1\t{minus}\nB1\tC1\t1\n")
    assert rows(path) == [("A1", "B1", 1), ("A1", "C1", -1), ("B1", "C1", 1)]


def test_unknown_signs_are_counted(write):
    found = read_network(write("tf\ttarget\tmor\nA1\tB1\t0.5\nA1\tC1\t-\nB1\tC1\t-2\n"))
    assert found.sign.tolist() == [1, 0, -1] and "The sign is unknown in 1 row." in found.notes


@pytest.mark.parametrize("data", ['<data key="k">{}</data>', "<data><Shape><NodeLabel>{}</NodeLabel></Shape></data>"])
def test_graphml_nodes_keep_their_names_when_one_has_none(write, data):
    nodes = "".join(f'<node id="{at}">{data.format(name)}</node>' for at, name in enumerate(["A1", "B1", ""]))
    keys = '<key id="k" attr.name="name"/><key id="w" attr.name="weight"><default>2</default></key>'
    path = write(f'<graphml>{keys}<graph>{nodes}<edge source="0" target="1"/></graph></graphml>')
    assert rows(path) == [("A1", "B1", 2)] and read_network(path).dropped == {"nodes with no name": 1}
