"""Formats with a published order of columns: another order is read by its header, or refused."""

import pytest

from interloom.loaders.genesets import read_gene_sets
from interloom.loaders.networks import read_network
from interloom.model.errors import InputError


def edges(path):
    found = read_network(path)
    return list(zip(found.genes[found.source], found.genes[found.target], found.weight, strict=True)), found.dropped


def members(path):
    found = read_gene_sets(path)
    return found.members.to_numpy().tolist(), list(found.sets["name"]), found.dropped


def mitab(first, second, kind="MI:0915(physical association)", taxon=9606):
    ids = f"uniprotkb:P0000{first};{second};entrez gene/locuslink:{first};-"
    return f"{ids};-;-;psi-mi:MI:0018;Li (2001);pubmed:1;taxid:9606;taxid:{taxon};psi-mi:{kind};-;-;intact-miscore:0.5"


CASES = {
    "mitab": (
        edges,
        "ID(s) interactor A;ID(s) interactor B;Alt. ID(s) interactor A;Alt. ID(s) interactor B;Alias A;Alias B;Method;"
        "Author;Publication;Taxid interactor A;Taxid interactor B;Interaction type(s);Source;Id;Confidence value(s)",
        [
            mitab(1, "uniprotkb:P04637"),
            mitab(2, "entrez gene:672"),
            mitab(3, "uniprotkb:P04637", kind="MI:2370(synthetic lethality)"),
            mitab(4, "uniprotkb:P02340", taxon=10090),
        ],
        ([("1", "P04637", 0.5), ("2", "672", 0.5)], {"genetic interactions": 1, "rows with another species": 1}),
    ),
    "hippie": (
        edges,
        "uniprot_a;entrez_a;uniprot_b;entrez_b;score;evidence",
        ["P53_HUMAN;7157;MDM2_HUMAN;4193;0.9;experiments:x", "P53_HUMAN;7157;BAX_HUMAN;581;0.7;experiments:x"],
        ([("7157", "4193", 0.9), ("7157", "581", 0.7)], {}),
    ),
    "reactome": (
        members,
        "gene;pathway_id;url;pathway_name;evidence;species",
        [
            "581;R-HSA-1;https://x;Cell death;TAS;Homo sapiens",
            "7157;R-HSA-1;https://x;Cell death;TAS;Homo sapiens",
            "1001;R-TGU-1;https://x;Cell death;IEA;Taeniopygia guttata",
        ],
        ([["R-HSA-1", "581"], ["R-HSA-1", "7157"]], ["Cell death"], {"rows with another species": 1}),
    ),
    "reactome with physical entities": (
        members,
        "gene;entity_id;entity_name;pathway_id;url;pathway_name;evidence;species",
        [f"{gene};R-HSA-9{gene};X [cytosol];R-HSA-1;https://x;Cell death;TAS;Homo sapiens" for gene in (581, 7157)],
        ([["R-HSA-1", "581"], ["R-HSA-1", "7157"]], ["Cell death"], {}),
    ),
    "gaf": (
        members,
        "DB;DB_Object_ID;DB_Object_Symbol;Qualifier;GO_ID;Reference;Evidence;With;Aspect;Name;Synonym;Type;Taxon;Date",
        [
            f"DB;P1;{gene};{verb};GO:0000001;PMID:1;IDA;;P;;;protein;taxon:9606;2024"
            for gene, verb in (("BAX", "enables"), ("TP53", "NOT|enables"))
        ],
        ([["GO:0000001", "BAX"]], ["GO:0000001"], {"NOT annotations": 1}),
    ),
}


def text(lines, step=1):
    return "".join("\t".join(line.split(";")[::step]) + "\n" for line in lines)


@pytest.mark.parametrize("name", CASES)
def test_a_header_allows_any_order(write, name):
    read, header, lines, expected = CASES[name]
    assert read(write(text(lines))) == expected
    assert read(write(text([header, *lines]))) == expected
    assert read(write(text([header.upper(), *lines], -1))) == expected


@pytest.mark.parametrize("name", CASES)
def test_another_order_without_a_header_is_refused(write, name):
    read, _, lines, _ = CASES[name]
    with pytest.raises(InputError, match=r"in column \d+, but it has .* published order"):
        read(write(text(lines, -1)))


def test_reactome_names_and_species_do_not_pass_for_each_other(write):
    with pytest.raises(InputError, match="species where"):
        members(write(text(["581;R-HSA-1;https://x;Homo sapiens;TAS;Cell death"] * 2)))


def test_mitab_cut_down_to_a_few_named_columns(write):
    lines = ["#ID(s) interactor A;ID(s) interactor B;Confidence value(s)", "uniprotkb:P04637;flybase:F1;miscore:0.5"]
    assert edges(write(text(lines))) == ([("P04637", "F1", 0.5)], {})


def test_mitab_oligonucleotides_and_sets_are_no_genes(write):
    partners = {"geneid:581": "0326(protein)", "intact:EBI-1": "0681(ds dna)", "intact:EBI-2": "1304(molecule set)"}
    lines = [f"{mitab(1, ids)};-;-;-;-;-;psi-mi:MI:0326(protein);psi-mi:MI:{kind}" for ids, kind in partners.items()]
    assert edges(write(text(lines))) == ([("1", "581", 0.5)], {"rows with a partner that is not a gene": 2})
