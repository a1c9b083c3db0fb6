"""Python's containers, in the few shapes that the compiled part reads."""

import contextlib
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._errors import DataError
from ._results import Result

_SHAPE = "give a table with a row for each unit and a column for each rater"


class Texts:
    """A column of text that the compiled part reads from Arrow's buffers."""

    def __init__(self, cells: Any) -> None:
        self.arrow_texts = cells

    def __len__(self) -> int:
        return len(self.arrow_texts)


class Series(NamedTuple):
    """One column. With ``codes``, ``values`` holds the distinct cells."""

    name: str
    values: Any
    codes: NDArray[np.int64] | None = None
    ordered: bool = False
    indexes: bool = False
    variable: str = ""


def describe(data: Any) -> tuple[str, object]:
    """Return the kind of some data, and the data in that kind's shape."""
    if isinstance(data, np.ndarray):
        return _array(data)
    if data is None:
        return "nothing", None
    if isinstance(data, str | os.PathLike):
        return "paths", [data]
    if isinstance(data, Result):
        return "bytes", ("simulated ratings", data.render("csv").encode())
    if _is(data, "pandas", "DataFrame"):
        return _pandas_frame(data)
    if _is(data, "polars", "LazyFrame"):
        data = data.collect()
    if _is(data, "polars", "DataFrame"):
        return "columns", [_polars(column) for column in data.get_columns()]
    if isinstance(data, Mapping):
        return _mapping(data)
    if _is(data, "pyarrow", "Table") or _is(data, "pyarrow", "RecordBatch"):
        return _arrow_table(data)
    if hasattr(data, "read"):
        content = data.read()
        name = str(getattr(data, "name", "the stream"))
        return "bytes", (name, content.encode() if isinstance(content, str) else content)
    if hasattr(data, "__array__"):
        return _array(np.asarray(data))
    if not hasattr(data, "__iter__"):
        raise DataError(f"{type(data).__name__} is not a table of ratings\nhelp: {_SHAPE}, or a file's path")
    return _rows(list(data))


def _is(data: object, module: str, name: str) -> bool:
    """Check a type without importing its package."""
    return module in sys.modules and isinstance(data, getattr(sys.modules[module], name))


def _array(array: NDArray[Any]) -> tuple[str, object]:
    if array.dtype.names and array.ndim == 1:
        return "columns", [_numpy(name, array[name]) for name in array.dtype.names]
    if array.ndim != 2:
        raise DataError(f"the array has the shape {array.shape}, but ratings have two dimensions\nhelp: {_SHAPE}")
    if array.dtype.kind not in "fiu":
        return unnamed(array)
    return "array", _numbers(array)


def unnamed(array: Any) -> tuple[str, object]:
    """Describe an array column by column."""
    return "unnamed", [_numpy(str(number), cells) for number, cells in enumerate(array.T, 1)]


def _numbers(array: NDArray[Any]) -> NDArray[Any]:
    floats = _floats(array.dtype)
    if isinstance(array, np.ma.MaskedArray):
        return np.asarray(np.ma.filled(array.astype(floats), np.nan))
    fits = array.dtype.kind == "i" or (array.dtype.kind == "u" and array.itemsize < 8)
    return np.require(array, np.int64 if fits else floats, ["A", "E"])


def _floats(dtype: Any) -> Any:
    """Keep single precision, so that the compiled part can read its 0.1 as 0.1."""
    return np.float32 if dtype.kind == "f" and dtype.itemsize == 4 else np.float64


def _fit_floats(*ends: Any) -> bool:
    """Tell whether the integers between two ends are exact as floats, in which NaN can mark a gap."""
    return all(isinstance(end, int | np.integer) and abs(int(end)) <= 2**53 for end in ends)


def _numpy(name: str, cells: NDArray[Any]) -> Series:
    exact = cells.dtype.kind in "fi" or (cells.dtype.kind == "u" and cells.itemsize < 8)
    return Series(name, _numbers(cells) if exact else cells.tolist())


def _mapping(data: Mapping[Any, Any]) -> tuple[str, object]:
    if data and all(_is(cells, "pandas", "Series") for cells in data.values()):
        try:
            return _pandas_frame(sys.modules["pandas"].DataFrame(dict(data)))
        except ValueError as error:
            raise DataError(f"the Series cannot be aligned: {error}\nhelp: give each unit one index") from None
    if any(isinstance(cells, Mapping) or _is_records(cells) for cells in data.values()):
        is_column = [isinstance(cells, list) and not _is_records(cells) for cells in data.values()]
        if not any(is_column):
            return "document", data
    return "columns", _of_equal_length([_column(str(name), cells) for name, cells in data.items()])


def _is_records(cells: Any) -> bool:
    return isinstance(cells, list) and bool(cells) and isinstance(cells[0], Mapping)


def _column(name: str, cells: Any) -> Series:
    if _is(cells, "polars", "Series"):
        return _polars(cells)._replace(name=name)
    if _is(cells, "pyarrow", "Array") or _is(cells, "pyarrow", "ChunkedArray"):
        return _arrow(name, cells)
    if isinstance(cells, np.ndarray) and cells.ndim == 1:
        return _numpy(name, cells)
    if _is(cells, "pandas", "Categorical"):
        return _pandas(name, sys.modules["pandas"].Series(cells))
    if isinstance(cells, str | Mapping) or not hasattr(cells, "__iter__") or _is(cells, "pandas", "Series"):
        # A mapping or a Series has ids of its own, and pairing by position would ignore them.
        raise DataError(
            f"the column {name!r} is not a list\nhelp: pass a Series for every column, or a list for each"
        )
    return Series(name, list(cells))


def _of_equal_length(columns: list[Series]) -> list[Series]:
    lengths = {len(column.values if column.codes is None else column.codes) for column in columns}
    if len(lengths) > 1:
        raise DataError("the columns differ in length\nhelp: mark each missing rating with None")
    return columns


def _rows(rows: Sequence[Any]) -> tuple[str, object]:
    if rows and all(isinstance(row, str | os.PathLike) for row in rows):
        return "paths", rows
    if rows and all(_is(row, "pandas", "Series") for row in rows):
        # The cells of a column are those with one label, wherever they stand.
        return "unnamed", [_pandas("", cells) for _, cells in sys.modules["pandas"].DataFrame(rows).items()]
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return "columns", [Series(str(name), [row.get(name) for row in rows]) for name in names]
    for number, row in enumerate(rows, 1):
        if isinstance(row, str | Mapping | set | frozenset) or not hasattr(row, "__len__"):
            raise DataError(f"row {number} is not a list of ratings\nhelp: {_SHAPE}")
        if len(row) != len(rows[0]):
            raise DataError(f"row {number} differs in length from the first\nhelp: mark each gap with None")
    return "unnamed", [Series(str(number), cells) for number, cells in enumerate(zip(*rows, strict=True), 1)]


def _pandas_frame(frame: Any) -> tuple[str, object]:
    if frame.columns.nlevels > 2:
        raise DataError("the columns have more than two levels\nhelp: keep variables above raters")
    columns = []
    for label, cells in frame.items():
        variable, name = label if frame.columns.nlevels == 2 else ("", label)
        variable, name = ("", variable) if name == "" else (variable, name)
        columns.append(_pandas(str(name), cells)._replace(variable=str(variable)))
    # An index of unnamed integers holds mere positions.
    if frame.index.names != [None] or frame.index.dtype.kind not in "iu":
        for level in reversed(range(frame.index.nlevels)):
            name, cells = frame.index.names[level], frame.index.get_level_values(level)
            if name is None or name not in frame.columns:
                columns.insert(0, _pandas("" if name is None else str(name), cells)._replace(indexes=True))
    elif list(frame.columns) == list(range(len(columns))):
        return "unnamed", columns
    return "columns", columns


def _pandas(name: str, cells: Any) -> Series:
    pandas = sys.modules["pandas"]
    if isinstance(cells.dtype, pandas.CategoricalDtype):
        codes = cells.array.codes.astype(np.int64)
        if cells.dtype.ordered:
            return Series(name, cells.dtype.categories.tolist(), codes, True)
        return _taken(_pandas(name, cells.dtype.categories), codes)
    if isinstance(cells.array, pandas.arrays.ArrowExtensionArray):
        chunks = cells.array.__arrow_array__()
        if _is_arrow_text(chunks):
            return Series(name, Texts(chunks))
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "fiu":
        return _numpy(name, cells.to_numpy())
    if cells.dtype.kind == "f" or (cells.dtype.kind in "iu" and _fit_floats(cells.min(), cells.max())):
        return Series(name, cells.to_numpy(_floats(cells.dtype), na_value=np.nan))
    if cells.dtype == object or isinstance(cells.dtype, pandas.StringDtype):
        return Series(name, np.asarray(cells.array).tolist())
    try:
        codes, distinct = pandas.factorize(cells)
    except (TypeError, NotImplementedError):  # Lists of labels have no hash.
        return Series(name, cells.tolist())
    return Series(name, distinct.tolist(), codes.astype(np.int64, copy=False))


def _taken(distinct: Series, codes: NDArray[np.int64]) -> Series:
    """Return the column whose cells are those of another at ``codes``."""
    return distinct._replace(codes=codes if distinct.codes is None else np.append(distinct.codes, -1)[codes])


def _polars(cells: Any) -> Series:
    polars = sys.modules["polars"]
    if cells.dtype.is_float() or (cells.dtype.is_integer() and not cells.has_nulls()):
        return _numpy(cells.name, cells.to_numpy())
    if cells.dtype.is_integer() and _fit_floats(cells.min(), cells.max()):
        return _numpy(cells.name, cells.cast(polars.Float64).to_numpy())
    if cells.dtype.is_integer():
        codes = np.where(cells.is_null().to_numpy(), -1, np.arange(len(cells)))
        return _numpy(cells.name, cells.fill_null(0).to_numpy())._replace(codes=codes)
    if cells.dtype in (polars.String, polars.Categorical):
        return Series(cells.name, Texts(cells.cast(polars.String)))
    if not isinstance(cells.dtype, polars.Enum):
        return Series(cells.name, cells.to_list())
    codes = cells.to_physical().cast(polars.Int64).fill_null(-1).to_numpy()
    return Series(cells.name, cells.dtype.categories.to_list(), codes, True)


def _arrow_table(table: Any) -> tuple[str, object]:
    indexes = (table.schema.pandas_metadata or {}).get("index_columns", [])
    columns = zip(table.schema.names, table.columns, strict=True)
    return "columns", [_arrow(name, cells)._replace(indexes=name in indexes) for name, cells in columns]


def _is_arrow_text(cells: Any) -> bool:
    return str(cells.type) in ("string", "large_string", "string_view")


def _arrow(name: str, cells: Any) -> Series:
    arrow = sys.modules["pyarrow"]
    if _is_arrow_text(cells):
        return Series(name, Texts(arrow.chunked_array([cells]) if isinstance(cells, arrow.Array) else cells))
    if isinstance(cells, arrow.ChunkedArray):
        cells = cells.combine_chunks()
    if arrow.types.is_floating(cells.type) or (arrow.types.is_integer(cells.type) and not cells.null_count):
        return _numpy(name, cells.to_numpy(zero_copy_only=False))
    if arrow.types.is_integer(cells.type):
        # An integer that a float would round raises an error.
        with contextlib.suppress(arrow.ArrowInvalid):
            return _numpy(name, cells.cast(arrow.float64()).to_numpy(zero_copy_only=False))
        cells = cells.dictionary_encode()
    if not arrow.types.is_dictionary(cells.type):
        return Series(name, cells.to_pylist())
    codes = cells.indices.cast(arrow.int64()).fill_null(-1).to_numpy()
    if cells.type.ordered:
        return Series(name, cells.dictionary.to_pylist(), codes, True)
    return _taken(_arrow(name, cells.dictionary), codes)
