import gzip

import numpy as np
import pytest

from interloom.loaders.arrays import read_arrays
from interloom.loaders.arrays.cel import read_cel
from interloom.loaders.arrays.chip import read_chip
from interloom.model.errors import InputError


@pytest.fixture(scope="module")
def folder(data):
    return data / "expression/affymetrix"


def test_text_and_command_console_hold_the_same_scan(folder):
    text, binary = (read_cel(folder / f"Test3-1-121502.{kind}") for kind in ("ascii.CEL.gz", "calvin.CEL"))
    assert text.chip == binary.chip == read_cel(folder / "TestA1.CEL").chip == "Test3"
    np.testing.assert_allclose(text.values, binary.values, atol=0.051)


def test_the_three_layouts_agree(folder):
    text, binary, table = (
        read_chip(folder / name) for name in ("Test3.ascii.CDF.gz", "Test3.xda.CDF.gz", "Test3_probe_sequences.tsv.gz")
    )
    assert len(text.sets) == 345
    np.testing.assert_equal(text[2:], binary[2:])
    np.testing.assert_equal(text[2:], table[2:])


def test_a_full_array_has_brighter_perfect_matches(folder):
    table = folder / "HG-U95Av2_probe_tab.gz"
    probes = read_arrays([folder / "CL2001032020AA.cel.gz"], table, table, mismatches=True)
    assert probes.pm.shape == probes.sequences[:, :1].shape == (199_084, 1) and np.mean(probes.pm > probes.mm) > 0.6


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
@pytest.mark.parametrize("share", [0.001, 0.1, 0.3])
def test_a_cut_file_is_refused(folder, tmp_path, name, share):
    whole = (gzip.decompress if name.endswith(".gz") else bytes)((folder / name).read_bytes())
    (tmp_path / "cut").write_bytes(whole[: int(len(whole) * share)])
    with pytest.raises(InputError, match="damaged or incomplete"):
        (read_cel if ".CEL" in name else read_chip)(tmp_path / "cut")


def test_files_that_do_not_belong_together_are_refused(folder, tmp_path):
    cdf, small, large = folder / "Test3.ascii.CDF.gz", folder / "TestA1.CEL", folder / "CL2001032020AA.cel.gz"
    (tmp_path / "other.CEL").write_bytes(small.read_bytes().replace(b"Test3.1sq", b"Test2.1sq"))
    for files, message in [
        ([large], "for another chip"),
        ([small, tmp_path / "other.CEL"], "one kind of chip"),
        ([tmp_path], "describes the chip Test3"),
        ([small, small], "more than once"),
        ([cdf], "not a CEL file"),
    ]:
        with pytest.raises(InputError, match=message):
            read_arrays(files, cdf)
