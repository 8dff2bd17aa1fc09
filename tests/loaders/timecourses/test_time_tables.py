import numpy as np
import pandas as pd
import pytest

from interloom.loaders.files import File
from interloom.loaders.timecourses.antibodies import read_antibodies
from interloom.loaders.timecourses.gold import read_descendants, read_true_edges
from interloom.loaders.timecourses.plates import read_trajectories
from interloom.loaders.timecourses.tables import read_time_courses
from interloom.loaders.timecourses.times import parse_heading, read_times
from interloom.model.errors import InputError


def file(text):
    return File("given.csv", text.replace("|", "\n").encode())


def times(*cells, heading=""):
    found, unit = read_times(cells, lambda row, message: InputError(f"{row}: {message}"), heading)
    return found.tolist(), unit


def test_times_come_in_the_smallest_unit():
    assert times("4hr", "0", "5min", "1h30min", "0,5 H", "T2h", "-10 min") == ([240, 0, 5, 90, 30, 120, -10], "min")
    assert times("Day 3", "d0", "1wk") == ([3, 0, 7], "d")
    assert times("01:30:00", "00:00:30") == ([90, 0.5], "min")
    assert times("2", "30min", heading="Time (h)") == ([120, 30], "min")
    assert times("t0", "t1.5") == ([0, 1.5], "")


@pytest.mark.parametrize("bad", ["soon", "", "30", "1,440min", "12:30", "5 mM", "nan"])
def test_unclear_times_are_refused_with_their_row(bad):
    with pytest.raises(InputError, match=r"^1: "):
        times("5min", bad)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("wt_5min_r1", ("5min", "wt")),
        ("X4hr.2", ("x4hr", "")),
        ("KO-30min", ("30min", "KO")),
        ("rep2 LPS 0.5h", ("0.5h", "LPS")),
        ("D66_2h_B", ("2h", "D66")),
        ("mut_t3", ("t3", "mut")),
        ("array01", None),
        ("sample_1", None),
    ],
)
def test_headings(name, expected):
    assert parse_heading(name) == expected


@pytest.mark.parametrize(
    "text",
    [
        "gene,wt_1h,wt_5min,ko_5min|B,4,NA,6|A,1,2,3",
        "Results||gene;note;wt_60min_r1;wt_5min_r1;ko_5min_r1|A;x;1,0;2,0;3,0|B;y;4,0;;6,0",
        "gene,condition,5min,1hr|A,wt,2,1|A,ko,3,|B,wt,,4|B,ko,6,",
        "Gene,Symbol,Time,Condition,Value|A,a,1h,wt,1|B,b,5min,ko,6|A,a,5min,wt,2|A,a,5min,ko,3|B,b,60min,wt,4",
        "condition,time_min,A,B|wt,60,1,4|ko,5,3,6|wt,5,2,",
    ],
)
def test_every_shape_gives_the_same_values(text):
    found = read_time_courses(file(text))
    cells = {
        (gene, condition, time): value
        for gene, row in zip(found.genes, found.values, strict=True)
        for condition, time, value in zip(found.labels("condition"), found.time, row, strict=True)
        if not np.isnan(value)
    }
    assert cells == {("A", "wt", 60): 1, ("A", "wt", 5): 2, ("A", "ko", 5): 3, ("B", "wt", 60): 4, ("B", "ko", 5): 6}
    assert found.unit == "min"


def test_bare_numbers_can_be_a_header_and_rows_can_repeat():
    wide = read_time_courses(file("orf,0,5,5,10|A,1,2,3,4|B,5,6,7,8"))
    long = read_time_courses(file("gene,time,fpkm|A,0,1|A,5,2|A,5,3|A,10,4"))
    assert wide.time.tolist() == long.time.tolist() == [0, 5, 5, 10]
    assert wide.values[0].tolist() == long.values[0].tolist() == [1, 2, 3, 4]
    assert "1 repeated row" in long.notes[0]


def test_a_matrix_takes_its_times_from_the_sheet_by_name():
    found = read_time_courses(file("gene,s1,s2|A,1,2|B,3,4"), file("sample,when|s2,4hr|s1,5min"), time="when")
    assert (found.time.tolist(), found.values[0].tolist()) == ([5, 240], [1, 2])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene,s1,s2|A,1,2", "Give --samples"),
        ("gene,time,value|A,0,1|A,later,2", 'line 3: "later" is not a time'),
        ("time,A,B|0,1,2|5,high,3|9,1,1", 'line 3: "high"'),
        ("gene,0h,1h|A,1,2|A,3,4", "line 3.*second row"),
        ("time,A,A|0,1,2", 'several columns are named "A"'),
        ("gene,day,hour,value|A,1,2,3", "Choose one with --time"),
        ("gene,0h,1h", "no rows"),
    ],
)
def test_bad_tables_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_time_courses(file(text))


def test_midas_treatments_and_a_time_for_each_readout():
    found = read_time_courses(file("TR:X:CellLine,TR:EGF,TR:MEKi,DA:a,DA:b,DV:a,DV:b|1,1,0,5,5,1,2|1,10,1,5,9,3,4"))
    assert found.samples.to_numpy().tolist() == [["X", "EGF", ""], *[["X", "EGF=10", "MEK"]] * 2]
    assert found.time.tolist() == [5, 5, 9]
    np.testing.assert_array_equal(found.values, [[1, 3, np.nan], [2, np.nan, 4]])


@pytest.mark.parametrize(("cell", "shape"), [("BT20", (48, 234)), ("UACC812", (45, 312))])
def test_the_challenges_tables(data, cell, shape):
    found = read_time_courses(data / f"dream8/{cell}_main.csv.gz")
    assert (found.values.shape, np.unique(found.time).tolist()) == (shape, [0, 5, 15, 30, 60, 120, 240])
    listed = read_antibodies(data / f"dream8/{cell}-idmap.tab", found.genes)
    assert set(listed.itertuples(index=False)) == set(found.targets.itertuples(index=False)) >= {("AKT_pS473", "AKT2")}


def test_wide_and_long_plates_agree():
    wide = read_trajectories(file("well,strain,FvFm,Y_2,Y_1|A2,cia5,9,4,3|A1,WT,9,2,1"))
    long = read_trajectories(file("well,strain,time,value|A1,WT,2,2|A1,WT,1,1|A2,cia5,1,3|A2,cia5,2,4"))
    pd.testing.assert_frame_equal(wide.wells, long.wells)
    assert (wide.values.tolist(), wide.wells["wild_type"].tolist()) == (long.values.tolist(), [True, False])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("well,strain,F_1,Fm_1,F_2,Fm_2|A1,WT,1,2,3,4", "--value-column"),
        ("well,strain,1h,2h|A1,WT,1,2|A1,x,1,2", "line 3.*--plate-column"),
        ("well,strain,1h,2h|A1,x,1,2", "--wild-type"),
        ("well,wild_type,1h,2h|A1,maybe,1,2", "neither yes nor no"),
    ],
)
def test_bad_plates_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_trajectories(file(text))


def test_true_edges_as_a_list_or_a_matrix():
    probes = np.array(list("pqrs"), dtype=object)
    rows = ["0,1,0,0", "0,0,0,0", "0,0,0,0", "1,0,0,0"]
    named = ",p,q,r,s|" + "|".join(f"{probe},{row}" for probe, row in zip(probes, rows, strict=True))
    for text in ("source,target|p,q|s,p", "|".join(rows), named):
        assert np.argwhere(read_true_edges(file(text), probes)[0].to_numpy()).tolist() == [[0, 1], [3, 0]]


def test_unnamed_descendants_are_refused_for_data_in_another_order(tmp_path):
    with pytest.raises(InputError, match="name no probes"):
        read_descendants(tmp_path, {}, ordered=False)


def test_a_stray_spelling_or_a_remark_makes_no_new_group():
    rows = [f"{gene},{name},{time},1," for gene in "AB" for name in ("AA", "Aa") for time in range(4)]
    found = read_time_courses(file("|".join(["gene,genotype,time,value,remark", *rows]) + "checked"))
    assert (found.values.shape, set(found.labels("genotype"))) == ((2, 8), {"AA", "Aa"})
    found = read_time_courses(file("group,time,A|wt,0,1|wt,1,1|wt,2,1|WT,3,1"))
    assert (set(found.labels("group")), found.notes) == ({"wt"}, ['Took "WT" in column "group" for "wt".'])
