//! What is said in a lobby. The host numbers the messages, so all see them in one order.

use std::collections::VecDeque;

use tickwright::{Error, ErrorKind, Result};

use super::Member;
use crate::party::MAX_DATA_BYTES;
use crate::wire::{ChatEntry, Dropped};

const MAX_TEXT_BYTES: usize = 200;
const MOST_KEPT: usize = 64;

/// A line of a lobby's chat.
#[derive(Clone, Debug)]
pub struct Message {
    number: u32,
    sender: Member,
    text: String,
}

impl Message {
    /// It rises by one with each message, so a game can tell which are new.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Who said it, as they were then.
    pub fn sender(&self) -> &Member {
        &self.sender
    }

    /// One line, with no control characters.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn entry(&self) -> ChatEntry<'_> {
        let Member { id, seats, ref data, .. } = self.sender;
        ChatEntry { number: self.number, member: id, seats, data, text: &self.text }
    }
}

#[derive(Default)]
pub(crate) struct Chat {
    pub(crate) messages: VecDeque<Message>,
    pub(super) next_number: u32,
}

impl Chat {
    pub(crate) fn check(text: &str) -> Result<()> {
        let fault = if text.len() > MAX_TEXT_BYTES {
            format!("takes {} bytes and the limit is {MAX_TEXT_BYTES}", text.len())
        } else if text.trim().is_empty() {
            "is empty".into()
        } else if text.contains(char::is_control) {
            "has a line break or another control character".into()
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::Invalid, format!("the message {fault}")))
    }

    pub(super) fn push(&mut self, sender: Member, text: &str) {
        if self.messages.len() == MOST_KEPT {
            self.messages.pop_front();
        }
        self.messages.push_back(Message { number: self.next_number, sender, text: text.into() });
        self.next_number = self.next_number.saturating_add(1);
    }

    /// On a guest. One that has overtaken another will come again.
    pub(super) fn receive(&mut self, entry: &ChatEntry<'_>) -> Result<(), Dropped> {
        let ChatEntry { number, member, seats, data, text } = *entry;
        if data.len() > MAX_DATA_BYTES || Self::check(text).is_err() {
            return Err(Dropped::Damaged);
        }
        if number == self.next_number {
            self.push(Member { id: member, seats, data: data.into(), is_ready: false }, text);
        }
        Ok(())
    }
}
