"""STRING's protein.aliases, which says where each alias comes from, and protein.info."""

import numpy as np
import pandas as pd

from interloom.loaders.files import File
from interloom.loaders.mappings.build import Names, bare_ids, mapping
from interloom.loaders.species import only_taxon
from interloom.loaders.table import Table, read_table
from interloom.loaders.tally import Tally
from interloom.model.identifiers import UNIPROT
from interloom.model.mapping import Level, Mapping

_PROTEIN = ("string_protein_id", "protein_external_id")
_KNOWN = (*_PROTEIN, "alias", "source", "preferred_name", "annotation")

# Sources in order of trust. UniProt comes last, as it gives genes with the same protein one entry.
_ENTREZ = ("Ensembl_HGNC_entrez_id", r"Ensembl_HGNC_Entrez_Gene_ID\S*", "KEGG_GENEID", "UniProt_DR_GeneID")
_SYMBOLS = ("Ensembl_HGNC(_symbol)?", "SGD_NAME", "Ensembl_MGI", "Ensembl_EntrezGene", "KEGG_NAME", "UniProt_GN_Name")
_UNIPROT = ("Ensembl_HGNC_uniprot_ids", "Ensembl_UniProt", "(Ensembl_)?UniProt_AC")
_ACCESSIONS = (
    r"Ensembl(_gene|_transcript|_translation|_RefSeq(_short)?|_UniProt|_HGNC_(hgnc_id|ensembl_gene_id|uniprot_ids))?"
    r"|(Ensembl_)?UniProt_(AC|ID|DR_RefSeq|DR_SGD|GN_OrderedLocusNames)|SGD_PRIMARY"
)
_ALIASES = r"\S*(synonym\S*|alias_symbol|GN_ORFNames)|" + "|".join(_SYMBOLS)


def recognises(file: File) -> bool:
    table = read_table(file, known=_KNOWN)
    old = any("## string_protein_id ##" in line for line in table.preamble)
    return old or table.has("string_protein_id", "alias", "source") or _is_info(table)


def _is_info(table: Table) -> bool:
    return table.find(*_PROTEIN) is not None and table.has("preferred_name")


def read(file: File) -> Mapping:
    table = read_table(file, known=_KNOWN)
    codes, proteins = table.id_codes(table.column(None, *_PROTEIN, default=0))
    tally = Tally(len(table))
    tally.drop(pd.isna(proteins)[codes], "rows with no protein")
    tally.require(file, "genes")
    taxon = only_taxon([each.partition(".")[0] for each in proteins if each and "." in each])
    own = pd.Series(proteins, dtype=str).str.replace(r"^\d+\.", "", regex=True)
    fields = {"taxon": taxon, "notes": list(table.notes)}
    if not _is_info(table):
        rows, names = _aliases(table, codes, own, tally)
        return mapping(file, rows, names, dropped=tally.dropped, **fields)
    rows = pd.DataFrame({"id": own.to_numpy()[codes], "symbol": table.ids("preferred_name")})
    rows["symbol"] = rows["symbol"].where(rows["symbol"] != rows["id"])
    if table.has("annotation"):
        name = pd.Series(table.ids("annotation"), dtype=str).str.replace(r"\s*;.*|\.$", "", regex=True)
        rows["name"] = name.where(name.str.casefold() != "annotation not available")
    return mapping(file, rows, (), dropped=tally.dropped, **fields)


def _aliases(table: Table, proteins: np.ndarray, own: pd.Series, tally: Tally) -> tuple[pd.DataFrame, list[Names]]:
    codes, aliases = table.codes(table.column(None, "alias", default=1))
    source = table.column(None, "source", default=2)
    used = np.zeros(len(table), dtype=bool)

    def given_by(sources: str) -> tuple[np.ndarray, np.ndarray]:
        # Before version 12, a row lists all its sources.
        rows = table.matches(source, rf"(.* )?(BLAST_)?({sources})( .*)?") & tally.keep
        used[rows] = True
        return proteins[rows], aliases[codes[rows]]

    def best(sources: tuple[str, ...], pattern: str) -> pd.Series:
        """For each protein, the value of the first source that gives it exactly one."""
        found = pd.Series(index=own.index, dtype=str)
        for owners, values in map(given_by, sources):
            pairs = pd.DataFrame({"owner": owners, "value": bare_ids(values)}).drop_duplicates()
            pairs = pairs[pairs["value"].str.fullmatch(pattern)].drop_duplicates("owner", keep=False)
            found = found.fillna(pairs.set_index("owner")["value"])
        return found

    # Proteins that share an NCBI id are one gene only if nothing shows them to be two loci.
    entrez, loci = best(_ENTREZ, r"\d+"), best(("Ensembl_gene",), r"\S+")
    entrez = entrez.where(best(_ENTREZ[:2], r"\d+").notna() | (loci.groupby(entrez).transform("nunique") < 2))
    entrez = entrez.fillna(best(_ENTREZ[:3], r"\d+"))
    genes = entrez.fillna(own).to_numpy(dtype=object)
    rows = pd.DataFrame(
        {"id": genes, "symbol": best(_SYMBOLS, r"\S*[^\d\s]\S*"), "ensembl": loci, "uniprot": best(_UNIPROT, UNIPROT)}
    )
    rows = rows.iloc[np.argsort(own.fillna("").to_numpy(dtype=object))]
    names: list[Names] = [(Level.ID, genes, own)]
    levels = {Level.ACCESSION: _ACCESSIONS, Level.PREVIOUS_SYMBOL: r"\S*prev_symbol", Level.ALIAS: _ALIASES}
    for level, sources in levels.items():
        owners, values = given_by(sources)
        names.append((level, genes[owners], values))
    tally.drop(~used, "aliases that do not name a gene (structures, enzyme classes, descriptions)")
    return rows, names
