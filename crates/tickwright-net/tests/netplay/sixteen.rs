//! The pace and the traffic of a full match, at 60 ms one way with 5% loss. Encryption is counted.

use tickwright::{Pad, Stick, math};
use tickwright_net::{Conditions, Options, Party, Server, Status};

use crate::crowd::{Crowd, Fair, Hands, World, fair, tapping};
use crate::table::one_way;

const SECONDS: f32 = 30.0;

fn usual_link() -> Conditions {
    one_way(60).with_loss(0.05)
}

fn served() -> Crowd {
    let mut crowd =
        Crowd::served(usual_link(), |end| Server::new(Options::default(), end, || fair(16)).unwrap());
    crowd.fill(0..16);
    crowd
}

fn steering(player: usize, world: &World) -> Pad {
    let angle = world.steps as f32 * 0.1 + player as f32;
    tapping(player, world).with_stick(Stick::Left, [math::cos(angle), math::sin(angle)])
}

/// The slowest machine's steps a second, and the most kB a second that a guest gets and sends.
fn measure(name: &str, crowd: &mut Crowd, hands: Hands, left_out: usize) -> [f32; 3] {
    let counts = |crowd: &Crowd| -> Vec<[u64; 3]> {
        let machines = crowd.machines.iter().skip(left_out);
        machines
            .map(|it| {
                [
                    it.session.steps(),
                    crowd.link.bytes_sent(0, it.address),
                    crowd.link.bytes_sent(it.address, 0),
                ]
            })
            .collect()
    };
    crowd.hands = hands;
    crowd.run_for(3.0);
    let before = counts(crowd);
    crowd.run_for(SECONDS);
    let after = counts(crowd);
    let rates =
        |index: usize| before.iter().zip(&after).map(move |(a, b)| (b[index] - a[index]) as f32 / SECONDS);
    let [down, up] = [1, 2].map(|index| rates(index).fold(0.0, f32::max) / 1000.0);
    let pace = rates(0).fold(f32::MAX, f32::min);
    println!("{name}: {pace:.1} steps a second, {down:.1} kB/s down, {up:.1} up");
    [pace, down, up]
}

#[test]
fn sixteen_keep_their_pace_within_the_bandwidth_with_a_host_or_a_server() {
    for (name, mut crowd) in
        [("host", Crowd::hosted(1, usual_link(), Options::default(), 16)), ("server", served())]
    {
        let [pace, down, up] = measure(&format!("{name}, tapping"), &mut crowd, tapping, 0);
        assert!(pace >= 59.5 && down <= 12.0 && up <= 6.0);
        let [pace, down, _] = measure(&format!("{name}, steering"), &mut crowd, steering, 0);
        assert!(pace >= 59.5 && down <= 40.0);
        assert!(crowd.finish().presses.iter().all(|presses| *presses > 150));
    }
}

#[test]
fn one_bad_link_of_sixteen_slows_nobody_else_on_a_server() {
    let mut crowd = served();
    crowd.link.set_conditions_of(crowd.machines[0].address, Some(one_way(250).with_loss(0.2)));
    for (name, hands) in [("tapping", tapping as Hands), ("steering", steering)] {
        assert!(measure(&format!("the other 15, {name}"), &mut crowd, hands, 1)[0] >= 59.5);
    }
    let world = crowd.finish();
    assert!(world.book[0] == "+0" && world.presses[0] > 100, "{world:?}");
}

#[test]
fn two_machines_of_eight_fill_a_match_and_a_seventeenth_is_refused() {
    let mut crowd =
        Crowd::served(usual_link(), |end| Server::new(Options::default(), end, || fair(16)).unwrap());
    for _ in 0..2 {
        crowd.join(Fair::default(), Party::players(8).unwrap(), 0);
        crowd.run_until_all(Status::Playing);
    }
    crowd.join(Fair::default(), Party::default(), 0);
    crowd.run_until(|crowd| crowd.statuses()[2] == Status::Ended);
    assert_eq!(crowd.errors()[2], "the host's match is full");
    crowd.machines.pop();
    assert!(crowd.session(1).local_players().eq(8..16));
    assert!(crowd.finish().presses.iter().all(|presses| *presses > 0));
    assert_eq!(Party::players(9).unwrap_err().to_string(), "a machine has 1 to 8 players, not 9");
}
