//! Numbers the packets between two players, so that a copy is known for one.

#[derive(Clone, Copy, Default)]
pub(super) struct Sequence {
    sent: u32,
    newest: u32,
    /// Bit n is set if the packet n before the newest has arrived.
    seen: u64,
}

impl Sequence {
    pub(super) fn next(&mut self) -> u32 {
        self.sent = self.sent.saturating_add(1);
        self.sent
    }

    /// Notes a packet. False if it has come before, or is 64 or more behind the newest.
    pub(super) fn is_fresh(&mut self, number: u32) -> bool {
        if number > self.newest {
            (self.seen, self.newest) = (self.seen.unbounded_shl(number - self.newest), number);
        }
        let bit = 1_u64.unbounded_shl(self.newest - number);
        let is_fresh = bit & !self.seen != 0;
        self.seen |= bit;
        is_fresh
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_late_packet_is_read_once_unless_it_is_64_behind() {
        let mut sequence = super::Sequence::default();
        let fresh = [1, 3, 2, 2, 3, 100, 37, 36].map(|number| sequence.is_fresh(number));
        assert_eq!(fresh, [true, true, true, false, false, true, true, false]);
    }
}
