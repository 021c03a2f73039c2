//! All that an online game tells its player besides the game: who is awaited, who comes and goes, and why it ended.

use tickwright::{MAX_PLAYERS, Storable};
use tickwright_canvas::{Canvas, Color, Text};
use tickwright_net::{Session, Stats, Status, Transport};

use super::Notices;
use super::theme::{Theme, scaled};
use crate::Host;

const COLUMNS: usize = 44;
const NAME_LETTERS: usize = 16;

/// The screens around a [`Session`]: the lobby, "waiting", the end, and leaving.
#[derive(Debug)]
pub struct Lobby {
    address: String,
    pub(crate) leave_key: String,
    again_key: Option<String>,
    is_leaving: bool,
    /// The name of each player who is present, once there is a match.
    names: Option<[Option<String>; MAX_PLAYERS]>,
}

impl Lobby {
    /// It shows the host's `address`, and the name of the key that leaves.
    pub fn new(address: impl Into<String>, leave_key: impl Into<String>) -> Self {
        Self {
            address: address.into(),
            leave_key: leave_key.into(),
            again_key: None,
            is_leaving: false,
            names: None,
        }
    }

    /// Names a key that plays again once the match is over. The game answers it, with
    /// [`rematch`](Session::rematch) or [`rejoin`](Session::rejoin).
    #[must_use]
    pub fn again_key(self, key: impl Into<String>) -> Self {
        Self { again_key: Some(key.into()), ..self }
    }

    /// Call it after the session's frame. Returns false once the player has left and the session has ended.
    ///
    /// In play, leaving takes two presses. A player's data is shown as their name if it is text. The overlay gets
    /// the ping and the traffic. It keeps a hidden tab running.
    pub fn update<G: Storable, T: Transport>(
        &mut self,
        presses_leave: bool,
        session: &mut Session<G, T>,
        host: &mut Host,
        notices: &mut Notices,
    ) -> bool {
        host.is_online = true;
        if let Some(warning) = session.take_warning() {
            notices.warn(warning);
        }
        if presses_leave {
            let is_running = matches!(session.status(), Status::Playing | Status::Waiting { .. });
            let question = format!("NO PAUSE ONLINE: {} AGAIN LEAVES", self.leave_key);
            if is_running && !notices.texts().any(|text| text == question) {
                notices.say(question);
            } else {
                self.leave(session);
            }
        }
        self.greet(session, notices);
        if host.shows_overlay() {
            note_figures(session.stats(), host);
        }
        !(self.is_leaving && session.status() == Status::Ended)
    }

    /// Leaves without asking, as for a row of a menu.
    pub fn leave<G: Storable, T: Transport>(&mut self, session: &mut Session<G, T>) {
        self.is_leaving = true;
        session.leave();
    }

    /// The heading and the lines of the banner, while play is not going on. For a game that draws its own.
    pub fn banner<G: Storable, T: Transport>(
        &self,
        session: &Session<G, T>,
    ) -> Option<(&'static str, String)> {
        let Self { address, leave_key: key, .. } = self;
        Some(match session.status() {
            Status::Connecting => ("CONNECTING", format!("TO {address}\n{key} GIVES UP")),
            Status::Gathering { missing } => {
                let players = if missing == 1 { "PLAYER" } else { "PLAYERS" };
                let there = session.gathered().into_iter().enumerate();
                let there: String = there.map(|(player, data)| name(data, player) + " IS HERE\n").collect();
                (
                    "WAITING",
                    format!("FOR {missing} MORE {players} TO JOIN {address}\n\n{there}\n{key} GIVES UP"),
                )
            }
            Status::Waiting { player } => {
                let name = self.names.as_ref().and_then(|names| names.get(player)?.clone());
                ("WAITING", format!("FOR {}, WHO IS NOT ANSWERING", name.unwrap_or_else(|| numbered(player))))
            }
            Status::Ending | Status::Ended if self.is_leaving => ("MATCH OVER", String::new()),
            Status::Ending | Status::Ended => {
                let (heading, verb) = match (session.game(), session.player()) {
                    (Some(_), _) => ("MATCH OVER", "PLAYS"),
                    (None, Some(0)) => ("CANNOT HOST", "TRIES"),
                    (None, _) => ("CANNOT JOIN", "TRIES"),
                };
                let why = session
                    .error()
                    .map(|error| textwrap::fill(&error.to_string().to_uppercase(), COLUMNS) + "\n");
                let again = self.again_key.as_ref().map(|again| format!("   {again} {verb} AGAIN"));
                (heading, format!("{}{key} CLOSES{}", why.unwrap_or_default(), again.unwrap_or_default()))
            }
            _ => return None,
        })
    }

    /// Draws the banner over the picture, if there is one.
    pub fn draw<G: Storable, T: Transport>(
        &self,
        session: &Session<G, T>,
        theme: Theme,
        canvas: &mut Canvas,
    ) {
        let Some((heading, lines)) = self.banner(session) else { return };
        scaled(canvas, |canvas, size @ [width, height]| {
            let middle = |y| Text::at([(width / 2.0).round(), y]).centered();
            let band = 38.0 + middle(0.0).measure(&lines)[1];
            let top = ((height - band) / 2.0).floor();
            canvas.rect([0.0; 2], size, Color::BLACK.faded(0.45));
            canvas.rect([0.0, top], [width, band], theme.backdrop);
            canvas.outline([-1.0, top], [width + 2.0, band], 1.0, theme.trim);
            canvas.text(heading, middle(top + 9.0).scale(2.0).color(theme.accent));
            canvas.text(&lines, middle(top + 30.0));
        });
    }

    fn greet<G: Storable, T: Transport>(&mut self, session: &Session<G, T>, notices: &mut Notices) {
        let Some(now) = session.confirmed() else { return self.names = None };
        let name_of = |player| now.is_present(player).then(|| name(now.data(player), player));
        if self.names.is_none() && session.status() == Status::Playing {
            let own: Vec<_> = session.local_players().map(numbered).collect();
            notices.say(format_args!(
                "YOU ARE {}",
                if own.is_empty() { "WATCHING".into() } else { own.join(" AND ") }
            ));
            self.names = Some(std::array::from_fn(name_of));
        }
        for (player, known) in self.names.iter_mut().flatten().enumerate() {
            // The first step settles who is there.
            let is_first = now.steps() <= 1;
            if known.is_some() == now.is_present(player) && !is_first {
                continue;
            }
            match (std::mem::replace(known, name_of(player)), known) {
                _ if is_first || session.local_players().any(|own| own == player) => {}
                (Some(gone), _) => notices.say(format_args!("{gone} HAS LEFT")),
                (_, Some(new)) => notices.say(format_args!("{new} HAS JOINED")),
                _ => {}
            }
        }
    }
}

fn numbered(player: usize) -> String {
    format!("PLAYER {}", player + 1)
}

fn name(data: &[u8], player: usize) -> String {
    match str::from_utf8(data) {
        Ok(name) if !name.trim().is_empty() && !name.contains(char::is_control) => {
            name.to_uppercase().chars().take(NAME_LETTERS).collect()
        }
        _ => numbered(player),
    }
}

fn note_figures(stats: Stats, host: &mut Host) {
    let [sent, received] =
        [stats.sent_per_second, stats.received_per_second].map(|bytes| bytes as f64 / 1000.0);
    let dropped = stats.damaged + stats.oversized + stats.stale + stats.strangers;
    host.note(format_args!(
        "ping {} ms  delay {}  rollback {}",
        stats.ping.as_millis(),
        stats.delay,
        stats.rollback_depth
    ));
    host.note(format_args!("kB/s {sent:.1} up  {received:.1} down"));
    host.note(format_args!("stalls {}  bad packets {dropped}", stats.stalls));
}
