//! The sums that the likelihood depends on. Units of one size share their covariance, so they are summed once.

use coincide_metrics::Stop;
use ndarray::Array2;

/// A score, and how many of a unit's raters gave it.
#[derive(Clone, Copy)]
pub(super) struct Score {
    pub value: f64,
    pub count: f64,
}

/// One unit's scores about their mean. That is taken from the first, so that equal scores deviate by exactly zero.
pub(super) struct Spread {
    pub first: f64,
    pub mean_above_first: f64,
    pub squares: f64,
}

impl Spread {
    pub fn of(scores: &[Score], size: f64) -> Self {
        let first = scores[0].value;
        let mean_above_first =
            scores.iter().map(|score| score.count * (score.value - first)).sum::<f64>() / size;
        let squares =
            scores.iter().map(|score| score.count * (score.value - first - mean_above_first).powi(2)).sum();
        Self { first, mean_above_first, squares }
    }
}

/// Sums over the units of one size.
#[derive(Debug)]
pub(super) struct SizeClass {
    /// m.
    pub size: f64,
    pub units: f64,
    /// The sum of the units' mean scores.
    pub means: f64,
    /// The sum of their squares.
    pub squared_means: f64,
    /// The same over the units that each rater rated.
    pub by_rater: Vec<RaterInClass>,
    pub shared: Vec<SharedUnits>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct RaterInClass {
    pub units: f64,
    pub means: f64,
}

/// How many units two raters both rated. The two may be the same.
#[derive(Debug)]
pub(super) struct SharedUnits {
    pub earlier: u32,
    pub later: u32,
    pub units: f64,
}

/// Sums over all of one rater's scores.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct RaterSums {
    pub scores: f64,
    /// The sum of their deviations from their units' means.
    pub deviations: f64,
}

#[derive(Debug)]
pub(super) struct Design {
    /// The first score, which is taken from all.
    origin: Option<f64>,
    pub classes: Vec<SizeClass>,
    /// The sum of the squared deviations of the scores from their units' means.
    pub within_squares: f64,
    /// Empty in the one-way model.
    pub raters: Vec<RaterSums>,
    pub stop: Stop,
}

/// Sums units that arrive in order of their size.
pub(super) struct DesignBuilder {
    design: Design,
    /// The units of the latest class that each two raters share, at `[earlier, later]`.
    shared: Array2<f64>,
}

impl DesignBuilder {
    pub fn new(raters: usize, stop: Stop) -> Self {
        let design = Design {
            origin: None,
            classes: Vec::new(),
            within_squares: 0.0,
            raters: vec![RaterSums::default(); raters],
            stop,
        };
        Self { design, shared: Array2::zeros((raters, raters)) }
    }

    /// Adds `frequency` units of `size` scores. In the two-way model, `raters` gave them, in order.
    pub fn add(&mut self, size: f64, scores: &[Score], raters: &[u32], frequency: f64) {
        if self.design.classes.last().is_none_or(|class| class.size != size) {
            self.close_class();
            let by_rater = vec![RaterInClass::default(); self.design.raters.len()];
            self.design.classes.push(SizeClass {
                size,
                units: 0.0,
                means: 0.0,
                squared_means: 0.0,
                by_rater,
                shared: Vec::new(),
            });
        }
        let Some(class) = self.design.classes.last_mut() else { return };

        let spread = Spread::of(scores, size);
        let mean = spread.first - *self.design.origin.get_or_insert(spread.first) + spread.mean_above_first;
        class.units += frequency;
        class.means += frequency * mean;
        class.squared_means += frequency * mean.powi(2);
        self.design.within_squares += frequency * spread.squares;

        for (index, (&rater, score)) in raters.iter().zip(scores).enumerate() {
            let overall = &mut self.design.raters[rater as usize];
            overall.scores += frequency;
            overall.deviations += frequency * (score.value - spread.first - spread.mean_above_first);
            let in_class = &mut class.by_rater[rater as usize];
            in_class.units += frequency;
            in_class.means += frequency * mean;
            for &later in &raters[index..] {
                self.shared[[rater as usize, later as usize]] += frequency;
            }
        }
    }

    /// Moves the shared units into the latest class, as a list without the zeros.
    fn close_class(&mut self) {
        let Some(class) = self.design.classes.last_mut() else { return };
        let raters = 0..class.by_rater.len() as u32;
        let active: Vec<u32> = raters.filter(|&rater| class.by_rater[rater as usize].units > 0.0).collect();
        for (index, &earlier) in active.iter().enumerate() {
            for &later in &active[index..] {
                let units = std::mem::take(&mut self.shared[[earlier as usize, later as usize]]);
                if units > 0.0 {
                    class.shared.push(SharedUnits { earlier, later, units });
                }
            }
        }
    }

    pub fn finish(mut self) -> Design {
        self.close_class();
        self.design
    }
}

impl Design {
    fn sum(&self, of_class: impl Fn(&SizeClass) -> f64) -> f64 {
        self.classes.iter().map(of_class).sum()
    }

    pub fn units(&self) -> f64 {
        self.sum(|class| class.units)
    }

    pub fn ratings(&self) -> f64 {
        self.sum(|class| class.size * class.units)
    }

    pub fn active_raters(&self) -> impl Iterator<Item = &RaterSums> {
        self.raters.iter().filter(|rater| rater.scores > 0.0)
    }

    /// Returns the harmonic mean of the ratings per unit.
    pub fn harmonic_size(&self) -> f64 {
        self.units() / self.sum(|class| class.units / class.size)
    }

    /// Returns the mean of the units' means, after each rater's offset is taken from their scores.
    pub fn mean_of_units_without(&self, offsets: &[f64]) -> f64 {
        let of_class = |class: &SizeClass| {
            let raters = class.by_rater.iter().zip(offsets);
            class.means - raters.map(|(rater, offset)| rater.units * offset).sum::<f64>() / class.size
        };
        self.origin.unwrap_or(0.0) + self.sum(of_class) / self.units()
    }

    pub fn variance_of_unit_means(&self) -> f64 {
        let n = self.units();
        (self.sum(|class| class.squared_means) - self.sum(|class| class.means).powi(2) / n) / (n - 1.0)
    }

    /// Returns about the total sum of squares, as a yardstick. It is zero only if all scores are equal.
    pub fn total_squares(&self) -> f64 {
        self.within_squares + self.variance_of_unit_means() * self.ratings()
    }
}
