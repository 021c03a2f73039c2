//! Three windows go through the lobby, a match, a pause and back.

use std::time::Duration;

use tempfile::TempDir;
use tickwright::Event;
use tickwright_net::{Conditions, Encrypted, LinkEnd, Party, SimulatedLink, Status};
use tickwright_window::Headless;
use tickwright_window::prelude::*;

const FRAME: Duration = Duration::from_millis(17);

type End = Encrypted<LinkEnd>;

/// Its world is the data that each player had at the start.
struct Race;

impl Game for Race {
    type World = Vec<String>;
    type Input = Pad;
    type Effect = ();

    fn update(&self, _: &mut Vec<String>, _: &mut Step<Self>) {}
}

impl View<Race> for Race {
    fn draw(&self, _: Frame<Race>, _: &mut Canvas) {}

    fn lobby_rows(&mut self, menu: &mut Menu, data: &mut Vec<u8>) {
        if menu.button("TAKE THE TRUCK") {
            data.extend(b"\ntruck");
        }
    }

    fn new_match(&mut self, players: &[&[u8]]) -> tickwright::Result<Sim<Race>> {
        let world = players.iter().map(|data| String::from_utf8_lossy(data).into()).collect();
        Sim::new(Race, world).with_players(players.len())
    }
}

struct Friends {
    link: SimulatedLink,
    windows: Vec<Headless<Play<Race, Race>>>,
    folder: TempDir,
}

impl Friends {
    /// Ann hosts, and only she has menus.
    fn gather(guests: &[&str]) -> Self {
        let link = SimulatedLink::new(1, Conditions::perfect().with_delay(0.04));
        let end = Encrypted::host(link.add_end()).with_code("K7QM2XRD").unwrap();
        let mut friends = Self { link, windows: Vec::new(), folder: tempfile::tempdir().unwrap() };
        let options = Options::rollback().with_pause();
        friends.open(Session::gather(&Race, Rate::HZ_60, 4, options, end).unwrap(), "Ann");
        for name in guests {
            friends.join(name);
        }
        friends
    }

    fn join(&mut self, name: &str) {
        let end = Encrypted::join(self.link.add_end(), 0).with_code("K7QM2XRD").unwrap();
        self.open(Session::join([Race], Rate::HZ_60, end, End::HOST), name);
    }

    fn open(&mut self, session: Session<Race, End>, name: &str) {
        let session = session.with_party(Party::default().with_data(name).unwrap()).unwrap();
        let mut play = Play::new(Runner::new(Sim::new(Race, Vec::new())), Race);
        if session.is_host() {
            play = play.menus(Menus::new(&Storage::folder(self.folder.path())));
        }
        self.windows.push(Window::new("Race", [320.0, 180.0]).headless(play.online(session, "HERE:7")));
        self.run(60);
    }

    fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.link.advance(FRAME);
            for window in &mut self.windows {
                window.update(FRAME);
                window.draw();
            }
        }
    }

    fn press(&mut self, who: usize, key: Key) {
        self.windows[who].tap(key);
        self.run(2);
    }

    fn menu(&self, who: usize) -> &Menu {
        let shell = self.windows[who].app().shell();
        shell.screen().map(|(_, menu)| menu).or(shell.lobby_menu()).unwrap()
    }

    fn rows(&self, who: usize) -> Vec<&str> {
        self.menu(who).rows().map(|(label, _)| label).collect()
    }

    fn choose(&mut self, who: usize, label: &str) {
        let row = self.rows(who).iter().position(|row| *row == label).expect(label);
        while self.menu(who).selected() != row {
            self.press(who, Key::Down);
        }
        self.press(who, Key::Enter);
        self.run(90);
    }

    fn write(&mut self, who: usize, text: &str, last: Key) {
        self.choose(who, "SAY");
        for letter in text.chars() {
            self.windows[who].handle(Event::Text(letter));
        }
        self.press(who, Key::Space);
        self.press(who, last);
        self.run(30);
    }

    fn banners(&self) -> Vec<String> {
        let banners = self.windows.iter().map(|window| window.app().shell().banner());
        banners.map(|banner| banner.map_or(String::new(), |(top, rest)| format!("{top}: {rest}"))).collect()
    }

    fn session(&self, who: usize) -> &Session<Race, End> {
        self.windows[who].app().runner().session().unwrap()
    }
}

#[test]
fn friends_choose_chat_play_pause_and_come_back() {
    let mut friends = Friends::gather(&["Bo", "Cy"]);
    assert_eq!(
        friends.rows(0),
        ["START", "TAKE THE TRUCK", "SAY", "COPY THE CODE", "REMOVE A GUEST", "LEAVE"]
    );
    friends.choose(1, "TAKE THE TRUCK");
    friends.choose(1, "READY");
    friends.write(2, "never sent", Key::Escape);
    friends.write(2, "go on {0}", Key::Enter);
    let members = "1 ANN HOST\n2 BO READY\n3 CY\nCY: go on {0}";
    let [hosts, guests] =
        ["HERE:7 WITH CODE K7QM-2XRD", "HERE:7"].map(|place| format!("LOBBY: {place}\n{members}"));
    assert_eq!(friends.banners(), [&*hosts, &guests, &guests]);

    friends.choose(0, "START");
    assert_eq!(friends.banners(), [""; 3]);
    assert_eq!(friends.session(2).confirmed().unwrap().world(), &["Ann", "Bo\ntruck", "Cy"]);

    friends.press(1, Key::Escape);
    for _ in 0..15 {
        friends.press(2, Key::Space);
    }
    friends.run(60);
    assert_eq!(friends.banners(), ["PAUSED: BY BO"; 3]);
    friends.choose(2, "RESUME");
    friends.press(0, Key::Escape);
    assert_eq!(friends.rows(0), ["RESUME", "PAUSE FOR ALL", "END THE MATCH", "OPTIONS", "LEAVE THE MATCH"]);
    friends.choose(0, "END THE MATCH");
    assert_eq!(friends.banners(), ["MATCH OVER: "; 3]);

    friends.choose(2, "BACK TO THE LOBBY");
    assert_eq!(friends.banners()[2], "WAITING: FOR THE HOST\nESC GIVES UP");
    for who in [0, 1] {
        friends.choose(who, "BACK TO THE LOBBY");
    }
    assert_eq!(friends.banners()[2], "LOBBY: HERE:7\n1 ANN HOST\n2 BO\n3 CY");
}

#[test]
fn a_removed_guest_is_told_and_the_host_does_not_start_alone() {
    let mut friends = Friends::gather(&["Bo"]);
    friends.choose(0, "REMOVE A GUEST");
    friends.choose(0, "BO");
    assert_eq!(friends.banners()[1], "CANNOT JOIN: THE HOST HAS REMOVED THIS GUEST\nESC CLOSES");
    friends.choose(0, "START");
    assert_eq!(friends.session(0).status(), Status::Lobby);
    assert_eq!(Vec::from_iter(friends.windows[0].app().shell().notices().texts()), ["NOBODY HAS COME YET"]);
}

#[test]
fn the_host_copies_the_code() {
    let mut friends = Friends::gather(&[]);
    for _ in 0..3 {
        friends.press(0, Key::Down);
    }
    friends.windows[0].tap(Key::Enter);
    friends.run(1);
    assert_eq!(friends.windows[0].copied(), Some("K7QM-2XRD"));
}

#[test]
fn a_start_gives_the_keys_back_to_a_guest_who_was_typing() {
    let mut friends = Friends::gather(&["Bo"]);
    friends.choose(1, "SAY");
    assert!(friends.windows[1].host().controls().is_typing());
    friends.choose(0, "START");
    assert_eq!(friends.session(1).status(), Status::Playing);
    assert!(!friends.windows[1].host().controls().is_typing());
}

#[test]
fn a_press_just_after_the_start_or_a_return_in_a_pause_does_not_leave() {
    let mut friends = Friends::gather(&["Bo"]);
    for key in [Key::Enter, Key::Escape] {
        friends.press(0, key);
    }
    friends.run(90);
    friends.press(1, Key::Escape);
    friends.run(30);

    std::mem::forget(friends.windows.pop());
    friends.join("Bo");
    friends.run(120);
    friends.press(1, Key::Enter);
    friends.choose(0, "RESUME");
    friends.run(60);
    assert_eq!([0, 1].map(|who| friends.session(who).status()), [Status::Playing; 2]);
}

#[test]
fn there_is_no_way_back_to_a_host_who_has_left() {
    let mut friends = Friends::gather(&["Bo"]);
    friends.choose(0, "START");
    friends.press(0, Key::Escape);
    friends.choose(0, "LEAVE THE MATCH");
    assert_eq!(friends.banners()[1], "MATCH OVER: THE HOST LEFT THE MATCH\nESC CLOSES");
}
