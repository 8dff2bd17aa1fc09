"""Disease modules."""

from interloom.api.disease import modules


class Commands:
    """The commands of this package, as methods of ``Database``."""

    module = modules.module
