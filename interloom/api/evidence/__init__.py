"""Enrichment, and distances between gene sets."""

from interloom.api.evidence import enriching, proximities, separations


class Commands:
    """The commands of this package, as methods of ``Database``."""

    enrich = enriching.enrich
    separation = separations.separation
    proximity = proximities.proximity
