//! What one peer's arrival, distance or input does to the pictures of all.

use tickwright::{Game, Pad, Sim, Step};
use tickwright_net::{Options, Party, Status};

use crate::raid::{Button, Effect, RAID, Raid, World, drumming, raid_for};
use crate::table::{Table, both_modes, millis, one_way};

/// How often a peer's picture stands still: in all, and the most frames in a row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Freezes {
    last: f32,
    pub(crate) frames: u32,
    in_a_row: u32,
    pub(crate) longest: u32,
}

impl Table<Raid> {
    /// Plays until `is_done`, and returns each peer's freezes.
    pub(crate) fn freezes_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Vec<Freezes> {
        let mut all = vec![Freezes::default(); self.peers.len()];
        while !is_done(self) {
            let (index, Some(frame)) = self.frame(&mut drumming) else { continue };
            let (freezes, now) = (&mut all[index], frame.blend(|world| world.steps as f32));
            let is_frozen = now - std::mem::replace(&mut freezes.last, now) < 0.5;
            freezes.frames += u32::from(is_frozen);
            freezes.in_a_row = if is_frozen { freezes.in_a_row + 1 } else { 0 };
            freezes.longest = freezes.longest.max(freezes.in_a_row);
        }
        all
    }
}

#[test]
fn a_late_join_at_120_ms_freezes_nobody() {
    for seed in 0..10 {
        let mut table =
            Table::of_host(seed, one_way(120), raid_for(3), Options::rollback().with_drop_in(2).unwrap());
        table.join(RAID);
        table.run_for(millis(3000 + 37 * seed), &mut drumming);
        table.join(RAID);
        let freezes = table.freezes_until(|table| table.now >= millis(12_000));
        assert_eq!(
            (table.session(2).status(), freezes[0].frames, freezes[1].frames),
            (Status::Playing, 0, 0),
            "{freezes:?}"
        );
        table.play_on();
    }
}

#[test]
fn a_spectators_picture_at_150_ms_is_as_smooth_as_the_players() {
    let lockstep = Options::lockstep().with_delay(14).unwrap();
    for (options, loss) in
        [Options::rollback(), lockstep].into_iter().flat_map(|mode| [(mode, 0.0), (mode, 0.05)])
    {
        let conditions = one_way(150).with_jitter(0.03).with_loss(loss);
        let mut table = Table::new(1, conditions, raid_for(2), options.with_spectators(1).unwrap());
        table.call(Party::spectator());
        table.run_for(millis(8000), &mut drumming);
        let freezes = table.freezes_until(|table| table.now >= millis(68_000));
        assert!(freezes[2].frames <= freezes[1].frames + 3, "{options:?}, {loss}: {freezes:?}");
        assert_eq!(table.session(2).stats().rollbacks, 0);
        assert!(table.session(0).steps() - table.session(2).steps() < 40);
        table.play_on();
    }
}

#[test]
fn with_patience_a_guest_hears_its_own_late_shot_once() {
    for seed in 0..10 {
        let mut table =
            Table::new(seed, one_way(30), raid_for(2), Options::rollback().with_patience(8).unwrap());
        table.run_for(millis(1000), &mut |_, _: &World| Pad::default());
        table.link.set_conditions_of(1, Some(one_way(150).with_jitter(0.1).with_loss(0.4)));
        let mut asked = 0;
        let mut taps = |player, _: &World| {
            asked += u32::from(player == 1);
            if player == 1 && asked % 40 == 1 && asked < 800 {
                Pad::default().with(Button::Fire)
            } else {
                Pad::default()
            }
        };
        table.run_for(millis(30_000), &mut taps);
        assert_eq!(table.session(0).confirmed().unwrap().world().presses[1], 20);
        assert_eq!(table.peers[1].effects, [Effect::Hit { player: 1 }; 20], "seed {seed}");
    }
}

/// Sums all the bytes of its inputs.
#[derive(Clone)]
struct Chatter;

impl Game for Chatter {
    type World = (u64, u64);
    type Input = String;
    type Effect = ();

    fn update(&self, (steps, sum): &mut (u64, u64), step: &mut Step<Self>) {
        *steps += 1;
        *sum += (0..step.players()).flat_map(|player| step.input(player).bytes()).map(u64::from).sum::<u64>();
    }
}

#[test]
fn with_patience_more_input_than_a_link_carries_slows_the_match_and_never_ends_it() {
    for (options, players, talkers) in
        both_modes().into_iter().flat_map(|mode| [(mode, 4, 0..4), (mode, 2, 1..2)])
    {
        let sim = Sim::new(Chatter, (0, 0)).with_players(players).unwrap();
        let mut table = Table::new(1, one_way(100), sim, options.with_patience(8).unwrap());
        let mut count = 0;
        let mut talk = |player, _: &(u64, u64)| {
            count += 1;
            if talkers.contains(&player) { format!("{count:200}") } else { String::new() }
        };
        table.run_for(millis(150_000), &mut talk);
        assert_eq!(table.errors(), vec![None; players]);
        let (host, guest) = (table.session(0).steps(), table.session(1).steps());
        assert!(host > 500 && host.abs_diff(guest) < 200, "{host} {guest}");
        table.play_to(host.max(guest) + 60, &mut |_, _: &(u64, u64)| String::new());
    }
}
