"""The same ratings as other programs save them. `exports.py NAME` writes the file of that name."""

import sys

import numpy as np
import polars as pl

UNITS = 1_000_000
RATERS = ["ana", "ben", "chloe", "dev", "eli"]


def ids(kind: str, count: int, rng: np.random.Generator) -> pl.Series:
    if kind == "serial":
        return pl.Series(np.arange(count))
    sparse = pl.Series(rng.choice(10**10, count, replace=False))
    if kind == "sparse":
        return sparse
    return pl.Series([f"doc-{number:09x}-{number % 97}" for number in sparse])


def wide(values: str, kind: str, rng: np.random.Generator) -> pl.DataFrame:
    scores = rng.normal(size=(UNITS, 1)) + 0.6 * rng.normal(size=(UNITS, len(RATERS)))
    if values in ("scores", "points"):
        frame = pl.DataFrame((50 + 10 * scores).round(4 if values == "scores" else 0), RATERS)
    else:
        grades = np.where(rng.random(scores.shape) < 0.15, np.nan, (3 + scores).round().clip(1, 5))
        frame = pl.DataFrame(grades, RATERS, nan_to_null=True).fill_nan(None).cast(pl.Int64)
    return frame.insert_column(0, ids(kind, UNITS, rng).alias("unit"))


def long(kind: str, rng: np.random.Generator) -> pl.DataFrame:
    """Five of 5,000 raters give one of 20 labels to each unit."""
    unit = np.repeat(np.arange(UNITS), 5)
    rater = (rng.integers(5000, size=(UNITS, 1)) + rng.integers(1, 1000, size=(UNITS, 5)).cumsum(1)).ravel() % 5000
    label = np.where(
        rng.random(len(unit)) < 0.8, rng.integers(20, size=UNITS)[unit], rng.integers(20, size=len(unit))
    )
    frame = pl.DataFrame({"unit": ids(kind, UNITS, rng).gather(unit), "rater": rater, "rating": label})
    return frame.with_columns(rater=pl.format("worker_{}", "rater"), rating=pl.format("topic {}", "rating"))


def repeats(kind: str, rng: np.random.Generator) -> pl.DataFrame:
    """Five raters score 100,000 units three times each. With gaps, a tenth of the rows are lost."""
    shape = (100_000, len(RATERS), 3)
    effects = [(10.0, (shape[0], 1, 1)), (2.0, (shape[1], 1)), (3.0, (*shape[:2], 1)), (2.5, shape)]
    scores = np.full(shape, 50.0) + sum(size * rng.normal(size=axes) for size, axes in effects)
    unit, rater, occasion = np.indices(shape).reshape(3, -1)
    frame = pl.DataFrame({"unit": unit, "rater": np.array(RATERS)[rater], "occasion": occasion + 1})
    frame = frame.with_columns(rating=scores.round(2).ravel())
    return frame.filter(rng.random(len(frame)) >= 0.1) if kind == "gaps" else frame


def label_sets(units: int, rng: np.random.Generator) -> pl.DataFrame:
    """Each of three raters keeps most of a unit's labels, about 4 of 200, and may add another."""

    def cell(labels: list[int]) -> str:
        chosen = {label for label in labels[1:] if rng.random() < 0.8} | {labels[0]}
        added = rng.integers(200, size=rng.poisson(0.6)).tolist()
        return ";".join(f"tag{label}" for label in sorted(chosen.union(added)))

    truths = [rng.integers(200, size=1 + rng.poisson(3)).tolist() for _ in range(units)]
    return pl.DataFrame({"unit": range(units)} | {rater: [cell(truth) for truth in truths] for rater in RATERS[:3]})


def save(frame: pl.DataFrame, writer: str, file: str) -> None:
    if writer == "polars":
        frame.write_csv(file)
    elif writer == "pandas":
        # A column with gaps becomes floats, so a grade is written as 3.0.
        frame.to_pandas().to_csv(file, index=False)
    else:
        # The bytes of R's write.csv(row.names = FALSE): quoted text, and a bare NA.
        quoted = frame.with_columns(('"' + pl.col(pl.String) + '"').name.keep()).rename(lambda name: f'"{name}"')
        quoted.write_csv(file, null_value="NA", quote_style="never")


def main(file: str) -> None:
    values, kind, writer = file.removesuffix(".csv").split("-")
    rng = np.random.default_rng(1)
    if values == "sets":
        frame = label_sets(int(kind), rng)
    elif values == "repeats":
        frame = repeats(kind, rng)
    elif values == "labels":
        frame = long(kind, rng).sample(fraction=1, shuffle=True, seed=1)
    elif values == "ordered":
        frame = long(kind, rng)
    else:
        frame = wide(values, kind, rng)
    save(frame, writer, file)


if __name__ == "__main__":
    main(sys.argv[1])
