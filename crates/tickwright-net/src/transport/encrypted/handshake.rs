//! The key exchange. A code that can be read aloud is too short to be a key, so SPAKE2 turns it into one, which
//! takes a handshake for each guess. A Noise handshake with that key then shows that both sides have the same.

use snow::{Builder, HandshakeState};
use spake2::{Ed25519Group, Identity, Password, Spake2};

use super::channel::Channel;
use crate::random::SystemRng;
use crate::transport::code::Code;

const NOISE: &str = "Noise_NNpsk0_25519_ChaChaPoly_BLAKE2s";
pub(super) const SHARE_BYTES: usize = 33;
const NOISE_BYTES: usize = 48;

/// A guest that waits for the host's challenge.
pub(super) struct Calling(Spake2<Ed25519Group>);

impl Calling {
    /// With its share of the key, for the hello.
    pub(super) fn new(code: Option<&Code>) -> (Self, Vec<u8>) {
        let [guest, host] = identities();
        let (exchange, share) = Spake2::start_a_with_rng(&password(code), &guest, &host, SystemRng);
        (Self(exchange), share)
    }

    /// The channel and the confirmation to send, if the host has the same code.
    pub(super) fn answer(self, id: u32, challenge: &[u8]) -> Option<(Channel, [u8; NOISE_BYTES])> {
        let (share, message) = challenge.split_at_checked(SHARE_BYTES)?;
        let mut noise = start_noise(&self.0.finish(share).ok()?, id, false)?;
        noise.read_message(message, &mut []).ok()?;
        let mut confirmation = [0; NOISE_BYTES];
        noise.write_message(&[], &mut confirmation).ok()?;
        Some((Channel::new(id, noise.into_stateless_transport_mode().ok()?), confirmation))
    }
}

/// A host that waits for a guest's confirmation.
pub(super) struct Challenging(HandshakeState);

impl Challenging {
    /// With the challenge to send. `None` if the guest's share is malformed.
    pub(super) fn new(code: Option<&Code>, id: u32, guests_share: &[u8]) -> Option<(Self, Vec<u8>)> {
        let [guest, host] = identities();
        let (exchange, share) =
            Spake2::<Ed25519Group>::start_b_with_rng(&password(code), &guest, &host, SystemRng);
        let mut noise = start_noise(&exchange.finish(guests_share).ok()?, id, true)?;
        let mut message = [0; NOISE_BYTES];
        noise.write_message(&[], &mut message).ok()?;
        Some((Self(noise), [&share[..], &message].concat()))
    }

    /// The channel, if the guest has the same code. Right or wrong, a confirmation uses the handshake up: otherwise a
    /// caller could try many codes on one.
    pub(super) fn finish(mut self, id: u32, confirmation: &[u8]) -> Option<Channel> {
        self.0.read_message(confirmation, &mut []).ok()?;
        Some(Channel::new(id, self.0.into_stateless_transport_mode().ok()?))
    }
}

fn password(code: Option<&Code>) -> Password {
    Password::new(code.map_or("", Code::symbols))
}

fn identities() -> [Identity; 2] {
    [Identity::new(b"tickwright guest"), Identity::new(b"tickwright host")]
}

fn start_noise(key: &[u8], id: u32, is_host: bool) -> Option<HandshakeState> {
    let prologue = id.to_le_bytes();
    let builder =
        Builder::new(NOISE.parse().ok()?).psk(0, key.try_into().ok()?).ok()?.prologue(&prologue).ok()?;
    if is_host { builder.build_initiator().ok() } else { builder.build_responder().ok() }
}
