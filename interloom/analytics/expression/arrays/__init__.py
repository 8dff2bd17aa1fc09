"""From probe intensities to a log2 value for each probe set. Importing this package imports nothing heavy.

A method takes ``Probes`` and a function that normalises linear values, a column a sample.
"""

from interloom.model.method import Method

_HERE = "interloom.analytics.expression.arrays"

METHODS = {
    "rma": Method(f"{_HERE}.rma:rma", "Background, normalisation and median polish", "Irizarry et al. 2003"),
    "gcrma": Method(f"{_HERE}.gcrma:gcrma", "RMA with a background predicted from sequences", "Wu et al. 2004"),
    "dchip": Method(f"{_HERE}.dchip:dchip", "A multiplicative model of PM − MM", "Li and Wong 2001"),
}
