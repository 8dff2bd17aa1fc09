import itertools

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interloom.loaders.mappings import read_mapping
from interloom.model.catalogue import Catalogue
from interloom.model.identifiers import bare_id, is_date
from interloom.model.species import Origin, origin_of, taxon_of

ROWS = [
    ("1", "AAA", "OLD|BBB", "SHARED|ONE|OLD2|2|Oct-1", "ENSG00000000001", "P00001"),
    ("2", "BBB", "OLD2", "SHARED|OLD|AAA", "ENSG00000000002", "P00002"),
    ("3", "C9orf72", "", "", "", "P00002"),
    ("4", "dl", "", "", "", ""),
    ("5", "Dl", "", "", "", ""),
]


def table(rows, columns=("entrez", "symbol", "prev_symbol", "alias", "ensembl", "uniprot"), **options):
    return read_mapping(pd.DataFrame(rows, columns=list(columns)), **options)


def genes(catalogue, *ids):
    found = catalogue.resolve(ids)
    return [found[each].gene for each in ids]


@pytest.fixture(scope="module")
def small():
    return Catalogue([table(ROWS)])


def test_an_approved_symbol_beats_a_previous_one_which_beats_an_alias(small):
    assert genes(small, "AAA", "BBB", "OLD", "OLD2", "ONE") == ["1", "2", "1", "2", "1"]


def test_ties_are_reported_and_not_guessed(small):
    found = small.resolve(["SHARED", "P00002", "DL"])
    assert [(each.gene, each.how) for each in found.values()] == [(None, "tie")] * 3
    assert found["SHARED"].candidates == ("1", "2")


def test_case_matters_only_between_equals(small):
    assert genes(small, "aaa", "C9ORF72", "dl", "Dl") == ["1", "3", "4", "5"]


def test_versions_isoforms_and_prefixes(small):
    ids = ["ENSG00000000001.17", "ensg00000000001", "P00001-2", "uniprotkb:P00001", "sp|P00001|AAA_HUMAN", "LOC1"]
    assert genes(small, *ids) == ["1"] * 6


def test_a_numeric_alias_never_captures_an_ncbi_id():
    assert genes(Catalogue([table(ROWS[:1])]), "2") == [None]


def test_a_date_is_not_taken_for_an_alias_but_a_table_can_settle_it(small):
    assert small.resolve(["Oct-1"])["Oct-1"].how == "spreadsheet date"
    own = table([("Oct-1", "2"), ("SHARED", "2")], ["id", "gene"])
    assert genes(Catalogue([*small.mappings, own]), "Oct-1", "SHARED") == ["2", "2"]


@pytest.mark.parametrize("text", ["1-Mar", "02-Sep", "Mar-01", "1. Mrz", "2024-03-01", "3/1/2024", "1-Mar-24"])
def test_dates(text):
    assert is_date(text)


@pytest.mark.parametrize(
    "text", ["MARCH1", "SEPT2", "DEC1", "NKX2-1", "4.1B", "HLA-DRB1", "SPAC1.02", "14-3-3", "H1-2"]
)
def test_real_names_are_left_alone(text):
    assert not is_date(text) and bare_id(text) == text


def test_the_first_mapping_wins_and_the_disagreement_is_listed(small):
    other = table([("2", "ONE"), ("1", "AAA"), ("9", "NEW")], ["entrez", "symbol"])
    both = Catalogue([*small.mappings, other])
    assert genes(both, "ONE", "NEW") == ["1", "9"]
    assert both.disagreements()[["id", "gene", "other_gene"]].values.tolist() == [["ONE", "1", "2"]]


def test_mappings_chain_in_any_order(small):
    transcripts = table([("ENST00000000007.2", "ENSG00000000001.3")], ["tx_id", "gene_id"])
    probes = table([("100_at", "ENST00000000007")], ["probe", "gene"])
    for order in itertools.permutations([*small.mappings, transcripts, probes]):
        assert genes(Catalogue(order), "100_at", "ENST00000000007", "ENSG00000000001", "AAA") == ["1"] * 4


def test_tables_that_disagree_on_a_probe_do_not_join_its_genes(small):
    one, other = (table([("100_at", gene)], ["probe", "gene"]) for gene in ("AAA", "BBB"))
    assert genes(Catalogue([one, other, *small.mappings]), "100_at", "AAA", "BBB") == ["1", "1", "2"]


def test_a_retired_ncbi_id_leads_to_its_successor(small):
    both = Catalogue([table([("1", "77")], ["old", "new"]), *small.mappings])
    assert genes(both, "1", "AAA", "77") == ["77"] * 3
    assert both.describe(["77"]).loc["77", ["symbol", "entrez"]].tolist() == ["AAA", "77"]


IDS = st.sampled_from(["A", "B", "C", "D", "E", "1", "2", "3"])


@settings(max_examples=15)
@given(st.lists(st.lists(st.tuples(IDS, IDS), min_size=1, max_size=3), min_size=2, max_size=3))
def test_resolving_in_stages_equals_resolving_at_once(tables):
    mappings = [table(rows, ["from", "to"], gene_column="to") for rows in tables]
    early, late = Catalogue(mappings[:-1]), Catalogue(mappings)
    ids = [*"ABCDE123"]
    staged = [gene or each for each, gene in zip(ids, genes(early, *ids), strict=True)]
    assert [gene or each for each, gene in zip(staged, genes(late, *staged), strict=True)] == [
        gene or each for each, gene in zip(ids, genes(late, *ids), strict=True)
    ]


def test_no_mapping_and_no_ids(small):
    assert genes(Catalogue(), "TP53") == [None]
    assert small.resolve([]) == {} and small.describe([]).empty and Catalogue().disagreements().empty


def test_a_taxon_in_any_number_format():
    assert {taxon_of(text) for text in ("9606.0", "9,606", "9.606E+03", "Homo_sapiens", "taxid:9606(human)")} == {9606}


def test_what_ids_show_of_their_species():
    human, mouse = Origin(9606), Origin(10090)
    assert origin_of(["ENSMUSG00000022982.10"]) == mouse and origin_of(["YJR104C", "YAL001C", "x"]) == Origin(4932)
    assert origin_of(["Sod1", "Trp53", "H2-K1"]).clashes(human) and origin_of(["SOD1", "TP53"]).clashes(mouse)
    for ids in (["sod1", "tp53"], ["SOD1", "Tp53", "C9orf72"], ["7157"], ["P04637"], []):
        assert not origin_of(ids).clashes(human)
    assert not origin_of(["P04637", "Q9UBE0"]).clashes(mouse) and not origin_of(["Sod1"]).clashes(Origin(4932))
