"""The ``arrays`` command."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Unpack

from interloom.analytics.expression.arrays import METHODS
from interloom.api.command import command
from interloom.api.naming import slug
from interloom.api.parameters import Option, RunOptions, Source
from interloom.model.errors import InputError, counted, sample
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("arrays", figure="interloom.plots.expression:draw_arrays")
def arrays(
    study: "Study",
    files: Sequence[Source],
    *,
    cdf: Source,
    method: Annotated[str, Option(choices=METHODS)] = "rma",
    normalise: Literal["quantile", "scaling", "none"] = "quantile",
    sequences: Source | None = None,
    **run: Unpack[RunOptions],
) -> Result:
    """Turn Affymetrix CEL files into a matrix of log2 expression, for de --method limma.

    Args:
        files: CEL files (text, binary or Command Console, also gzipped), or a folder of them.
        cdf: The chip's layout: a CDF, text or binary, or its probe_tab file.
        method: How to correct the background and combine a set's probes.
        normalise: How to make the arrays comparable.
        sequences: gcrma: the chip's probe_tab file, or any table of x, y and sequence.

    Examples:
        interloom arrays cel/ --cdf HG-U133A.cdf -o expression.tsv --plot arrays.png
        interloom arrays cel/ --cdf HG-U133A.cdf --method gcrma --sequences HG-U133A_probe_tab -o expression.tsv
    """
    paths = [each for each in files if isinstance(each, Path)]
    if len(paths) < len(files) or not isinstance(cdf, Path):
        raise InputError("Give the arrays and --cdf as files, not as data frames.")
    if (method == "gcrma") != (sequences is not None):
        raise InputError(
            "--method gcrma and --sequences, the chip's probe_tab file, go together. Give both or neither."
        )

    import numpy as np
    import pandas as pd

    from interloom.analytics.expression.normalise import quantile_normalise, scale_normalise
    from interloom.api.expression.reporting import add_quality
    from interloom.loaders.arrays import read_arrays

    study.claim(slug("arrays", method))
    probes = read_arrays(paths, cdf, sequences, mismatches=method != "rma")
    if probes.mm is not None and np.isnan(probes.mm[:, 0]).mean() > 0.5:
        raise InputError(f"{method} needs mismatch probes, which most of {cdf.name} lacks. Use --method rma.")
    normalising = {"quantile": quantile_normalise, "scaling": scale_normalise, "none": np.asarray}[normalise]
    values = METHODS[method].load()(probes, normalising)
    table = pd.DataFrame(values, columns=probes.samples)
    table.insert(0, "probe_set", probes.sets, allow_duplicates=True)

    summary = f"{counted(len(probes.sets), 'probe set')} on {counted(len(probes.samples), 'array')} ({probes.chip})"
    result = Result(table, [f"{summary}, as log2 values by {method}.", *probes.notes], list(probes.warnings))
    result.stats = {
        "method": method,
        "chip": probes.chip,
        "probe_sets": len(probes.sets),
        "arrays": len(probes.samples),
    }
    if method == "dchip" and (floored := int((values == 0).sum())):
        result.summary.append(f"{counted(floored, 'value')} had an index under 1, and became 0.")
    lower, middle, upper = np.quantile(values - np.median(values, axis=1, keepdims=True), [0.25, 0.5, 0.75], axis=0)
    raw = np.log2(np.maximum(np.median(probes.pm[:: 1 + len(probes.pm) // 20_000], axis=0), 1))
    add_quality(result, values, probes.samples, pd.DataFrame({"median": raw, "rle": middle, "rle_iqr": upper - lower}))
    if len(probes.samples) > 3 and (odd := upper - lower > 2 * np.median(upper - lower)).any():
        result.warnings.append(f"{sample(probes.samples[odd])}: over twice as noisy as the median array. See --plot.")
    return result
