//! All that an online game tells its player besides the game: who is awaited, who comes and goes, and why it ended.

use std::borrow::Cow;

use tickwright::{MAX_PLAYERS, Storable};
use tickwright_canvas::{Canvas, Color, Text};
use tickwright_net::{Session, Stats, Status, Transport};

use super::Notices;
use super::phrase::Phrase;
use super::theme::{Theme, scaled};
use crate::Host;

/// Of the banner's lines, in the shell's pixels.
const WIDTH: f32 = 264.0;
const NAME_LETTERS: usize = 16;

/// The screens around a [`Session`]: the lobby, "waiting", the end, and leaving.
#[derive(Debug)]
pub struct Lobby {
    address: String,
    pub(crate) leave_key: Cow<'static, str>,
    pub(crate) again_key: Option<String>,
    is_leaving: bool,
    /// The name of each player who is present, once there is a match.
    names: Option<[Option<Phrase>; MAX_PLAYERS]>,
}

impl Lobby {
    /// It shows the host's `address`, and the name of the key that leaves.
    pub fn new(address: impl Into<String>, leave_key: impl Into<String>) -> Self {
        Self {
            address: address.into(),
            leave_key: leave_key.into().into(),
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
            let question = Phrase::with("NO PAUSE ONLINE: {0} AGAIN LEAVES", [Phrase::new(&self.leave_key)]);
            if is_running && !notices.texts().any(|text| text == question.english()) {
                notices.say_phrase(question);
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

    /// The heading and the lines of the banner in English, while play is not going on. For a game that draws its own.
    pub fn banner<G: Storable, T: Transport>(
        &self,
        session: &Session<G, T>,
    ) -> Option<(&'static str, String)> {
        let (heading, lines) = self.phrases(session)?;
        Some((heading, Theme::default().wrap(lines.english(), WIDTH).join("\n")))
    }

    fn phrases<G: Storable, T: Transport>(&self, session: &Session<G, T>) -> Option<(&'static str, Phrase)> {
        let address = Phrase::verbatim(&self.address);
        let gives_up = || Phrase::with("{0} GIVES UP", [Phrase::new(&self.leave_key)]);
        let (heading, lines) = match session.status() {
            Status::Connecting => ("CONNECTING", vec![Phrase::with("TO {0}", [address]), gives_up()]),
            Status::Gathering { missing } => {
                let awaited = match missing {
                    1 => Phrase::with("FOR 1 MORE PLAYER TO JOIN {0}", [address]),
                    _ => {
                        Phrase::with("FOR {0} MORE PLAYERS TO JOIN {1}", [Phrase::verbatim(missing), address])
                    }
                };
                let mut lines = vec![awaited, Phrase::default()];
                for (player, data) in session.gathered().into_iter().enumerate() {
                    lines.push(Phrase::with("{0} IS HERE", [name(data, player)]));
                }
                lines.extend([Phrase::default(), gives_up()]);
                ("WAITING", lines)
            }
            Status::Waiting { player } => {
                let name = self.names.as_ref().and_then(|names| names.get(player)?.clone());
                let name = name.unwrap_or_else(|| numbered(player));
                ("WAITING", vec![Phrase::with("FOR {0}, WHO IS NOT ANSWERING", [name])])
            }
            Status::Ending | Status::Ended if self.is_leaving => ("MATCH OVER", Vec::new()),
            Status::Ending | Status::Ended => self.ending(session),
            _ => return None,
        };
        Some((heading, Phrase::joined(lines, "\n")))
    }

    fn ending<G: Storable, T: Transport>(&self, session: &Session<G, T>) -> (&'static str, Vec<Phrase>) {
        let (heading, again) = match (session.game(), session.player()) {
            (Some(_), _) => ("MATCH OVER", "{0} PLAYS AGAIN"),
            (None, Some(0)) => ("CANNOT HOST", "{0} TRIES AGAIN"),
            (None, _) => ("CANNOT JOIN", "{0} TRIES AGAIN"),
        };
        let mut keys = vec![Phrase::with("{0} CLOSES", [Phrase::new(&self.leave_key)])];
        if let Some(key) = &self.again_key {
            keys.push(Phrase::with(again, [Phrase::new(key)]));
        }
        let mut lines = Vec::new();
        if let Some(error) = session.error() {
            lines.push(Phrase::new(error.to_string().to_uppercase()));
        }
        lines.push(Phrase::joined(keys, "   "));
        (heading, lines)
    }

    /// Draws the banner over the picture, if there is one.
    pub fn draw<G: Storable, T: Transport>(
        &self,
        session: &Session<G, T>,
        theme: Theme,
        canvas: &mut Canvas,
    ) {
        let Some((heading, lines)) = self.phrases(session) else { return };
        let lines = theme.wrap(&theme.phrase(&lines), WIDTH).join("\n");
        scaled(canvas, |canvas, size @ [width, height]| {
            let middle = |y| Text::at([(width / 2.0).round(), y]).centered();
            let band = 38.0 + theme.measure(&lines)[1];
            let top = ((height - band) / 2.0).floor();
            canvas.rect([0.0; 2], size, Color::BLACK.faded(0.45));
            canvas.rect([0.0, top], [width, band], theme.backdrop);
            canvas.outline([-1.0, top], [width + 2.0, band], 1.0, theme.trim);
            let heading = theme.shorten(theme.word(heading), width / 2.0);
            theme.write(heading, middle(top + 9.0).scale(2.0).color(theme.accent), canvas);
            theme.write(&lines, middle(top + 30.0), canvas);
        });
    }

    fn greet<G: Storable, T: Transport>(&mut self, session: &Session<G, T>, notices: &mut Notices) {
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

fn name(data: &[u8], player: usize) -> Phrase {
    match str::from_utf8(data) {
        Ok(name) if !name.trim().is_empty() && !name.contains(char::is_control) => {
            Phrase::verbatim(name.to_uppercase().chars().take(NAME_LETTERS).collect::<String>())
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
