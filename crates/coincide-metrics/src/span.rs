//! The range of some numbers.

/// A shift and scale that put numbers between -1/2 and 1/2, so that their squares stay accurate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    /// The middle of the range.
    pub offset: f64,
    /// Half the range, which unlike the range cannot overflow.
    pub half_range: f64,
}

impl Span {
    /// Spans some finite numbers.
    pub fn of(numbers: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extremes(numbers);
        Self { offset: f64::midpoint(low, high), half_range: f64::midpoint(high, -low) }
    }

    /// Returns a function that equals [`Span::position`] to the last bit or so, and is quicker for not dividing.
    pub fn positions(self) -> impl Fn(f64) -> f64 + Copy {
        // A power of two, which rounds nothing, keeps the reciprocal of any range within the floats.
        let prescale = 2f64.powi(if self.half_range < 1.0 { 512 } else { -512 });
        let factor = if self.half_range > 0.0 { 0.5 / (self.half_range * prescale) } else { 0.0 };
        move |number| (number - self.offset) * prescale * factor
    }

    /// Returns the normalised position of a number; 0 if the span is a single point.
    #[inline]
    pub fn position(self, number: f64) -> f64 {
        if self.half_range > 0.0 { (number - self.offset) / self.half_range / 2.0 } else { 0.0 }
    }
}

/// Returns the smallest and the largest of some numbers, or zeros if there are none.
pub(crate) fn extremes(numbers: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let mut numbers = numbers.into_iter();
    let mut low = numbers.next().unwrap_or(0.0);
    let mut high = low;
    for number in numbers {
        low = low.min(number);
        high = high.max(number);
    }
    (low, high)
}
