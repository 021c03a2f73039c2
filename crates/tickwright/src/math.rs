//! Functions that give the same bits on every machine. Use them in update in place of the standard library's,
//! which differ between desktop and browser. Arithmetic, `sqrt`, `abs`, `floor` and `round` are safe as they are.
//!
//! ```
//! use tickwright::math;
//!
//! assert_eq!(math::sin(1.0).to_bits(), 0x3f57_6aa4);
//! ```

macro_rules! portable {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident),+) = $inner:ident;)+) => {$(
        $(#[$doc])*
        pub fn $name($($argument: f32),+) -> f32 {
            libm::$inner($($argument),+)
        }
    )+};
}

portable! {
    /// The sine of an angle in radians.
    fn sin(angle) = sinf;
    /// The cosine of an angle in radians.
    fn cos(angle) = cosf;
    /// The tangent of an angle in radians.
    fn tan(angle) = tanf;
    /// The angle whose sine this is, from -π/2 to π/2.
    fn asin(sine) = asinf;
    /// The angle whose cosine this is, from 0 to π.
    fn acos(cosine) = acosf;
    /// The angle of the vector (x, y), from -π to π.
    fn atan2(y, x) = atan2f;
    /// The length of the vector (x, y).
    fn hypot(x, y) = hypotf;
    /// e to the power of x.
    fn exp(x) = expf;
    /// The natural logarithm.
    fn ln(x) = logf;
    /// `base` to the power of `exponent`.
    fn pow(base, exponent) = powf;
}
