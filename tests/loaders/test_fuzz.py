"""Whatever is done to a file, a reader gives a sound value or an ``InputError``.

INTERLOOM_FUZZ sets the number of rounds for a longer search.
"""

import gzip
import os
import random
import re
from contextlib import suppress

import numpy as np
import pytest

from interloom.loaders.arrays.cel import read_cel
from interloom.loaders.arrays.chip import read_chip
from interloom.loaders.files import File
from interloom.loaders.genelist import read_gene_list
from interloom.loaders.genesets import GENE_SET_FORMATS, read_gene_sets
from interloom.loaders.genesets.obo import read_obo
from interloom.loaders.mappings import MAPPING_FORMATS, read_mapping
from interloom.loaders.mappings.orthologs import read_orthologs
from interloom.loaders.matrices import FORMATS, read_experiment, read_matrix
from interloom.loaders.networks import NETWORK_FORMATS, read_network
from interloom.loaders.results import read_results
from interloom.loaders.timecourses.antibodies import read_antibodies
from interloom.loaders.timecourses.gold import read_true_edges
from interloom.loaders.timecourses.plates import read_trajectories
from interloom.loaders.timecourses.tables import read_time_courses
from interloom.model.errors import InputError
from interloom.model.species import Origin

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


def gene_list(path, name):
    assert all(read_gene_list(path).genes)


def matrix(path, name, **options):
    found = read_matrix(path, format=name, **options)
    assert found.values.shape == (len(set(found.genes)), len(set(found.samples))) and not np.isinf(found.values).any()


def transcripts(path, name):
    matrix(path, name, tx2gene=File("map.tsv", b"t1\tG1\nt2\tG1\n"))


def transcript_map(path, name):
    matrix(File("quant.sf", SALMON.encode()), name, tx2gene=path)


def sheet(path, name):
    found, samples = read_experiment(File("counts.csv", b"gene,s1,s2,s3\nA1,1,2,3\n"), path)
    assert list(found.samples) == list(samples.text.index)


def mapping(path, name):
    read_mapping(path, input_format=name)


def orthologs(path, name):
    read_orthologs(path, ["Trp53"], Origin(9606), lambda ids: len({"TP53", "BAX"} & set(ids)))


def courses(path, name):
    read_time_courses(path)


def plate(path, name):
    read_trajectories(path)


def antibodies(path, name):
    read_antibodies(path, np.array(["pA", "pB"], dtype=object))


def true_edges(path, name):
    read_true_edges(path, np.array(["pA", "pB"], dtype=object))


SALMON = "Name\tLength\tEffectiveLength\tTPM\tNumReads\nt1\t90\t70.5\t3\t10.5\nt2\t500\t480\t1\t20\n"
TYPED = {
    "edges.csv": (network, "source,target,sign,weight\nA1,B1,1,0.5\nA1,C1,(1),0.25\nB1,C1,-1,2\n"),
    "seeds.txt": (gene_list, "TP53, MDM2, BAX\nAKT1\n"),
    "seeds.tsv": (gene_list, "gene\tweight\nTP53\t0.5\nBAX\t2\n"),
    "counts.csv": (matrix, "gene,length,s1,s2\nA1,90,679,0\nB1,70,12,1138\nB1,70,1,2\n"),
    "featurecounts.txt": (matrix, "# x\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ta.bam\nG1\t1\t1\t9\t+\t9\t12\n"),
    "star.tab": (matrix, "N_unmapped\t9\t9\t9\nG1\t100\t2\t99\nG2\t5\t0\t5\n"),
    "htseq.txt": (matrix, "G1\t5\nG2\t0\n__no_feature\t7\n"),
    "series.txt": (
        matrix,
        '!Sample_geo_accession\t"GSM1"\t"GSM2"\n!Sample_characteristics_ch1\t"sex: m"\t"sex: f"\n'
        '!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\n"p1"\t1.5\t2\n!series_matrix_table_end\n',
    ),
    "quant.sf": (transcripts, SALMON),
    "map.csv": (transcript_map, "tx_id,gene_id\nt1,G1\nt2,G2\n"),
    "map.gtf": (transcript_map, "".join(f'1\tx\texon\tgene_id "G1"; transcript_id "t{n}";\n' for n in (1, 2))),
    "samples.csv": (sheet, "sample,group,dose\ns1,a,0.5\ns3,b,1\ns2,a,2\n"),
    "ids.tsv": (mapping, "entrez\tsymbol\tensembl\n7157\tTP53\tENSG00000141510\n581\tBAX\tENSG00000087088\n"),
    "proteins.fasta": (mapping, ">sp|P04637|P53_HUMAN p53 OX=9606 GN=TP53\nMEEPQ\nSDPSV\n>ENSP00000293288.1\nMDGSG\n"),
    "orthologs.tsv": (orthologs, "mouse\thuman\nTrp53\tTP53\nBax\tBAX\n"),
    "wide.csv": (courses, "gene,wt_0min,wt_5min,ko_0min,ko_1h\nA1,1,2,3,4\nB1,5,6,7,8\n"),
    "long.csv": (courses, "gene,time,value\nA1,0,1\nA1,5,2\nA1,5,3\nA1,10,4\n"),
    "midas.csv": (courses, "TR:X:CellLine,TR:EGF,DA:ALL,DV:a,DV:b\n1,1,0,1,2\n1,1,5,3,4\n"),
    "plate.csv": (plate, "well,strain,time,value\nA1,WT,2,2\nA1,WT,1,1\nA2,cia5,1,3\nA2,cia5,2,4\n"),
    "antibodies.tsv": (antibodies, "AKT1\tpA\nAKT2\tpA\nMTOR\tpB\n"),
    "gold.csv": (true_edges, "source,target\npA,pB\npB,pA\n"),
}
SAMPLES = {
    "identifiers/hgnc_complete_set.txt.gz": mapping,
    "identifiers/Homo_sapiens.gene_info.gz": mapping,
    "identifiers/4932.protein.aliases.v12.0.txt.gz": mapping,
    "identifiers/4932.protein.info.v12.0.txt.gz": mapping,
    "dream8/MCF7_main.csv.gz": courses,
    "formats/biogrid_rat_3.1.92.mitab": network,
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
    registries = {network: NETWORK_FORMATS, sets: GENE_SET_FORMATS, matrix: FORMATS, mapping: MAPPING_FORMATS}
    formats = registries.get(read, [None])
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


@pytest.mark.parametrize("name", TYPED)
def test_typed_samples(write, name):
    read, text = TYPED[name]
    fuzz(write, read, text.encode(), name)


@pytest.mark.parametrize(
    "name",
    [
        "TestA1.CEL",
        "Test3-1-121502.ascii.CEL.gz",
        "Test3-1-121502.calvin.CEL",
        "Test3.ascii.CDF.gz",
        "Test3.xda.CDF.gz",
    ],
)
def test_arrays(data, write, name):
    """Bytes are overwritten, mostly near the start, where the sizes and offsets are."""
    whole = (gzip.decompress if name.endswith(".gz") else bytes)((data / "expression/affymetrix" / name).read_bytes())
    for turn in range(ROUNDS):
        rng, content = random.Random(f"{name} {turn}"), bytearray(whole)
        for _ in range(3):
            content[int(len(content) ** rng.random()) - 1] = rng.choice(b"\0\xff\x7f9-\t\n")
        with suppress(InputError):
            (read_cel if ".CEL" in name else read_chip)(write(content))
