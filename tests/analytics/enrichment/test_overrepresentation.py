from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from interloom.analytics.enrichment.overrepresentation import catalogue, overlapping, overrepresentation, strata
from interloom.model.errors import InputError
from interloom.model.genesets import GeneSets

GENES = np.array([f"g{number:04}" for number in range(3000)], dtype=object)


@pytest.fixture(scope="module")
def sets():
    rng = np.random.default_rng(0)
    drawn = {f"s{at}": rng.choice([*GENES, "stranger"], rng.integers(2, 700), replace=False) for at in range(60)}
    return GeneSets.from_dict({**drawn, "first": GENES[:150]})


def test_one_stratum_is_fishers_test(sets):
    picked = np.arange(0, 400, 2)
    table = overrepresentation(catalogue(GENES, sets), picked, strata(3000, picked))
    cut = {key: set(genes) - {"stranger"} for key, genes in sets.genes_of.items()}
    assert set(table["id"]) == {key for key, genes in cut.items() if 5 <= len(genes) <= 500}
    assert table["overlap"].tolist() == [len(cut[key] & set(GENES[picked])) for key in table["id"]]
    expected = stats.hypergeom.sf(table["overlap"] - 1, 3000, table["size"], 200)
    assert expected.min() < 1e-40
    np.testing.assert_allclose(table["pvalue"], expected, rtol=1e-9)
    np.testing.assert_allclose(table["padj"], stats.false_discovery_control(expected), rtol=1e-9)


def test_strata_equal_a_count_of_all_picks():
    stratum, members, picked = np.array([0] * 6 + [1] * 5 + [-1]), {0, 1, 6, 7, 8, 11}, np.array([0, 2, 6, 7, 9, 11])
    sets = catalogue(GENES[:12], GeneSets.from_dict({"set": GENES[sorted(members)]}))
    row = overrepresentation(sets, picked, stratum).iloc[0]
    overlaps = [len(members & {*a, *b}) for a, b in product(combinations(range(6), 2), combinations(range(6, 11), 3))]
    assert (row["size"], row["overlap"]) == (5, 3)
    assert (row["pvalue"], row["expected"]) == pytest.approx((np.mean(np.array(overlaps) >= 3), np.mean(overlaps)))


def test_matching_degrees_removes_the_enrichment_of_hubs(sets):
    degree, picked = 3000 - np.arange(3000), np.arange(0, 200, 5)
    plain, matched = (
        overrepresentation(catalogue(GENES, sets), picked, strata(3000, picked, each)).set_index("id")["padj"]["first"]
        for each in (None, degree)
    )
    assert plain < 1e-20 and matched > 0.5


def test_the_order_of_genes_makes_no_difference(sets):
    order, picked = np.random.default_rng(1).permutation(3000), np.arange(90)
    shuffled, moved = catalogue(GENES[order], sets), np.argsort(order)[picked]
    table = overrepresentation(shuffled, moved, strata(3000, moved))
    assert table.equals(overrepresentation(catalogue(GENES, sets), picked, strata(3000, picked)))
    assert overlapping(shuffled, moved, np.array([0]), GENES[order]) == [GENES[:90].tolist()]


def test_nothing_picked_nothing_shared_and_bad_sizes(sets):
    nothing = np.empty(0, dtype=int)
    assert (overrepresentation(catalogue(GENES, sets), nothing, strata(3000, nothing))["pvalue"] == 1).all()
    assert overrepresentation(catalogue(GENES[:0], sets), nothing, strata(0, nothing)).empty
    with pytest.raises(InputError, match="--min-size"):
        overrepresentation(catalogue(GENES, sets), nothing, strata(3000, nothing), 9, 8)
