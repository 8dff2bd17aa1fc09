"""From counts and arrays to contrasts."""

from interloom.api.expression import differential, microarrays


class Commands:
    """The commands of this package, as methods of ``Database``."""

    de = differential.de
    arrays = microarrays.arrays
