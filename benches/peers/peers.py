"""Time each job here and in its fastest peer, check that the numbers agree, and print the ratios."""

import csv
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from measure import COINCIDE, DATA, ROOT, Command, best, duration, run, simulated

HERE = Path(__file__).parent
RSCRIPT = ROOT / "target/peers/r/bin/Rscript"


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    value: float


Side = Callable[[], Timing]


class Row(NamedTuple):
    work: str
    against: str
    ours: Side
    theirs: Side | None
    # By how much the numbers may differ; bootstraps draw different replicates.
    tolerance: float | None = 1e-9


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


def wide() -> str:
    return simulated("wide.csv", "--kind ordinal --units 1000000 --raters 5 --gaps 0.1 --reliability 0.7")


def long() -> str:
    if not (DATA / "long.csv").exists():
        simulated("sorted.csv", "--categories 20 --units 1000000 --raters 5000 --ratings-per-unit 5")
        shuffle = "import polars; polars.read_csv('sorted.csv').sample(fraction=1, shuffle=True, seed=1)"
        subprocess.run([sys.executable, "-c", shuffle + ".write_csv('long.csv')"], cwd=DATA, check=True)
    return "long.csv"


def rows() -> Iterator[Row]:
    def library(name: str, file: str) -> Side:
        return self_timed([COINCIDE.with_name("job"), name, file])

    def graded(units: int, raters: int) -> str:
        return simulated(f"graded-{units}-{raters}.csv", f"--kind ordinal --units {units} --raters {raters}")

    scores = simulated("scores.csv", "--kind continuous --units 200000 --raters 5 --bias 0.2")
    amounts = simulated("amounts.csv", "--kind continuous --noise lognormal --units 10000 --raters 5")
    crowd = simulated("crowd.csv", "--kind continuous --units 20000 --raters 500 --ratings-per-unit 5 --bias 0.5")
    file, pair, five, small = wide(), graded(1_000_000, 2), graded(1_000_000, 5), graded(10_000, 5)
    ours = process(f"estimate {file} -c alpha:nominal")
    yield Row("Wide file to alpha", "polars and krippendorff", ours, python("read", file))
    ours = process(f"estimate {long()} -c alpha")
    yield Row("Long file to alpha", "a polars group-by", ours, python("group-by", long()))
    for level in ("nominal", "ordinal", "interval", "ratio"):
        theirs = python(f"krippendorff {level}", file)
        yield Row(f"Wide array to {level} alpha", "krippendorff", library(level, file), theirs)
    ours = process(f"estimate {small} -c alpha:nominal --ci percentile", "lower")
    yield Row("999 replicates, 10,000 × 5", "krippendorff in a loop", ours, python("loop", small), 2e-3)
    ours, theirs = library("bootstrap", scores), python("sums", scores)
    yield Row("999 replicates, 200,000 × 5 continuous", "numpy over unit sums", ours, theirs, 3e-4)
    yield Row("Cohen's kappa, 1M × 2", "scikit-learn", library("cohen", pair), python("cohen", pair))
    yield Row("Fleiss' kappa, 1M × 5", "statsmodels", library("fleiss", five), python("fleiss", five))
    yield Row("Kendall's W, 200,000 × 5", "DescTools", library("kendall", scores), r("kendall", scores))
    yield Row("Six ICCs, 200,000 × 5", "pingouin", library("icc", scores), python("icc", scores))
    ours, theirs = library("icc-loaded", scores), python("var", scores)
    yield Row("Six ICCs, already loaded", "numpy's `var()`", ours, theirs, None)
    yield Row("REML, 20,000 units, 500 raters", "lme4", library("reml", crowd), r("reml", crowd), 1e-4)
    ours, theirs = library("ratio", amounts), python("blocked", amounts)
    yield Row("Ratio alpha, 10,000 × 5 continuous", "a blocked sum in numpy", ours, theirs)
    for units, size in ((1_000_000, "1M"), (50, "50")):
        gappy = file if units > 50 else graded(units, 5)
        for name, against, job, peer, data in (
            ("alpha", "krippendorff", "alpha", "krippendorff nominal", gappy),
            ("Cohen's kappa", "scikit-learn", "cohen:unweighted", "cohen", graded(units, 2)),
            ("Fleiss' kappa", "statsmodels", "fleiss:unweighted", "fleiss", graded(units, 5)),
        ):
            ours = python(f"coincide {job}", data)
            yield Row(f"From Python: {name}, {size} units", against, ours, python(peer, data))


def reports() -> None:
    def timed(arguments: str) -> float:
        return best([COINCIDE, *arguments.split()]).seconds

    small = simulated("graded-200-3.csv", "--kind ordinal --units 200 --raters 3")
    print("\n| The whole `report` on | Time | Against | Its time | Result |\n|---|--:|---|--:|--:|")
    whole, base = timed(f"report {small}"), timed("--version")
    print(f"| 200 × 3 | {duration(whole)} | `--version` | {duration(base)} | +{duration(whole - base)} |")
    for name, file in (("the wide file", wide()), ("the long file", long())):
        whole, base = timed(f"report {file}"), timed(f"estimate {file} -c alpha")
        print(f"| {name} | {duration(whole)} | `estimate -c alpha` | {duration(base)} | {whole / base:.1f}× |")


def main() -> None:
    wanted = "".join(sys.argv[1:])
    print("| Work | Against | Ours | Theirs | Ratio | Our MB | Their MB |\n|---|---|" + "--:|" * 5)
    for row in rows():
        if row.theirs is None or wanted not in row.work:
            continue
        ours, theirs = row.ours(), row.theirs()
        if row.tolerance is not None and not abs(ours.value - theirs.value) <= row.tolerance:
            sys.exit(f"{row.work}: we give {ours.value}, and {row.against} gives {theirs.value}")
        ratio = theirs.seconds / ours.seconds
        result = f"{ratio:.{0 if ratio >= 10 else 2}f}×"
        cells = [row.work, row.against, duration(ours.seconds), duration(theirs.seconds), result]
        print("|", " | ".join(cells), f"| {ours.megabytes:.0f} | {theirs.megabytes:.0f} |", flush=True)
    if wanted in "report":
        reports()


if __name__ == "__main__":
    main()
