//! Interval alpha from four sums per unit, for resampling continuous data quickly.

use coincide_metrics::Metric;

use crate::Alpha;
use crate::totals::Sums;

/// For each pattern: Σx, Σx², d and m, with x measured from the median rating. Reading these takes
/// most of a replicate's time, so m is left out where all units have the same.
#[derive(Debug)]
pub(crate) enum UnitMoments {
    OfOneSize(f64, Vec<[f64; 3]>),
    OfAnySize(Vec<[f64; 4]>),
}

/// Returns the weighted total of each moment, and the total weight.
fn totals<const N: usize>(moments: &[[f64; N]], frequencies: &[u64]) -> ([f64; N], f64) {
    // Two running totals, so that one addition need not wait for the one before.
    let (mut totals, mut units) = ([[0.0; N]; 2], 0);
    let mut add = |side: usize, moments: &[f64; N], frequency: u64| {
        (0..N).for_each(|i| totals[side][i] += frequency as i64 as f64 * moments[i]);
        units += frequency;
    };
    let ((pairs, last), (pair_frequencies, last_frequency)) =
        (moments.as_chunks::<2>(), frequencies.as_chunks::<2>());
    for (moments, frequencies) in pairs.iter().zip(pair_frequencies) {
        (0..2).for_each(|side| add(side, &moments[side], frequencies[side]));
    }
    last.iter().zip(last_frequency).for_each(|(moments, &frequency)| add(0, moments, frequency));
    (std::array::from_fn(|i| totals[0][i] + totals[1][i]), units as f64)
}

impl UnitMoments {
    pub fn new(alpha: &Alpha) -> Option<Self> {
        let positions =
            alpha.fit.distances.positions().filter(|_| matches!(alpha.metric, Metric::Interval))?;
        let mut above = alpha.totals.sums.ratings / 2.0;
        let median = positions[alpha.totals.marginals.iter().position(|count| {
            above -= count;
            above < 0.0
        })?];
        let moments = |(pattern, &frequency): (usize, &u64)| {
            let tally = alpha.patterns().tally(pattern).filter(|_| frequency > 0);
            let moment = |power| {
                tally.clone().map(|(value, count)| count * (positions[value] - median).powi(power)).sum()
            };
            [moment(1), moment(2), alpha.fit.within[pattern], moment(0)]
        };
        let all = alpha.frequencies.iter().enumerate().map(moments);
        Some(match (alpha.tallies.census().fewest_per_unit, alpha.tallies.census().most_per_unit) {
            (fewest, most) if fewest == most => Self::OfOneSize(
                most as f64,
                all.map(|[sum, squares, within, _]| [sum, squares, within]).collect(),
            ),
            _ => Self::OfAnySize(all.collect()),
        })
    }

    /// Returns `None` where the resample lies so far from the median that the sums cancel.
    pub fn sums(&self, frequencies: &[u64]) -> Option<Sums> {
        let [sum, squares, observed, ratings] = match self {
            Self::OfAnySize(moments) => totals(moments, frequencies).0,
            Self::OfOneSize(size, moments) => {
                let ([sum, squares, observed], units) = totals(moments, frequencies);
                [sum, squares, observed, size * units]
            }
        };
        let centred = squares - sum * sum / ratings;
        (centred > 1e-3 * squares).then_some(Sums { ratings, observed, all_pairs: 2.0 * ratings * centred })
    }
}
