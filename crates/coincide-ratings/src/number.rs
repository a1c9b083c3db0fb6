//! The types of number that an array of ratings may hold.

/// An element of an array of ratings.
pub trait Number: Copy + Sync {
    /// Returns it as a float.
    fn float(self) -> f64;

    /// Returns the number that a [`Number::float`] of this type prints as: in single precision, 0.1 is 0.1.
    #[inline]
    fn as_printed(float: f64) -> f64 {
        float
    }
}

impl Number for f32 {
    #[inline]
    fn float(self) -> f64 {
        self.into()
    }

    #[inline]
    fn as_printed(float: f64) -> f64 {
        crate::widen(float as f32)
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Number for $type {
            #[inline]
            fn float(self) -> f64 {
                self as f64
            }
        }
    )*};
}

numbers!(f64, i64, i32, i16, i8, u64, u32, u16, u8);
