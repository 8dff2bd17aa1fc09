"""Time courses and network inference."""

from interloom.api.timecourse import baseline, curves, impulses, inference, plates


class Commands:
    """The commands of this package, as methods of ``Database``."""

    timecourse = curves.timecourse
    impulse = impulses.impulse
    basal = baseline.basal
    outliers = plates.outliers
    infer = inference.infer
