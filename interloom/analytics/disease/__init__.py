"""Disease modules: rankers that grow seeds into a module. Importing this package imports nothing heavy."""

from interloom.model.method import Method

RANKERS: dict[str, Method] = {
    "diamond": Method(
        f"{__name__}.diamond:diamond",
        "DIAMOnD: add the gene most significantly linked to the module, and repeat",
        "Ghiassian et al., PLoS Comput Biol 2015",
    ),
    "rwr": Method(
        f"{__name__}.walks:rwr", "Random walk with restart at the seeds", "Köhler et al., Am J Hum Genet 2008"
    ),
}
