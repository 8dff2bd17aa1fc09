import pandas as pd
import pytest

from interloom.model.errors import InputError


@pytest.fixture
def two(db):
    columns = ["source", "target", "weight"]
    first = [("A1", "B1", 0.9), ("B1", "C1", 0.2), ("C1", "D1", 0.8), ("D1", "E1", 0.7), ("X1", "Y1", 0.9)]
    db.load_network(pd.DataFrame(first, columns=columns), name="first")
    db.load_network(pd.DataFrame([("B1", "A1", 0.5), ("E1", "F1", 0.6)], columns=columns), name="second")
    return db


def derived(db, networks, **options):
    db.derive(networks, name="new", replace=True, **options)
    return " ".join(f"{a[0]}{b[0]}{weight:g}" for a, b, weight in db.export("new").table.to_numpy())


def test_filters_and_combinations(two):
    both = ["first", "second"]
    assert derived(two, "first", min_score=0.7) == "AB0.9 CD0.8 DE0.7 XY0.9"
    assert derived(two, "first", min_score=0.7, largest_component=True) == "CD0.8 DE0.7"
    assert derived(two, "first", genes=["A1", "B1", "C1", "X1"], without=["C1"]) == "AB0.9"
    assert derived(two, "first", max_degree=1) == "XY0.9"
    assert derived(two, both, combine="union") == "AB0.9 BC0.2 CD0.8 DE0.7 EF0.6 XY0.9"
    assert derived(two, both, min_support=2) == "AB0.9"
    assert derived(two, both, combine="intersection") == "AB0.5"
    assert derived(two, both[::-1], combine="difference") == "EF0.6"


def test_genes_expressed_in_a_contrast(two):
    table = pd.DataFrame({"gene": ["A1", "B1", "C1", "D1"], "logFC": 1.5, "padj": [0.9, 0.01, None, 0.5]})
    two.load_expression(table.assign(baseMean=[5, 50, 50, 1]), name="whole")
    assert derived(two, "first", expressed_in="whole") == "AB0.9"
    assert derived(two, "first", expressed_in="whole", min_mean=10) == "BC0.2"
    two.load_expression(table[1:2], name="top")
    with pytest.raises(InputError, match="only top rows"):
        two.derive("first", expressed_in="top")


def test_refusals(two):
    with pytest.raises(InputError, match="--combine"):
        two.derive(["first", "second"])
    with pytest.raises(InputError, match=r"highest 0.9\) leaves no edge"):
        two.derive("first", min_score=700)
