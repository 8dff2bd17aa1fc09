"""The command that finds outlying trajectories on plates."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, Unpack

from interloom.api.command import command
from interloom.api.naming import slug, stem
from interloom.api.parameters import RunOptions, Share, Source
from interloom.model.errors import counted, left_out
from interloom.model.result import Result

if TYPE_CHECKING:
    from interloom.api.study import Study


@command("outliers", figure="interloom.plots.timecourse:draw_outliers")
def outliers(
    study: "Study",
    file: Source,
    *,
    wild_type: Sequence[str] = (),
    by: Literal["well", "strain"] = "well",
    time: str | None = None,
    value_column: str | None = None,
    well_column: str | None = None,
    strain_column: str | None = None,
    plate_column: str | None = None,
    gene_column: str | None = None,
    shrinkage: Share | None = None,
    species: str | None = None,
    **run: Unpack[RunOptions],
) -> Result:
    """Find mutants whose trajectory is shifted from, or shaped unlike, those of the wild types on their plate.

    Both tests are calibrated on wild types, and their false-positive rates are measured on wild types left out.

    Args:
        file: A row a well with a column a time, or a row a reading.
        wild_type: The column that marks wild types, or a wild-type strain; by default "wild_type", or the strain WT.
        by: Whether the table has a row a well, or a row a mutant strain.
        time: The column of times in a long table.
        value_column: The column of values in a long table; in a wide one, what the columns' names begin with.
        well_column: The column of wells.
        strain_column: The column of strains.
        plate_column: The column of plates.
        gene_column: The column of each mutant's gene; by default "gene", or else the strain's name.
        shrinkage: How far the covariance is drawn towards a multiple of the identity; by default as the data suggest.
        species: The species of the genes, by name or NCBI taxon.

    Examples:
        interloom outliers plate.tsv --name light --plot light.png
    """
    from interloom.analytics.timecourse.screen import screen
    from interloom.api.timecourse.courses import as_contrasts
    from interloom.loaders.timecourses.plates import read_trajectories

    study.claim(slug("outliers", stem(file, "")))
    wells = read_trajectories(
        file,
        time=time,
        value_column=value_column,
        well_column=well_column,
        strain_column=strain_column,
        plate_column=plate_column,
        gene_column=gene_column,
        wild_type=wild_type,
    )
    found = screen(wells, shrinkage)
    genes = found.strains.dropna(subset="gene")
    node = {"method": "outliers", "numerator": "mutant", "reference": "wild type"}
    node |= {key: found.stats[key] for key in ("false_positives_mean", "false_positives_mahalanobis")}
    result = as_contrasts(study, found.wells if by == "well" else found.strains, {"": genes}, node, species)

    stats, mutants = found.stats, found.wells[~found.wells["wild_type"]]
    hits = [int((mutants[key] < 0.05).sum()) for key in ("p_mean", "p_mahalanobis")]
    result.summary[:0] = [
        f"At p < 0.05, {hits[0]:,} of {counted(len(mutants), 'mutant well')} are shifted (whitened mean) and "
        f"{hits[1]:,} are far from the wild types (Mahalanobis); {int((found.strains['padj'] < 0.05).sum()):,} of "
        f"{counted(len(found.strains), 'strain')} stand out at padj < 0.05.",
        f"False positives among {counted(stats['wild_types'], 'wild-type well')}, left out by {stats['left_out_by']}: "
        f"{stats['false_positives_mean']:.1%} for the mean and {stats['false_positives_mahalanobis']:.1%} for "
        "Mahalanobis, at a nominal 5%.",
        *wells.notes,
        *found.notes,
        *left_out(found.dropped),
        *left_out(
            {"strains without a gene, from the graph": len(found.strains) - len(genes)}
            if len(genes) < len(found.strains)
            else {}
        ),
    ]
    result.warnings += found.warnings
    result.stats |= {**stats, "unit": wells.unit}
    result.tables = {"wells": found.wells, "strains": found.strains, "band": found.band, "traces": found.traces}
    return result
