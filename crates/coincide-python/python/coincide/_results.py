"""Results: rows to compute with, and documents to read."""

import json
import os
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any, overload

from ._core import Outcome, Refusal
from ._errors import UsageError, translate
from ._keywords import Format, Path


class Row(SimpleNamespace):
    """One row of a result. Its attributes are the CSV's columns, and an absent value is ``None``."""

    def to_dict(self) -> dict[str, Any]:
        """Return the row as a dictionary."""
        return dict(vars(self))


class Result(Sequence[Row]):
    """The result of a command: a sequence of rows that also prints, converts and saves.

    A result with one row has that row's attributes, such as ``estimate``.
    """

    def __init__(self, outcome: Outcome, inputs: Sequence[Path] = ()) -> None:
        self._outcome = outcome
        self._inputs = [os.path.abspath(path) for path in inputs] if inputs else inputs
        self._rows: list[Row] | None = None

    def _sheet(self, table: str | None) -> tuple[list[str], list[list[Any]]]:
        try:
            return self._outcome.sheet(table)
        except Refusal as refusal:
            raise translate(refusal) from None

    def table(self, name: str | None = None) -> list[Row]:
        """Return the rows of a table of ``alpha`` or ``diagnose``, by default the one chosen."""
        columns, rows = self._sheet(name)
        return [Row(**dict(zip(columns, row, strict=True))) for row in rows]

    @property
    def rows(self) -> list[Row]:
        """The rows that the CSV format holds."""
        if self._rows is None:
            self._rows = self.table()
        return self._rows

    @property
    def notes(self) -> list[str]:
        """How the input was read, and what else a reader of the rows should know."""
        return self._outcome.notes()

    def to_dict(self) -> dict[str, Any]:
        """Return the whole result, as the JSON format holds it."""
        whole: dict[str, Any] = json.loads(self.render("json"))
        return whole

    def to_pandas(self, table: str | None = None) -> Any:
        """Return the rows as a pandas data frame. This alone needs pandas."""
        import pandas

        columns, rows = self._sheet(table)
        return pandas.DataFrame(rows, columns=columns)

    def render(self, format: Format = "text", *, table: str | None = None) -> str:
        """Return the result in a format. ``table`` chooses the table of a CSV."""
        try:
            return self._outcome.render(format, table)
        except Refusal as refusal:
            raise translate(refusal) from None

    def save(self, path: Path, format: Format | None = None, *, table: str | None = None) -> None:
        """Write the result, whole or not at all, by default in the format of the path's extension."""
        if os.path.exists(path) and any(os.path.exists(p) and os.path.samefile(p, path) for p in self._inputs):
            raise UsageError(f"{os.fspath(path)} is an input file\nhelp: save under another name")
        try:
            self._outcome.save(path, format, table)
        except Refusal as refusal:
            raise translate(refusal) from None

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        return self.rows[index]

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def _answers(self) -> list[Row]:
        return self.rows

    def __getattr__(self, name: str) -> Any:
        rows = [] if name.startswith("_") else self._answers()
        if len(rows) == 1 and name in vars(rows[0]):
            return vars(rows[0])[name]
        if rows and name in vars(rows[0]):
            raise AttributeError(
                f"this result has {len(rows)} rows, each with its own {name}\n"
                f"help: take one, as in result[0].{name}; or ask for one with level= and coefficient="
            )
        raise AttributeError(f"this result has no attribute {name!r}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.render("json") == other.render("json")

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        return self._outcome.fragment()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), self.render("json"))


class Report(Result):
    """A report. With one variable, it has the attributes of the coefficient to cite, and ``verdict``."""

    def _answers(self) -> list[Row]:
        return self.headlines or self.rows

    @property
    def headlines(self) -> list[Row]:
        """The coefficient to cite for each variable that has a level, with its ``verdict`` and ``reason``."""
        headlines = (chapter["headline"] for chapter in self.to_dict()["chapters"])
        return [Row(**h["estimate"], verdict=h["verdict"], reason=h["reason"]) for h in headlines if h]

    @property
    def findings(self) -> list[Row]:
        """What the data show: each with its ``variable``, ``group``, ``kind``, ``subject`` and ``text``."""
        return _findings(self.to_dict(), "chapters")


class Measurements(Result):
    """The result of ``measure``: a row for each ``quantity``."""

    def row(self, quantity: str, **columns: Any) -> Row:
        """Return the one row of a quantity. Other columns narrow it down, as in ``row("bias", rater="ana")``."""
        wanted = {"quantity": quantity, **columns}.items()
        rows = [row for row in self.rows if wanted <= vars(row).items()]
        if len(rows) == 1:
            return rows[0]
        if rows:
            differing = [name for name in vars(rows[0]) if name in _LABELS and _values(rows, name)[1:]]
            raise UsageError(f"{quantity} has {len(rows)} rows\nhelp: choose one by {' and '.join(differing)}")
        known = ", ".join(_values(self.rows, "quantity"))
        raise UsageError(f"no row has {dict(wanted)}\nhelp: the quantities are {known}")

    @property
    def findings(self) -> list[Row]:
        """What the data show, as for a `Report`."""
        return _findings(self.to_dict(), "variables")


_LABELS = ("variable", "group", "rater", "other", "raters", "repeats", "coefficient", "variant", "interval")


def _values(rows: list[Row], column: str) -> list[Any]:
    return list(dict.fromkeys(vars(row)[column] for row in rows))


def _findings(whole: dict[str, Any], parts: str) -> list[Row]:
    return [
        Row(variable=data["variable"], group=data["group"], **finding)
        for data, part in zip(whole["input"]["variables"], whole[parts], strict=False)
        for finding in part["findings"]
    ]


class Inspection:
    """How some ratings are read.

    Each of ``columns`` has a ``name``, ``role``, ``reason`` and ``examples``. ``options`` holds the keywords
    that state the reading. With a question it is ``None``, and ``readings`` holds the keywords of each answer.
    """

    def __init__(self, found: dict[str, Any]) -> None:
        self.columns = [Row(**column) for column in found["columns"]]
        self.options: dict[str, Any] | None = found["options"]
        self.readings: list[dict[str, Any]] = found["readings"]
        self._text: str = found["text"]

    def __repr__(self) -> str:
        return self._text


def _restore(kind: type[Result], text: str) -> Result:
    return kind(Outcome(text))
