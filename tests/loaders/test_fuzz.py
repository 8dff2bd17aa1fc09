"""Whatever is done to a file, a reader gives a sound value or an ``InputError``.

INTERLOOM_FUZZ sets the number of rounds for a longer search.
"""

import gzip
import os
import random
import re

import numpy as np
import pytest

from interloom.loaders.genesets import GENE_SET_FORMATS, read_gene_sets
from interloom.loaders.genesets.obo import read_obo
from interloom.loaders.networks import NETWORK_FORMATS, read_network
from interloom.loaders.results import read_results
from interloom.model.errors import InputError

ROUNDS = int(os.environ.get("INTERLOOM_FUZZ", 12))
PIECES = [b"", b"\t", b"\n", b"\r", b",", b";", b" ", b'"', b"#", b"|", b"/", b":", b"-", b"NA", b"-1", b"0", b"1e999"]
PIECES += [b"<", b"{}", b"[]", b"null", b"\xff", b"\0", b"%", b"(", b"\\", "²".encode(), b"9" * 30, b"\t" * 9]


def network(path, name):
    found = read_network(path, input_format=name).simplified()
    assert all(isinstance(gene, str) and gene for gene in found.genes)
    assert (np.isfinite(found.weights) & (found.weights > 0)).all()


def sets(path, name):
    found = read_gene_sets(path, input_format=name)
    assert found.sets["id"].is_unique and found.sets[["id", "name"]].notna().all(axis=None)
    assert found.members["set"].isin(found.sets["id"]).all() and found.members["gene"].notna().all()


def results(path, name):
    assert read_results(path, shared="all").rows["gene"].is_unique


def ontology(path, name):
    assert read_obo(path).names


SAMPLES = {
    "formats/string_9606.protein.links.detailed.v12.0.txt": network,
    "formats/string_web_export.tsv": network,
    "formats/biogrid.tab3.txt": network,
    "formats/intact_10075675.mitab.txt": network,
    "formats/hippie.txt": network,
    "formats/omnipath_interactions.tsv": network,
    "formats/reactome_interactions.tab-delimited.txt": network,
    "formats/galFiltered.sif": network,
    "formats/glypican2.cx": network,
    "formats/glypican2.cx2": network,
    "pathways/trrust_rawdata.human.tsv.gz": network,
    "interactomes/irefindex14_miscore_costs.tsv.gz": network,
    "diseases/diamond2015_seeds_70.tsv": sets,
    "diseases/guney2016_disease_genes.tsv.gz": sets,
    "diseases/menche2015_DataS2_disease_genes.tsv": sets,
    "diseases/menche2015_example_PD.txt": sets,
    "diseases/disgenet3_curated_gene_disease_associations.txt.gz": sets,
    "pathways/wikipathways-20201010-gmt-Homo_sapiens.gmt.gz": sets,
    "formats/gwas_catalog_associations.tsv": sets,
    "formats/opentargets_MONDO_0004975_associated_targets.tsv": sets,
    "formats/Ensembl2Reactome_All_Levels.txt": sets,
    "formats/goa_human.gaf": sets,
    "formats/pathwaycommons_extended.sif": sets,
    "formats/kegg_hsa04012.xml": sets,
    "formats/WP22_IL9.gpml": sets,
    "formats/biopax3-short-metabolic-pathway.owl": sets,
    "formats/geo2r_GSE2034.top.table.tsv": results,
    "formats/edgeR_results.csv": results,
    "formats/goslim_generic.obo.gz": ontology,
}
GRAPHML = (
    b'<graphml><key id="w" for="edge" attr.name="weight"><default>1</default></key><graph edgedefault="directed">'
    b'<node id="A1"/><node id="B1"/><edge source="A1" target="B1"><data key="w">0.5</data></edge></graph></graphml>'
)


def mutated(content, rng):
    """Words are replaced, repeated or cut, which gets further into a parser than random bytes do."""
    words = re.split(rb"([\w.]+)", content)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(words))
        match rng.randrange(6):
            case 0:
                del words[at + 1 :]
            case 1:
                words[at] = rng.choice(words)
            case 2:
                words = [rng.choice(PIECES)] if rng.random() < 0.05 else words
                piece = rng.choice(PIECES)
                words = [piece if word == words[at % len(words)] else word for word in words]
            case _:
                words[at] = rng.choice(PIECES)
    return b"".join(words)


def fuzz(write, read, content, name):
    formats = {network: NETWORK_FORMATS, sets: GENE_SET_FORMATS}.get(read, [None])
    read(write(content, name), None)
    for turn in range(ROUNDS):
        rng = random.Random(f"{name} {turn}")
        path = write(mutated(content, rng), name)
        try:
            read(path, rng.choice(list(formats)) if turn % 4 == 3 else None)
        except InputError as error:
            assert len(str(error)) < 1500


@pytest.mark.parametrize("name", SAMPLES)
def test_public_samples(data, write, name):
    content = (data / name).read_bytes()
    content = gzip.decompress(content) if name.endswith(".gz") else content
    if not content.lstrip().startswith((b"<", b"[")):
        lines = content.splitlines(keepends=True)
        above = sum(line.startswith((b"#", b"!")) for line in lines)
        content = b"".join(lines[: 200 if "obo" in name else above + 8])
    fuzz(write, SAMPLES[name], content, name.rpartition("/")[2].removesuffix(".gz"))


def test_graphml(write):
    fuzz(write, network, GRAPHML, "graph.xml")
