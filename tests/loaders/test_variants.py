"""A table gives the same result however it was saved."""

import bz2
import gzip
import io
import lzma
import re
import unicodedata
import zipfile

import pandas as pd
import pytest

from interloom.exporters.tables import workbook_bytes
from interloom.loaders.genesets import read_gene_sets
from interloom.loaders.networks import read_network
from interloom.loaders.results import read_results


def edges(source):
    network = read_network(source).simplified()
    return [
        list(row)
        for row in zip(network.genes[network.source], network.genes[network.target], network.weights, strict=True)
    ]


TABLES = {
    "network": (edges, "source\ttarget\tweight\nAKT1\tTP53\t0.25\nEGFR\tGRB2\t0.5\nMDM2\tTP53\t1.75\n"),
    "sets": (
        lambda source: read_gene_sets(source).members.to_numpy().tolist(),
        "disease\tgene\tscore\nSjögren syndrome\tIRF5\t0.25\nSjögren syndrome\tSTAT4\t0.5\ngout\tABCG2\t1.75\n",
    ),
    "results": (
        lambda source: read_results(source).rows.to_numpy().tolist(),
        "gene\tlogFC\tPValue\nAKT1\t-1.5\t0.25\nEGFR\t0.75\t1.5e-09\nMDM2\t2.25\t0.875\n",
    ),
}


def zipped(text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("table.txt", text)
    return data.getvalue()


def frame(text):
    return pd.read_csv(io.StringIO(text), sep="\t")


VARIANTS = {
    "plain": lambda text: text,
    "commas": lambda text: text.replace("\t", ","),
    "semicolons and decimal commas": lambda text: text.replace("\t", ";").replace(".", ","),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "bare CR": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "title": lambda text: "Table S1. Results of the screen\n\n" + text,
    "spanning labels": lambda text: "Details\t\tMeasured\n" + text,
    "a label over each column": lambda text: "Details\tMore\tValues\n" + text,
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "comments": lambda text: "# made in 2024\n" + text + "# end\n",
    "quotes": lambda text: re.sub(r"[^\t\n]+", r'"\g<0>"', text).replace("\t", ","),
    "header in capitals": lambda text: re.sub(".*", lambda line: line[0].upper(), text, count=1),
    "empty rows": lambda text: text.replace("\n", "\n\t\t\n\n"),
    "padding": lambda text: text.replace("\t", " \t "),
    "repeated header": lambda text: text + text.partition("\n")[0],
    "totals": lambda text: text + "Total\t\t2.5\n",
    "rows reversed": lambda text: frame(text)[::-1].to_csv(index=False),
    "columns reversed": lambda text: frame(text).iloc[:, ::-1].to_csv(index=False),
    "row numbers": lambda text: frame(text).to_csv(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "zip": zipped,
    "xlsx": lambda text: workbook_bytes({"Sheet1": frame(text)}),
    "data frame": frame,
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("kind", TABLES)
def test_same_result(write, kind, variant):
    read, text = TABLES[kind]
    saved = VARIANTS[variant](text)
    assert read(saved if isinstance(saved, pd.DataFrame) else write(saved)) == frame(text).to_numpy().tolist()


def test_a_padded_header_that_is_one_name_short_is_pointed_out(write):
    found = read_results(write("logFC,PValue,\nAKT1,-1.5,0.25\nEGFR,0.75,0.5\n"))
    assert list(found.rows["gene"]) == ["AKT1", "EGFR"] and "one name short" in found.notes[0]
