"""Disease modules: rankers that grow seeds into a module. Importing this package imports nothing heavy."""

from interloom.model.method import Method

RANKERS: dict[str, Method] = {
    "fusion": Method(f"{__name__}.fusion:fusion", "Network scores, pathways and a contrast, combined: the default"),
    "diamond": Method(
        f"{__name__}.diamond:diamond",
        "DIAMOnD: add the gene most significantly linked to the module, and repeat",
        "Ghiassian et al., PLoS Comput Biol 2015",
    ),
    "rwr": Method(
        f"{__name__}.walks:rwr", "Random walk with restart at the seeds", "Köhler et al., Am J Hum Genet 2008"
    ),
    "partners": Method(
        f"{__name__}.local:partners",
        "Partners shared with the seeds, rare ones counting most",
        "Zhou et al., Eur Phys J B 2009",
    ),
    "degree": Method(f"{__name__}.local:degree", "The best-connected genes, whatever the seeds: the baseline to beat"),
}

CLASSIFIER_MODELS = ("logistic", "forest", "svm", "neural")
