"""The commands, as functions."""

import json
import pathlib
from typing import Any, TypeVar, Unpack, cast

from . import _core
from . import _keywords as keywords
from ._errors import RequirementError, translate
from ._inputs import describe, unnamed
from ._results import Inspection, Measurements, Report, Result

R = TypeVar("R", bound=Result)


def _run(kind_of_result: type[R], command: str, data: Any, options: dict[str, Any]) -> R:
    kind, payload = describe(data)
    threads = options.pop("threads", None)
    try:
        outcome, shortfalls = _core.run(command, kind, payload, options, threads)
    except _core.Refusal as refusal:
        raise translate(refusal) from None
    result = kind_of_result(outcome, cast("list[keywords.Path]", payload) if kind == "paths" else ())
    if shortfalls:
        error = RequirementError("\n".join(shortfalls))
        error.report = result
        raise error
    return result


def estimate(data: Any = None, **options: Unpack[keywords.EstimateOptions]) -> Result:
    """Compute coefficients with their intervals: those in ``coefficient``, or all that fit.

    ``data`` is a path or a list of paths; a pandas or polars frame; a dictionary of columns; or a
    numpy array or list of lists, with **a row for each unit** and a column for each rater. NaN,
    ``None`` and a mask are missing. An undefined coefficient has the estimate ``None``, and its
    reason in ``undefined``.

    >>> estimate([["a", "a"], ["b", "b"], ["b", "a"], ["b", "b"]], coefficient="cohen").estimate
    0.5
    """
    return _run(Result, "estimate", data, {**options})


def alpha(data: Any = None, **options: Unpack[keywords.AlphaOptions]) -> Result:
    """Compute Krippendorff's alpha, with the audit table that ``table`` names.

    ``data`` is as for `estimate`. Numbers without a ``level`` give a row for each level.
    """
    return _run(Result, "alpha", data, {**options})


def report(data: Any = None, **options: Unpack[keywords.ReportOptions]) -> Report:
    """Report the coefficient to cite and its verdict, every other that fits, and what to fix.

    ``data`` is as for `estimate`. If a variable's lower limit is below ``require``, it raises
    `RequirementError`.
    """
    return _run(Report, "report", data, {**options})


def diagnose(data: Any = None, **options: Unpack[keywords.DiagnoseOptions]) -> Result:
    """Find the raters, pairs, categories and units that cause the disagreement.

    ``data`` is as for `estimate`. The rows are those of ``table``, by default the raters.
    """
    return _run(Result, "diagnose", data, {**options})


def measure(data: Any = None, **options: Unpack[keywords.MeasureOptions]) -> Measurements:
    """Measure how raters agree with each other and with themselves, and the error in the scores' own units.

    ``data`` is as for `estimate`. Repeats need ``occasion_col``, or ``names`` with ``{occasion}``. Scores get
    variance components, ICCs, the SEM and MDC, and limits of agreement; categories get ``coefficient``.

    >>> round(measure(example="knee_flexion").row("icc-inter").estimate, 1)
    0.9
    """
    return _run(Measurements, "measure", data, {**options})


def compare(data: Any = None, **options: Unpack[keywords.CompareOptions]) -> Result:
    """Test the difference between the named coefficients, the groups of ``by``, or the variables.

    ``data`` is as for `estimate`. Shared units are paired, and several pairs get Holm's adjustment.
    """
    return _run(Result, "compare", data, {**options})


def judge(data: Any = None, **options: Unpack[keywords.JudgeOptions]) -> Result:
    """Try whether each ``candidate`` can stand in for one of the other raters.

    ``data`` is as for `estimate`. ``epsilon`` is the allowance of the alternative annotator test,
    by default 0.1.
    """
    return _run(Result, "judge", data, {**options})


def simulate(**options: Unpack[keywords.SimulateOptions]) -> Result:
    """Draw ratings from a stated design, as a result that the other functions take as data.

    With ``sweep``, such as ``{"prevalence": [0.5, 0.1]}``, or with ``repeats`` or ``coefficient``, it
    gives instead each coefficient's mean, spread, bias and coverage over many studies.
    """
    return _run(Result, "simulate", None, {**options})


def plan(data: Any = None, **options: Unpack[keywords.PlanOptions]) -> Result:
    """Find the ``units`` at which an interval is at most ``width`` wide, or lies ``above`` a threshold.

    The study is like the pilot in ``data``, or else as the keywords state. ``probability`` is by
    default 0.8. ``average`` asks how many raters' mean score reaches that reliability.
    """
    return _run(Result, "plan", data, {**options})


def inspect(data: Any = None, **options: Unpack[keywords.Reading]) -> Inspection:
    """Show how ``data`` is read: each column's role, and the keywords that state the reading in full.

    Where another function would raise a question, this holds the readings to choose from.
    """
    kind, payload = describe(data)
    if kind == "array":
        kind, payload = unnamed(payload)
    try:
        return Inspection(json.loads(_core.inspect(kind, payload, {**options})))
    except _core.Refusal as refusal:
        raise translate(refusal) from None


def load(path: keywords.Path) -> Result:
    """Open a result that was saved as JSON, from Python or from the command line."""
    try:
        outcome = _core.Outcome(pathlib.Path(path).read_text(encoding="utf-8-sig"))
    except _core.Refusal as refusal:
        raise translate(refusal) from None
    kinds: dict[str, type[Result]] = {"report": Report, "measure": Measurements}
    return kinds.get(outcome.command(), Result)(outcome)


def examples() -> dict[str, str]:
    """Describe each built-in data set. Pass its name as ``example``."""
    return dict(_core.examples())
