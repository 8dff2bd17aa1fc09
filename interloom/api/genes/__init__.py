"""Gene identifiers, and downloads from public sources."""

from interloom.api.genes import fetching, listing, loading


class Commands:
    """The commands of this package, as methods of ``Database``."""

    load_genes = loading.load_genes
    resolve = listing.resolve
    unmapped = listing.unmapped
    disagreements = listing.disagreements
    fetch = fetching.fetch
