"""Gene Ontology annotations in GAF 2, propagated over an ontology where one is given."""

import re

import pandas as pd

from interloom.loaders.files import File, Source
from interloom.loaders.genesets.build import gene_sets, with_counts
from interloom.loaders.genesets.evidence import keep_evidence
from interloom.loaders.genesets.hierarchy import ancestors, propagated, with_hierarchy
from interloom.loaders.genesets.obo import is_obo, read_obo
from interloom.loaders.published import Column, locate, names_of
from interloom.loaders.species import keep_species, taxa_of
from interloom.loaders.table import read_table
from interloom.loaders.tally import Tally
from interloom.model.errors import counted
from interloom.model.genesets import GeneSets

_COLUMNS = {
    "the symbol": Column(2, r"(?!GO:|taxon:).+", ("DB Object Symbol", "symbol", "gene_symbol", "gene")),
    "the qualifier": Column(3, r"[a-z_| ]+|(NOT\|)?(RO|BFO):\d+", ("Qualifier", "relation")),
    "the term": Column(4, r"[A-Z]+:\d+", ("GO ID", "GO", "term", "term_id")),
    "the evidence": Column(6, r"[A-Z]{2,3}|ECO:\d+", ("Evidence Code", "evidence")),
    "the aspect": Column(8, "[A-Z]", ("Aspect",)),
    "the type": Column(11, r"[a-z][\w -]*|[A-Z]+:\d{7,}", ("DB Object Type", "type")),
    "the taxon": Column(12, r"\w*taxon:.*|\d+", ("Taxon", "taxon_id")),
}
_DOMAINS = {"P": "biological_process", "F": "molecular_function", "C": "cellular_component"}


def recognises(file: File) -> bool:
    start = file.data[:100_000]
    if re.search(rb"!\s*g(af|pad?)-version|(?m:^\[Term\]$)", start):
        return True
    return any(b"taxon:" in line and re.search(rb'(^|[\t,;"])GO:\d{7}([\t,;"]|$)', line) for line in start.split(b"\n"))


def read(
    file: File,
    *,
    ontology: "Source | None" = None,
    evidence: str | None = None,
    species: str | int | None = None,
    gene_column: str | int | None = None,
) -> GeneSets:
    if is_obo(file):
        raise file.error(None, "it has terms and no genes. Give it as --ontology with a GAF file.")
    if re.search(rb"!\s*gpad?-version", file.data[:100_000]):
        raise file.error(None, "this is GPAD, which has no symbols. Download the annotations as GAF.")
    table = read_table(file, header=False, comment="!")
    if table.head and not any(re.fullmatch(r"[A-Za-z]+:\d+", cell) for cell in table.head[0]):
        table = read_table(file, header=True, known=names_of(_COLUMNS), comment="!")
    at = locate(table, "GAF", _COLUMNS)
    tally, notes = Tally(len(table)), list(table.notes)
    taxon = keep_species(file, tally, species, notes, taxa_of(*table.codes(at["the taxon"])))
    genes = table.ids(table.column(gene_column, default=at["the symbol"], option="--gene-column"))
    rows = pd.DataFrame({"set": table.ids(at["the term"]), "gene": genes}, dtype=str)
    domains = dict(zip(rows["set"].tolist(), map(_DOMAINS.get, table.text(at["the aspect"])), strict=True))
    tally.drop(rows.isna().any(axis=1).to_numpy(), "rows with a missing gene or term")
    tally.drop(table.matches(at["the type"], ".*complex"), "rows about a complex")
    tally.drop(table.matches(at["the evidence"], "ND"), "rows that say nothing is known (ND)")
    keep_evidence(tally, table, at["the evidence"], evidence)
    terms = None if ontology is None else read_obo(ontology)
    if terms:
        rows["set"] = rows["set"].map(terms.current).astype(str).fillna(rows["set"])
        tally.drop(rows["set"].isin(terms.obsolete).to_numpy(), "rows with an obsolete term")
    negated = table.matches(at["the qualifier"], r"(.*\|)?NOT(\|.*)?")
    denied = rows[negated & tally.keep]
    tally.drop(negated, "NOT annotations")
    tally.require(file, "annotations")
    rows = rows[tally.keep]
    if terms:
        if unknown := len(set(rows["set"].unique()) - set(terms.names)):
            notes.append(f"The ontology lacks {counted(unknown, 'term')}, kept without a name or parents.")
        rows = propagated(rows, terms.relations)
        # What a gene does not do, it does not do in any particular way either.
        below = ancestors(terms.relations.set_axis(["parent", "child"], axis=1), denied["set"].unique())
        denied = denied.merge(below, on="set")[["ancestor", "gene"]].rename(columns={"ancestor": "set"})
        domains |= terms.domains
    else:
        notes.append("Terms have no names and only their direct genes. Give --ontology go-basic.obo to propagate.")
    contradicted = pd.MultiIndex.from_frame(rows).isin(pd.MultiIndex.from_frame(denied))
    rows = rows[~contradicted]
    rows = rows.assign(name=rows["set"].map(terms.names if terms else {}), domain=rows["set"].map(domains))
    dropped = with_counts(tally.dropped, {"memberships that a NOT annotation denies": contradicted.sum()})
    found = gene_sets(file, rows, dropped, notes=notes, taxon=taxon)
    return with_hierarchy(found, terms.relations) if terms else found
