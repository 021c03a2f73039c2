//! Sessions over WebRTC, against the real server and against mocks. Each test runs in a network of its own.

mod server;

use std::net::TcpListener;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::{Value, json};
use server::Server;
use tickwright::{ErrorKind, Game, Rate, Sim, Step};
use tickwright_net::{Options, Party, Room, Session, Status, WebRtc};
use tungstenite::Message;

const ADDRESS: &str = "127.0.0.1:3536";
const PEER: &str = "00000000-0000-4000-8000-000000000001";

struct Sum;

impl Game for Sum {
    type World = u64;
    type Input = u8;
    type Effect = ();

    fn update(&self, sum: &mut u64, step: &mut Step<Self>) {
        let inputs: u64 = (0..step.players()).map(|player| u64::from(*step.input(player))).sum();
        *sum = sum.wrapping_mul(31).wrapping_add(inputs);
    }
}

type Peer = Session<Sum, WebRtc>;

/// Runs the calling test again in its own network, and there runs `test`.
fn isolated(test: impl FnOnce(Room)) {
    if env::var_os("OWN_NETWORK").is_some() {
        return test(Room::new(&format!("ws://{ADDRESS}")).unwrap());
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/own-network.sh");
    if !Command::new("sh").args([script, "true"]).output().is_ok_and(|output| output.status.success()) {
        assert!(env::var_os("CI").is_none(), "no network namespace can be made");
        return eprintln!("skipped: no network namespace can be made");
    }
    let mut again = Command::new("sh");
    again.arg(script).arg(env::current_exe().unwrap()).args(["--exact", thread::current().name().unwrap()]);
    let output = again.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}{}", String::from_utf8_lossy(&output.stderr));
}

fn sim(players: usize) -> Sim<Sum> {
    Sim::new(Sum, 0).with_players(players).unwrap()
}

fn host(room: &Room, players: usize) -> Peer {
    Session::host(sim(players), Options::rollback(), WebRtc::host(room)).unwrap()
}

fn guest(room: &Room) -> Peer {
    Session::join([Sum], Rate::HZ_60, WebRtc::join(room), WebRtc::HOST)
}

/// WebRTC keeps real time.
fn run(peers: &mut [Peer], mut is_done: impl FnMut(&mut [Peer]) -> bool) {
    let (start, mut last) = (Instant::now(), Instant::now());
    while !is_done(peers) {
        let errors: Vec<_> = peers.iter().map(Peer::error).collect();
        assert!(start.elapsed() < Duration::from_secs(90), "{peers:?} {errors:?}");
        thread::sleep(Duration::from_millis(4));
        let elapsed = std::mem::replace(&mut last, Instant::now()).elapsed();
        for peer in &mut *peers {
            peer.frame(elapsed, &mut |player, sum: &u64| (sum >> 60) as u8 + player as u8);
        }
    }
}

fn finish(peers: &mut [Peer]) {
    let last = peers.iter().map(Peer::steps).max().unwrap() + 120;
    peers.iter_mut().for_each(|peer| peer.set_last_step(last));
    run(peers, |peers| peers.iter().all(|peer| peer.status() == Status::Ended));
    let sum = *peers[0].confirmed().unwrap().world();
    assert_ne!(sum, 0);
    for peer in peers {
        let end = peer.confirmed().map(|end| (end.steps(), *end.world()));
        assert_eq!((peer.error().map(ToString::to_string), end), (None, Some((last, sum))));
    }
}

/// Why the last of the peers ends.
fn failure(peers: &mut [Peer]) -> (ErrorKind, String) {
    run(peers, |peers| peers.last().unwrap().status() == Status::Ended);
    let error = peers.last().unwrap().error().unwrap();
    (error.kind(), error.to_string())
}

/// Says all this to its first caller, and then listens for ever.
fn mock_server(messages: Vec<Message>) -> Room {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let room = Room::new(&format!("ws://{}", listener.local_addr().unwrap())).unwrap();
    thread::spawn(move || {
        let mut socket = tungstenite::accept(listener.accept().unwrap().0).unwrap();
        messages.into_iter().for_each(|message| _ = socket.send(message));
        while socket.read().is_ok() {}
    });
    room
}

fn text(event: Value) -> Message {
    Message::text(event.to_string())
}

fn welcome(urls: &[&str]) -> Message {
    text(json!({ "Welcome": { "host": PEER, "ice": { "urls": urls, "user": "", "password": "" } } }))
}

fn signal(data: Value) -> Message {
    text(json!({ "Signal": { "sender": PEER, "data": data } }))
}

#[test]
fn three_gather_by_name_and_their_match_and_rematch_outlive_the_server() {
    isolated(|room| {
        let server = Server::start(ADDRESS);
        let named = |peer: Peer, name: &str| {
            peer.with_party(Party::players(1).unwrap().with_data(name).unwrap()).unwrap()
        };
        let mut peers = vec![named(host(&room, 3), "Ann"), named(guest(&room), "Bo")];
        run(&mut peers, |peers| peers.iter().all(|peer| peer.gathered() == [&b"Ann"[..], b"Bo"]));
        peers.push(guest(&room));
        run(&mut peers, |peers| peers.iter().all(|peer| peer.steps() > 30));
        drop(server);
        finish(&mut peers);

        peers[0].rematch(sim(3), Options::lockstep()).unwrap();
        peers[1..].iter_mut().for_each(|peer| peer.rejoin([Sum], Rate::HZ_60).unwrap());
        finish(&mut peers);
    });
}

#[test]
fn a_room_opens_again_after_a_restart_and_a_guest_who_failed_can_try_again() {
    isolated(|room| {
        let server = Server::start(ADDRESS);
        let mut peers = vec![host(&room, 3), guest(&room)];
        run(&mut peers, |peers| peers[1].gathered().len() == 2);
        drop(server);
        peers.push(guest(&room));
        let (kind, message) = failure(&mut peers);
        assert!(
            kind == ErrorKind::Io && message.starts_with("cannot reach the room server at ws://127."),
            "{message}"
        );
        let _server = Server::start(ADDRESS);
        peers[2].rejoin([Sum], Rate::HZ_60).unwrap();
        finish(&mut peers);
    });
}

#[test]
fn a_match_outlives_one_host_after_another_and_a_former_host_joins_with_the_same_code() {
    isolated(|room| {
        let _server = Server::start(ADDRESS);
        let options = Options::rollback().with_drop_in(3).unwrap();
        let mut peers =
            vec![Session::host(sim(4), options, WebRtc::host(&room)).unwrap(), guest(&room), guest(&room)];
        let play_on = |peers: &mut [Peer]| {
            let steps = peers.iter().map(Peer::steps).max().unwrap() + 90;
            run(peers, |peers| peers.iter().all(|peer| peer.steps() > steps));
            let hosts: Vec<_> = (0..peers.len()).filter(|index| peers[*index].is_host()).collect();
            assert_eq!(hosts.len(), 1);
            hosts[0]
        };
        // The second leaves a lone guest.
        for _ in 0..2 {
            let host = play_on(&mut peers);
            peers.remove(host);
        }
        play_on(&mut peers);
        peers.extend([guest(&room), guest(&room)]);
        play_on(&mut peers);
        finish(&mut peers);
    });
}

#[test]
fn a_dedicated_server_serves_a_room() {
    isolated(|room| {
        let _server = Server::start(ADDRESS);
        let options = Options::rollback().with_drop_in(2).unwrap();
        let mut dedicated = tickwright_net::Server::new(options, WebRtc::host(&room), || Ok(sim(2))).unwrap();
        let (mut peers, mut last) = ([guest(&room), guest(&room)], Instant::now());
        for peer in &mut peers {
            peer.set_last_step(120);
        }
        run(&mut peers, |peers| {
            dedicated.frame(std::mem::replace(&mut last, Instant::now()).elapsed()).unwrap();
            peers.iter().all(|peer| peer.status() == Status::Ended)
        });
        let ends =
            peers.each_ref().map(|peer| peer.confirmed().map(|end| (end.steps(), *end.world())).unwrap());
        assert!(ends[0] == ends[1] && ends[0].0 == 120 && ends[0].1 != 0, "{ends:?}");
    });
}

#[test]
fn a_missing_room_a_taken_code_and_a_match_that_has_begun_are_named() {
    isolated(|room| {
        let _server = Server::start(ADDRESS);
        assert!(failure(&mut [guest(&room)]).1.starts_with(&format!("there is no {room}: check the code")));
        let mut peers = vec![host(&room, 2), guest(&room)];
        run(&mut peers, |peers| peers[1].steps() > 0);
        peers.push(host(&room, 2));
        assert_eq!(failure(&mut peers).1, format!("{room} already has a host"));
        peers[2] = guest(&room);
        assert!(failure(&mut peers).1.contains("has begun"));
        finish(&mut peers[..2]);
    });
}

#[test]
fn a_guest_waits_for_a_host_who_is_away_and_a_host_who_leaves_closes_the_room() {
    isolated(|room| {
        let server = Server::start(ADDRESS);
        let url = format!("ws://{}/v1.host.{}.key", server.address, room.code().replace('-', ""));
        drop(tungstenite::connect(url).unwrap());
        let mut peers = vec![guest(&room).with_wait(1.0)];
        run(&mut peers, |peers| peers[0].status() == Status::Waiting { player: 0 });
        peers.insert(0, host(&room, 2));
        finish(&mut peers);

        peers.clear();
        assert!(failure(&mut [guest(&room)]).1.starts_with("there is no room"));
    });
}

#[test]
fn whatever_a_server_or_a_host_says_ends_in_an_error_that_names_it() {
    isolated(|_| {
        let nonsense =
            ["", "{", "null", r#"{"Welcome":7}"#, r#"{"NewPeer":"x"}"#, &"[".repeat(9000)].map(Message::text);
        let offer = |description: &str| vec![welcome(&[]), signal(json!({ "Offer": description }))];
        let cases = [
            (vec![text(json!({ "Refused": "OtherVersion" }))], "the room server is of another version"),
            (vec![text(json!({ "Refused": "RoomFull" }))], "is full"),
            (vec![text(json!({ "Refused": "ServerFull" }))], "no free room"),
            (vec![text(json!({ "Refused": "\u{1b}[31m" }))], "has refused this game"),
            ([&nonsense[..], &[Message::binary(vec![1])]].concat(), "no tickwright-rooms has answered"),
            (vec![Message::text("x".repeat(1 << 20))], "it has hung up"),
            (vec![welcome(&[]), signal(json!({ "IceCandidate": "null" }))], "there is no path to the host"),
            (vec![welcome(&[]), text(json!({ "PeerLeft": PEER }))], "went away while connecting"),
            (vec![welcome(&["nonsense"]), signal(json!({ "Offer": "" }))], "WebRTC has failed"),
            (offer("v=0\r\nnonsense"), "WebRTC has failed"),
            (offer("v=0\r\no=- 1 1 IN IP4 0.0.0.0\r\ns=-\r\nt=0 0\r\n"), "there is no path to the host"),
        ];
        let (mut peers, causes): (Vec<_>, Vec<_>) =
            cases.into_iter().map(|(messages, cause)| (guest(&mock_server(messages)), cause)).unzip();
        run(&mut peers, |peers| peers.iter().all(|peer| peer.status() == Status::Ended));
        for (peer, cause) in peers.iter().zip(causes) {
            let message = peer.error().unwrap().to_string();
            assert!(message.contains(cause), "{message:?} lacks {cause:?}");
        }
    });
}

#[test]
fn a_guest_whose_answer_breaks_matchbox_costs_the_host_a_warning_and_nothing_more() {
    isolated(|room| {
        let server = Server::start(ADDRESS);
        let mut peers = vec![host(&room, 3), guest(&room)];
        run(&mut peers, |peers| peers[1].gathered().len() == 2);
        let url = format!("ws://{}/v1.join.{}", server.address, room.code().replace('-', ""));
        let (mut vandal, _) = tungstenite::connect(url).unwrap();
        let [_, welcome, _offer] = [(); 3]
            .map(|()| serde_json::from_str::<Value>(vandal.read().unwrap().to_text().unwrap()).unwrap());
        let answer = json!({ "receiver": welcome["Welcome"]["host"], "data": { "Answer": "nonsense" } });
        vandal.send(text(json!({ "Signal": answer }))).unwrap();
        run(&mut peers, |peers| {
            let warning = peers[0].take_warning().map(|warning| warning.to_string());
            warning
                .inspect(|it| assert!(it.starts_with("a guest could not join: WebRTC has failed"), "{it}"))
                .is_some()
        });
        peers.push(guest(&room));
        finish(&mut peers);
    });
}

#[test]
fn urls_and_codes_are_read_as_people_type_them() {
    let room = Room::new("wss://example.org/rooms").unwrap().with_code("K7QM-2XRD").unwrap();
    for (server, code) in
        [(" HTTPS://example.org/rooms/\n", "k7qm 2xrd\n"), ("wss://example.org/rooms", "K7QM\u{2013}2XRD")]
    {
        assert_eq!(Room::new(server).unwrap().with_code(code).unwrap(), room);
    }
    for server in
        ["", "example.org", "ws://", "ftp://example.org", "ws://a b", "ws://ä", "https://example.org/?room=A"]
    {
        assert!(Room::new(server).unwrap_err().to_string().contains("such as wss://"), "{server}");
    }
    for code in ["", "K7QM", "K7QM.2XRD", "K7QM/2XRD", "ÄÄÄÄÄÄÄÄ", &"A".repeat(33)] {
        assert!(room.clone().with_code(code).unwrap_err().to_string().contains("8 to 32"), "{code}");
    }
    let codes: Vec<_> = (0..200).map(|_| Room::new("ws://a").unwrap().code()).collect();
    let symbols: std::collections::BTreeSet<_> = codes.concat().chars().collect();
    assert_eq!(String::from_iter(symbols), "-23456789ABCDEFGHJKMNPQRSTUVWXYZ");
}
