"""The keywords of each command, for type checkers and editors. tests/keywords.py writes this file."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

Name = str | float
Path = str | PathLike[str]
Format = Literal["text", "markdown", "html", "latex", "json", "csv"]


class Reading(TypedDict, total=False):
    """How to read the ratings."""

    #: The level of measurement. Labels are nominal by default; numbers get every level, and no verdict.
    level: Literal["nominal", "ordinal", "interval", "ratio"]
    #: The permitted values in their order. Labels at an ordered level need them.
    categories: Name | Sequence[Name]
    #: The missing markers besides an empty cell, in place of the defaults. An empty list means none.
    missing: Name | Sequence[Name]
    #: What an empty cell means, if not missing: a value such as 0, or [] for no labels.
    blank: Name
    #: Replaces values before anything else. Replacing by an empty text makes a value missing.
    recode: str | Sequence[str] | Mapping[Any, Any]
    #: What to do with a value outside the categories, or a word among numbers; by default, refuse it.
    invalid: Literal["error", "missing"]
    #: What to do with labels that differ only in letter case; by default, merge all but single letters.
    case: Literal["fold", "keep"]
    #: The decimal mark, where the numbers leave it open.
    decimal: Literal["point", "comma"]
    #: Reads each cell as a set of labels with this text between them. With an empty text, a cell is one label.
    separator: Name
    #: How the table is arranged.
    layout: Literal["wide", "long", "raters-in-rows", "counts", "table", "label-studio"]
    #: The columns that together identify a unit. With an empty list each row is a unit, and the rows of several
    #: files are paired by position.
    unit_col: Name | Sequence[Name]
    #: The column that names the rater. With an empty name, the raters are anonymous.
    rater_col: Name
    #: The columns of ratings: variables of long data, categories of counts, or units beside raters in rows.
    value_col: Name | Sequence[Name]
    #: The raters to use: their columns in wide data, or else their names.
    raters: Name | Sequence[Name]
    #: The columns to leave out.
    ignore: Name | Sequence[Name]
    #: What a column's name encodes, from {variable}, {rater}, {occasion} and {unit}; for example
    #: {variable}_{rater}.
    names: Name
    #: Reads each run of this many columns as the raters of one variable.
    raters_per_variable: int
    #: The column that tells a rater's repeats apart. Raters are compared within an occasion, and a unit's
    #: occasions form one cluster. If empty, repeats are numbered in the order of their rows.
    occasion_col: Name
    #: The column that says how many units a row of wide or counts data stands for.
    frequency_col: Name
    #: What to do when a rater rated a unit twice; by default, ask.
    duplicates: Literal["error", "first", "last", "mean", "set"]
    #: Keeps the rows that meet every condition, each COL=VALUE or COL!=VALUE.
    where: str | Sequence[str] | Mapping[Any, Any]
    #: Gives one result for each value of this column.
    by: Name
    #: The column of units that were sampled together, such as one person's or one document's. By default it is
    #: the first of several unit columns that has ten values and repeats. Empty, it turns that off.
    cluster: Name
    #: The number of header rows. With 0, columns are named 1, 2, 3; with 2, variables stand above raters.
    header_rows: int
    #: The line on which the header starts.
    header_line: int
    #: The lines that hold the data, as FIRST:LAST. Either may be left out.
    rows: Name
    #: The sheet of a workbook, by name or by number from 1; or all, to read each as if it were a file.
    sheet: Name
    #: The delimiter of a text file: one character, or tab or space.
    delimiter: Name
    #: Whether quotation marks enclose the fields of a text file; by default they may.
    quotes: Literal["standard", "none"]
    #: The encoding of a text file without a byte-order mark, such as windows-1252; by default UTF-8.
    encoding: Name
    #: Counts Label Studio's predictions as raters, named by their models.
    predictions: bool
    #: What to do with Label Studio's ground truth; by default, ask.
    ground_truth: Literal["ignore", "keep", "rater"]
    #: A built-in data set in place of a file.
    example: Name
    #: A TOML file with reading options, and each variable's own.
    codebook: Path


class Estimating(TypedDict, total=False):
    """The coefficients and their intervals."""

    #: The coefficients, each NAME or NAME:VARIANT; by default all that fit the data and level.
    coefficient: Name | Sequence[Name]
    #: The interval methods, each giving a row. The default is auto.
    ci: str | Sequence[str]
    #: The confidence level; by default 0.95.
    confidence: float
    #: Which limits to estimate; by default both.
    sides: Literal["two-sided", "lower", "upper"]
    #: Whether intervals speak of these raters, the default, or of others like them.
    rater_sampling: Literal["fixed", "random"]
    #: The number of bootstrap replicates; by default 999.
    replicates: int
    #: The seed of all random numbers; by default 1.
    seed: int
    #: By how much ratings may differ and still count towards percent agreement.
    tolerance: float
    #: The ends of a bipolar scale; by default its smallest and largest value.
    poles: float | Sequence[float]
    #: The length of a circular scale; by default its range plus 1.
    period: float
    #: Keeps the intraclass correlations of this model.
    icc_model: Literal["one-way", "two-way"]
    #: Keeps the intraclass correlations of this definition.
    icc_definition: Literal["agreement", "consistency"]
    #: Keeps the intraclass correlations of this unit.
    icc_unit: Literal["single", "average"]
    #: The distances of the custom variants: a square table with labels on its rows and columns.
    distances: Path
    #: The number of threads; by default one for each core.
    threads: int


class ReportOptions(Reading, Estimating, total=False):
    """The keywords of ``report``."""

    #: Fails if a variable's lower limit is below this.
    require: float


class EstimateOptions(Reading, Estimating, total=False):
    """The keywords of ``estimate``."""


class AlphaOptions(Reading, Estimating, total=False):
    """The keywords of ``alpha``."""

    #: The table to show, and to write as CSV. With all, each is built in full.
    table: Literal["summary", "categories", "units", "rows", "coincidences", "distances", "all"]


class DiagnoseOptions(Reading, Estimating, total=False):
    """The keywords of ``diagnose``."""

    #: The table to show, and to write as CSV. With all, each is built in full.
    table: Literal["raters", "pairs", "categories", "confusions", "units", "all"]


class MeasureOptions(Reading, Estimating, total=False):
    """The keywords of ``measure``."""

    #: The numbers of raters in the table of means; by default 1, 2, 3 and 5.
    mean_raters: int | Sequence[int]
    #: The numbers of scores from each rater in that table; by default 1, 2 and 3.
    mean_repeats: int | Sequence[int]


class CompareOptions(Reading, Estimating, total=False):
    """The keywords of ``compare``."""

    #: What to compare; by default the coefficients if several are named, else groups, else variables.
    between: Literal["coefficients", "groups", "variables"]


class JudgeOptions(Reading, Estimating, total=False):
    """The keywords of ``judge``."""

    #: The raters on trial. All other raters are the panel.
    candidate: Name | Sequence[Name]
    #: How much less often than a rater a candidate may win, for being cheaper; by default 0.1. Calderon,
    #: Reichart and Dror suggest 0.2 against experts, 0.15 against skilled raters and 0.1 against a crowd.
    epsilon: float


class SimulateOptions(Estimating, total=False):
    """The keywords of ``simulate``."""

    #: The kind of values; by default categorical.
    kind: Literal["categorical", "ordinal", "continuous"]
    #: The number of units; by default 100.
    units: int
    #: The number of raters; by default 3.
    raters: int
    #: How many raters, drawn at random, rate each unit; by default all.
    ratings_per_unit: int
    #: The categories' true shares, in any proportion.
    shares: float | Sequence[float]
    #: The number of categories with equal shares; by default 2, or 5 if ordinal.
    categories: int
    #: The share of the second of two categories.
    prevalence: float
    #: How often a rater gives the true category. A miss is any other, or if ordinal a neighbour.
    accuracy: float
    #: The population's alpha before any bias, spread, ceiling or hard unit, in place of accuracy; by default
    #: 0.8.
    reliability: float
    #: How far the raters lean, evenly from -bias to bias. For scores it is in standard deviations. For
    #: categories it is the chance of giving the first, or the last, without looking.
    bias: float
    #: The chance that a rating is missing.
    gaps: float
    #: The units in each cluster. A unit has its cluster's true value half of the time, and a rater makes the
    #: cluster's error as often.
    cluster_size: int
    #: The shape of continuous ratings; by default normal. Grades can have guesses.
    noise: Literal["normal", "heavy", "lognormal", "outliers", "skewed", "guesses"]
    #: The share of the ratings at the top of the scale: in the top grade, or cut off if scores are normal.
    ceiling: float
    #: The share of the units that are hard: an error has nine times the variance there, or a miss nine times
    #: the chance, up to that of a guess.
    hard_units: float
    #: The standard deviation between raters, who are drawn afresh for each study: of their offsets for scores,
    #: and else of their chance to give the true value.
    rater_spread: float
    #: Varies units, raters, ratings-per-unit, categories, prevalence, accuracy, reliability, bias, gaps,
    #: cluster-size, ceiling, hard-units or rater-spread.
    sweep: str | Sequence[str] | Mapping[Any, Any]
    #: The studies to simulate at each value; by default 1,000.
    repeats: int
    #: The level of measurement. Labels are nominal by default; numbers get every level, and no verdict.
    level: Literal["nominal", "ordinal", "interval", "ratio"]


class PlanOptions(Reading, Estimating, total=False):
    """The keywords of ``plan``."""

    #: The greatest width of the interval, from limit to limit.
    width: float
    #: The threshold that the lower limit should reach.
    above: float
    #: The chance of meeting the goal; by default 0.8.
    probability: float
    #: For an intraclass correlation, the reliability wanted for the mean of several raters' scores.
    average: float
    #: The kind of values; by default categorical.
    kind: Literal["categorical", "ordinal", "continuous"]
    #: How many raters, drawn at random, rate each unit; by default all.
    ratings_per_unit: int
    #: The categories' true shares, in any proportion.
    shares: float | Sequence[float]
    #: The share of the second of two categories.
    prevalence: float
    #: How often a rater gives the true category. A miss is any other, or if ordinal a neighbour.
    accuracy: float
    #: The population's alpha before any bias, spread, ceiling or hard unit, in place of accuracy; by default
    #: 0.8.
    reliability: float
    #: How far the raters lean, evenly from -bias to bias. For scores it is in standard deviations. For
    #: categories it is the chance of giving the first, or the last, without looking.
    bias: float
    #: The chance that a rating is missing.
    gaps: float
    #: The units in each cluster. A unit has its cluster's true value half of the time, and a rater makes the
    #: cluster's error as often.
    cluster_size: int
    #: The shape of continuous ratings; by default normal. Grades can have guesses.
    noise: Literal["normal", "heavy", "lognormal", "outliers", "skewed", "guesses"]
    #: The share of the ratings at the top of the scale: in the top grade, or cut off if scores are normal.
    ceiling: float
    #: The share of the units that are hard: an error has nine times the variance there, or a miss nine times
    #: the chance, up to that of a guess.
    hard_units: float
    #: The standard deviation between raters, who are drawn afresh for each study: of their offsets for scores,
    #: and else of their chance to give the true value.
    rater_spread: float
