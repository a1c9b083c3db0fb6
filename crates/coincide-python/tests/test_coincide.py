"""The installed package against the command line, whose binary COINCIDE names."""

import doctest
import io
import json
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import jsonschema
import numpy as np
import pandas as pd
import polars as pl
import pytest

import coincide

DOCS = Path(__file__).parents[3] / "docs"
ROWS = [[1, 1, None], [2, 2, 3], [3, 3, 3], [1, 2, 1], [4, 4, 4], [None, 5, 4]]
WIDE = "id,a,b,c\n" + "".join(f"u{n}," + ",".join(str(x or "") for x in row) + "\n" for n, row in enumerate(ROWS))
LAYOUTS = [
    (WIDE, {"level": "ordinal"}),
    ("item,coder,label\n1,a,x\n1,b,x\n2,a,y\n2,b,x\n3,a,y\n3,b,y\n3,c,\n", {}),
    ("coder,u1,u2,u3\nana,1,2,3\nben,1,2,2\n", {}),
    ("id,x,y\n1,3,0\n2,1,2\n3,0,3\n", {"layout": "counts"}),
    ("first,x,y\nx,9,1\ny,2,7\n", {"layout": "table"}),
    ("a,b,n\nx,x,9\nx,y,2\ny,y,7\n", {"frequency_col": "n"}),
    ("id,wave,a,b\n1,p,1,1\n2,p,2,1\n3,p,3,3\n4,q,1,2\n5,q,3,3\n", {"by": "wave", "level": "interval"}),
]


def command_line(*arguments, **options):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    command = [os.environ["COINCIDE"], *map(str, arguments), *flags]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, env={}).stdout


@pytest.fixture
def wide(tmp_path):
    (tmp_path / "wide.csv").write_text(WIDE)
    return tmp_path / "wide.csv"


@pytest.mark.parametrize(("text", "options"), LAYOUTS)
def test_every_layout_and_container_equals_the_command_line(text, options, tmp_path):
    path = tmp_path / "ratings.csv"
    path.write_text(text)
    wanted = command_line("estimate", path, format="csv", **options)
    frame = pd.read_csv(path)
    frames = [frame, frame.convert_dtypes(), frame.astype("category"), frame.astype(object), pl.read_csv(path)]
    for data in [path, str(path), io.StringIO(text), frame.to_dict("list"), frame.to_dict("records"), *frames]:
        assert coincide.estimate(data, **options).render("csv") == wanted


def test_two_levels_of_columns_and_a_file_for_each_rater(tmp_path):
    long = pd.DataFrame(
        {"id": [1, 1, 2, 2, 3, 3], "coder": list("ababab"), "p": list("xxyxyy"), "q": list("uuvvuv")}
    )
    wanted = coincide.estimate(long).render("csv")
    assert coincide.estimate(long.pivot(index="id", columns="coder")).render("csv") == wanted
    assert coincide.estimate(long.set_index(["id", "coder"])).render("csv") == wanted
    for name, part in long.groupby("coder"):
        part.drop(columns="coder").to_csv(tmp_path / f"{name}.csv", index=False)
    assert coincide.estimate(sorted(tmp_path.iterdir()), value_col=["p", "q"]).render("csv") == wanted


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("report", {"level": "interval", "ci": "bca", "replicates": 99}),
        ("alpha", {"table": "rows"}),
        ("diagnose", {"table": "pairs"}),
        ("measure", {"level": "interval", "mean_raters": 4}),
        ("compare", {"coefficient": "alpha,gwet"}),
        ("judge", {"candidate": "c", "epsilon": 0.2}),
        ("plan", {"level": "ordinal", "width": 0.5}),
    ],
)
def test_each_command_equals_the_command_line_and_fits_the_schema(name, options, wide):
    result = getattr(coincide, name)(wide, **options)
    for format in ["text", "csv", "html"]:
        assert result.render(format) == command_line(name, wide, format=format, **options)
    jsonschema.validate(result.to_dict(), json.loads((DOCS / "result.schema.json").read_text()))
    assert pickle.loads(pickle.dumps(result)) == result
    assert list(result.to_pandas().columns) == list(result[0].to_dict())


def test_a_measurement_is_found_by_its_quantity_even_after_saving(tmp_path):
    frame = pd.read_csv(io.StringIO(command_line("examples", "knee_flexion")))
    coincide.measure(frame, names="{rater}_{occasion}").save(tmp_path / "knees.json")
    result = coincide.load(tmp_path / "knees.json")
    assert result.row("variance-residual").estimate == pytest.approx(5.252389, abs=1e-4)
    assert result.row("bias", rater="ana", other="ben").units == 40
    assert result.findings == []
    with pytest.raises(coincide.UsageError, match="choose one by rater and other"):
        result.row("bias")
    with pytest.raises(coincide.UsageError, match="the quantities are icc-inter"):
        result.row("sem")


def test_simulation_equals_the_command_line_and_is_data():
    drawn = coincide.simulate(units=50, kind="ordinal", seed=3)
    assert drawn.render("csv") == command_line("simulate", units=50, kind="ordinal", seed=3)
    assert coincide.alpha(drawn, level="ordinal").units == 50
    swept = coincide.simulate(sweep={"units": [10, 20]}, repeats=20, coefficient="alpha")
    assert swept.render("csv") == command_line(
        "simulate", sweep="units=10,20", repeats=20, coefficient="alpha", format="csv"
    )


def test_arrays_masks_and_lists_agree(wide):
    wanted = coincide.alpha(wide, level="interval").estimate
    floats = np.array(ROWS, dtype=float)
    masked = np.ma.masked_equal(np.nan_to_num(floats).astype(np.uint8), 0)
    arrays = [floats, np.asfortranarray(floats), floats[::-1], floats.astype(">f4"), masked, np.array(ROWS)]
    for data in [ROWS, list(floats), pd.DataFrame(ROWS), *arrays]:
        assert coincide.alpha(data, level="interval").estimate == pytest.approx(wanted, abs=1e-12)
    assert (
        coincide.estimate(np.array([["x", "x"], ["y", "x"], ["y", "y"], ["y", "y"]]), coefficient="cohen").estimate
        == 0.5
    )


def test_an_index_is_never_a_rater_and_large_ids_stay_apart():
    frame = pd.DataFrame({"a": [1, 2, 3, 3], "b": [1, 2, 2, 3]}, index=pd.Index([3, 1, 2, 4], name="trial"))
    assert coincide.alpha(frame, level="nominal").raters == 2
    ids = [2**60, 2**60, 2**60 + 1, 2**60 + 1]
    long = {"id": ids, "coder": list("abab"), "label": list("xxyy")}
    for data in [pd.DataFrame(long), pd.DataFrame(long).convert_dtypes(), pl.DataFrame(long)]:
        assert coincide.alpha(data).units == 2


def test_an_ordered_type_declares_its_order():
    order, rows = ["low", "mid", "high"], {"a": ["low", "high", "mid", "low"], "b": ["mid", "high", "high", "low"]}
    wanted = coincide.alpha(rows, level="ordinal", categories=order).estimate
    frame = pd.DataFrame(rows).astype(pd.CategoricalDtype(order, ordered=True))
    for data in [frame, pl.DataFrame(rows).cast(pl.Enum(order))]:
        assert coincide.alpha(data, level="ordinal").estimate == wanted
    with pytest.raises(coincide.DataError, match="differently"):
        coincide.alpha(frame.assign(b=frame.b.cat.reorder_categories(order[::-1])), level="ordinal")


def test_lists_in_cells_are_sets():
    long = {"id": [1, 1, 2, 2], "coder": list("abab"), "tags": [["x"], ["y", "x"], [], []]}
    for data in [long, pd.DataFrame(long), pl.DataFrame(long)]:
        assert coincide.alpha(data, coefficient="alpha:jaccard").estimate == pytest.approx(1 - 1.5 / 4.5)


@pytest.mark.parametrize(
    ("data", "options", "says"),
    [
        ([["x", "y"], ["x", "x"]], {"level": "ordinal"}, 'categories=["x","y"]'),
        (
            {"id": [1, 1, 1], "coder": list("aba"), "label": list("xxy")},
            {},
            'duplicates="first"',
        ),
        (np.array([[1, 2], [-99, 2], [3, 3]]), {}, 'missing=["-99"]'),
        ([["x\ny", "z"], ["z", "z"]], {"level": "ordinal"}, r'categories=["x\ny","z"]'),
        (np.array([[1, np.inf]]), {}, "finite"),
        (np.arange(4), {}, "two dimensions"),
        ([[1, 2], [1]], {}, "row 2"),
        ([], {}, "no ratings"),
        (ROWS, {"level": "rank"}, "level="),
        (ROWS, {"confidence": 95}, "confidence="),
        ("absent.csv", {}, "absent.csv"),
    ],
)
def test_bad_input_names_the_keyword(data, options, says):
    with pytest.raises(ValueError, match=re.escape(says)) as caught:
        coincide.alpha(data, **options)
    assert isinstance(caught.value, coincide.CoincideError) and "--" not in str(caught.value)


def test_results_explain_themselves(wide, tmp_path):
    undefined = coincide.alpha([["x", "x"], ["x", "x"]])
    assert (undefined.estimate, undefined.undefined) == (None, "no-variation")
    with pytest.raises(AttributeError, match="4 rows"):
        _ = coincide.alpha(ROWS).estimate
    with pytest.raises(TypeError, match="levle"):
        coincide.alpha(ROWS, levle="ordinal")
    with pytest.raises(coincide.RequirementError) as caught:
        coincide.report(wide, level="ordinal", require=0.8)
    report = caught.value.report
    assert (report.verdict, report.findings[0].kind) == ("undecided", "too-few-units")
    assert "<svg" in report._repr_html_() and "Krippendorff" in repr(report)
    report.save(tmp_path / "saved.json")
    assert coincide.load(tmp_path / "saved.json").verdict == "undecided"
    with pytest.raises(coincide.UsageError, match="input"):
        report.save(wide)


def test_neither_pandas_nor_polars_is_imported():
    script = "import coincide, sys; coincide.report([[1, 2]]); assert not {'pandas', 'polars'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_long_work_releases_the_gil_and_stops_on_ctrl_c():
    scores = np.random.default_rng(1).normal(size=(50_000, 3))
    # A shell's background job inherits an ignored SIGINT, and the work would then run for hours.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer is a Python thread, so it fires only if the GIL is free.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        coincide.alpha(scores, level="ordinal", ci="percentile", replicates=5_000_000)
    start = time.monotonic()
    assert coincide.alpha(scores, level="interval").units == 50_000 and time.monotonic() - start < 60


def crowd_of_scores(rng):
    units = np.repeat(np.arange(20_000), 4)
    raters = (units * 7 + np.tile([0, 1, 50, 999], 20_000)) % 4000
    scores = rng.normal(size=20_000)[units] + rng.normal(size=len(units))
    return coincide.estimate(dict(unit=units, rater=raters, score=scores), coefficient="icc2:reml")


def large_sets(rng):
    cells = [[f"tag{tag}" for tag in rng.permutation(60)[:30]] for _ in range(60_000)]
    return lambda: coincide.alpha(dict(ana=cells[::2], ben=cells[1::2]), layout="wide")


@pytest.mark.parametrize("prepare", [lambda rng: lambda: crowd_of_scores(rng), large_sets])
def test_ctrl_c_stops_the_work_itself(prepare):
    work = prepare(np.random.default_rng(1))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(4, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        while True:
            work()
    # Left alone, either job would keep the processor busy for minutes in a development build.
    for _ in range(30):
        before = time.process_time()
        time.sleep(0.5)
        if time.process_time() - before < 0.05:
            return
    pytest.fail("the work goes on")


def large_alpha(seed):
    return coincide.alpha(np.random.default_rng(seed).integers(3, size=(200_000, 3)), level="nominal")


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::RuntimeWarning")
def test_a_forked_child_works():
    wanted = large_alpha(1)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(large_alpha, [1]).get(timeout=60) == wanted


def test_the_manual_and_the_docstrings_hold():
    page = (DOCS / "python.md").read_text().replace("```\n", "\n")
    runner = doctest.DocTestRunner()
    runner.run(doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0))
    for test in [*doctest.DocTestFinder().find(coincide), *doctest.DocTestFinder().find(coincide._commands)]:
        runner.run(test)
    assert runner.tries > 5 and runner.failures == 0
