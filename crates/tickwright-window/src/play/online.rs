//! The [`Lobby`] around a match that a [`Play`] shows.

use tickwright::{Control, Game, Online, Pad, Runner, Storable};
use tickwright_canvas::Canvas;
use tickwright_net::{Netplay, Session, Transport};

use super::{Play, View};
use crate::Host;
use crate::shell::{Lobby, Notices, Theme};

/// `Play` does not know the type of the transport, so it reaches the session through function pointers.
pub(super) struct MatchScreen<G: Game> {
    lobby: Lobby,
    leave: Control,
    update: fn(&mut Lobby, bool, &mut Runner<G>, &mut Host, &mut Notices) -> bool,
    draw: fn(&Lobby, &Runner<G>, Theme, &mut Canvas),
}

impl<G: Storable<Input = Pad> + 'static, V: View<G>> Play<G, V> {
    /// Plays an online match, with a [`Lobby`] that shows the host's `address`. When the player leaves, by the control
    /// `leave`, the offline game goes on as it was.
    #[must_use]
    pub fn online<T: Transport>(
        mut self,
        session: Session<G, T>,
        address: impl ToString,
        leave: impl Into<Control>,
    ) -> Self
    where
        Session<G, T>: Online<G> + 'static,
    {
        let leave = leave.into();
        self.runner.play_online(session);
        self.match_screen = Some(MatchScreen {
            lobby: Lobby::new(address.to_string(), leave.to_string().to_uppercase()),
            leave,
            update: |lobby, presses_leave, runner, host, notices| {
                runner
                    .session_mut::<T>()
                    .is_some_and(|session| lobby.update(presses_leave, session, host, notices))
            },
            draw: |lobby, runner, theme, canvas| {
                if let Some(session) = runner.session::<T>() {
                    lobby.draw(session, theme, canvas);
                }
            },
        });
        self
    }
}

impl<G: Game> MatchScreen<G> {
    /// Returns false once the player has left.
    pub(super) fn update(&mut self, runner: &mut Runner<G>, host: &mut Host, notices: &mut Notices) -> bool {
        let presses_leave = host.controls().pressed(self.leave);
        (self.update)(&mut self.lobby, presses_leave, runner, host, notices)
    }

    pub(super) fn draw(&self, runner: &Runner<G>, theme: Theme, canvas: &mut Canvas) {
        (self.draw)(&self.lobby, runner, theme, canvas);
    }
}
