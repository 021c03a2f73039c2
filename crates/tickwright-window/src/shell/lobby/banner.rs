//! The band across the picture, for a time in which the player can only wait or leave.

use tickwright::Storable;
use tickwright_canvas::{Canvas, Color, Text};
use tickwright_net::{Session, Status, Transport};

use super::names::name;
use super::{Lobby, is_on_server};
use crate::shell::phrase::Phrase;
use crate::shell::theme::{Theme, scaled};

/// Of its lines, in the shell's pixels.
pub(super) const WIDTH: f32 = 264.0;
const MOST_NAMES: usize = 6;

impl Lobby {
    pub(super) fn banner_phrases<G: Storable, T: Transport>(
        &self,
        session: &Session<G, T>,
    ) -> Option<(&'static str, Phrase)> {
        let gives_up = || Phrase::with("{0} GIVES UP", [Phrase::new(&self.leave_key)]);
        let (heading, lines) = match session.status() {
            Status::Connecting => {
                let (heading, line) = self.connecting(session);
                (heading, vec![line, gives_up()])
            }
            Status::Gathering { missing } => {
                let mut lines = vec![self.awaited(missing, session), Phrase::default()];
                let gathered = session.gathered();
                if gathered.len() > MOST_NAMES {
                    lines.push(Phrase::with("{0} PLAYERS ARE HERE", [Phrase::verbatim(gathered.len())]));
                } else {
                    let here = |(player, data)| Phrase::with("{0} IS HERE", [name(data, player)]);
                    lines.extend(gathered.into_iter().enumerate().map(here));
                }
                lines.extend([Phrase::default(), gives_up()]);
                ("WAITING", lines)
            }
            Status::Waiting { .. } if session.game().is_none() => {
                ("WAITING", vec![Phrase::new("FOR THE HOST"), gives_up()])
            }
            Status::Waiting { player } => {
                ("WAITING", vec![Phrase::with("FOR {0}, WHO IS NOT ANSWERING", [self.names.of(player)])])
            }
            Status::Reconnecting if is_on_server(session) => ("WAITING", vec![Phrase::new("FOR THE SERVER")]),
            Status::Reconnecting => ("WAITING", vec![Phrase::new("FOR THE HOST, OR FOR A NEW ONE")]),
            Status::Ending | Status::Ended if self.is_leaving => ("MATCH OVER", Vec::new()),
            Status::Ending | Status::Ended => self.ending(session),
            _ => return None,
        };
        Some((heading, Phrase::joined(lines, "\n")))
    }

    fn connecting<G: Storable, T: Transport>(&self, session: &Session<G, T>) -> (&'static str, Phrase) {
        if let Some(share) = session.download_progress() {
            let percent = Phrase::verbatim((share * 100.0).floor());
            ("LOADING", Phrase::with("{0}% OF THE WORLD IS HERE", [percent]))
        } else if session.is_host() {
            ("STARTING", Phrase::new("THE OTHERS ARE LOADING THE WORLD"))
        } else {
            ("CONNECTING", Phrase::with("TO {0}", [self.place(session)]))
        }
    }

    fn awaited<G: Storable, T: Transport>(&self, missing: usize, session: &Session<G, T>) -> Phrase {
        let place = self.place(session);
        match missing {
            1 => Phrase::with("FOR 1 MORE PLAYER TO JOIN {0}", [place]),
            _ => Phrase::with("FOR {0} MORE PLAYERS TO JOIN {1}", [Phrase::verbatim(missing), place]),
        }
    }

    fn ending<G: Storable, T: Transport>(&self, session: &Session<G, T>) -> (&'static str, Vec<Phrase>) {
        let (heading, again) = match session.game() {
            Some(_) => ("MATCH OVER", "{0} PLAYS AGAIN"),
            None if session.is_host() => ("CANNOT HOST", "{0} TRIES AGAIN"),
            None => ("CANNOT JOIN", "{0} TRIES AGAIN"),
        };
        let mut keys = vec![Phrase::with("{0} CLOSES", [Phrase::new(&self.leave_key)])];
        if let Some(key) = self.again_key.as_ref().filter(|_| !session.has_host_left()) {
            keys.push(Phrase::with(again, [Phrase::new(key)]));
        }
        let mut lines = Vec::from_iter(cause(session));
        lines.push(Phrase::joined(keys, "   "));
        (heading, lines)
    }
}

/// Why the session has ended, unless all went as planned.
pub(super) fn cause<G: Storable, T: Transport>(session: &Session<G, T>) -> Option<Phrase> {
    match session.error() {
        Some(error) => Some(Phrase::new(error.to_string().to_uppercase())),
        None => session.has_host_left().then(|| Phrase::new("THE HOST HAS LEFT")),
    }
}

pub(super) fn draw(heading: &str, lines: &Phrase, theme: Theme, canvas: &mut Canvas) {
    let lines = theme.wrap(&theme.phrase(lines), WIDTH).join("\n");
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
