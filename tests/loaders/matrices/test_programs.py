import numpy as np
import pandas as pd
import pytest

from interloom.loaders.matrices import read_experiment, read_matrix
from interloom.model.errors import InputError
from tests.oracles import expression as oracle

SALMON = "Name\tLength\tEffectiveLength\tTPM\tNumReads\n"


@pytest.mark.parametrize(
    ("name", "shape", "sample", "gene", "value", "scale"),
    [
        ("featureCounts.txt", (298, 6), "HBR_1", "U2", 0, "counts"),
        ("htseq_counts.txt", (1000, 1), "htseq", "ENSG00000000003", 1456, "counts"),
        ("star_ReadsPerGene.out.tab", (1996, 1), "star", "ENSG00000223972", 0, "counts"),
        ("rsem_ERR188021.genes.results.gz", (999, 1), "rsem_ERR188021", "ENSG00000000460.16", 2, "counts"),
        ("stringtie_gene.abundance.txt", (125, 1), "stringtie", "YAL068C", 336.639496, "abundance"),
    ],
)
def test_real_outputs(data, name, shape, sample, gene, value, scale):
    matrix = read_matrix(data / "formats" / name)
    assert (matrix.values.shape, matrix.frame().loc[gene, sample], matrix.scale) == (shape, value, scale)


def test_real_transcripts_match_the_sheet_through_their_file_names(data):
    files = sorted((data / "formats").glob("salmon_*"))
    tx2gene = data / "formats/tx2gene_GRCh38.tsv"
    matrix, sheet = read_experiment(files, data / "expression/airway_samples.csv", tx2gene=tx2gene)
    assert list(sheet.labels("dex")) == ["untrt", "trt"] and (matrix.lengths > 0).all()
    assert matrix.dropped["transcripts with no gene"] > 0
    assert len(read_matrix(data / "formats/kallisto_ERR188021_abundance.tsv", tx2gene=tx2gene).genes) > 100
    with pytest.raises(InputError, match="Give --tx2gene"):
        read_matrix(files)


def test_transcripts_sum_to_genes_with_lengths_weighted_by_abundance(tmp_path):
    rows = {"a": "t1\t1\t100\t3\t10.5\nt2\t1\t500\t1\t20\nt3\t1\t70\t0\t0\n"}
    rows["b"] = "t3\t1\t90\t0\t0\nt1\t1\t100\t0\t0\nt2\t1\t500\t0\t0\n"
    for name, text in rows.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "quant.sf").write_text(SALMON + text)
    pairs = {"t1": "G", "t2": "G", "t3": "H"}
    gtf = tmp_path / "genes.gtf"
    gtf.write_text(
        "".join(f'1\tx\texon\t1\t2\t.\t+\t.\tgene_id "{g}"; transcript_id "{t}";\n' for t, g in pairs.items())
    )
    for tx2gene in (gtf, pd.DataFrame({"gene_id": pairs.values(), "tx_id": pairs.keys()})):
        matrix = read_matrix(tmp_path, tx2gene=tx2gene)
        assert matrix.frame().to_dict("list") == {"a": [30.5, 0], "b": [0, 0]}
        np.testing.assert_allclose(matrix.lengths, [[200, 200], [80, 80]])


def test_stringtie_coverage_needs_a_read_length(tmp_path):
    path = tmp_path / "t_data.ctab"
    path.write_text("t_id\tt_name\tlength\tgene_id\tcov\tFPKM\n1\tt1\t1000\tG\t3\t1\n2\tt2\t500\tG\t2\t1\n")
    assert read_matrix(path, read_length=100).values.tolist() == [[40]]
    with pytest.raises(InputError, match="--read-length"):
        read_matrix(path)


def test_star_takes_the_strand_that_has_the_reads(tmp_path):
    def write(name, row):
        (tmp_path / f"{name}_ReadsPerGene.out.tab").write_text(f"N_unmapped\t9\t9\t9\nN_ambiguous\t5\t5\t5\n{row}\n")

    write("a", "G\t100\t2\t99")
    write("b", "G\t50\t1\t48")
    assert read_matrix(tmp_path).frame().to_dict("list") == {"a": [99], "b": [48]}
    write("c", "G\t50\t25\t25")
    with pytest.raises(InputError, match="different strands"):
        read_matrix(tmp_path)
    assert read_matrix(tmp_path, strand="unstranded").values.tolist() == [[100, 50, 50]]
    write("d", "H\t1\t1\t1")
    with pytest.raises(InputError, match="different ids"):
        read_matrix(tmp_path, strand="forward")


def test_equals_tximport():
    matrix = read_matrix(oracle.FOLDER, tx2gene=oracle.FOLDER / "tx2gene.csv")
    np.testing.assert_allclose(np.hstack([matrix.values, matrix.lengths]), oracle.table("tximport"), rtol=1e-10)


def test_star_counts_from_the_genomic_data_commons_are_one_sample(write):
    text = (
        "# gene-model: GENCODE v36\ngene_id\tgene_name\tunstranded\tstranded_first\tstranded_second\ttpm_unstranded\n"
        "N_unmapped\t\t9\t9\t9\t\nENSG01.1\tA1\t100\t48\t52\t1.5\n"
    )
    path = write(text, "case.rna_seq.augmented_star_gene_counts.tsv")
    assert read_matrix(path.parent).frame().to_dict("list") == {"case": [100]}


def test_featurecounts_extra_attributes_are_no_samples(write):
    text = (
        '# Program:featureCounts; Command:"featureCounts" "--extraAttributes" "gene_name,gene_version" "a.bam"\n'
        "Geneid\tChr\tStart\tEnd\tStrand\tLength\tgene_name\tgene_version\ta.bam\nG\t1\t1\t9\t+\t9\t7SK\t5\t12\n"
    )
    matrix = read_matrix(write(text))
    assert matrix.frame().to_dict("list") == {"a": [12]} and "gene_version" in matrix.notes[0]


@pytest.mark.parametrize(("name", "gene"), [("quant.sf", "ENSMUSG00000000001"), ("quant.genes.sf", "Gnai3")])
def test_salmon_by_gene_needs_no_map(write, name, gene):
    assert list(read_matrix(write(f"{SALMON}{gene}\t9\t9\t1\t5\n", name)).genes) == [gene]


def test_geo_keeps_every_characteristic_of_a_sample(write):
    text = (
        '!Sample_geo_accession\t"GSM1"\t"GSM2"\n!Sample_characteristics_ch1\t"tumour"\t"normal"\n'
        '!Sample_characteristics_ch1\t"male"\t"female"\n"ID_REF"\t"GSM1"\t"GSM2"\n"p"\t1\t2\n!series_matrix_table_end\n'
    )
    sheet = read_matrix(write(text)).sheet
    assert [sheet.labels(name)[0] for name in ("characteristics", "characteristics_2")] == ["tumour", "male"]


def test_thousands_points_in_counts_are_not_decimals(write):
    with pytest.raises(InputError, match=r'line 3: "1\.138" .* thousands mark'):
        read_matrix(write("gene;a;b\nA1;679;0\nB1;12;1.138\n"))
    for cells in ("679.000;0.000\nB1;12.000", "679;0.5\nB1;12", "7;0\nB1;12"):
        assert read_matrix(write(f"gene;a;b\nA1;{cells};1.138\n")).values[1, 1] == 1.138


def test_a_geo_table_without_samples_is_refused(write):
    with pytest.raises(InputError, match="no samples"):
        read_matrix(write('!Sample_geo_accession\t"GSM1"\n"ID_REF"\n"p"\n!series_matrix_table_end\n'))


def test_a_geo_sample_described_twice_is_refused(write):
    with pytest.raises(InputError, match='"GSM1" twice'):
        read_matrix(write("!Sample_geo_accession\tGSM1\tGSM1\nID_REF\tGSM1\np\t1\n!series_matrix_table_end\n"))
