//! Whole evenings over encryption on a bad link: a lobby, two matches and the lobby again, with guests killed and
//! started again at any moment.

use std::time::Duration;

use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Playback, Rate, Rng};
use tickwright_net::{Encrypted, LinkEnd, Options, Party, Session, SimulatedLink, Status};

use crate::raid::{RAID, Raid, World, drumming, raid_for};
use crate::table::{FRAME, millis, one_way};

const CODE: &str = "K7QM-2XRD";
const LAST_STEP: u64 = 240;
const MATCHES: usize = 2;

type Peer = Session<Raid, Encrypted<LinkEnd>>;

struct Guest {
    party: fn(usize) -> Party,
    /// `None` while it is dead.
    session: Option<Peer>,
    starts_at: Duration,
    /// When it is killed, and for how long.
    kills: Vec<(Duration, Duration)>,
}

#[derive(Debug, Default)]
struct Outcome {
    /// The host's last world of each match that ended well.
    worlds: Vec<World>,
    /// Those of guests that saw a match to its end.
    guests_worlds: Vec<World>,
    errors: Vec<String>,
    returns_in_play: u32,
}

struct Evening {
    link: SimulatedLink,
    rng: Rng,
    now: Duration,
    host: Peer,
    options: Options,
    replay: MemoryFile,
    matches: usize,
    guests: Vec<Guest>,
    outcome: Outcome,
}

impl Evening {
    /// Each downtime is at most `longest`.
    fn new(seed: u64, longest: u64) -> Self {
        let mut rng = Rng::new(seed);
        let conditions =
            one_way(rng.range(5..120) as u64).with_jitter(0.03).with_loss(rng.between(0.0, 0.15));
        let link = SimulatedLink::new(
            seed,
            conditions.with_duplication(0.02).with_reordering(0.02).with_damage(0.01),
        );
        let options = match seed % 5 {
            0 => Options::lockstep().with_delay(10).unwrap(),
            1 => Options::rollback().with_patience(8).unwrap(),
            2 => Options::rollback().with_drop_in(2).unwrap(),
            _ => Options::rollback(),
        };
        let parties: [fn(usize) -> Party; 3] = [
            |_| Party::default(),
            |number| Party::default().with_data(number.to_string()).unwrap(),
            |number| Party::default().with_secret(number.to_string()).unwrap(),
        ];
        let mut guests = Vec::new();
        for _ in 0..rng.range(1..4) {
            let (starts_at, mut kills) = (millis(rng.below(1000).into()), Vec::new());
            let mut alive_from = starts_at;
            for _ in 0..rng.range(0..4) {
                let kill =
                    (alive_from + millis(rng.below(7000).into()), millis(rng.below(longest as u32).into()));
                // The match's timeout begins anew once a guest is back, which takes some seconds on such a link.
                alive_from = kill.0 + kill.1 + millis(4000);
                kills.insert(0, kill);
            }
            guests.push(Guest { party: *rng.pick(&parties).unwrap(), session: None, starts_at, kills });
        }
        let (transport, players) =
            (Encrypted::host(link.add_end()).with_code(CODE).unwrap(), 1 + guests.len());
        let mut host = match seed % 2 {
            0 => Session::gather(&RAID, Rate::HZ_60, 4, options, transport).unwrap(),
            _ => Session::host(raid_for(players), options, transport).unwrap(),
        };
        let replay = MemoryFile::new();
        host.record(replay.clone()).unwrap();
        Self {
            link,
            rng,
            now: Duration::ZERO,
            host,
            options,
            replay,
            matches: 0,
            guests,
            outcome: Outcome::default(),
        }
    }

    /// Until all are together in the lobby after the last match.
    fn play(mut self) -> Outcome {
        let is_in_lobby = |peer: &Peer| peer.status() == Status::Lobby;
        while self.matches < MATCHES
            || !self.guests.iter().all(|guest| guest.session.as_ref().is_some_and(is_in_lobby))
        {
            let guests: Vec<_> = self.guests.iter().map(|guest| &guest.session).collect();
            assert!(self.now.as_secs() < 300, "stuck: {:?} {guests:?} {:?}", self.host, self.outcome.errors);
            self.now += FRAME;
            self.link.advance(FRAME);
            self.run_host();
            for number in 0..self.guests.len() {
                self.run_guest(number);
            }
        }
        self.outcome
    }

    fn run_host(&mut self) {
        let (host, players) = (&mut self.host, 1 + self.guests.len());
        host.set_last_step(LAST_STEP);
        host.frame(FRAME, &mut drumming);
        if host.status() == Status::Lobby
            && self.matches < MATCHES
            && host.gathered().len() == players
            && host.are_guests_ready()
        {
            host.start(raid_for(players)).unwrap();
        }
        if host.status() != Status::Ended || !self.rng.chance(0.05) {
            return;
        }
        let mut replay = Playback::new(RAID, GameFile::from_bytes(&self.replay.bytes()).unwrap()).unwrap();
        replay.verify().unwrap();
        match host.error() {
            Some(error) => self.outcome.errors.push(error.to_string()),
            None => {
                assert_eq!(
                    (replay.sim().world(), replay.sim().steps()),
                    (host.confirmed().unwrap().world(), LAST_STEP)
                );
                self.outcome.worlds.push(replay.sim().world().clone());
            }
        }
        self.matches += 1;
        if host.has_lobby() || self.matches == MATCHES {
            host.return_to_lobby().unwrap();
        } else {
            host.rematch(raid_for(players), self.options).unwrap();
        }
        self.replay = MemoryFile::new();
        host.record(self.replay.clone()).unwrap();
    }

    fn run_guest(&mut self, number: usize) {
        let guest = &mut self.guests[number];
        if let Some((_, downtime)) = guest.kills.pop_if(|(at, _)| *at <= self.now) {
            std::mem::forget(guest.session.take());
            guest.starts_at = self.now + downtime;
        }
        if guest.session.is_none() && self.now >= guest.starts_at {
            let transport = Encrypted::join(self.link.add_end(), 0).with_code(CODE).unwrap();
            let session = Session::join([RAID], Rate::HZ_60, transport, Encrypted::<LinkEnd>::HOST);
            guest.session = Some(session.with_party((guest.party)(number)).unwrap());
            self.outcome.returns_in_play += u32::from(self.host.steps() > 0);
        }
        let Some(session) = &mut guest.session else { return };
        session.set_ready(true);
        session.set_last_step(LAST_STEP);
        session.frame(FRAME, &mut drumming);
        if session.status() == Status::Ended && self.rng.chance(0.05) {
            match session.error() {
                Some(error) => self.outcome.errors.push(error.to_string()),
                None => self.outcome.guests_worlds.push(session.confirmed().unwrap().world().clone()),
            }
            session.return_to_lobby().unwrap();
        }
    }
}

#[test]
fn in_300_evenings_whose_guests_are_back_within_5_s_every_match_ends_in_agreement() {
    let (mut returns, mut seen) = (0, 0);
    for seed in 0..300 {
        let outcome = Evening::new(seed, 5000).play();
        assert!(
            outcome.errors.is_empty() && outcome.worlds.len() == MATCHES,
            "seed {seed}: {:?}",
            outcome.errors
        );
        assert!(outcome.guests_worlds.iter().all(|world| outcome.worlds.contains(world)), "seed {seed}");
        returns += outcome.returns_in_play;
        seen += outcome.guests_worlds.len();
    }
    println!("{returns} restarts in mid-match, {seen} last worlds of guests");
    assert!(returns > 200 && seen > 900);
}

#[test]
fn in_100_more_with_longer_absences_a_match_ends_in_agreement_or_names_a_silent_player() {
    let mut failures = 0;
    for seed in 300..400 {
        let outcome = Evening::new(seed, 20_000).play();
        assert!(outcome.guests_worlds.iter().all(|world| outcome.worlds.contains(world)), "seed {seed}");
        for error in &outcome.errors {
            assert!(
                error.starts_with("player ") && error.ends_with(" stopped answering"),
                "seed {seed}: {error}"
            );
        }
        failures += MATCHES - outcome.worlds.len();
    }
    assert!(failures > 20, "{failures}");
}
