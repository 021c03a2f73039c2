//! A blob as the text that `localStorage` holds, whose room is counted in characters.
//!
//! Plain text has one character for each byte, of the same number. Packed text is the blob compressed as zlib, at 15
//! bits to a character, each raised by 256. So its first character tells which it is.

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::{Cause, MAX_BYTES};

/// Smaller blobs, such as settings, stay as the first release and a person can read them.
const LEAST_PACKED: usize = 16 << 10;
/// The quickest level, since a page saves between two frames.
const LEVEL: u8 = 1;
/// With these, no character is one of the surrogates, which are not text.
const BITS: u32 = 15;
const FIRST: u32 = 256;

pub(super) fn plain(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| char::from(byte)).collect()
}

pub(super) fn to_text(bytes: &[u8]) -> String {
    if bytes.len() < LEAST_PACKED {
        return plain(bytes);
    }
    let mut compressed = compress_to_vec_zlib(bytes, LEVEL);
    // These fill the last character. zlib knows where it ends.
    compressed.extend([0; 2]);
    regroup(compressed.into_iter().map(u32::from), 8, BITS)
        .filter_map(|bits| char::from_u32(FIRST + bits))
        .collect()
}

pub(super) fn to_bytes(text: &str) -> Result<Vec<u8>, Cause> {
    let numbers = text.chars().map(u32::from);
    if !text.starts_with(|first| u32::from(first) >= FIRST) {
        return Ok(numbers.map(|number| number as u8).collect());
    }
    let groups = numbers.map(|number| number.wrapping_sub(FIRST) % (1 << BITS));
    let compressed: Vec<u8> = regroup(groups, BITS, 8).map(|byte| byte as u8).collect();
    decompress_to_vec_zlib_with_limit(&compressed, MAX_BYTES).map_err(|_| "it is damaged".into())
}

/// Reads groups of `from` bits as groups of `to` bits. What is left at the end is dropped.
fn regroup(mut groups: impl Iterator<Item = u32>, from: u32, to: u32) -> impl Iterator<Item = u32> {
    let mut bits = 0;
    let mut count = 0;
    std::iter::from_fn(move || {
        while count < to {
            bits |= groups.next()? << count;
            count += from;
        }
        let group = bits % (1 << to);
        bits >>= to;
        count -= to;
        Some(group)
    })
}

#[cfg(test)]
mod tests {
    use tickwright::Rng;

    use super::*;

    fn noise(length: usize) -> Vec<u8> {
        let mut rng = Rng::new(1);
        (0..length).map(|_| rng.below(256) as u8).collect()
    }

    #[test]
    fn every_length_comes_back_and_even_noise_takes_little_over_half_the_characters() {
        for length in [0, 1, LEAST_PACKED - 1].into_iter().chain(LEAST_PACKED..LEAST_PACKED + 30) {
            assert_eq!(to_bytes(&to_text(&noise(length))).unwrap(), noise(length));
        }
        assert!(to_text(&noise(100_000)).encode_utf16().count() < 54_000);
    }

    #[test]
    fn plain_text_of_any_length_opens() {
        assert_eq!(to_bytes("\u{0}a\u{ff}").unwrap(), [0, b'a', 255]);
        assert_eq!(to_bytes(&plain(&noise(100_000))).unwrap(), noise(100_000));
    }

    #[test]
    fn packed_text_that_is_cut_short_or_changed_is_refused() {
        let text: Vec<char> = to_text(&noise(20_000)).chars().collect();
        let changed = text[..500].iter().chain(&['\u{10ffff}']).chain(&text[501..]);
        for damaged in [text[..500].iter().collect::<String>(), changed.collect()] {
            assert_eq!(to_bytes(&damaged).unwrap_err().to_string(), "it is damaged");
        }
    }
}
