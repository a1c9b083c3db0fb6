"""Inter-rater reliability: Krippendorff's alpha, its sibling coefficients, intervals and reports.

Each function mirrors a command of the ``coincide`` program, and takes its options as keywords.

>>> import coincide
>>> round(coincide.alpha([[1, 2], [2, 2], [3, 4], [4, 4]], level="interval").estimate, 4)
0.8158
"""

from ._commands import (
    alpha,
    compare,
    diagnose,
    estimate,
    examples,
    inspect,
    judge,
    load,
    measure,
    plan,
    report,
    simulate,
)
from ._core import __version__
from ._errors import CoincideError, DataError, RequirementError, UsageError
from ._results import Inspection, Measurements, Report, Result, Row

__all__ = [
    "CoincideError",
    "DataError",
    "Inspection",
    "Measurements",
    "Report",
    "RequirementError",
    "Result",
    "Row",
    "UsageError",
    "__version__",
    "alpha",
    "compare",
    "diagnose",
    "estimate",
    "examples",
    "inspect",
    "judge",
    "load",
    "measure",
    "plan",
    "report",
    "simulate",
]
