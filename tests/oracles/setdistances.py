"""Distances between gene sets by their definitions, on NetworkX."""

import networkx as nx
import numpy as np


def as_graph(network):
    graph = nx.empty_graph(network.n_genes)
    graph.add_edges_from(zip(network.source.tolist(), network.target.tolist(), strict=True))
    return graph


def nearest(graph, genes, others, itself=True):
    """The steps from each gene to the nearest of the others, for the genes that reach one."""
    found = []
    for gene in genes:
        steps = nx.single_source_shortest_path_length(graph, gene)
        if reached := [steps[other] for other in others if other in steps and (itself or other != gene)]:
            found.append(min(reached))
    return found


def mean(values):
    return np.mean(values) if values else np.nan


def within(graph, genes):
    return mean(nearest(graph, genes, genes, itself=False))


def separation(graph, a, b):
    return mean(nearest(graph, a, b) + nearest(graph, b, a)) - (within(graph, a) + within(graph, b)) / 2
