"""What to test for enrichment, and its background: the genes that could have been picked."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np
import pandas as pd

from interloom.api.evidence import placing
from interloom.api.seed_options import SeedOptions
from interloom.api.seeds import CONTRAST_DEFAULTS, choose_seeds
from interloom.api.study import Study
from interloom.loaders.genelist import read_gene_list
from interloom.model.errors import InputError, counted, left_out
from interloom.model.genesets import GeneSets
from interloom.model.limits import MAX_GENES
from interloom.model.network import Network
from interloom.model.run import Run


@dataclass(frozen=True, eq=False)
class Question:
    sets: pd.DataFrame
    """The lists to test, as in ``placing``, with the positions that each leaves out of the background (``without``)."""
    background: Network
    """Only its genes matter."""
    where: str
    """In words, where the background's genes are."""
    part: str
    degree: np.ndarray | None = None
    """Where degrees are to be matched."""
    notes: list[str] = field(default_factory=list)
    made_by: Run | None = None


def about_modules(
    study: Study, name: str, part: str | None, network: str | None, listed: Any, match_degree: bool
) -> Question:
    """Modules come from their network, and from the measured genes too if a contrast gave the seeds."""
    modules = placing.modules(study, name)
    run, members = study.run(modules.collection), modules.members
    is_seed = members["seed"] > 0 if "seed" in members else pd.Series(False, members.index)
    if part in ("added", "seeds") and not is_seed.any():
        raise InputError(f'"{name}" has no seeds, so all its genes are tested. Leave out --part.')
    part = study.parameters["part"] = part or ("added" if is_seed.any() else "all")
    own = modules.sets.get("network", pd.Series()).dropna()
    graph = study.network(network or own.iloc[0]) if network or len(own) else None
    seeded_by = run.parameters.get("contrast") if is_seed.any() else None
    contrast = study.one("Contrast", seeded_by) if seeded_by else None
    background, where, notes = _background(study, f'"{name}"', graph, contrast, listed)

    def place(rows: pd.Series) -> pd.DataFrame:
        return placing.placed(background, "Module", [replace(modules, members=members[rows])])

    sets = place(~is_seed if part == "added" else is_seed | (part == "all"))
    sets["without"] = place(is_seed & (part == "added"))["positions"]
    return Question(
        sets, background, where, part, _degree(graph, background, match_degree and is_seed.any()), notes, run
    )


def about_genes(
    study: Study, options: Mapping[str, Any], network: str | None, listed: Any, match_degree: bool
) -> Question:
    """A contrast's genes come from those with an adjusted p-value, and a stored set's from the network."""
    contrast = None if options["contrast"] is None else study.one("Contrast", options["contrast"])
    stored = options["disease"] is not None or options["seed_set"] is not None
    graph = study.network(network) if network or (stored and listed is None) else None
    background, where, notes = _background(study, "A gene list", graph, contrast, listed)
    if contrast is None:
        found = choose_seeds(study, background, cast(SeedOptions, options))
        notes += found.notes
    else:
        found = choose_seeds(study, background, cast(SeedOptions, {**options, "top": options["top"] or MAX_GENES}))
        study.parameters["top"] = options["top"]
        rule = ", ".join(
            f"--{key.replace('_', '-')} {value}" for key in CONTRAST_DEFAULTS if (value := study.parameters[key])
        )
        notes.append(f'Picked {counted(len(found.positions), "gene")} of "{contrast.collection}" by {rule}.')
    sets = placing.as_rows([found]).assign(without=None)
    part = study.parameters["direction"] if contrast and study.parameters["direction"] != "both" else "all"
    return Question(sets, background, where, part, _degree(graph, background, match_degree and not contrast), notes)


def _degree(graph: Network | None, background: Network, wanted: bool) -> np.ndarray | None:
    return graph.degree[graph.positions(background.genes)] if graph is not None and wanted else None


def _background(
    study: Study, subject: str, graph: Network | None, contrast: GeneSets | None, listed: Any
) -> tuple[Network, str, list[str]]:
    """The genes that all the given sources have."""
    limits: dict[str, np.ndarray] = {}
    notes = []
    if graph is not None:
        limits[f'in network "{graph.name}"'] = graph.genes
    if listed is not None:
        genes = read_gene_list(list(listed) if isinstance(listed, dict) else listed)
        limits["in --background"] = study.resolve(genes.genes)
        notes = [*genes.notes, *left_out(genes.dropped)]
    if contrast is not None and contrast.sets.iloc[0].get("cut", False):
        if listed is None:
            raise InputError(
                f'Contrast "{contrast.collection}" holds only the top rows of its table, so the genes that were '
                "tested are unknown. List them with --background FILE, or load the whole table."
            )
    elif contrast is not None:
        rows = contrast.members
        tested = rows["padj"].notna() if "padj" in rows else rows.drop(columns=["set", "gene"]).notna().any(axis=1)
        limits[f'tested in "{contrast.collection}"'] = rows["gene"][tested].to_numpy(dtype=object)
    if not limits:
        raise InputError(
            f"{subject} does not tell which genes could have been picked, and a wrong guess gives false pathways. "
            "List them with --background FILE, or give --network NAME if any of its genes could have been."
        )
    shared, words = sorted(set.intersection(*(set(genes) for genes in limits.values()))), " and ".join(limits)
    if not shared:
        raise InputError(f'No gene is {words}. If these use different ids, join them with "interloom load genes".')
    nothing = np.empty(0, dtype=np.int32)
    return Network(np.array(shared, dtype=object), nothing, nothing, name="background"), words, notes
