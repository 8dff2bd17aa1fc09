"""The options that ``module`` and ``evaluate`` share."""

from typing import Annotated

from interloom.analytics.disease import CLASSIFIER_MODELS, MAX_ALPHA
from interloom.api.parameters import Option

Scheduler = Annotated[str, Option(local=True)]
Alpha = Annotated[int, Option(least=1, most=MAX_ALPHA)]
Restart = Annotated[float, Option(least=0.001, most=1)]
Time = Annotated[float, Option(least=1e-6)]
ClassifierModel = Annotated[str, Option(choices=CLASSIFIER_MODELS)]
