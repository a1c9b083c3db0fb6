"""Time each job here and in its fastest peer, check that the numbers agree, and print the ratios."""

import csv
import itertools
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from measure import COINCIDE, DATA, ROOT, Command, best, duration, run, simulated

HERE = Path(__file__).parent
RSCRIPT = ROOT / "target/peers/r/bin/Rscript"
IDS = ("serial", "sparse", "text")
WRITERS = {"polars": "polars", "pandas": "pandas", "r": "R"}


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    value: float


Side = Callable[[], Timing]


class Trial(NamedTuple):
    """One shape of the data, with our side and that of each rival."""

    shape: str
    ours: Side
    rivals: Sequence[Side | None]


class Row(NamedTuple):
    work: str
    against: str
    trials: Sequence[Trial]
    # By how much the numbers may differ; bootstraps draw different replicates.
    tolerance: float | None = 1e-9


def single(work: str, against: str, ours: Side, theirs: Side | None, tolerance: float | None = 1e-9) -> Row:
    return Row(work, against, [Trial("", ours, [theirs])], tolerance)


def self_timed(command: Command) -> Side:
    def side() -> Timing:
        done = run(command)
        seconds, value = done.output.split()
        return Timing(float(seconds), done.megabytes, float(value))

    return side


def process(arguments: str, column: str = "estimate") -> Side:
    def side() -> Timing:
        done = best([COINCIDE, *arguments.split(), "--format", "csv"])
        return Timing(done.seconds, done.megabytes, float(next(csv.DictReader(done.output.splitlines()))[column]))

    return side


def python(name: str, file: str) -> Side:
    return self_timed([sys.executable, HERE / "jobs.py", name, file])


def r(name: str, file: str) -> Side | None:
    return self_timed([RSCRIPT, HERE / "jobs.R", name, file]) if RSCRIPT.exists() else None


def library(name: str, file: str) -> Side:
    return self_timed([COINCIDE.with_name("job"), name, file])


def exported(file: str) -> str:
    DATA.mkdir(parents=True, exist_ok=True)
    if not (DATA / file).exists():
        run([sys.executable, HERE / "exports.py", file])
    return file


def wide() -> str:
    return simulated("wide.csv", "--kind ordinal --units 1000000 --raters 5 --gaps 0.1 --reliability 0.7")


def files(values: str, options: str, layout: str, rivals: Sequence[str], step: int = 1) -> list[Trial]:
    """Try each kind of id from each writer, or one in `step`. Every other file is read with `--layout`."""
    trials = []
    for number, (ids, writer) in enumerate(list(itertools.product(IDS, WRITERS))[::step]):
        file = exported(f"{values}-{ids}-{writer}.csv")
        stated = f" --layout {layout}" if number % 2 else ""
        ours = process(f"estimate {file} {options}{stated}")
        trials.append(
            Trial(
                f"{ids} ids, {WRITERS[writer]}{stated and f' `{stated.strip()}`'}",
                ours,
                [python(rival, file) for rival in rivals],
            )
        )
    return trials


def frames() -> Iterator[Trial]:
    for ids, package in itertools.product(IDS, ("polars", "pandas")):
        file = exported(f"labels-{ids}-polars.csv")
        yield Trial(f"{ids} ids, {package}", python(f"frame {package}", file), [python("frame group-by", file)])


def arrays(ours: str, in_python: str, rival: str, names: dict[str, str]) -> Iterator[Trial]:
    for shape, file in names.items():
        yield Trial(f"{shape}, Rust", library(ours, file), [python(rival, file)])
        yield Trial(f"{shape}, Python", python(f"coincide {in_python}", file), [python(rival, file)])


def repeated_scores() -> Iterator[Row]:
    """Compare the fit with lme4's, and all of `measure` with the mean squares of a balanced file."""
    named = {kind: exported(f"repeats-{kind}-polars.csv") for kind in ("complete", "gaps")}
    fits = [Trial(kind, library("components", file), [r("components", file)]) for kind, file in named.items()]
    yield Row("Variance components, 100,000 × 5 × 3", "lme4", fits, 1e-4)
    file = named["complete"]
    rival = [python("mean squares", file)]
    trials = [
        Trial("command", process(f"measure {file} --occasion-col occasion"), rival),
        Trial("Python", python("measure", file), rival),
    ]
    yield Row("All of `measure` on that file", "polars: only the mean squares", trials, 1e-5)


def rows() -> Iterator[Row]:
    def graded(units: int, raters: int) -> str:
        return simulated(f"graded-{units}-{raters}.csv", f"--kind ordinal --units {units} --raters {raters}")

    scores = simulated("scores.csv", "--kind continuous --units 200000 --raters 5 --bias 0.2")
    amounts = simulated("amounts.csv", "--kind continuous --noise lognormal --units 10000 --raters 5")
    crowd = simulated("crowd.csv", "--kind continuous --units 20000 --raters 500 --ratings-per-unit 5 --bias 0.5")
    file, pair, five, small = wide(), graded(1_000_000, 2), graded(1_000_000, 5), graded(10_000, 5)
    yield Row(
        "Wide file of grades", "polars and krippendorff", files("grades", "-c alpha:nominal", "wide", ["read"])
    )
    yield Row(
        "Wide file of scores", "polars and numpy", files("scores", "-c alpha:interval", "wide", ["read variances"])
    )
    ordered = files("ordered", "-c alpha", "long", ["group-by", "duckdb"], step=4)
    yield Row("Long file, unit by unit", "polars or DuckDB", ordered)
    yield Row(
        "Long file, shuffled", "polars or DuckDB", files("labels", "-c alpha", "long", ["group-by", "duckdb"])
    )
    yield Row("Long frame", "a polars group-by", list(frames()))
    million = {
        "4 decimals": exported("scores-serial-polars.csv"),
        "whole points": exported("points-serial-polars.csv"),
    }
    trials = list(arrays("interval+ci", "alpha interval", "variances", million))
    yield Row("Array of scores to interval alpha", "numpy's two variances", trials)
    for level in ("nominal", "ordinal", "interval", "ratio"):
        theirs = python(f"krippendorff {level}", file)
        yield single(f"Wide array to {level} alpha", "krippendorff", library(level, file), theirs)
    ours = process(f"estimate {small} -c alpha:nominal --ci percentile", "lower")
    yield single("999 replicates, 10,000 × 5", "krippendorff in a loop", ours, python("loop", small), 2e-3)
    ours, theirs = library("bootstrap", scores), python("sums", scores)
    yield single("999 replicates, 200,000 × 5 continuous", "numpy over unit sums", ours, theirs, 3e-4)
    yield single("Cohen's kappa, 1M × 2", "scikit-learn", library("cohen", pair), python("cohen", pair))
    yield single("Fleiss' kappa, 1M × 5", "statsmodels", library("fleiss", five), python("fleiss", five))
    yield single("Kendall's W, 200,000 × 5", "DescTools", library("kendall", scores), r("kendall", scores))
    yield single("Six ICCs, 200,000 × 5", "pingouin", library("icc", scores), python("icc", scores))
    yield Row("Six ICCs", "one numpy `var()`", list(arrays("icc", "iccs", "var", {"6 digits": scores})), None)
    yield single("REML, 20,000 units, 500 raters", "lme4", library("reml", crowd), r("reml", crowd), 1e-4)
    yield from repeated_scores()
    ours, theirs = library("ratio", amounts), python("blocked", amounts)
    yield single("Ratio alpha, 10,000 × 5 continuous", "a blocked sum in numpy", ours, theirs)
    for units, size in ((1_000_000, "1M"), (50, "50")):
        gappy = file if units > 50 else graded(units, 5)
        for name, against, job, peer, data in (
            ("alpha", "krippendorff", "alpha nominal", "krippendorff nominal", gappy),
            ("Cohen's kappa", "scikit-learn", "cohen:unweighted", "cohen", graded(units, 2)),
            ("Fleiss' kappa", "statsmodels", "fleiss:unweighted", "fleiss", graded(units, 5)),
        ):
            ours = python(f"coincide {job}", data)
            yield single(f"From Python: {name}, {size} units", against, ours, python(peer, data))


def reports() -> None:
    def timed(arguments: str) -> float:
        return best([COINCIDE, *arguments.split()]).seconds

    small = simulated("graded-200-3.csv", "--kind ordinal --units 200 --raters 3")
    print("\n| The whole `report` on | Time | Against | Its time | Result |\n|---|--:|---|--:|--:|")
    whole, base = timed(f"report {small}"), timed("--version")
    print(f"| 200 × 3 | {duration(whole)} | `--version` | {duration(base)} | +{duration(whole - base)} |")
    for name, file in (("the wide file", wide()), ("the long file", exported("labels-text-polars.csv"))):
        whole, base = timed(f"report {file}"), timed(f"estimate {file} -c alpha")
        print(f"| {name} | {duration(whole)} | `estimate -c alpha` | {duration(base)} | {whole / base:.1f}× |")


def label_sets() -> None:
    print("\n| Sets of labels | 2,000 units | 20,000 | 200,000 | Time grows |\n|---|" + "--:|" * 4)
    for metric in ("masi", "jaccard"):
        sizes = [exported(f"sets-{units}-polars.csv") for units in (2000, 20_000, 200_000)]
        times = [process(f"estimate {file} -c alpha:{metric} --separator ;")().seconds for file in sizes]
        growth = ", then ".join(f"{later / earlier:.1f}×" for earlier, later in itertools.pairwise(times))
        print(f"| `alpha:{metric}` |", " | ".join(map(duration, times)), f"| {growth} |")


class Outcome(NamedTuple):
    ratio: float
    shape: str
    ours: Timing
    theirs: Timing


def outcome(row: Row, trial: Trial) -> Outcome:
    """Time our side before and after the rivals', as the machine's speed drifts."""
    before = trial.ours()
    rivals = [rival() for rival in trial.rivals if rival]
    ours = min(before, trial.ours())
    for theirs in rivals:
        if row.tolerance is not None and not abs(ours.value - theirs.value) <= row.tolerance:
            sys.exit(f"{row.work}: we give {ours.value}, and {row.against} gives {theirs.value}")
    theirs = min(rivals)
    if trial.shape:
        print(f"{row.work}, {trial.shape}: {duration(ours.seconds)}, {duration(theirs.seconds)}", file=sys.stderr)
    return Outcome(theirs.seconds / ours.seconds, trial.shape, ours, theirs)


def times_as_fast(ratio: float) -> str:
    return f"{ratio:.{0 if ratio >= 10 else 2}f}×"


def main() -> None:
    wanted = "".join(sys.argv[1:])
    print("| Work | Against | Worst shape | Ours | Theirs | Ratio | Best | Our MB | Their MB |")
    print("|---|---|---|" + "--:|" * 6)
    for row in rows():
        if wanted not in row.work or not any(row.trials[0].rivals):
            continue
        outcomes = sorted(outcome(row, trial) for trial in row.trials)
        ratio, shape, ours, theirs = outcomes[0]
        times = [duration(ours.seconds), duration(theirs.seconds)]
        ratios = [times_as_fast(ratio), times_as_fast(outcomes[-1].ratio) if shape else ""]
        memory = [f"{ours.megabytes:.0f}", f"{theirs.megabytes:.0f}"]
        print("|", " | ".join([row.work, row.against, shape, *times, *ratios, *memory]), "|", flush=True)
    if wanted in "sets":
        label_sets()
    if wanted in "report":
        reports()


if __name__ == "__main__":
    main()
