//! Game time per real time, as an integer so that scaling keeps its remainder.

use crate::{Error, Result};

/// A speed in parts of [`Speed::PARTS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Speed(u64);

impl Speed {
    /// Divisible by 1 to 16 and by 10,000, so the usual fractions and decimals are exact.
    pub(crate) const PARTS: u64 = 720_720_000;
    pub(crate) const NORMAL: Self = Self(Self::PARTS);
    const FASTEST: u64 = 1_000_000;

    pub(crate) fn new(speed: f64) -> Result<Self> {
        if !(0.0..=Self::FASTEST as f64).contains(&speed) {
            return Err(Error::invalid(format!("{speed} is not a speed: choose 0 to 1,000,000")));
        }
        Ok(Self(libm::round(speed * Self::PARTS as f64) as u64))
    }

    pub(crate) fn as_f64(self) -> f64 {
        self.0 as f64 / Self::PARTS as f64
    }

    pub(crate) fn parts(self) -> u128 {
        self.0.into()
    }

    pub(crate) fn times(self, other: Self) -> Self {
        let product = self.parts() * other.parts() / Self::NORMAL.parts();
        Self(product.min((Self::FASTEST * Self::PARTS).into()) as u64)
    }
}
