"""The ``de`` command."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Unpack

from interloom.api.command import command
from interloom.api.naming import slug
from interloom.api.parameters import Option, RunOptions, Share, Source
from interloom.loaders.matrices import FORMATS
from interloom.model.errors import InputError
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study

_LINEAR = ("block", "quality_weights", "robust", "robust_fit", "normalise")
_OPTIONS = {
    "deseq2": ("reduced", "beta_prior", "as_counts"),
    "limma": (*_LINEAR, "weights", "trend", "log"),
    "voom": (*_LINEAR, "min_count", "as_counts"),
}


@command("de", figure="interloom.plots.expression:draw_contrast")
def de(
    study: "Study",
    matrix: Sequence[Source],
    *,
    contrast: Annotated[Sequence[str], Option(values=("FACTOR", "NUMERATOR", "REFERENCE"))],
    samples: Source | None = None,
    design: str | None = None,
    method: Literal["deseq2", "limma", "voom"] = "deseq2",
    at: Mapping[str, str | float] | None = None,
    alpha: Share = 0.1,
    reduced: str | None = None,
    beta_prior: bool = False,
    as_counts: bool = False,
    block: str | None = None,
    weights: Source | None = None,
    quality_weights: bool = False,
    trend: bool = False,
    robust: bool = False,
    robust_fit: bool = False,
    normalise: Literal["none", "tmm", "quantile", "scaling"] | None = None,
    log: bool | None = None,
    min_count: Annotated[float, Option(least=0)] | None = None,
    sample_column: str | None = None,
    input_format: Annotated[str, Option(choices=FORMATS)] | None = None,
    tx2gene: Source | None = None,
    strand: Literal["unstranded", "forward", "reverse"] | None = None,
    read_length: Annotated[float, Option(least=1)] | None = None,
    probes: Source | None = None,
    species: str | int | None = None,
    orthologs: Source | None = None,
    **run: Unpack[RunOptions],
) -> Result:
    """Test genes for differential expression and store the contrast.

    Args:
        matrix: A table of genes by samples, a GEO series matrix, or a counting program's files or folder.
        contrast: A column of the sheet and two of its levels. A positive log2fc is higher in the numerator.
        samples: The sample sheet, matched by name. A GEO series matrix has its own.
        design: A formula of the sheet's columns, such as "~ batch + condition"; by default the factor alone.
        method: deseq2 and voom take raw counts; limma takes arrays and normalised values.
        at: The level of a column that interacts with the factor, at which to compare.
        alpha: The false discovery rate that the summary counts at, and that deseq2 filters for.
        reduced: deseq2: test by likelihood ratio against this smaller formula.
        beta_prior: deseq2: test the shrunken fold change.
        as_counts: Accept values that look normalised as read counts, such as a table of Salmon's estimates.
        block: limma, voom: the column whose samples are correlated, such as the patient.
        weights: limma: a weight for each value, as a table like the matrix.
        quality_weights: limma, voom: give noisy samples less weight.
        trend: limma: let the prior variance follow the mean.
        robust: limma, voom: keep genes of extreme variance from the prior.
        robust_fit: limma, voom: fit by Huber's M-estimation.
        normalise: limma: none (default), quantile or scaling. voom: tmm (default) or none.
        log: limma: take log2(x + 1) first. By default this is done if the values cannot be logarithms.
        min_count: voom: the reads that a gene needs in as many samples as the smallest group; 10 by default.
        sample_column: The sheet's column of sample names, where it is not found.
        tx2gene: A GTF file or a table of transcripts and genes, for Salmon and kallisto.
        strand: Which of STAR's columns to take; by default the totals decide.
        read_length: In bases, to turn StringTie's coverage into counts.
        probes: A table of probes and their genes, such as a GEO platform's.
        species: The species of the samples, as a name or an NCBI taxon.
        orthologs: A table of orthologs, to map samples from another species.

    Examples:
        interloom de counts.csv --samples samples.csv --design "~ cell + dex" --contrast dex trt untrt --plot qc.png
        interloom de quants/ --tx2gene genes.gtf --samples samples.csv --contrast condition treated control
        interloom de GSE20986_series_matrix.txt --method limma --contrast tissue retina iris --probes GPL570.txt
    """
    given = {
        key: value for key, value in locals().items() if value is not None and (value is not False or key == "log")
    }
    for key in sorted(given.keys() & set(sum(_OPTIONS.values(), ())) - set(_OPTIONS[method])):
        raise InputError(f"--{key.replace('_', '-')} does not apply to --method {method}. Leave it out.")
    if normalise not in (None, "none", *(("tmm",) if method == "voom" else ("quantile", "scaling"))):
        raise InputError(f"--normalise {normalise} does not apply to --method {method}.")
    if (block and robust_fit) or (reduced and beta_prior):
        raise InputError(f"{'--block and --robust-fit' if block else '--reduced and --beta-prior'} exclude each other.")

    from interloom.analytics.expression import differential
    from interloom.analytics.expression.design import build_design
    from interloom.analytics.expression.limma import LimmaOptions
    from interloom.api.expression.reporting import comparison_result
    from interloom.loaders.matrices import read_experiment
    from interloom.loaders.matrices.companions import read_probe_genes, read_weights

    study.claim(slug(*contrast[:2], "vs", *contrast[2:]), slug(*contrast[:2], "vs", *contrast[2:], method))
    formats = {"format": input_format, "tx2gene": tx2gene, "strand": strand, "read_length": read_length}
    values, sheet = read_experiment(matrix, samples, sample_column=sample_column, **formats)  # type: ignore[arg-type]
    plan = build_design(sheet, design, contrast, at, reduced)
    genes = None if probes is None else read_probe_genes(probes, values)
    linear = LimmaOptions(
        None if weights is None else read_weights(weights, values),
        None if block is None else sheet.labels(block),
        quality_weights,
        trend,
        robust,
        robust_fit,
    )
    own = {key: given[key] for key in ("beta_prior", "as_counts", "normalise", "log", "min_count") if key in given}
    if method == "deseq2":
        found = differential.with_deseq2(values, plan, alpha=alpha, **own)
    else:
        found = (differential.with_voom if method == "voom" else differential.with_limma)(values, plan, linear, **own)
    properties = {"method": method, "design": design or f"~ {plan.factor.replace(':', ' * ')}"}
    return comparison_result(study, values, plan, found, genes, properties, alpha, species, orthologs)
