import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from interloom.exporters.files import writing
from interloom.exporters.tables import table_bytes

RISKY = ["=1+1", "@SUM(A1)", "+cmd", "-A1", "{=A1}", "SEPT2", "-1.5", None]
TABLE = pd.DataFrame({"=name": RISKY, "number": [-1.0, np.nan, np.inf, 1e-300, 0, 0, 0, 0]})


def test_text_is_never_a_formula():
    lines = table_bytes(TABLE, "csv").decode().splitlines()
    assert [line.split(",")[0] for line in lines] == ["'=name", *(f"'{text}" for text in RISKY[:4]), *RISKY[4:7], ""]
    cells = [row[0] for row in openpyxl.load_workbook(io.BytesIO(table_bytes(TABLE, "xlsx"))).active][:-1]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in ["=name", *RISKY[:-1]]]


def test_json_is_strict_and_exact():
    rows = json.loads(table_bytes(TABLE, "json"), parse_constant=pytest.fail)
    assert [row["number"] for row in rows[:4]] == [-1, None, "inf", 1e-300]
    assert [row["=name"] for row in rows] == RISKY


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (old := tmp_path / "table.tsv").write_text("old")
    with pytest.raises(ZeroDivisionError), writing(old) as path:
        path.write_text("half")
        raise ZeroDivisionError
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("table.tsv", "old")]
