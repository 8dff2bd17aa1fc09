import pandas as pd
import pytest

from interloom.loaders.results import read_results
from interloom.model.errors import InputError

PROBES = (
    "ID\tP.Value\tlogFC\tGene.symbol\n1_at\t0.5\t0.1\tCD44\n2_at\t0.001\t-2\tCD44\n3_at\t0.1\t-1\tCD44\n"
    "4_at\t1e-9\t3\tCD44 /// MIR21\n5_at\t0.2\t1\tVMP1///MIR22\n6_at\t0.9\t1\t\n"
)


def changes(source, **options):
    return read_results(source, **options).rows.set_index("gene")["log2fc"].to_dict()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"CD44": -2}),
        ({"probes": "median"}, {"CD44": -1}),
        ({"shared": "first"}, {"CD44": -2, "VMP1": 1}),
        ({"shared": "all"}, {"CD44": -2, "MIR21": 3, "MIR22": 1, "VMP1": 1}),
    ],
)
def test_probes(write, options, expected):
    assert changes(write(PROBES), **options) == expected


def test_ties_do_not_depend_on_the_order_of_rows():
    table = pd.DataFrame({"gene": ["A1", "A1"], "logFC": [1, -1], "pvalue": 0.1})
    assert changes(table) == changes(table[::-1]) == {"A1": 1}


@pytest.mark.parametrize(
    "text",
    [
        "baseMean log2FoldChange pvalue\nTP53 10 1.5 0.01\nMDM2 10 -1 NA\n",
        '"","row","log2FoldChange","pvalue"\n"1","TP53",1.5,0.01\n"2","MDM2",-1,NA\n',
        '"log2FoldChange","pvalue",""\n1.5,0.01,"TP53"\n-1,NA,"MDM2"\n',
        "log2FoldChange,pvalue,\nTP53,1.5,0.01\nMDM2,-1,NA\n",
        ",p_val,avg_log2FC,pct.1,p_val_adj\nTP53,0.01,1.5,0.9,1\nMDM2,0.5,-1,0.1,1\n",
    ],
)
def test_tables_as_r_writes_them(write, text):
    assert changes(write(text)) == {"MDM2": -1, "TP53": 1.5}


def test_any_table_with_named_columns(write):
    path = write("locus\teffect\tsignificance\nTP53\t1.5\t0.01\n")
    found = read_results(path, gene_column="locus", log2fc_column="effect", padj_column=3)
    assert found.rows.to_dict("records") == [{"gene": "TP53", "log2fc": 1.5, "padj": 0.01}]


def test_edger_statistics_get_a_sign(write):
    assert read_results(write(",logFC,logCPM,LR,PValue\nTP53,-1,5,9,0.003\n")).rows["stat"].tolist() == [-3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene\tlogFC\tpvalue\n", "no genes"),
        ("gene\tlogFC\tpvalue\nTP53\t1\t7.5\n", "line 2: 7.5 .* not a p-value"),
        ("gene\tfoldChange\tpvalue\nTP53\t4\t0.1\n", "whether it is a logarithm"),
        ("gene\tsample1\tsample2\nTP53\t4\t9\n", "--log2fc-column"),
        ("gene\tlogFC\tlogFC\nTP53\t4\t9\n", "several columns"),
        ("ID\tlogFC\tP.Value\n1007_s_at\t1\t0.1\n", "holds probes"),
        (",logFC,PValue\n1,1.5,0.1\n2,0.5,0.2\n", "Save the row names"),
    ],
)
def test_errors_name_the_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        read_results(write(text))
