"""Directed networks from perturbed time courses and pathways (Carlin et al. 2017)."""
