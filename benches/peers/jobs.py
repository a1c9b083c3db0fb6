"""The jobs in Python. `jobs.py NAME FILE` prints the best time, without start-up, and the number."""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

Job = Callable[[], Any]


def table(file: str) -> Any:
    """Read the raters' columns alone, which spares polars the ids."""
    return pl.scan_csv(file, null_values="NA").drop("unit").collect().to_numpy()


def array(file: str) -> Any:
    return np.ascontiguousarray(table(file))


def two_variances(scores: Any) -> float:
    return float(1 - scores.var(1, ddof=1).mean() / scores.var(ddof=1))


def alpha(ratings: Any, level: Any = "nominal") -> float:
    import krippendorff

    return float(krippendorff.alpha(ratings.T, level_of_measurement=level))


def of_label_totals(total: Any, apart: Any) -> float:
    return float(1 - (total.sum() - 1) * apart.sum() / (total.sum() ** 2 - (total**2).sum()))


def grouped_alpha(rows: pl.LazyFrame) -> float:
    """Nominal alpha from the counts of each unit's labels."""
    counts = rows.select("unit", "rating").group_by("unit", "rating").agg(n=pl.len().cast(pl.Float64))
    pairable = counts.with_columns(m=pl.col("n").sum().over("unit")).filter(pl.col("m") > 1)
    n, m = pl.col("n"), pl.col("m")
    labels = pairable.group_by("rating").agg(n.sum(), apart=(n * (m - n) / (m - 1)).sum()).collect()
    return of_label_totals(labels["n"].to_numpy(), labels["apart"].to_numpy())


def duckdb_alpha(file: str) -> float:
    import duckdb

    query = """
        with counts as (select unit, rating, count(*)::double as n from read_csv(?) group by all),
        sizes as (select unit, sum(n) as m from counts group by all)
        select sum(n) as total, sum(n * (m - n) / (m - 1)) as apart
        from counts join sizes using (unit) where m > 1 group by rating"""
    labels = duckdb.execute(query, [file]).fetchnumpy()
    return of_label_totals(labels["total"], labels["apart"])


def looped_bootstrap(ratings: Any) -> float:
    rng = np.random.default_rng(1)
    replicates = [alpha(ratings[rng.integers(len(ratings), size=len(ratings))]) for _ in range(999)]
    return float(np.quantile(replicates, 0.025))


def summed_bootstrap(ratings: Any) -> float:
    """Interval alpha of complete data needs only each unit's sum and sum of squares."""
    (units, m), rng = ratings.shape, np.random.default_rng(1)
    sums, squares = ratings.sum(1), (ratings**2).sum(1)
    per_unit, n = np.stack([sums, squares, (m * squares - sums**2) / (m - 1)]), units * m
    replicates = []
    for _ in range(999):
        total, square, within = per_unit @ np.bincount(rng.integers(units, size=units), minlength=units)
        replicates.append(1 - (n - 1) * within / (n * square - total**2))
    return float(np.quantile(replicates, 0.025))


def blocked_ratio(ratings: Any) -> float:
    def distances(a: Any, b: Any) -> Any:
        quotient = (a - b) / (a + b)
        return np.vdot(quotient, quotient)

    values, m, block = ratings.ravel(), ratings.shape[1], 4
    expected = 0.0
    for start in range(0, len(values), block):
        rows = values[start : start + block, None]
        expected += distances(rows, rows.T) + 2 * distances(rows, values[None, start + block :])
    observed = distances(ratings[:, :, None], ratings[:, None, :]) / (m - 1)
    return float(1 - (len(values) - 1) * observed / expected)


def pingouin_icc(ratings: Any) -> Job:
    import pandas
    import pingouin

    frame = pandas.DataFrame(ratings).reset_index().melt("index", var_name="rater")
    return lambda: pingouin.intraclass_corr(frame, "index", "rater", "value")["ICC"].iloc[1]


def of_frame(library: str, file: str) -> Job:
    frame = pl.read_csv(file)
    if library == "group-by":
        return lambda: grouped_alpha(frame.lazy())
    import coincide

    data = frame if library == "polars" else frame.to_pandas()
    return lambda: coincide.alpha(data).estimate


def mean_squares(file: str) -> float:
    """The inter-rater ICC of a balanced design with repeats."""
    score = pl.col("rating")
    cells = pl.scan_csv(file).group_by("unit", "rater").agg(score.mean(), within=score.var(), m=pl.len()).collect()
    units, raters = (cells.group_by(key).agg(score.mean())["rating"].to_numpy() for key in ("unit", "rater"))
    n, k, m = len(units), len(raters), cells["m"][0]
    squares = cells["rating"].to_numpy().var() - units.var() - raters.var()
    error = n * k * squares / ((n - 1) * (k - 1))
    u = units.var(ddof=1) - error / k
    r = raters.var(ddof=1) - error / n
    return float(u / (u + r + error + (1 - 1 / m) * cells["within"].to_numpy().mean()))


def prepare(name: str, file: str) -> Job:
    match name.split():
        case ["read"]:
            return lambda: alpha(table(file))
        case ["read", "variances"]:
            return lambda: two_variances(table(file))
        case ["group-by"]:
            return lambda: grouped_alpha(pl.scan_csv(file))
        case ["duckdb"]:
            return lambda: duckdb_alpha(file)
        case ["mean", "squares"]:
            return lambda: mean_squares(file)
        case ["measure"]:
            import coincide

            return lambda: coincide.measure(file, occasion_col="occasion").row("icc-inter").estimate
        case ["frame", library]:
            return of_frame(library, file)
    ratings = array(file)
    match name.split():
        case ["coincide", "alpha", level]:
            import coincide

            return lambda: coincide.alpha(ratings, level=level).estimate
        case ["coincide", "iccs"]:
            import coincide

            six = "icc1,icc2,icc3,icc1k,icc2k,icc3k"
            return lambda: coincide.estimate(ratings, coefficient=six, ci="classic")[1].estimate
        case ["coincide", coefficient]:
            import coincide

            return lambda: coincide.estimate(ratings, coefficient=coefficient, ci="none")[0].estimate
        case ["cohen"]:
            from sklearn.metrics import cohen_kappa_score

            first, second = ratings.T.copy()
            return lambda: cohen_kappa_score(first, second)
        case ["fleiss"]:
            from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

            return lambda: fleiss_kappa(aggregate_raters(ratings)[0])
        case ["icc"]:
            return pingouin_icc(ratings)
        case ["krippendorff", level]:
            return lambda: alpha(ratings, level)
    others: dict[str, Callable[[Any], Any]] = {
        "loop": looped_bootstrap,
        "sums": summed_bootstrap,
        "blocked": blocked_ratio,
        "var": np.var,
        "variances": two_variances,
    }
    return lambda: others[name](ratings)


def main() -> None:
    job, times = prepare(sys.argv[1], sys.argv[2]), list[float]()
    while sum(times) < 1 or (len(times) < 3 and sum(times) < 8):
        start = time.perf_counter()
        value = job()
        times.append(time.perf_counter() - start)
    print(min(times), float(value))


if __name__ == "__main__":
    main()
