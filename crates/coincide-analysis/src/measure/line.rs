//! A least-squares line, with a test of its slope that allows for unequal scatter and for clusters.

use coincide_inference::{SampleMean, Sampling};

/// With fewer units, one odd point can make a line.
const FEWEST_UNITS: f64 = 10.0;

pub(super) struct Line {
    pub x: SampleMean,
    pub y: SampleMean,
    pub slope: f64,
    /// Two-sided.
    pub p_value: f64,
}

impl Line {
    /// The standard error is MacKinnon and White's HC3, which inflates each residual by its leverage.
    pub fn fit(xs: &[f64], ys: &[f64], sampling: &Sampling) -> Option<Self> {
        let plain = sampling.without_clusters();
        let x = SampleMean::new(xs, &plain).ok()?;
        let y = SampleMean::new(ys, &plain).ok()?;
        let n = x.units;
        if n < FEWEST_UNITS || x.variance == 0.0 {
            return None;
        }
        let centred = || xs.iter().zip(ys).map(|(own_x, own_y)| (own_x - x.mean, own_y - y.mean));
        let squares = (n - 1.0) * x.variance;
        let products = centred().enumerate().map(|(unit, (x, y))| sampling.frequency(unit) as f64 * x * y);
        let slope = products.sum::<f64>() / squares;

        let influence = |(x, y): (f64, f64)| {
            let leverage = 1.0 / n + x * x / squares;
            n * x * (y - slope * x) / (1.0 - leverage) / squares
        };
        let influences = SampleMean::new(&Vec::from_iter(centred().map(influence)), sampling).ok()?;
        let test = SampleMean { mean: slope, ..influences };
        test.standard_error.is_finite().then(|| Self { x, y, slope, p_value: test.p_value() })
    }

    pub fn correlation(&self) -> f64 {
        self.slope * (self.x.variance / self.y.variance).sqrt()
    }

    pub fn at(&self, x: f64) -> f64 {
        self.y.mean + self.slope * (x - self.x.mean)
    }
}
