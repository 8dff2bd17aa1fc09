"""Disease modules: rankers that grow seeds into a module. Importing this package imports nothing heavy."""

from interloom.model.method import Method

RANKERS: dict[str, Method] = {
    "fusion": Method(f"{__name__}.fusion.model:fusion", "Network scores, pathways and a contrast, combined"),
    "diamond": Method(
        f"{__name__}.diamond:diamond",
        "DIAMOnD: add the gene most significantly linked to the module, and repeat",
        "Ghiassian et al., PLoS Comput Biol 2015",
    ),
    "rwr": Method(
        f"{__name__}.walks:rwr", "Random walk with restart at the seeds", "Köhler et al., Am J Hum Genet 2008"
    ),
    "heat": Method(f"{__name__}.walks:heat", "Heat diffusion from the seeds", "Kondor and Lafferty, ICML 2002"),
    "partners": Method(
        f"{__name__}.local:partners",
        "Partners shared with the seeds, rare ones counting most",
        "Zhou et al., Eur Phys J B 2009",
    ),
    "degree": Method(f"{__name__}.local:degree", "The best-connected genes, whatever the seeds: the baseline to beat"),
    "steiner": Method(
        f"{__name__}.steiner:steiner",
        "The genes of a short tree that joins the seeds",
        "Mehlhorn, Inf Process Lett 1988",
    ),
    "classifier": Method(
        f"{__name__}.classifier.learning:classifier",
        "A model of the seeds' topological, functional and sequence features, trained for each seed list",
    ),
}

SETTINGS = {
    "alpha": "diamond",
    "restart": "rwr",
    "symmetric": "rwr",
    "time": "heat",
    "model": "classifier",
}
"""The ranker that reads each setting."""

ANNOTATED = ("fusion", "classifier")
"""The rankers that use pathways and a contrast."""

CLASSIFIER_MODELS = ("logistic", "forest", "svm", "neural")

MAX_ALPHA = 1000
