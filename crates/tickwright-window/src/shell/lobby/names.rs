//! What players are called, and the notices of who comes and goes.

use tickwright::{MAX_PLAYERS, Storable};
use tickwright_net::{Member, Session, Status, Transport};

use crate::shell::Notices;
use crate::shell::phrase::Phrase;

const NAME_LETTERS: usize = 16;

/// The name of each player who is present, once there is a match.
#[derive(Debug, Default)]
pub(super) struct Names {
    names: Option<[Option<Phrase>; MAX_PLAYERS]>,
    host: Option<usize>,
}

impl Names {
    pub(super) fn of(&self, player: usize) -> Phrase {
        let name = self.names.as_ref().and_then(|names| names.get(player)?.clone());
        name.unwrap_or_else(|| numbered(player))
    }

    pub(super) fn follow<G: Storable, T: Transport>(
        &mut self,
        session: &Session<G, T>,
        notices: &mut Notices,
    ) {
        let Some(now) = session.confirmed() else {
            self.names = None;
            return;
        };
        let name_of = |player| now.is_present(player).then(|| name(now.data(player), player));
        if self.names.is_none() && session.status() == Status::Playing {
            let own = session.local_players().map(numbered);
            notices.say_phrase(match own.reduce(|first, next| Phrase::with("{0} AND {1}", [first, next])) {
                Some(own) => Phrase::with("YOU ARE {0}", [own]),
                None => Phrase::new("YOU ARE WATCHING"),
            });
            self.names = Some(std::array::from_fn(name_of));
            self.host = session.hosts_player();
        }
        let former_host = std::mem::replace(&mut self.host, session.hosts_player());
        if let Some(host) = self.host.filter(|host| self.names.is_some() && former_host != Some(*host)) {
            notices.say_phrase(match session.is_host() {
                true => Phrase::new("YOU ARE NOW THE HOST"),
                false => Phrase::with("{0} IS NOW THE HOST", [self.of(host)]),
            });
        }
        for (player, known) in self.names.iter_mut().flatten().enumerate() {
            // The first step settles who is there.
            let is_first = now.steps() <= 1;
            if known.is_some() == now.is_present(player) && !is_first {
                continue;
            }
            match (std::mem::replace(known, name_of(player)), known) {
                _ if is_first || session.local_players().any(|own| own == player) => {}
                (Some(gone), _) => notices.say_phrase(Phrase::with("{0} HAS LEFT", [gone])),
                (_, Some(new)) => notices.say_phrase(Phrase::with("{0} HAS JOINED", [new.clone()])),
                _ => {}
            }
        }
    }
}

fn numbered(player: usize) -> Phrase {
    Phrase::with("PLAYER {0}", [Phrase::verbatim(player + 1)])
}

fn given_name(data: &[u8]) -> Option<Phrase> {
    let first_line = data.split(|byte| *byte == b'\n').next()?;
    let name = str::from_utf8(first_line).ok()?.trim();
    let is_name = !name.is_empty() && !name.contains(char::is_control);
    is_name.then(|| Phrase::verbatim(name.to_uppercase().chars().take(NAME_LETTERS).collect::<String>()))
}

pub(super) fn name(data: &[u8], player: usize) -> Phrase {
    given_name(data).unwrap_or_else(|| numbered(player))
}

pub(super) fn member_name(member: &Member) -> Phrase {
    let fallback = || member.players().next().map_or_else(|| Phrase::new("A SPECTATOR"), numbered);
    given_name(member.data()).unwrap_or_else(fallback)
}
