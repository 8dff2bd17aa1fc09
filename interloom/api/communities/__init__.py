"""Communities, co-expression and comparisons of runs."""

from interloom.api.communities import coexpressing, comparing, dividing


class Commands:
    """The commands of this package, as methods of ``Database``."""

    communities = dividing.communities
    cut = dividing.cut
    modularity = comparing.modularity
    compare = comparing.compare
    coexpress = coexpressing.coexpress
