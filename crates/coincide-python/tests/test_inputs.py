"""Containers and files of other libraries give the ratings of the plain table."""

import decimal
import json
import uuid
from pathlib import Path

import keywords
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import coincide

ANA = [1, 2, 3, 3, 5, 4, 2, 1, 4, 5]
BEN = [1, 2, 4, 3, None, 4, 2, 2, 5, 5]
FRAME = pd.DataFrame({"ana": ANA, "ben": BEN})
WANTED = coincide.alpha(FRAME, level="interval").estimate


def alpha(data, **options):
    return pytest.approx(coincide.alpha(data, level="interval", **options).estimate, abs=1e-12)


def test_the_keywords_are_those_that_the_library_declares():
    assert (Path(coincide.__file__).parent / "_keywords.py").read_text() == keywords.module()


def test_an_arrow_table_keeps_its_names_and_nulls():
    table = pa.table({"id": range(10), "ana": ANA, "ben": BEN, "comment": ["hard to say"] + [None] * 9})
    assert alpha(table) == alpha(table.to_batches()[0]) == WANTED
    assert [column.role for column in coincide.inspect(table).columns] == ["unit", "ratings", "ratings", "left out"]


def test_single_precision_is_the_number_that_it_prints_as():
    single = np.array([[0.1, 0.1], [0.3, 0.1], [0.3, 0.3]], dtype=np.float32)
    frame = pd.DataFrame(single, columns=["a", "b"])
    containers = [frame, frame.astype("Float32"), pl.from_pandas(frame), pa.table(frame), list(map(list, single))]
    for data in [single, *containers]:
        assert coincide.alpha(data).to_dict()["input"]["variables"][0]["categories"] == [["0.1", 3], ["0.3", 3]]


def test_series_are_aligned_on_their_index():
    ana, ben = FRAME.ana, FRAME.ben.dropna()[::-1]
    assert alpha({"ana": ana, "ben": ben}) == alpha([ana, ben], layout="raters-in-rows") == WANTED


def test_a_question_carries_its_readings():
    triples = [(rater, f"u{unit}", value) for rater in FRAME for unit, value in FRAME[rater].dropna().items()]
    for data in [FRAME.to_numpy().T, triples]:
        with pytest.raises(coincide.DataError) as caught:
            coincide.alpha(data)
        assert alpha(data, **caught.value.readings[0]) == WANTED
        assert coincide.inspect(data).readings == caught.value.readings


def test_nested_records_read_alike_in_json_parquet_and_python(tmp_path):
    records = [
        {"id": unit, "votes": [{"worker": "ana", "score": ana}, {"worker": "ben", "score": ben}]}
        for unit, (ana, ben) in enumerate(zip(ANA, BEN, strict=True))
    ]
    (tmp_path / "votes.json").write_text(json.dumps(records))
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "votes.parquet")
    by_rater = {rater: {f"u{unit}": value for unit, value in FRAME[rater].items()} for rater in FRAME}
    frames = [pd.DataFrame(records), pl.DataFrame(records), pa.Table.from_pylist(records)]
    for data in [records, {"data": records}, by_rater, *frames, *tmp_path.iterdir()]:
        assert alpha(data) == WANTED


@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table", "values"])
def test_what_pandas_writes_as_json_is_read(orient, tmp_path):
    FRAME.to_json(tmp_path / "frame.json", orient=orient)
    assert alpha(tmp_path / "frame.json") == WANTED


def test_parquet_keeps_indexes_orders_exact_ids_and_partitions(tmp_path):
    path = tmp_path / "frame.parquet"
    FRAME.set_axis(pd.Index([3, 1, 2, 5, 4, 6, 9, 8, 7, 0], name="trial")).to_parquet(path)
    assert alpha(path) == WANTED

    order = ["low", "mid", "high"]
    grades = pd.DataFrame({"a": ["low", "high", "mid", "low"], "b": ["mid", "high", "high", "low"]})
    grades.astype(pd.CategoricalDtype(order, ordered=True)).to_parquet(path)
    ordinal = coincide.alpha(grades, level="ordinal", categories=order).estimate
    assert coincide.alpha(path, level="ordinal").estimate == ordinal

    decimals = pa.array([decimal.Decimal(10**20 + unit) for unit in range(10)])
    uuids = pa.array([uuid.UUID(int=unit).bytes for unit in range(10)], pa.uuid())
    for ids in [decimals, uuids]:
        pq.write_table(pa.table({"id": ids, "ana": ANA, "ben": BEN}), path)
        assert alpha(path) == WANTED

    long = FRAME.rename_axis("item").reset_index().melt("item", var_name="coder", value_name="score")
    long.to_parquet(tmp_path / "parts", partition_cols=["coder"])
    assert alpha(tmp_path / "parts") == WANTED


def test_every_kind_of_text_column_equals_its_file(tmp_path):
    rng = np.random.default_rng(1)
    units = rng.permutation(np.repeat(np.arange(12_000), 3) * 3 + np.tile([0, 1, 2], 12_000))
    labels = [
        None if unit % 17 == 0 else ["oui", "non", "peut-être"][(unit // 3 + unit % 5 // 4) % 3] for unit in units
    ]
    frame = pl.DataFrame({"unit": [f"a long document id {unit // 3}" for unit in units], "label": labels})
    frame = frame.with_columns(rater=pl.Series(units % 3).cast(pl.String) + "_coder")
    frame.write_csv(tmp_path / "long.csv")
    wanted = coincide.alpha(tmp_path / "long.csv")
    table = frame.to_arrow()
    kinds = [pa.string(), pa.large_string(), pa.string_view(), pa.dictionary(pa.int32(), pa.string())]
    arrows = [table.cast(pa.schema([(name, kind) for name in table.column_names])) for kind in kinds]
    others = [
        frame.to_pandas().astype(dtype) for dtype in (object, "string[python]", "string[pyarrow]", "category")
    ]
    pieces = [pl.concat([frame[:5], frame[5:]], rechunk=False), pa.concat_tables([table[:9999], table[9999:]])]
    for data in [frame, frame.cast(pl.Categorical), arrows[0].to_batches()[0], *arrows, *others, *pieces]:
        found = coincide.alpha(data)
        assert (found.estimate, found.lower, found.units) == (wanted.estimate, wanted.lower, wanted.units)
