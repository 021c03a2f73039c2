//! Gathering, choosing, chatting, starting, pausing and coming back.

use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Playback, Rate, Sim};
use tickwright_net::{Conditions, Options, Party, Session, SimulatedLink, Status};

use crate::raid::{RAID, Raid, World, drumming, idle, raid_for};
use crate::table::{Table, both_modes, millis, one_way};

fn bad_link() -> Conditions {
    one_way(60).with_jitter(0.03).with_loss(0.2).with_duplication(0.1).with_reordering(0.1).with_damage(0.02)
}

/// A host called "host", and these guests in this order.
fn lobby(seed: u64, options: Options, guests: &[&str]) -> Table<Raid> {
    let link = SimulatedLink::new(seed, bad_link());
    let mut host = Session::gather(&RAID, Rate::HZ_60, 4, options, link.add_end()).unwrap();
    host.set_data("host").unwrap();
    let mut table = Table { link, peers: Vec::new(), now: millis(0) };
    table.add(host);
    for name in guests {
        table.call(Party::default().with_data(*name).unwrap());
        table.settle();
    }
    table
}

impl Table<Raid> {
    fn settle(&mut self) {
        self.run_for(millis(2500), &mut drumming);
    }

    /// The members as each peer lists them, if all list the same.
    fn list(&self) -> String {
        let members = self.peers[0].session.members();
        assert!(self.peers.iter().all(|peer| peer.session.members() == members));
        let describe = |member: &tickwright_net::Member| {
            let seats: String = member.players().map(|player| player.to_string()).collect();
            format!(
                "{seats}:{}{}",
                String::from_utf8_lossy(member.data()),
                if member.is_ready() { "!" } else { "" }
            )
        };
        members.iter().map(describe).collect::<Vec<_>>().join(" ")
    }

    fn start(&mut self) {
        let players = self.session(0).gathered().len();
        self.session(0).start(raid_for(players)).unwrap();
        self.run_until_all(Status::Playing, &mut drumming);
    }

    fn statuses(&self) -> Vec<Status> {
        self.peers.iter().map(|peer| peer.session.status()).collect()
    }
}

#[test]
fn three_gather_choose_play_and_come_back_for_a_second_match_with_a_fourth() {
    for (seed, options) in (0..10).zip(both_modes().into_iter().cycle()) {
        let mut table = lobby(seed, options, &["Ann", "Bo"]);
        assert_eq!((table.list(), table.statuses()), ("0:host 1:Ann 2:Bo".into(), vec![Status::Lobby; 3]));
        table.session(1).set_data("Ann the elf").unwrap();
        table.session(1).set_ready(true);
        table.settle();
        assert_eq!(
            (table.list(), table.session(0).are_guests_ready()),
            ("0:host 1:Ann the elf! 2:Bo".into(), false)
        );
        assert_eq!(table.session(2).own_member().unwrap().data(), b"Bo");

        table.start();
        table.settle();
        assert_eq!(table.session(2).confirmed().unwrap().data(1), b"Ann the elf");
        table.session(0).end_match().unwrap();
        table.run_until_all(Status::Ended, &mut drumming);
        let worlds: Vec<_> =
            table.peers.iter().map(|peer| peer.session.confirmed().unwrap().world().clone()).collect();
        assert_eq!((table.errors(), &worlds[1..]), (vec![None; 3], &worlds[..2]));

        table.session(2).return_to_lobby().unwrap();
        table.run_for(millis(40_000), &mut idle);
        assert_eq!(table.session(2).status(), Status::Waiting { player: 0 });
        table.session(0).return_to_lobby().unwrap();
        table.call(Party::default().with_data("Cy").unwrap());
        table.settle();
        table.session(1).return_to_lobby().unwrap();
        table.settle();
        assert_eq!(table.list(), "0:host 1:Ann the elf 2:Bo 3:Cy");

        let file = MemoryFile::new();
        table.session(1).record(file.clone()).unwrap();
        table.start();
        let world = table.play_on();
        let mut replay = Playback::new(RAID, GameFile::from_bytes(&file.bytes()).unwrap()).unwrap();
        replay.verify().unwrap();
        assert_eq!((replay.sim().world(), replay.file().players()), (&world, 4));
    }
}

#[test]
fn all_see_each_message_once_and_in_one_order() {
    for seed in 0..10 {
        let mut table = lobby(seed, Options::rollback(), &["Ann", "Bo"]);
        for round in 0..6 {
            for peer in 0..3 {
                table.session(peer).say(&format!("{peer} says {round}")).unwrap();
            }
            table.run_for(millis(50), &mut idle);
        }
        table.run_for(millis(8000), &mut idle);
        let [host, ann, bo] = [0, 1, 2].map(|peer| {
            let chat = table.peers[peer].session.chat();
            chat.map(|message| (message.sender().data().to_vec(), message.text().to_owned()))
                .collect::<Vec<_>>()
        });
        assert!(host.len() == 18 && host == ann && host == bo);
        let of_bo: Vec<_> =
            host.iter().filter(|(name, _)| name == b"Bo").map(|(_, text)| text.clone()).collect();
        assert_eq!(of_bo, (0..6).map(|round| format!("2 says {round}")).collect::<Vec<_>>());
    }
}

#[test]
fn chat_has_limits_and_a_newcomer_does_not_read_what_was_said_before() {
    let mut table = lobby(1, Options::rollback(), &["Ann"]);
    let long = "é".repeat(101);
    for (text, fault) in
        [(&*long, "takes 202 bytes"), (" ", "is empty"), ("a\n\x1b[2Jb", "control character")]
    {
        assert!(table.session(1).say(text).unwrap_err().to_string().contains(fault));
    }
    assert_eq!((0..20).filter(|_| table.session(1).say("spam").is_ok()).count(), 8);
    table.run_for(millis(8000), &mut idle);
    for number in 0..100 {
        table.session(0).say(&number.to_string()).unwrap();
    }
    table.call(Party::default());
    table.run_for(millis(15_000), &mut idle);
    assert_eq!([0, 1, 2].map(|peer| table.session(peer).chat().count()), [64, 64, 0]);
    assert_eq!(table.session(1).chat().last().unwrap().text(), "99");
}

#[test]
fn a_removed_guest_is_told_so_and_cannot_come_back_and_the_others_close_up() {
    let mut table = lobby(1, Options::rollback(), &["Ann", "Bo"]);
    let ann = table.session(0).members()[1].id();
    assert!(table.session(2).remove(ann).is_err() && table.session(0).remove(0).is_err());
    table.session(0).remove(ann).unwrap();
    for _ in 0..2 {
        table.settle();
        assert_eq!(table.error(1), "the host has removed this guest");
        table.session(1).return_to_lobby().unwrap();
    }
    table.peers.remove(1);
    assert_eq!(table.list(), "0:host 1:Bo");
    table.start();
    table.play_on();
}

#[test]
fn the_lobby_seats_couples_and_spectators_and_refuses_more_than_fit() {
    let mut table = lobby(1, Options::rollback().with_spectators(1).unwrap(), &[]);
    for party in
        [Party::spectator(), Party::players(2).unwrap(), Party::players(2).unwrap(), Party::spectator()]
    {
        table.call(party);
        table.settle();
    }
    assert_eq!(
        [3, 4].map(|peer| table.error(peer)),
        ["the host's match is full", "the host's match has all the spectators that it allows"]
    );
    table.peers.truncate(3);
    assert_eq!(table.list(), "0:host 12: :");
    let refusal = |table: &mut Table<Raid>, sim| table.session(0).start(sim).unwrap_err().to_string();
    assert!(refusal(&mut table, raid_for(2)).starts_with("3 players are in the lobby"));
    let chess = Sim::new(Raid { name: "chess", ..RAID }, World::default()).with_players(3).unwrap();
    assert!(refusal(&mut table, chess).contains("that the lobby has"));
    table.start();
    table.play_on();
}

#[test]
fn a_host_can_start_alone() {
    let mut table = lobby(1, Options::rollback(), &[]);
    table.start();
    assert!(table.play_on().presses[0] > 10);
}

#[test]
fn a_player_who_is_lost_while_the_match_starts_sends_all_back_to_the_lobby() {
    let mut table = lobby(1, Options::rollback(), &["Ann", "Bo"]);
    table.kill(1);
    table.session(0).start(raid_for(3)).unwrap();
    table.run_for(millis(12_000), &mut idle);
    assert_eq!((table.list(), table.statuses()), ("0:host 1:Bo".into(), vec![Status::Lobby; 2]));
    let warning = table.session(0).take_warning().unwrap().to_string();
    assert_eq!(warning, "the match has not begun, because player 2 stopped answering");
    table.start();
    assert_eq!(table.session(1).confirmed().unwrap().inputs().len(), 2);
    table.play_on();
}

#[test]
fn a_guest_knows_when_the_host_has_left_for_good() {
    let mut table = lobby(1, Options::rollback(), &["Ann"]);
    table.start();
    table.link.set_conditions(one_way(20));
    table.play_on();
    assert!(!table.session(1).has_host_left());
    table.peers.remove(0);
    table.settle();
    assert!(table.session(0).has_host_left() && table.session(0).error().is_none());
}

#[test]
fn any_player_pauses_and_resumes_for_all_and_a_crash_in_the_pause_loses_nothing() {
    for options in both_modes() {
        let mut table = lobby(1, options.with_pause(), &["Ann", "Bo"]);
        table.start();
        table.settle();
        table.session(1).set_paused(true).unwrap();
        table.settle();
        let steps =
            |table: &Table<Raid>| table.peers.iter().map(|peer| peer.session.steps()).collect::<Vec<_>>();
        let before = steps(&table);
        table.run_for(millis(60_000), &mut drumming);
        assert_eq!(
            (steps(&table), table.statuses()),
            (before.clone(), vec![Status::Paused { player: 1 }; 3])
        );

        table.kill(1);
        table.call(Party::default().with_data("Ann").unwrap());
        table.run_for(millis(30_000), &mut drumming);
        assert_eq!(
            (table.session(0).steps(), table.statuses()),
            (before[0], vec![Status::Paused { player: 1 }; 3])
        );
        table.session(1).set_paused(false).unwrap();
        table.run_until_all(Status::Playing, &mut drumming);
        table.play_on();
    }
}

#[test]
fn there_is_no_pause_unless_the_host_allows_it() {
    let mut table = lobby(1, Options::rollback(), &["Ann"]);
    table.start();
    assert_eq!(table.session(1).set_paused(true).unwrap_err().to_string(), "the host does not allow a pause");
}

#[test]
fn a_guest_who_chose_in_an_earlier_lobby_is_known_again_after_a_crash() {
    let mut table = lobby(1, Options::rollback(), &["Ann"]);
    table.session(1).set_data("Ann the elf").unwrap();
    table.settle();
    table.start();
    table.play_on();
    for peer in 0..2 {
        table.session(peer).return_to_lobby().unwrap();
    }
    table.settle();
    table.start();
    table.kill(1);
    table.call(Party::default().with_data("Ann").unwrap());
    table.settle();
    table.run_until_all(Status::Playing, &mut drumming);
    table.play_on();
    assert_eq!(table.session(1).confirmed().unwrap().data(1), b"Ann the elf");
}

#[test]
fn a_guest_whose_phone_was_asleep_for_a_minute_is_back_in_the_lobby() {
    let mut table = lobby(1, Options::rollback(), &["Ann"]);
    let mut asleep = table.peers.pop().unwrap();
    table.run_for(millis(60_000), &mut idle);
    assert_eq!(table.list(), "0:host");
    for elapsed in [60_000, 60_000] {
        asleep.session.frame(millis(elapsed), &mut idle);
    }
    table.add(asleep.session);
    table.settle();
    assert_eq!(table.list(), "0:host 1:Ann");
    table.start();
    table.play_on();
}

#[test]
fn a_guest_knows_that_the_host_has_left_after_another_guest_or_from_its_next_lobby() {
    for is_from_lobby in [false, true] {
        let mut table = lobby(1, Options::rollback(), &["Ann", "Bo"]);
        table.start();
        table.link.set_conditions(one_way(20));
        table.session(2).leave();
        table.run_until_all(Status::Ended, &mut idle);
        if is_from_lobby {
            table.session(0).return_to_lobby().unwrap();
        }
        table.settle();
        assert!(!table.session(1).has_host_left());
        table.session(0).leave();
        table.settle();
        assert!(table.session(1).has_host_left());
    }
}
