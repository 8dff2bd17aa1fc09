"""The labels, relationships and constraints of an Interloom graph. docs/schema.md describes them for users."""

from typing import NamedTuple

FORMAT = 1
"""Raised whenever stored data changes its shape, together with a migration."""

OWNED_LABELS = ("Network", "Disease", "Pathway", "Drug", "Contrast", "Module", "Entity")
"""Nodes that belong to one run and are addressed by ``(run, id)``. Genes are shared by all runs."""

LABELS = ("Gene", "Run", "Table", "Journal", *OWNED_LABELS)

GENE_KEYS = ("id", "ids", "symbol", "name", "entrez", "ensembl", "uniprot", "location", "chromosome", "sequence")
"""Gene properties that describe the gene itself, so that no score may take their name."""

EDGE_KEYS = ("network", "weight", "sign", "run")

EDGE_TYPES = {False: "INTERACTS", True: "REGULATES"}
"""The relationship type of a network's edges, by whether it is directed."""


class Membership(NamedTuple):
    """How genes belong to the nodes of one label, and which of the relationship's numbers analytics read."""

    type: str
    columns: tuple[str, ...]
    from_gene: bool = True


MEMBERSHIPS = {
    "Disease": Membership("ASSOCIATED_WITH", ("score",)),
    "Pathway": Membership("IN_PATHWAY", ()),
    "Drug": Membership("TARGETS", (), from_gene=False),
    "Contrast": Membership("MEASURED_IN", ("log2fc", "stat", "pvalue", "padj", "mean")),
    "Module": Membership("IN_MODULE", ("rank", "seed")),
}

_UNIQUE = [
    ("Store", "n.app"),
    ("Journal", "n.position"),
    ("Restoring", "n._restoring"),
    ("Gene", "n.id"),
    ("Run", "n.name"),
    ("Table", "(n.run, n.id, n.part)"),
    *((label, "(n.run, n.id)") for label in OWNED_LABELS),
]

STATEMENTS = [
    *(
        f"CREATE CONSTRAINT interloom_{label.lower()} IF NOT EXISTS FOR (n:{label}) REQUIRE {key} IS UNIQUE"
        for label, key in _UNIQUE
    ),
    *(
        f"CREATE INDEX interloom_{kind.lower()} IF NOT EXISTS FOR ()-[r:{kind}]-() ON r.{key}"
        for key, kinds in (("network", EDGE_TYPES.values()), ("run", ("ENRICHED_FOR", "COEXPRESSED_IN")))
        for kind in kinds
    ),
    "CREATE INDEX interloom_symbol IF NOT EXISTS FOR (g:Gene) ON g.symbol",
]
