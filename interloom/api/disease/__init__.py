"""Disease modules."""

from interloom.api.disease import evaluating, modules


class Commands:
    """The commands of this package, as methods of ``Database``."""

    module = modules.module
    evaluate = evaluating.evaluate
