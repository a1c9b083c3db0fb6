//! Each coefficient against a literal reading of its definition. An undefined one is NaN or infinite here.

use super::*;

/// Lists the ordered pairs of different indices.
fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (0..count).filter(move |&b| b != a).map(move |b| (a, b)))
}

fn ratio(numerator: f64, denominator: f64) -> f64 {
    const ROUNDING: f64 = 1e-10;
    if denominator > ROUNDING { numerator / denominator } else { f64::NAN }
}

/// The categories of some ratings, with weights between them.
pub struct Categories {
    pub values: Vec<f64>,
    weighting: Weighting,
}

pub struct Agreement {
    pub observed: f64,
    pub chance: f64,
}

impl Categories {
    pub fn of(rows: &Rows, weighting: Weighting) -> Self {
        let mut values: Vec<f64> = rows.iter().flatten().flatten().copied().collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        Self { values, weighting }
    }

    pub fn weight(&self, a: f64, b: f64) -> f64 {
        let range = self.values[self.values.len() - 1] - self.values[0];
        match self.weighting {
            _ if a == b => 1.0,
            Weighting::Unweighted => 0.0,
            Weighting::Linear => 1.0 - (a - b).abs() / range,
            Weighting::Quadratic => 1.0 - ((a - b) / range).powi(2),
        }
    }

    /// Returns `Σ_a Σ_b w(a, b) first(a) second(b)`.
    fn weighted_sum(&self, first: impl Fn(f64) -> f64, second: impl Fn(f64) -> f64) -> f64 {
        let mut sum = 0.0;
        for &a in &self.values {
            for &b in &self.values {
                sum += self.weight(a, b) * first(a) * second(b);
            }
        }
        sum
    }

    pub fn agreement(&self, model: Chance, rows: &Rows) -> Agreement {
        let units: Vec<Vec<f64>> = rows.iter().map(|unit| unit.iter().flatten().copied().collect()).collect();
        let within = |unit: &Vec<f64>| mean(pairs(unit.len()).map(|(a, b)| self.weight(unit[a], unit[b])));
        let observed = mean(units.iter().filter(|unit| unit.len() > 1).map(within));

        let share =
            |values: &[f64], category: f64| mean(values.iter().map(|&value| f64::from(value == category)));
        let pi = |category: f64| {
            mean(units.iter().filter(|unit| !unit.is_empty()).map(|unit| share(unit, category)))
        };
        let p = |rater: usize, category| {
            share(&rows.iter().filter_map(|unit| unit[rater]).collect::<Vec<_>>(), category)
        };
        let q = self.values.len() as f64;
        let t = self.weighted_sum(|_| 1.0, |_| 1.0);
        let chance = match model {
            Chance::Cohen | Chance::Conger => {
                mean(pairs(rows[0].len()).map(|(g, h)| self.weighted_sum(|a| p(g, a), |b| p(h, b))))
            }
            Chance::Scott | Chance::Fleiss => self.weighted_sum(pi, pi),
            Chance::Gwet => {
                t / (q * (q - 1.0)) * self.values.iter().map(|&a| pi(a) * (1.0 - pi(a))).sum::<f64>()
            }
            Chance::BrennanPrediger => t / (q * q),
            Chance::None => 0.0,
        };
        Agreement { observed, chance }
    }

    fn kappa(&self, model: Chance, rows: &Rows) -> f64 {
        let Agreement { observed, chance } = self.agreement(model, rows);
        ratio(observed - chance, 1.0 - chance)
    }
}

/// The complete units.
pub struct Scores(Vec<Vec<f64>>);

/// With the names of Shrout and Fleiss (1979).
pub struct MeanSquares {
    pub bms: f64,
    pub jms: f64,
    pub ems: f64,
    pub wms: f64,
}

impl Scores {
    pub fn of(rows: &Rows) -> Self {
        Self(complete(rows).iter().map(|unit| unit.iter().flatten().copied().collect()).collect())
    }

    pub fn n(&self) -> f64 {
        self.0.len() as f64
    }

    pub fn k(&self) -> f64 {
        self.0[0].len() as f64
    }

    fn raters(&self) -> std::ops::Range<usize> {
        0..self.0[0].len()
    }

    pub fn mean_of(&self, rater: usize) -> f64 {
        mean(self.0.iter().map(|unit| unit[rater]))
    }

    pub fn covariance(&self, g: usize, h: usize) -> f64 {
        mean(self.0.iter().map(|unit| unit[g] * unit[h])) - self.mean_of(g) * self.mean_of(h)
    }

    pub fn mean_squares(&self) -> MeanSquares {
        let n = self.n();
        let k = self.k();
        let grand = mean(self.0.concat());
        let total: f64 = self.0.concat().iter().map(|score| (score - grand).powi(2)).sum();
        let units: f64 = self.0.iter().map(|unit| k * (mean(unit.clone()) - grand).powi(2)).sum();
        let raters: f64 = self.raters().map(|rater| n * (self.mean_of(rater) - grand).powi(2)).sum();
        MeanSquares {
            bms: units / (n - 1.0),
            jms: raters / (k - 1.0),
            ems: (total - units - raters) / ((n - 1.0) * (k - 1.0)),
            wms: (total - units) / (n * (k - 1.0)),
        }
    }

    fn icc(&self, form: IccForm) -> f64 {
        let MeanSquares { bms, jms, ems, wms } = self.mean_squares();
        let n = self.n();
        let k = self.k();
        match form {
            IccForm::ICC1 => ratio(bms - wms, bms + (k - 1.0) * wms),
            IccForm::ICC2 => ratio(bms - ems, bms + (k - 1.0) * ems + k * (jms - ems) / n),
            IccForm::ICC3 => ratio(bms - ems, bms + (k - 1.0) * ems),
            IccForm::ICC1K => ratio(bms - wms, bms),
            IccForm::ICC2K => ratio(bms - ems, bms + (jms - ems) / n),
            IccForm::ICC3K => ratio(bms - ems, bms),
        }
    }

    fn cronbach(&self) -> f64 {
        let of_items: f64 = self.raters().map(|rater| self.covariance(rater, rater)).sum();
        let of_total = of_items + pairs(self.raters().len()).map(|(g, h)| self.covariance(g, h)).sum::<f64>();
        self.k() / (self.k() - 1.0) * (1.0 - ratio(of_items, of_total))
    }

    fn concordance(&self) -> f64 {
        let shift = self.mean_of(0) - self.mean_of(1);
        ratio(2.0 * self.covariance(0, 1), self.covariance(0, 0) + self.covariance(1, 1) + shift.powi(2))
    }

    fn kendall(&self, ties: Ties) -> f64 {
        let n = self.n();
        let k = self.k();
        let mut s = 0.0;
        let mut tie_correction = 0.0;
        for unit in &self.0 {
            let mut rank_sum = 0.0;
            for rater in self.raters() {
                let below = self.0.iter().filter(|other| other[rater] < unit[rater]).count() as f64;
                let t = self.0.iter().filter(|other| other[rater] == unit[rater]).count() as f64;
                rank_sum += below + (t + 1.0) / 2.0;
                // Each of a tie's t units adds its share.
                tie_correction += (t.powi(3) - t) / t;
            }
            s += (rank_sum - k * (n + 1.0) / 2.0).powi(2);
        }
        let untied = k * k * (n.powi(3) - n);
        let corrected = ratio(12.0 * s, untied - k * tie_correction);
        if ties == Ties::Corrected || corrected.is_nan() { corrected } else { 12.0 * s / untied }
    }
}

fn naive(sibling: Sibling, rows: &Rows) -> Option<f64> {
    let raters = rows[0].len();
    let whole = complete(rows);
    let value = match sibling {
        Sibling::Kappa(Chance::Cohen | Chance::Scott, _) | Sibling::Concordance if raters > 2 => f64::NAN,
        Sibling::Kappa(model @ (Chance::Cohen | Chance::Scott), weighting) => {
            Categories::of(rows, weighting).kappa(model, &whole)
        }
        Sibling::Kappa(model, weighting) => Categories::of(rows, weighting).kappa(model, rows),
        Sibling::PercentAgreement => {
            mean(whole.iter().map(|unit| f64::from(unit.iter().all(|value| *value == unit[0]))))
        }
        Sibling::Light => {
            let of_pair = |(g, h)| naive(COHEN, &rows.iter().map(|unit| vec![unit[g], unit[h]]).collect());
            mean(pairs(raters).filter_map(of_pair))
        }
        Sibling::KendallW(ties) => Scores::of(rows).kendall(ties),
        Sibling::Anova(form) | Sibling::Reml(form) => Scores::of(rows).icc(form),
        Sibling::Cronbach => Scores::of(rows).cronbach(),
        Sibling::Concordance => Scores::of(rows).concordance(),
    };
    value.is_finite().then_some(value)
}

/// Adds effects of units and raters, so that most variances are well above zero.
fn with_effects(mut rows: Rows) -> Rows {
    for (unit, scores) in rows.iter_mut().enumerate() {
        for (rater, score) in scores.iter_mut().enumerate() {
            *score = score.map(|score| score + (3 * unit + 4 * rater) as f64);
        }
    }
    rows
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn each_coefficient_equals_its_definition(rows in any_rows()) {
        for sibling in CLOSED_FORMS {
            same(sibling, value(sibling, &rows), naive(sibling, &rows));
        }
    }

    #[test]
    fn reml_equals_the_analysis_of_variance_where_that_has_no_negative_variance(rows in any_rows()) {
        let rows = with_effects(complete(&rows));
        for form in [IccForm::ICC1, IccForm::ICC2, IccForm::ICC3K] {
            let parts = fitted(Sibling::Anova(form), &rows).parts();
            let variances = [parts.unit_variance, parts.rater_variance, parts.residual_variance];
            if variances.into_iter().flatten().all(|variance| variance > 0.01) {
                let reml = Sibling::Reml(form);
                close(value(reml, &rows).unwrap(), naive(reml, &rows).unwrap(), 1e-6);
            }
        }
    }
}
