import csv
import gzip
from collections import defaultdict

import pytest

from interloom.loaders.files import open_source
from interloom.loaders.mappings import families, read_mapping
from interloom.loaders.mappings.orthologs import read_orthologs
from interloom.model.catalogue import Catalogue
from interloom.model.errors import InputError
from interloom.model.species import Origin


@pytest.fixture
def file(tmp_path):
    def write(text):
        (path := tmp_path / "ids.txt").write_text(text)
        return path

    return write


def genes(mapping, *ids):
    found = Catalogue([mapping]).resolve(ids)
    return [found[each].gene for each in ids]


def test_hgnc_resolves_every_symbol_as_a_plain_reading_of_the_file_does(data):
    path = data / "identifiers/hgnc_complete_set.txt.gz"
    mapping = read_mapping(path)
    assert (mapping.format, mapping.taxon) == ("hgnc", 9606)
    assert mapping.genes[["id", "entrez", "ensembl", "uniprot"]].count().tolist() == [43882, 43813, 41244, 20299]
    levels = {column: defaultdict(set) for column in ("symbol", "prev_symbol", "alias_symbol")}
    with gzip.open(path, "rt", encoding="utf-8") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            for column, level in levels.items():
                for name in filter(None, row[column].split("|")):
                    level[name.strip().upper()].add(row["entrez_id"] or row["ensembl_gene_id"] or row["hgnc_id"])
    expected = levels["alias_symbol"] | levels["prev_symbol"] | levels["symbol"]
    plain = [name for name in expected if name.isalnum() and name[0].isalpha() and name[:3] not in ("LOC", "NAN", "NA")]
    found = Catalogue([mapping]).resolve(plain)
    wrong = [name for name in plain if found[name].gene and found[name].gene not in expected[name]]
    assert len(plain) > 80_000 and all(found[name].how == "accession" for name in wrong) and len(wrong) < 10
    assert [name for name in plain if len(expected[name]) == 1 and not found[name].gene] == []
    assert all(found[name].gene == min(level) for name, level in levels["symbol"].items() if name in found)
    assert sum(found[name].how == "tie" for name in plain) > 800
    tp53 = mapping.genes.set_index("id").loc["7157"]
    assert tp53[["symbol", "uniprot", "location", "chromosome"]].tolist() == ["TP53", "P04637", "17p13.1", "17"]


def test_gene_info(data):
    mapping = read_mapping(data / "identifiers/Homo_sapiens.gene_info.gz")
    assert len(mapping.genes) + sum(mapping.dropped.values()) == 56425
    assert mapping.dropped["rows with another species"] == 73
    assert genes(mapping, "ND1", "MT-ND1", "HGNC:11998", "ENSG00000141510") == ["4535", "4535", "7157", "7157"]


def test_string_keeps_every_yeast_protein_apart(data):
    info, aliases = (
        read_mapping(data / f"identifiers/4932.protein.{kind}.v12.0.txt.gz") for kind in ("info", "aliases")
    )
    assert (len(info.genes), len(aliases.genes), info.taxon) == (6600, 6600, 4932)
    for order in ([info, aliases], [aliases, info]):
        found = Catalogue(order).resolve(["4932.YJR104C", "YJR104C", "Sod1", "P00445", "CRS4", "853568"])
        assert {each.gene for each in found.values()} == {"853568"}
        assert len({each.gene for each in Catalogue(order).resolve(info.genes["id"]).values()} - {None}) == 6600
    assert genes(aliases, "1B4L", "1.15.1.1") == [None, None]


def test_string_aliases_of_version_11(file):
    rows = ["9606.ENSP00000269305\tTP53\tBioMart_HUGO Ensembl_HGNC", "9606.ENSP00000269305\t7157\tBLAST_KEGG_GENEID"]
    mapping = read_mapping(file("\n".join(["## string_protein_id ## alias ## source ##", *rows])))
    assert genes(mapping, "ENSP00000269305", "tp53") == ["7157", "7157"]


def test_hgnc_families(data):
    found = families.read(open_source(data / "identifiers/hgnc_complete_set.txt.gz"))
    (group,) = found.sets.loc[found.sets["name"] == "Septins", "id"]
    assert len(found.genes_of[group]) == 13 and "SEPTIN2" in found.genes_of[group]


@pytest.mark.parametrize(
    "text",
    [
        "TP53\t7157\nEGFR\t1956\n",
        "7157,TP53\n1956,EGFR\n",
        "SYMBOL;ENTREZID\ntp53;7157,0\nEGFR;1956,0\nXYZ;NA\n",
        '"","SYMBOL","ENTREZID"\n"1","TP53",7157\n"2","EGFR",1956\n',
        "Gene stable ID\tGene start (bp)\tGene name\tNCBI gene (formerly Entrezgene) ID\n"
        "ENSG00000141510\t1956\tTP53\t7157\nENSG00000146648\t55\tEGFR\t1956\n",
        "From\tTo\nTP53\t7157\nEGFR\t1956\n",
        "HGNC ID\tApproved symbol\tStatus\tPrevious symbols\tChromosome\tNCBI Gene ID\n"
        "HGNC:1\tX\tApproved\tY, TP53\t17p13.1\t7157\nHGNC:2\tEGFR\tApproved\t\t7p11.2\t1956\n"
        "HGNC:3\tTP53\tSymbol Withdrawn\t\t\t\n",
    ],
)
def test_tables_as_people_have_them(file, text):
    assert genes(read_mapping(file(text)), "TP53", "EGFR", "1956", "1") == ["7157", "1956", "1956", None]


def test_symbols_are_known_without_a_header(file):
    assert read_mapping(file("TP53\t7157\nEGFR\t1956\n")).genes["symbol"].tolist() == ["EGFR", "TP53"]


def test_a_probe_for_several_genes_is_a_tie_and_describes_neither(file):
    mapping = read_mapping(file("ID\tGene Symbol\tENTREZ_GENE_ID\n1_at\tA /// B\t1 /// 2\n2_at\tB\t2\n3_at\t\t\n"))
    assert genes(mapping, "1_at", "2_at", "B", "A") == [None, "2", "2", None]
    assert mapping.dropped == {"rows with no gene": 1}


def test_columns_can_be_chosen(file):
    path = file("well\tstrain\tlocus\nA1\tcc1\tCre01.g1\nA2\tcc2\tCre01.g2\n")
    with pytest.raises(InputError, match="--gene-column"):
        read_mapping(path)
    assert genes(read_mapping(path, gene_column="locus", id_columns=["strain"]), "cc2") == ["Cre01.g2"]


def test_fasta_keeps_the_canonical_sequence_of_a_gene(file):
    mapping = read_mapping(
        file(
            ">tr|K7PPA8|K7PPA8_HUMAN p53 OS=Homo sapiens OX=9606 GN=TP53\nMEEPQSDPSVEPPL\n"
            ">sp|P04637-2|P53_HUMAN Isoform 2 OS=Homo sapiens OX=9606 GN=TP53\nMEEPQSDPSV\n"
            ">sp|P04637|P53_HUMAN Cellular tumor antigen p53 OS=Homo sapiens OX=9606 GN=TP53\nmeep\nQS*\n"
        )
    )
    assert mapping.genes[["id", "symbol", "sequence"]].values.tolist() == [["P04637", "TP53", "MEEPQS"]]
    assert mapping.taxon == 9606 and genes(mapping, "K7PPA8", "P53_HUMAN") == ["P04637"] * 2


def test_the_autism_sequences(data):
    mapping = read_mapping(data / "autism/sequences.fasta.gz")
    assert len(mapping.genes) + sum(mapping.dropped.values()) == 2220


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no data"),
        ("TP53\nEGFR\n", "one column"),
        ("symbol\tentrez\nTP53\t7157\nEGFR\tabc\n", 'line 3: "abc"'),
        ("symbol\tentrez\nTP53\t7,157\n", 'line 2: "7,157"'),
        (">a\n" + "ACGT" * 10, "nucleotide"),
        (">a\nMEE12\n", "no amino acids"),
    ],
)
def test_bad_files_are_refused(file, text, message):
    with pytest.raises(InputError, match=message):
        read_mapping(file(text))


@pytest.mark.parametrize(
    ("text", "mouse", "human"),
    [
        ("Trp53\tTP53\n", "Trp53", "TP53"),
        ("human,mouse\nTP53,Trp53\n", "Trp53", "TP53"),
        (
            "Gene stable ID\tGene name\tHuman gene name\nENSMUSG00000059552\tTrp53\tTP53\n",
            "ENSMUSG00000059552.4",
            "TP53",
        ),
        (
            "DB Class Key\tCommon Organism Name\tNCBI Taxon ID\tSymbol\tEntrezGene ID\n"
            "5\tmouse, laboratory\t10090\tTrp53\t22059\n5\thuman\t9606\tTP53\t7157\n",
            "Trp53",
            "TP53",
        ),
        (
            "#tax_id\tGeneID\trelationship\tOther_tax_id\tOther_GeneID\n9606\t7157\tOrtholog\t10090\t22059\n",
            "22059",
            "7157",
        ),
    ],
)
def test_ortholog_tables(file, text, mouse, human):
    def known(values):
        return sum(each.upper() in ("TP53", "TRP53", "7157") for each in values)

    assert read_orthologs(file(text), [mouse], Origin(9606), known)[0] == {mouse: [human]}
