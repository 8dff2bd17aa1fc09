"""Reading one property of all genes."""

import pandas as pd

from interloom.store.store import Store


def read_gene_property(store: Store, key: str) -> pd.Series:
    """Its value by gene id, sorted, for the genes that have it."""

    def read() -> pd.Series:
        cypher = (
            "MATCH (g:Gene) WHERE g.id IS NOT NULL AND g[$key] IS NOT NULL RETURN collect([toString(g.id), g[$key]])"
        )
        rows = [pair for (pairs,) in store.rows(cypher, key=key) for pair in pairs]
        return pd.DataFrame(rows, columns=["gene", "value"]).set_index("gene")["value"].sort_index()

    return store.read(read, None, ("property", key))
