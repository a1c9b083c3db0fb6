"""The errors of the package."""

import json
from collections.abc import Sequence
from typing import Any

from ._core import Refusal


class CoincideError(ValueError):
    """Input that cannot be analysed. The message gives the place, the problem and the remedy."""


class DataError(CoincideError):
    """The ratings are invalid, or can be read in more than one way.

    In the second case ``readings`` holds the keywords of each reading, the likeliest first.
    """

    readings: Sequence[dict[str, Any]] = ()


class UsageError(CoincideError):
    """The keywords are invalid, or do not suit the data."""


class RequirementError(CoincideError):
    """A lower limit is below ``require``. The attribute ``report`` holds the report."""

    report: Any


def translate(refusal: Refusal) -> CoincideError:
    """Return the error to raise for a refusal of the compiled part."""
    message, is_usage, readings = refusal.args
    if is_usage:
        return UsageError(message)
    error = DataError(message)
    error.readings = json.loads(readings)
    return error
