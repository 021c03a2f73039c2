//! Integers and byte strings inside a file. Reading checks every length against the bytes that are there.

/// Appends an unsigned LEB128 integer.
pub(super) fn put_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// Appends a length, then the bytes.
pub(super) fn put_sized(out: &mut Vec<u8>, bytes: &[u8]) {
    put_varint(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

/// What is left to read. Each method gives `None` if the bytes run out or a value is out of range.
#[derive(Clone, Copy)]
pub(super) struct Bytes<'a>(pub(super) &'a [u8]);

impl<'a> Bytes<'a> {
    pub(super) fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    pub(super) fn varint<T: TryFrom<u128>>(&mut self) -> Option<T> {
        let last = self.0.iter().take(10).position(|byte| byte & 0x80 == 0)?;
        let digits = self.0.split_off(..=last)?;
        digits
            .iter()
            .rev()
            .fold(0, |value: u128, digit| value << 7 | u128::from(digit & 0x7f))
            .try_into()
            .ok()
    }

    pub(super) fn sized(&mut self, limit: usize) -> Option<&'a [u8]> {
        let length = self.varint().filter(|length| *length <= limit)?;
        self.0.split_off(..length)
    }
}
