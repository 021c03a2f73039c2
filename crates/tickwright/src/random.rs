//! Random numbers that are the same on every machine and in every release, because replays depend on them.

use std::ops::Range;

use rand_core::Rng as _;
use rand_pcg::Pcg32;

/// The stream of the PCG reference program, so that its published outputs check ours.
const STREAM: u64 = 54;

/// A seeded random generator (PCG32). Keep it in the world. It is not for secrets.
///
/// ```
/// use tickwright::Rng;
///
/// let mut dice = Rng::new(42);
/// let rolls = [(); 4].map(|()| dice.range(1..7));
/// assert_eq!(rolls, [4, 3, 5, 4]);
/// assert_eq!(Rng::default(), Rng::new(0));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Rng {
    state: u64,
}

/// The generator of seed 0, so that a world can derive `Default`.
impl Default for Rng {
    fn default() -> Self {
        Self::new(0)
    }
}

/// With this, the `rand` crate's shuffles and distributions can draw from it. What they make of its bits may change with
/// their version, and old replays would then differ.
#[cfg(feature = "rand")]
impl rand_core::TryRng for Rng {
    type Error = std::convert::Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Ok(Self::next_u32(self))
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        rand_core::utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

impl Rng {
    /// A generator whose numbers follow from `seed` alone.
    pub fn new(seed: u64) -> Self {
        Self { state: Pcg32::new(seed, STREAM).state() }
    }

    /// 32 random bits.
    pub fn next_u32(&mut self) -> u32 {
        let mut generator = Pcg32::from_state(self.state, STREAM);
        let bits = generator.next_u32();
        self.state = generator.state();
        bits
    }

    /// A whole number from 0 up to but not including `bound`, each equally likely. 0 if `bound` is.
    pub fn below(&mut self, bound: u32) -> u32 {
        // The top half of a product, drawn again in the few cases that would favour some results.
        let unfair = bound.wrapping_neg().checked_rem(bound).unwrap_or(0);
        loop {
            let product = u64::from(self.next_u32()) * u64::from(bound);
            if product as u32 >= unfair {
                return (product >> 32) as u32;
            }
        }
    }

    /// A whole number in `range`, or its start if it is empty.
    pub fn range(&mut self, range: Range<i32>) -> i32 {
        let width = range.end.max(range.start).abs_diff(range.start);
        range.start.wrapping_add_unsigned(self.below(width))
    }

    /// A number from 0 up to but not including 1.
    pub fn unit(&mut self) -> f32 {
        (self.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// A number from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// One of `items`, or `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(u32::try_from(items.len()).unwrap_or(u32::MAX)) as usize)
    }
}
