//! Who is in which room. A room lasts as long as its host's connection, and guests hear only from the host.

use std::collections::HashMap;

use axum::extract::ws::Message;
use matchbox_protocol::{JsonPeerEvent, PeerId};
use matchbox_signaling::common_logic::{SignalingChannel, try_send};
use serde::Serialize;
use serde_json::Value;

use crate::limits;

/// Why a caller is sent away.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) enum Refusal {
    NoRoom,
    RoomFull,
    CodeTaken,
    ServerFull,
    OtherVersion,
    TooLarge,
    TooFast,
    Malformed,
}

#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) id: PeerId,
    pub(crate) sender: SignalingChannel,
}

impl Member {
    /// One who has gone needs no telling.
    pub(crate) fn tell(&self, event: impl Serialize) {
        let text = serde_json::to_string(&event).expect("every event is JSON");
        try_send(&self.sender, Message::Text(text.into())).ok();
    }
}

struct Room {
    host: Member,
    /// Lets a host whose connection has broken take over from it, before the server has noticed.
    key: String,
    guests: Vec<Member>,
}

impl Drop for Room {
    fn drop(&mut self) {
        self.guests.iter().for_each(|guest| guest.tell(JsonPeerEvent::PeerLeft(self.host.id)));
    }
}

#[derive(Default)]
pub(crate) struct Rooms(HashMap<String, Room>);

impl Rooms {
    /// Returns the host's id, as `join` does.
    pub(crate) fn open(&mut self, code: &str, key: &str, host: &Member) -> Result<PeerId, Refusal> {
        match self.0.get(code) {
            Some(room) if room.key != key => return Err(Refusal::CodeTaken),
            None if self.0.len() >= limits::ROOMS => return Err(Refusal::ServerFull),
            _ => self.0.insert(code.into(), Room { host: host.clone(), key: key.into(), guests: Vec::new() }),
        };
        Ok(host.id)
    }

    pub(crate) fn join(&mut self, code: &str, guest: &Member) -> Result<PeerId, Refusal> {
        let room = self.0.get_mut(code).ok_or(Refusal::NoRoom)?;
        if room.guests.len() >= limits::GUESTS_PER_ROOM {
            return Err(Refusal::RoomFull);
        }
        room.guests.push(guest.clone());
        room.host.tell(JsonPeerEvent::NewPeer(guest.id));
        Ok(room.host.id)
    }

    pub(crate) fn pass_on(&self, code: &str, sender: PeerId, receiver: PeerId, data: Value) {
        let Some(Room { host, guests, .. }) = self.0.get(code) else { return };
        let mut pairs = guests.iter().flat_map(|guest| [(host, guest), (guest, host)]);
        if let Some((_, to)) = pairs.find(|(from, to)| (from.id, to.id) == (sender, receiver)) {
            to.tell(JsonPeerEvent::Signal { sender, data });
        }
    }

    pub(crate) fn leave(&mut self, code: &str, id: PeerId) {
        let Some(room) = self.0.get_mut(code) else { return };
        if room.host.id == id {
            self.0.remove(code);
        } else if room.guests.extract_if(.., |guest| guest.id == id).count() > 0 {
            room.host.tell(JsonPeerEvent::PeerLeft(id));
        }
    }
}
