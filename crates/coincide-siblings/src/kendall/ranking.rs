//! W by its definition: `12 S / (k² (n³ - n) - k Σ (t³ - t))`.

use coincide_inference::Undefined;

use super::orders::{Order, Orders};

/// Whether the denominator of W allows for tied ranks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Ties {
    /// It does, so that raters who agree completely reach 1.
    #[default]
    Corrected,
    /// It does not.
    Uncorrected,
}

/// One rater's ranks. Here every rank is less the mean rank, (n + 1)/2.
#[derive(Debug)]
pub(super) struct Ranks {
    /// t: the units in each group of ties. An untied unit is a group of 1.
    pub tie_sizes: Vec<f64>,
    /// The rank that each group's units share.
    pub of_groups: Vec<f64>,
}

impl Ranks {
    fn new(order: &Order, frequencies: &[f64], n: f64) -> Self {
        let mut tie_sizes = vec![0.0; order.groups];
        for (&group, frequency) in order.group_of_row.iter().zip(frequencies) {
            tie_sizes[group as usize] += frequency;
        }
        let mut below = 0.0;
        let rank = |&t: &f64| {
            let mid_rank = below + (t + 1.0) / 2.0;
            below += t;
            mid_rank - (n + 1.0) / 2.0
        };
        Self { of_groups: tie_sizes.iter().map(rank).collect(), tie_sizes }
    }

    fn is_constant(&self) -> bool {
        self.tie_sizes.iter().filter(|&&t| t > 0.0).nth(1).is_none()
    }
}

/// The units, ranked within each rater.
#[derive(Debug)]
pub(super) struct Ranking {
    /// The units.
    pub n: f64,
    /// The raters.
    pub k: f64,
    /// The frequency of each row.
    pub frequencies: Vec<f64>,
    pub raters: Vec<Ranks>,
    /// Each row's rank sum, less the mean rank sum.
    pub rank_sums: Vec<f64>,
    /// The sum of their squares.
    pub s: f64,
    pub denominator: f64,
}

impl Ranking {
    pub fn new(orders: &Orders, of_patterns: &[u64], ties: Ties) -> Result<Self, Undefined> {
        let frequencies: Vec<f64> =
            orders.patterns.iter().map(|&pattern| of_patterns[pattern as usize] as f64).collect();
        let n: f64 = frequencies.iter().sum();
        let k = orders.raters.len() as f64;
        if n < 2.0 {
            return Err(Undefined::TooFewUnits);
        }

        let mut raters = Vec::new();
        let mut rank_sums = vec![0.0; frequencies.len()];
        for order in &orders.raters {
            let ranks = Ranks::new(order, &frequencies, n);
            for (sum, &group) in rank_sums.iter_mut().zip(&order.group_of_row) {
                *sum += ranks.of_groups[group as usize];
            }
            raters.push(ranks);
        }
        let s = rank_sums.iter().zip(&frequencies).map(|(sum, frequency)| frequency * sum.powi(2)).sum();

        let tie_correction: f64 = match ties {
            Ties::Corrected => raters.iter().flat_map(|ranks| &ranks.tie_sizes).map(|t| t.powi(3) - t).sum(),
            Ties::Uncorrected => 0.0,
        };
        let denominator = k.powi(2) * (n.powi(3) - n) - k * tie_correction;
        if raters.iter().all(Ranks::is_constant) || denominator <= 0.0 {
            return Err(Undefined::NoVariation);
        }
        Ok(Self { n, k, frequencies, raters, rank_sums, s, denominator })
    }

    pub fn w(&self) -> f64 {
        // Rounding could pass 1.
        (12.0 * self.s / self.denominator).min(1.0)
    }

    /// Returns the share of the units that every rater puts the same number of steps above their lowest.
    pub fn unanimous_share(&self, orders: &Orders) -> f64 {
        let is_unanimous = |row: usize| {
            orders.raters.array_windows().all(|[a, b]| a.group_of_row[row] == b.group_of_row[row])
        };
        let rows = self.frequencies.iter().enumerate();
        rows.filter(|&(row, _)| is_unanimous(row)).map(|(_, frequency)| frequency).sum::<f64>() / self.n
    }

    /// With each rater's ranks scaled to a length of 1, Spearman's correlation of two raters is their
    /// inner product. So the squared length of their sum is k plus the correlations of all ordered pairs.
    pub fn mean_spearman(&self, orders: &Orders) -> Option<f64> {
        if self.raters.iter().any(Ranks::is_constant) {
            return None;
        }
        let mut sums = vec![0.0; self.frequencies.len()];
        for (order, ranks) in orders.raters.iter().zip(&self.raters) {
            let squares: f64 =
                ranks.tie_sizes.iter().zip(&ranks.of_groups).map(|(t, rank)| t * rank.powi(2)).sum();
            let scale = squares.sqrt().recip();
            for (sum, &group) in sums.iter_mut().zip(&order.group_of_row) {
                *sum += scale * ranks.of_groups[group as usize];
            }
        }
        let squared_length: f64 =
            sums.iter().zip(&self.frequencies).map(|(sum, frequency)| frequency * sum.powi(2)).sum();
        Some((squared_length - self.k) / (self.k * (self.k - 1.0)))
    }
}
