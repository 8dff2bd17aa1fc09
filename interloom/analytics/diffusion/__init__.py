"""Diffusion of many inputs at once over a network. Importing this package imports nothing heavy."""

from interloom.model.method import Method

KERNELS: dict[str, Method] = {
    "heat": Method(f"{__name__}.heat:heat", "The heat kernel exp(−tL)", "Kondor and Lafferty, ICML 2002"),
    "rwr": Method(f"{__name__}.walk:restart_walk", "Random walk with restart", "Köhler et al., Am J Hum Genet 2008"),
    "regularised": Method(
        f"{__name__}.heat:regularised_laplacian", "The regularised Laplacian (I + tL)⁻¹", "Smola and Kondor, COLT 2003"
    ),
}
"""Each is ``function(network, inputs, **settings, rough=False)``; its signature gives its settings and defaults."""
