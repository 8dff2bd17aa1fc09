"""PSI-MITAB 2.5 to 2.8, from IntAct, BioGRID, iRefIndex and others."""

import re

import numpy as np
import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.networks.build import Coded, edge_list, keep_interactions, unweighted
from interloom.loaders.published import Column, locate, names_of
from interloom.loaders.species import keep_species, taxa_of
from interloom.loaders.table import Table, read_table
from interloom.loaders.tally import Tally
from interloom.model.identifiers import clean_id
from interloom.model.network import EdgeList

_ID, _TERM = r"(?!taxid:|pubmed:|psi-mi:\"?MI:).+", r".*MI:\d{4}.*"
# For partner A, whose column B's follows: its place, its cells, and its names as IntAct, BioGRID and iRefIndex write.
_PAIRED = {
    "the id": Column(0, _ID, ("ID(s) interactor", "ID interactor", "uid", "unique identifier")),
    "other ids": Column(2, _ID, ("Alt. ID(s) interactor", "Alt. ID interactor", "alt", "alt identifier"), True),
    "the taxon": Column(9, r"taxid:.*|-?\d+", ("Taxid interactor", "tax", "NCBI taxid"), True),
    "the type": Column(20, _TERM, ("Type(s) interactor", "Type interactor", "interactor type"), True),
}
_TYPE, _CONFIDENCE, _NEGATIVE = "the interaction type", "the confidence", "the negative flag"
_COLUMNS = {
    f"{holds} of {side}": Column(at + offset, form, tuple(f"{name} {side}" for name in names), optional)
    for holds, (at, form, names, optional) in _PAIRED.items()
    for offset, side in enumerate("AB")
} | {
    _TYPE: Column(11, _TERM, ("Interaction type(s)", "Interaction type"), True),
    _CONFIDENCE: Column(14, _ID, ("Confidence value(s)", "Confidence value", "confidence", "confidence score"), True),
    _NEGATIVE: Column(35, "true|false", ("Negative",), True),
}
_ENTREZ = re.compile(r"(?:entrez ?gene(?:/locuslink)?|geneid):(\d+)(?![\w-])", re.IGNORECASE)
_OTHERS = [re.compile(r'uniprot[^:|]*:"?([A-Z][0-9][A-Z0-9]{3,7}[0-9](?:-\d+)?)'), re.compile(r"ensembl:(ENS\w+)")]
_NOT_A_GENE = "(complex|complex portal|chebi|chembl|pubchem|drugbank).*:.*"
_OTHER_TYPE = r".*(MI:(031[45]|0328|0904|1302)|\((molecule set|bioactive entity|phenotype|stimulus)\)).*"
_FRAGMENT = r".*\([^()]*(nucleic acid|dna|peptide)\).*"
_GENETIC = ".*(genetic|phenotypic|synthetic|dosage).*"


def recognises(file: File) -> bool:
    table = read_table(file, known=names_of(_COLUMNS))
    if all(table.find(*_COLUMNS[f"the id of {side}"].names) is not None for side in "AB"):
        return any(":" in cell for row in table.head[:10] for cell in row)
    return table.width >= 11 and any(map(_is_row, table.head))


def _is_row(row: list[str]) -> bool:
    taxa = {at for at, cell in enumerate(row) if cell[:6].casefold() == "taxid:"}
    return bool(taxa & {9, 10}) or (len(taxa) > 1 and any("MI:" in cell for cell in row))


def read(
    file: File, *, weight: str | int | None = None, species: str | int | None = None, interactions: str = "physical"
) -> EdgeList:
    table = read_table(file, known=names_of(_COLUMNS))
    at = locate(table, "MITAB", _COLUMNS)
    tally, notes = Tally(len(table)), list(table.notes)

    def matches(column: str, pattern: str) -> np.ndarray:
        return table.matches(at[column], pattern) if column in at else np.zeros(len(table), dtype=bool)

    tally.drop(matches(_NEGATIVE, "true"), "negative results")
    for side in "AB":
        ids, kind = f"the id of {side}", f"the type of {side}"
        # A synthetic peptide or an oligonucleotide has no id but IntAct's own.
        other = matches(ids, _NOT_A_GENE) | matches(kind, _OTHER_TYPE)
        other |= matches(ids, "intact:[^|]*") & matches(kind, _FRAGMENT)
        tally.drop(other, "rows with a partner that is not a gene")
    keep_interactions(tally, matches(_TYPE, _GENETIC), interactions)
    taxa = [taxa_of(*table.codes(at[column])) for side in "AB" if (column := f"the taxon of {side}") in at]
    taxon = keep_species(file, tally, species, notes, *taxa) if taxa else None
    if len(taxa) < 2:
        notes.append("It lacks a column of taxa, so other species may remain.")
    scores = None
    if weight is not None and not unweighted(weight) and _CONFIDENCE not in at:
        raise file.error(None, "it has no confidence values. Leave out --weight.")
    if not unweighted(weight) and _CONFIDENCE in at:
        name = "miscore" if weight is None else str(weight)
        scores = _scores(table, at[_CONFIDENCE], name)
        if weight is None and np.isnan(scores[tally.keep]).any():
            scores = None
        else:
            notes.append(f'Weights come from the confidence value "{name}".')
    source, target = (_genes(table, at[f"the id of {side}"], at.get(f"other ids of {side}")) for side in "AB")
    return edge_list(file, source, target, tally, scores, notes=notes, taxon=taxon)


def _scores(table: Table, column: int, name: str) -> np.ndarray:
    codes, values = table.codes(column)
    pattern = re.compile(re.escape(name) + r':"?([0-9]*\.?[0-9]+(?:e-?[0-9]{1,2})?)', re.IGNORECASE)
    return np.array([float(score[1]) if score else np.nan for score in map(pattern.search, values)])[codes]


def _genes(table: Table, column: int, others: int | None) -> Coded:
    (first, ids), (second, alternatives) = table.codes(column), table.codes(column if others is None else others)
    codes, pairs = pd.factorize(first.astype(np.int64) * len(alternatives) + second)
    genes = [_gene(ids[pair // len(alternatives)], alternatives[pair % len(alternatives)]) for pair in pairs]
    return codes, np.array(genes, dtype=object)


def _gene(ids: str, alternatives: str) -> str | None:
    """The Entrez id if there is just one, or else UniProt's, Ensembl's, or the first id without its database."""
    for text in (ids, alternatives):
        if len(entrez := set(_ENTREZ.findall(text))) == 1:
            return entrez.pop()
    found = (match[1] for text in (ids, alternatives) for pattern in _OTHERS if (match := pattern.search(text)))
    return next(found, None) or clean_id(ids.split("|")[0].split(":", 1)[-1].strip('"'))
