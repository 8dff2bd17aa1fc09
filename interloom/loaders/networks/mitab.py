"""PSI-MITAB 2.5 to 2.8, from IntAct, BioGRID, iRefIndex and others. Its columns are known by position."""

import re

import numpy as np
import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.networks.build import Coded, edge_list, keep_interactions, unweighted
from interloom.loaders.species import keep_species, taxa_of
from interloom.loaders.table import Table, read_table
from interloom.loaders.tally import Tally
from interloom.model.identifiers import clean_id
from interloom.model.network import EdgeList

_TAXID, _TYPE, _CONFIDENCE, _KIND, _NEGATIVE = 9, 11, 14, 20, 35
_ENTREZ = re.compile(r"(?:entrez ?gene/locuslink|entrezgene|geneid):(\d+)(?![\w-])", re.IGNORECASE)
_OTHERS = [re.compile(r'uniprot[^:|]*:"?([A-Z][0-9][A-Z0-9]{3,7}[0-9](?:-\d+)?)'), re.compile(r"ensembl:(ENS\w+)")]
_NOT_A_GENE = "(complex|complex portal|chebi|chembl|pubchem|drugbank).*:.*"
_GENETIC = ".*(genetic|phenotypic|synthetic|dosage).*"


def recognises(file: File) -> bool:
    table = read_table(file)
    return table.width >= 12 and any("taxid:" in (row[_TAXID] + row[_TAXID + 1]).casefold() for row in table.head)


def read(
    file: File, *, weight: str | int | None = None, species: str | int | None = None, interactions: str = "physical"
) -> EdgeList:
    table = read_table(file, known=("ID(s) interactor A", "ID(s) interactor B", "ID Interactor A", "ID Interactor B"))
    tally, notes = Tally(len(table)), list(table.notes)
    if table.width > _NEGATIVE:
        tally.drop(table.matches(_NEGATIVE, "true"), "negative results")
    for side in (0, 1):
        other = table.matches(side, _NOT_A_GENE)
        if table.width > _KIND + side:
            other |= table.matches(_KIND + side, ".*MI:(031[45]|0328|0904|1302).*")
        tally.drop(other, "rows with a partner that is not a gene")
    keep_interactions(tally, table.matches(_TYPE, _GENETIC), interactions)
    taxon = keep_species(file, tally, species, notes, *(taxa_of(*table.codes(_TAXID + side)) for side in (0, 1)))
    scores = None
    if not unweighted(weight) and (weight is not None or table.width > _CONFIDENCE):
        name = "miscore" if weight is None else str(weight)
        codes, values = table.codes(_CONFIDENCE)
        found = (
            re.search(re.escape(name) + r':"?([0-9]*\.?[0-9]+(?:e-?[0-9]{1,2})?)', value, re.I) for value in values
        )
        scores = np.array([float(score[1]) if score else np.nan for score in found])[codes]
        if weight is None and np.isnan(scores[tally.keep]).any():
            scores = None
        else:
            notes.append(f'Weights come from the confidence value "{name}".')
    return edge_list(file, _genes(table, 0), _genes(table, 1), tally, scores, notes=notes, taxon=taxon)


def _genes(table: Table, side: int) -> Coded:
    (first, ids), (second, alternatives) = table.codes(side), table.codes(side + 2)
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
