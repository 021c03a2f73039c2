//! The code that a host gives its friends.

use std::fmt;

use tickwright::{Error, ErrorKind, Result};

use crate::random::random;

/// None of them looks like another: there is no 0, 1, I, L or O.
const SYMBOLS: &[u8; 31] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const SHORTEST: usize = 8;
const LONGEST: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Code {
    /// Capitals and digits.
    symbols: String,
}

impl Code {
    pub(super) fn random() -> Self {
        let symbol = |_| char::from(SYMBOLS[(random() % SYMBOLS.len() as u64) as usize]);
        Self { symbols: (0..SHORTEST).map(symbol).collect() }
    }

    /// Case, spaces and dashes do not count.
    pub(super) fn read(text: &str) -> Result<Self> {
        let is_gap =
            |letter: char| letter.is_whitespace() || matches!(letter, '-' | '_' | '\u{2010}'..='\u{2015}');
        let symbols = text.replace(is_gap, "").to_ascii_uppercase();
        if !(SHORTEST..=LONGEST).contains(&symbols.len())
            || !symbols.bytes().all(|byte| byte.is_ascii_alphanumeric())
        {
            let message = format!(
                "{text:?} is not a join code, which has {SHORTEST} to {LONGEST} letters from A to Z and digits"
            );
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        Ok(Self { symbols })
    }

    pub(super) fn symbols(&self) -> &str {
        &self.symbols
    }
}

/// As in `K7QM-2XRD`.
impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.symbols.len() != SHORTEST {
            return f.write_str(&self.symbols);
        }
        let (first, second) = self.symbols.split_at(SHORTEST / 2);
        write!(f, "{first}-{second}")
    }
}
