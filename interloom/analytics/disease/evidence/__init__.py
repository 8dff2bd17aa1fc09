"""What a module is worth: six checks, and a verdict in plain words. ``assess`` is the way in."""

LEVEL = 0.05
"""The false discovery rate at which a check passes."""

STABLE = 0.9
"""The inclusion rate from which an added gene is stable. One that hangs on a single seed has 0.8."""

MODULE, WEAK, NO_MODULE, UNTESTED = VERDICTS = "module", "weak", "no module", "untested"
