//! Error and bias that change with the score.

use coincide_inference::weighted;
use coincide_siblings::{BlandAltman, Cell, Cells};

use super::line::Line;
use crate::findings::{AtScore, FALSE_ALARM, Finding};

/// The error of the higher scores must be this many times that of the lower, or the reverse.
const SMALLEST_GROWTH: f64 = 1.3;
/// A bias that is less correlated with the score hardly changes the limits of agreement.
const SMALLEST_CORRELATION: f64 = 0.15;
/// A flatter slope is rounding.
const SMALLEST_SLOPE: f64 = 1e-9;
/// The two-sided level at which unequal errors are ruled out as the cause of a slope.
const BEYOND_UNEQUAL_ERRORS: f64 = 0.05;
/// A rater with fewer shared units gets no line of their own, which would explain their errors away.
const UNITS_FOR_A_LINE: f64 = 10.0;

/// A pair's bias that changes with the score.
pub(super) struct BiasTrend {
    raters: [String; 2],
    low: AtScore,
    high: AtScore,
    is_ratio: bool,
    p_value: f64,
}

/// Regresses the differences on the means (Bland and Altman 1999). A rater with larger errors alone gives that
/// line a slope. So the differences must also follow the scores of the rater who uses less of the scale, which
/// errors can only work against.
pub(super) fn of_bias(pair: &BlandAltman, cells: &Cells, raters: &[String; 2]) -> Option<BiasTrend> {
    let line = Line::fit(pair.means(), pair.differences(), pair.sampling())?;
    let is_large = line.slope.abs() > SMALLEST_SLOPE && line.correlation().abs() >= SMALLEST_CORRELATION;
    if !is_large || line.p_value >= FALSE_ALARM {
        return None;
    }
    let way = line.slope.signum();
    let of_flatter_rater = |(mean, difference): (&f64, &f64)| mean - way * difference / 2.0;
    let scores: Vec<f64> = pair.means().iter().zip(pair.differences()).map(of_flatter_rater).collect();
    let cautious = Line::fit(&scores, pair.differences(), pair.sampling())?;
    if way * cautious.slope <= 0.0 || cautious.p_value >= BEYOND_UNEQUAL_ERRORS {
        return None;
    }
    let at = |end: fn(f64, f64) -> f64| {
        let score = pair.means().iter().copied().fold(line.x.mean, end);
        AtScore { score: cells.raw(score), value: cells.raw(line.at(score)) }
    };
    Some(BiasTrend {
        raters: raters.clone(),
        low: at(f64::min),
        high: at(f64::max),
        is_ratio: cells.are_logarithms(),
        p_value: line.p_value,
    })
}

/// Names the clearest of the trends that Bonferroni's rule leaves, and counts the others.
pub(super) fn clearest(mut trends: Vec<BiasTrend>, tests: usize) -> Option<Finding> {
    trends.retain(|trend| trend.p_value < FALSE_ALARM / tests as f64);
    let more_pairs = trends.len().saturating_sub(1) as u64;
    let BiasTrend { raters, low, high, is_ratio, .. } =
        trends.into_iter().min_by(|a, b| a.p_value.total_cmp(&b.p_value))?;
    Some(Finding::ProportionalBias { raters, low, high, is_ratio, more_pairs })
}

/// Finds error that grows with the score. Where limits are ratios, it also finds error that does not.
pub(super) fn of_error(cells: &Cells, logarithms: Option<&Cells>) -> Option<Finding> {
    let growing = ErrorTrend::of(cells)
        .filter(|trend| trend.slope > 0.0 && trend.above > SMALLEST_GROWTH * trend.below);
    if let Some(ErrorTrend { middle, below, above, .. }) = growing {
        return Some(Finding::GrowingError {
            middle: cells.raw(middle),
            below: cells.raw(below),
            above: cells.raw(above),
            has_ratios: logarithms.is_some(),
        });
    }
    let logarithms = logarithms?;
    let ErrorTrend { middle, below, above, slope } = ErrorTrend::of(logarithms)?;
    (slope < 0.0 && below > SMALLEST_GROWTH * above).then(|| Finding::ConstantError {
        middle: logarithms.raw(middle),
        below: logarithms.raw(below),
        above: logarithms.raw(above),
    })
}

/// A sure slope of the units' standard deviations on their mean scores.
struct ErrorTrend {
    slope: f64,
    /// The mean score.
    middle: f64,
    /// The root mean square of the standard deviations of the units below it.
    below: f64,
    above: f64,
}

impl ErrorTrend {
    fn of(cells: &Cells) -> Option<Self> {
        let habits = Habit::of_each(cells);
        let mut subjects = Vec::new();
        let mut levels = Vec::new();
        let mut deviations = Vec::new();
        for (subject, _) in weighted(cells.frequencies()) {
            let own = cells.of(subject);
            let scores: u32 = own.iter().map(|cell| cell.repeats).sum();
            if scores < 2 {
                continue;
            }
            let level = level_of(own);
            let squares_of = |cell: &Cell| {
                let habit = if own.len() > 1 { habits[cell.rater as usize].at(level) } else { 0.0 };
                cell.squares + f64::from(cell.repeats) * (cell.mean - level - habit).powi(2)
            };
            subjects.push(subject as u32);
            levels.push(level);
            deviations.push((own.iter().map(squares_of).sum::<f64>() / f64::from(scores - 1)).sqrt());
        }
        let sampling = cells.sampling().of_some(&subjects);
        let line = Line::fit(&levels, &deviations, &sampling)?;
        if line.p_value >= FALSE_ALARM || line.slope.abs() <= SMALLEST_SLOPE {
            return None;
        }
        let middle = line.x.mean;
        let typical = |is_above: bool| {
            let units = (0..levels.len()).filter(|&unit| (levels[unit] > middle) == is_above);
            let weight = |unit: usize| sampling.frequency(unit) as f64;
            let squares: f64 = units.clone().map(|unit| weight(unit) * deviations[unit].powi(2)).sum();
            (squares / units.map(weight).sum::<f64>()).sqrt()
        };
        Some(Self { slope: line.slope, middle, below: typical(false), above: typical(true) })
    }
}

fn level_of(cells: &[Cell]) -> f64 {
    cells.iter().map(|cell| cell.mean).sum::<f64>() / cells.len() as f64
}

/// The line of a rater's deviations on the units' levels, by running means. It is bias, and not error.
#[derive(Clone, Copy, Default)]
struct Habit {
    units: f64,
    level: f64,
    deviation: f64,
    squares: f64,
    products: f64,
}

impl Habit {
    fn of_each(cells: &Cells) -> Vec<Self> {
        let mut habits = vec![Self::default(); cells.rater_count()];
        for (subject, frequency) in weighted(cells.frequencies()) {
            let own = cells.of(subject);
            let level = level_of(own);
            if own.len() > 1 {
                for cell in own {
                    habits[cell.rater as usize].add(level, cell.mean - level, frequency);
                }
            }
        }
        habits
    }

    fn add(&mut self, level: f64, deviation: f64, frequency: f64) {
        self.units += frequency;
        let share = frequency / self.units;
        let gap = level - self.level;
        self.level += share * gap;
        self.deviation += share * (deviation - self.deviation);
        self.squares += frequency * gap * (level - self.level);
        self.products += frequency * gap * (deviation - self.deviation);
    }

    fn at(&self, level: f64) -> f64 {
        if self.units < UNITS_FOR_A_LINE || self.squares == 0.0 {
            return 0.0;
        }
        self.deviation + self.products / self.squares * (level - self.level)
    }
}
