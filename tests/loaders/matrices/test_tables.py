import numpy as np
import pandas as pd
import pytest

from interloom.loaders.matrices import read_experiment, read_matrix
from interloom.model.errors import InputError

COUNTS = "gene,b1,a1,a2\nTP53,1,2,3\nEGFR,4,5,6\n"


@pytest.fixture
def file(tmp_path):
    def write(text, name="counts.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "text",
    [
        COUNTS,
        "b1,a1,a2,gene\n1,2,3,TP53\n4,5,6,EGFR\n",
        ",gene,b1,a1,a2\n,TP53,1,2,3\n,EGFR,4,5,6\n",
        "b1\ta1\ta2\nTP53\t1\t2\t3\nEGFR\t4\t5\t6\n",
        '"","gene","b1","a1","a2"\n"1","TP53",1,2,3\n"2","EGFR",4,5,6\n',
        "gene;name;Length;b1;a1;a2\nTP53;p53;900;1;2;3\nEGFR;erbb;800;4;5;6\nTotal;;;5;7;9\n",
        "gene,b1,a1,a2\nTP53,1,2,3\nEGFR,1,1,1\nEGFR,3,4,5\n,9,9,9\n__no_feature,7,7,7\n",
    ],
)
def test_the_same_matrix_however_it_is_saved(file, text):
    matrix = read_matrix(file(text))
    assert matrix.frame().to_dict("list") == {"b1": [4, 1], "a1": [5, 2], "a2": [6, 3]}
    assert list(matrix.genes) == ["EGFR", "TP53"] and matrix.is_counts


def test_of_repeated_log_values_the_highest_row_is_kept():
    matrix = read_matrix(pd.DataFrame({"x": [1.5, 2.5, 0.5], "y": [1.0, np.nan, 0.5]}, index=["A", "A", "B"]))
    np.testing.assert_equal(matrix.values, [[2.5, np.nan], [0.5, 0.5]])
    assert sum(matrix.dropped.values()) == 1 and not matrix.is_counts


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene,a,a\nA,1,2\n", "several columns are named"),
        ("gene,a,b\nA,1,2\nB,high,2\nC,3,3\n", 'line 3: "high"'),
        ("TP53,1,2,3\nEGFR,4,5,6\n", "Add a row of sample names"),
        ("gene,a,b\n", "no genes"),
        ("gene,name\nA,first\nB,second\n", "no column of numbers"),
    ],
)
def test_a_bad_matrix_is_refused(file, text, message):
    with pytest.raises(InputError, match=message):
        read_matrix(file(text))


def test_samples_match_by_name_in_any_order_and_column(file):
    sheet = "group,dose,label\ntreated,1.5,B1\nNone,0,a2\nNone,0,a1\n"
    matrix, sheet = read_experiment(file(COUNTS), file(sheet, "sheet.csv"))
    assert list(matrix.samples) == list(sheet.text.index) == ["a1", "a2", "b1"]
    assert matrix.values[1].tolist() == [2, 3, 1]
    assert list(sheet.labels("Group")) == ["None", "None", "treated"] and list(sheet.numbers("dose")) == [0, 0, 1.5]
    with pytest.raises(InputError, match="plain numbers"):
        sheet.numbers("group")


def test_one_side_may_have_more_samples_and_says_so(file):
    matrix, _ = read_experiment(file(COUNTS), file("sample,group\na1,x\nb1,y\n", "sheet.csv"))
    assert list(matrix.samples) == ["a1", "b1"] and "does not list: a2" in matrix.remarks[0]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("sample,group\na1,x\na3,x\nb1,y\n", "counts.csv: a2.*sheet.csv.*: a3"),
        ("sample,group\na1,x\na2,x\nb1,y\na1,y\n", "line 5.*listed twice"),
        ("sample,mate\na1,a2\na2,b1\nb1,a1\n", "name the samples differently"),
        ("sample,group\nTP53,x\nEGFR,y\n", "transpose"),
    ],
)
def test_a_sheet_that_leaves_doubt_is_refused(file, sheet, message):
    with pytest.raises(InputError, match=message):
        read_experiment(file(COUNTS), file(sheet, "sheet.csv"))


def test_pasilla_shows_both_sides(data):
    with pytest.raises(InputError, match=r"untreated1, .*treated1fb, "):
        read_experiment(
            data / "expression/pasilla_gene_counts.tsv.gz", data / "expression/pasilla_sample_annotation.csv"
        )


def test_airway(data):
    matrix, sheet = read_experiment(data / "expression/airway_counts.csv.gz", data / "expression/airway_samples.csv")
    assert matrix.values.shape == (64102, 8) and list(sheet.labels("dex")[:2]) == ["untrt", "trt"]


def test_geo_carries_its_own_sheet(data):
    matrix, sheet = read_experiment(data / "formats/GSE20986_series_matrix.txt", None)
    assert matrix.values.shape == (500, 12) and matrix.frame().loc["1007_s_at", "GSM524662"] == 2.867330709
    assert list(sheet.labels("tissue")[:2]) == ["iris", "retina"]
    with pytest.raises(InputError, match="table is empty"):
        read_matrix(data / "formats/GSE52778_series_matrix.txt")
