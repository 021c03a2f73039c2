//! A network in memory, on virtual time. The same seed and traffic give the same faults.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tickwright::{Rng, Span};

use super::Transport;

/// Long enough for the next few frames' packets to pass.
const REORDERING_DELAY: Duration = Duration::from_millis(50);

/// IP's and UDP's, which count against a bandwidth.
const HEADER_BYTES: usize = 28;

/// What a [`SimulatedLink`] does to each packet. A share runs from 0 (no packet) to 1 (every packet).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    delay: Duration,
    jitter: Duration,
    loss: f32,
    duplication: f32,
    reordering: f32,
    damage: f32,
    /// In bits a second, with the longest wait in its queue.
    bandwidth: Option<(u64, Duration)>,
}

impl Conditions {
    /// Every packet arrives at once, whole.
    pub fn perfect() -> Self {
        Self::default()
    }

    /// Sets the time that a packet takes, one way.
    #[must_use]
    pub fn with_delay(self, delay: impl Span) -> Self {
        Self { delay: delay.to_duration(), ..self }
    }

    /// Adds a random time, from none up to this, to each packet's delay.
    #[must_use]
    pub fn with_jitter(self, jitter: impl Span) -> Self {
        Self { jitter: jitter.to_duration(), ..self }
    }

    /// Sets the share that is lost. 1 is an outage.
    #[must_use]
    pub fn with_loss(self, loss: f32) -> Self {
        Self { loss, ..self }
    }

    /// Sets the share that is sent twice.
    #[must_use]
    pub fn with_duplication(self, duplication: f32) -> Self {
        Self { duplication, ..self }
    }

    /// Sets the share that is held for 50 ms more, so that later packets pass it.
    #[must_use]
    pub fn with_reordering(self, reordering: f32) -> Self {
        Self { reordering, ..self }
    }

    /// Sets the share in which one bit is flipped.
    #[must_use]
    pub fn with_damage(self, damage: f32) -> Self {
        Self { damage, ..self }
    }

    /// Limits what an end sends to so many bits a second, with IP's and UDP's headers. Packets wait their turn, and one
    /// that would wait longer than the `queue` is lost. An end with [conditions of its own](SimulatedLink::set_conditions_of)
    /// has the same limit on what it receives.
    #[must_use]
    pub fn with_bandwidth(self, bits_per_second: u64, queue: impl Span) -> Self {
        Self { bandwidth: Some((bits_per_second.max(1), queue.to_duration())), ..self }
    }
}

/// A seeded network for tests. [`Session`](crate::Session) shows a whole match on one.
///
/// ```
/// use tickwright_net::{Conditions, SimulatedLink, Transport};
///
/// let link = SimulatedLink::new(7, Conditions::perfect().with_delay(0.05));
/// let (mut here, mut there, mut packet) = (link.add_end(), link.add_end(), Vec::new());
/// here.send(&there.address(), b"hello");
/// assert_eq!(there.receive(&mut packet), None);
/// link.advance(0.05);
/// assert_eq!((there.receive(&mut packet), &packet[..]), (Some(here.address()), &b"hello"[..]));
/// ```
#[derive(Clone, Debug)]
pub struct SimulatedLink(Arc<Mutex<Network>>);

#[derive(Debug)]
struct Network {
    rng: Rng,
    conditions: Conditions,
    /// By address, for the ends that have their own.
    own_conditions: BTreeMap<usize, Conditions>,
    now: Duration,
    sent: u64,
    /// When each line will have sent all that is in its queue.
    busy_until: BTreeMap<Line, Duration>,
    /// By sender and receiver.
    bytes_sent: BTreeMap<(usize, usize), u64>,
    /// By address; `None` once that end is dropped.
    inboxes: Vec<Option<Inbox>>,
    /// For each address, the one that its end has now.
    moves: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Line {
    From(usize),
    To(usize),
}

/// Senders and packets, by their time of arrival and then their order of sending.
type Inbox = BTreeMap<(Duration, u64), (usize, Vec<u8>)>;

impl SimulatedLink {
    /// A link with no ends yet.
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        let network = Network {
            rng: Rng::new(seed),
            conditions,
            own_conditions: BTreeMap::new(),
            now: Duration::ZERO,
            sent: 0,
            busy_until: BTreeMap::new(),
            bytes_sent: BTreeMap::new(),
            inboxes: Vec::new(),
            moves: Vec::new(),
        };
        Self(Arc::new(Mutex::new(network)))
    }

    /// A transport that reaches every other end. Addresses count from 0.
    pub fn add_end(&self) -> LinkEnd {
        let network = &mut *self.network();
        let address = network.inboxes.len();
        network.inboxes.push(Some(Inbox::new()));
        network.moves.push(address);
        LinkEnd { link: self.clone(), first_address: address }
    }

    /// Gives the end at this address a new one, as when a phone leaves its Wi-Fi, and returns that. What is sent to the
    /// old one is lost. `None` if there is no such end.
    pub fn change_address(&self, address: usize) -> Option<usize> {
        let network = &mut *self.network();
        network.inboxes.get_mut(address)?.take()?;
        let new = network.inboxes.len();
        network.inboxes.push(Some(Inbox::new()));
        network.moves.push(new);
        for present in network.moves.iter_mut().filter(|present| **present == address) {
            *present = new;
        }
        Some(new)
    }

    /// All the bytes that one end has sent to another, whether or not they arrived.
    pub fn bytes_sent(&self, from: usize, to: usize) -> u64 {
        self.network().bytes_sent.get(&(from, to)).copied().unwrap_or(0)
    }

    /// Lets time pass.
    pub fn advance(&self, elapsed: impl Span) {
        let now = &mut self.network().now;
        *now = now.saturating_add(elapsed.to_duration());
    }

    /// Changes what happens to the packets sent from now on.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.network().conditions = conditions;
    }

    /// Gives the packets to and from one end conditions of their own, or with `None` the link's again.
    pub fn set_conditions_of(&self, address: usize, conditions: Option<Conditions>) {
        let own = &mut self.network().own_conditions;
        match conditions {
            Some(conditions) => own.insert(address, conditions),
            None => own.remove(&address),
        };
    }

    fn network(&self) -> MutexGuard<'_, Network> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Network {
    /// When a packet will have left its line, unless the queue is full.
    fn queue(&mut self, line: Line, conditions: Conditions, bytes: usize) -> Option<Duration> {
        let Some((bits_per_second, longest_wait)) = conditions.bandwidth else { return Some(self.now) };
        let busy_until = self.busy_until.entry(line).or_default();
        if busy_until.saturating_sub(self.now) > longest_wait {
            return None;
        }
        let time = Duration::from_secs_f64(8.0 * (bytes + HEADER_BYTES) as f64 / bits_per_second as f64);
        *busy_until = self.now.max(*busy_until).saturating_add(time);
        Some(*busy_until)
    }

    fn carry(&mut self, from: usize, to: usize, conditions: Conditions, leaves_at: Duration, packet: &[u8]) {
        let rng = &mut self.rng;
        let Some(Some(inbox)) = self.inboxes.get_mut(to) else { return };
        if rng.chance(conditions.loss) {
            return;
        }
        let mut packet = packet.to_vec();
        if rng.chance(conditions.damage) && !packet.is_empty() {
            let byte = rng.below(packet.len() as u32) as usize;
            packet[byte] ^= 1 << rng.below(8);
        }
        let held = if rng.chance(conditions.reordering) { REORDERING_DELAY } else { Duration::ZERO };
        let delays = [conditions.delay, conditions.jitter.mul_f64(rng.unit().into()), held];
        self.sent += 1;
        inbox.insert(
            (delays.into_iter().fold(leaves_at, Duration::saturating_add), self.sent),
            (from, packet),
        );
    }
}

/// One peer's place on a [`SimulatedLink`].
#[derive(Debug)]
pub struct LinkEnd {
    link: SimulatedLink,
    first_address: usize,
}

impl LinkEnd {
    /// Where the other ends reach it.
    pub fn address(&self) -> usize {
        self.link.network().moves[self.first_address]
    }
}

impl Transport for LinkEnd {
    type Address = usize;

    fn send(&mut self, to: &usize, packet: &[u8]) {
        let network = &mut *self.link.network();
        let (from, to) = (network.moves[self.first_address], *to);
        let own = |end| network.own_conditions.get(&end).copied();
        let (line, conditions) = match (own(from), own(to)) {
            (None, Some(receivers)) => (Line::To(to), receivers),
            (senders, _) => (Line::From(from), senders.unwrap_or(network.conditions)),
        };
        *network.bytes_sent.entry((from, to)).or_default() += packet.len() as u64;
        let Some(leaves_at) = network.queue(line, conditions, packet.len()) else { return };
        network.carry(from, to, conditions, leaves_at, packet);
        if network.rng.chance(conditions.duplication) {
            network.carry(from, to, conditions, leaves_at, packet);
        }
    }

    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<usize> {
        let network = &mut *self.link.network();
        let next = network.inboxes[network.moves[self.first_address]].as_mut()?.first_entry()?;
        let (from, bytes) = (next.key().0 <= network.now).then(|| next.remove())?;
        packet.extend_from_slice(&bytes);
        Some(from)
    }

    fn contact(&self, guest: &usize) -> Option<Vec<u8>> {
        Some(guest.to_string().into())
    }

    fn dial(&mut self, contact: &[u8]) -> Option<usize> {
        str::from_utf8(contact).ok()?.parse().ok()
    }
}

impl Drop for LinkEnd {
    fn drop(&mut self) {
        let address = self.address();
        self.link.network().inboxes[address] = None;
    }
}
