"""Simulated inputs and R's answers for them, as answers.R wrote them."""

from pathlib import Path

import pandas as pd

FOLDER = Path(__file__).parent


def table(name):
    return pd.read_csv(FOLDER / f"{name}.tsv.gz", sep="\t", index_col=0)


def samples(count=16):
    return pd.read_csv(FOLDER / "samples.csv", index_col=0).head(count)
