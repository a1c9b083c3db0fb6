//! A shortcut: sums of `(a - b)² / (a + b)^p` over all pairs of ratings, in linear time.
//!
//! Since `1 / s^p = ∫ t^(p-1) e^(-ts) dt` for p of 1 or 2, the sum is an integral over t of
//! `2 t^(p-1) W Q`, where W is the total of the weights `n e^(-ta)` and Q their centred sum of
//! squares. The trapezoid rule in `ln t` converges to about 1e-13.
//!
//! Values within 25% of each other form a band, across which `e^(-ta)` is a short power series. A
//! node therefore costs a few operations per band, however many values the band holds.

/// The spacing of the nodes, in `ln t`.
const STEP: f64 = 0.25;
/// A band's largest value over its smallest.
const BAND_RATIO: f64 = 1.25;
/// The series has an even degree, so that it is positive everywhere.
const TERMS: usize = 17;
/// Below this value of `t a` for the largest a, the integrand is a plain power of t.
const UNDECAYED: f64 = 1e-7;
/// Above this value of `t a`, a weight is too small to matter.
const DECAYED: f64 = 50.0;

/// The coefficients of the series times a quadratic.
type Polynomial = [f64; TERMS + 2];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kernel {
    /// `((a - b) / (a + b))²`.
    Ratio,
    /// `(a - b)² / (2 (a + b))`. The bipolar distance is the sum of this from either pole.
    Pole,
}

impl Kernel {
    #[inline]
    pub fn between(self, a: f64, b: f64) -> f64 {
        if a == b {
            return 0.0;
        }
        let relative =
            if (a + b).is_finite() { (a - b) / (a + b) } else { (a - b) / f64::midpoint(a, b) / 2.0 };
        match self {
            Self::Ratio => relative * relative,
            Self::Pole => relative * ((a - b) / 2.0),
        }
    }
}

#[derive(Clone, Copy)]
struct Weighted {
    number: f64,
    /// Its index in the scale.
    value: usize,
    weight: f64,
}

struct Band {
    members: std::ops::Range<usize>,
    centre: f64,
    /// `Σ n d^j` for each power j, with d a member's relative deviation from the centre.
    moments: Polynomial,
}

/// The weighted values at one node, in units of `1 / t`.
struct Node {
    /// The node's weight in the quadrature.
    factor: f64,
    /// W.
    total: f64,
    /// The weighted mean, measured from the lowest band.
    mean: f64,
    /// Q.
    squares: f64,
    /// The bands that have not decayed.
    bands: Vec<BandAtNode>,
}

struct BandAtNode {
    /// t times the centre.
    centre: f64,
    /// The same, measured from the lowest band, so that a large common offset cancels exactly.
    position: f64,
    weight: f64,
    /// The members' weighted mean, measured as `position` is.
    mean: f64,
}

pub(crate) struct Quadrature {
    kernel: Kernel,
    /// Ascending.
    values: Vec<Weighted>,
    /// How many of them are zero. The integral does not hold for a pair of those.
    zeros: usize,
    bands: Vec<Band>,
}

impl Quadrature {
    pub fn new(kernel: Kernel, numbers: &[f64], tally: impl Iterator<Item = (usize, f64)>) -> Self {
        let mut values: Vec<_> =
            tally.map(|(value, weight)| Weighted { number: numbers[value], value, weight }).collect();
        values.sort_unstable_by(|a, b| a.number.total_cmp(&b.number));
        let zeros = values.partition_point(|value| value.number == 0.0);
        let mut bands = Vec::new();
        let mut start = zeros;
        while start < values.len() {
            let end = values.partition_point(|value| value.number <= values[start].number * BAND_RATIO);
            let centre = f64::midpoint(values[start].number, values[end - 1].number);
            let mut moments = Polynomial::default();
            for member in &values[start..end] {
                let deviation = (member.number - centre) / centre;
                let mut term = member.weight;
                for moment in &mut moments {
                    *moment += term;
                    term *= deviation;
                }
            }
            bands.push(Band { members: start..end, centre, moments });
            start = end;
        }
        Self { kernel, values, zeros, bands }
    }

    pub fn pair_sum(&self) -> f64 {
        let among_positive: f64 = self.nodes().map(|node| node.factor * node.total * node.squares).sum();
        2.0 * (among_positive + self.weight_at_zero() * self.row_sum_of_zero())
    }

    /// Adds each value's distance to all ratings.
    pub fn add_row_sums(&self, row_sums: &mut [f64]) {
        // A value's integrand is e^(-ta) (W (a - mean)² + Q): a polynomial in its deviation d.
        let mut polynomials = vec![Polynomial::default(); self.bands.len()];
        for node in self.nodes() {
            for (polynomial, band) in polynomials.iter_mut().zip(&node.bands) {
                let gap = band.position - node.mean;
                let constant = node.total * gap * gap + node.squares;
                let linear = 2.0 * node.total * gap * band.centre;
                let quadratic = node.total * band.centre * band.centre;
                for (power, term) in decay_series(band.centre).enumerate() {
                    polynomial[power] += node.factor * term * constant;
                    polynomial[power + 1] += node.factor * term * linear;
                    polynomial[power + 2] += node.factor * term * quadratic;
                }
            }
        }
        let row_sum_of_zero = self.row_sum_of_zero();
        for zero in &self.values[..self.zeros] {
            row_sums[zero.value] += row_sum_of_zero;
        }
        let weight_at_zero = self.weight_at_zero();
        for (band, polynomial) in self.bands.iter().zip(polynomials) {
            for member in &self.values[band.members.clone()] {
                let deviation = (member.number - band.centre) / band.centre;
                let to_positive = polynomial.iter().rfold(0.0, |sum, term| sum * deviation + term);
                row_sums[member.value] +=
                    to_positive + weight_at_zero * self.kernel.between(0.0, member.number);
            }
        }
    }

    fn weight_at_zero(&self) -> f64 {
        self.values[..self.zeros].iter().map(|zero| zero.weight).sum()
    }

    fn row_sum_of_zero(&self) -> f64 {
        if self.zeros == 0 {
            return 0.0;
        }
        self.values[self.zeros..]
            .iter()
            .map(|other| other.weight * self.kernel.between(0.0, other.number))
            .sum()
    }

    fn nodes(&self) -> impl Iterator<Item = Node> {
        let first = self.bands.last().map_or(0.0, |band| UNDECAYED.ln() - band.centre.ln());
        (0..).map_while(move |index| {
            let log_t = first + STEP * f64::from(index);
            let (p, factor) = match self.kernel {
                Kernel::Ratio => (2.0, 1.0),
                Kernel::Pole => (1.0, (-log_t).exp() / 2.0),
            };
            // The nodes before the first sum geometrically.
            let earlier = if index == 0 { 1.0 / (p * STEP).exp_m1() } else { 0.0 };
            self.node(log_t, STEP * factor * (1.0 + earlier))
        })
    }

    /// Returns `None` once every band has decayed.
    fn node(&self, log_t: f64, factor: f64) -> Option<Node> {
        let lowest = self.bands.first()?.centre;
        let mut bands = Vec::new();
        let mut within_bands = 0.0;
        for band in &self.bands {
            let centre = (log_t + band.centre.ln()).exp();
            if centre > DECAYED {
                break;
            }
            let mut weight = 0.0;
            let mut deviations = 0.0;
            let mut squared_deviations = 0.0;
            for (power, term) in decay_series(centre).enumerate() {
                weight += term * band.moments[power];
                deviations += term * band.moments[power + 1];
                squared_deviations += term * band.moments[power + 2];
            }
            let position = centre * ((band.centre - lowest) / band.centre);
            within_bands += centre * centre * (squared_deviations - deviations * (deviations / weight));
            bands.push(BandAtNode {
                centre,
                position,
                weight,
                mean: position + centre * deviations / weight,
            });
        }
        if bands.is_empty() {
            return None;
        }
        let total: f64 = bands.iter().map(|band| band.weight).sum();
        let mean = bands.iter().map(|band| band.weight * band.mean).sum::<f64>() / total;
        let between_bands: f64 = bands.iter().map(|band| band.weight * (band.mean - mean).powi(2)).sum();
        Some(Node { factor, total, mean, squares: within_bands + between_bands, bands })
    }
}

/// Returns the coefficients of `e^(-x (1 + d))` as a power series in d.
fn decay_series(x: f64) -> impl Iterator<Item = f64> {
    let mut next = (-x).exp();
    (1..=TERMS).map(move |power| {
        let term = next;
        next = term * -x / power as f64;
        term
    })
}
