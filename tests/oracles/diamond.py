"""DIAMOnD as the paper states it, with sets and scipy.stats.hypergeom. It shares no code with the product."""

from collections import defaultdict

from scipy.stats import hypergeom


def diamond(pairs, seeds, size, alpha=1, genes=()):
    """The (gene, p-value) added at each step. ``genes`` adds isolated ones; ties go to the lowest id as text."""
    neighbours = defaultdict(set, {gene: set() for gene in genes})
    for a, b in pairs:
        neighbours[a].add(b)
        neighbours[b].add(a)
    seeds = set(seeds) & set(neighbours)
    module = set(seeds)
    population = len(neighbours) + (alpha - 1) * len(seeds)
    candidates = set().union(*(neighbours[seed] for seed in seeds)) - module
    added = []
    while candidates and len(added) < size:
        counts = {}
        for gene in candidates:
            extra = (alpha - 1) * len(neighbours[gene] & seeds)
            counts[gene] = (len(neighbours[gene]) + extra, len(neighbours[gene] & module) + extra)
        distinct = list(set(counts.values()))
        marked = len(module) + (alpha - 1) * len(seeds)
        tails = hypergeom.sf([ks - 1 for _, ks in distinct], population, marked, [k for k, _ in distinct])
        pvalue = dict(zip(distinct, tails, strict=True))
        smallest = tails.min() * (1 + 1e-11)
        winner = min((gene for gene in candidates if pvalue[counts[gene]] <= smallest), key=str)
        added.append((winner, float(pvalue[counts[winner]])))
        module.add(winner)
        candidates = (candidates | neighbours[winner]) - module
    return added
