//! The server's messages and limits, as a plain WebSocket client on loopback sees them.

mod server;

use std::net::TcpStream;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use server::Server;
use tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tungstenite::{Message, WebSocket};

struct Caller {
    socket: WebSocket<TcpStream>,
    id: Value,
    answer: Value,
}

impl Caller {
    fn new(server: &Server, path: &str) -> Self {
        let stream = TcpStream::connect(&server.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.set_nodelay(true).unwrap();
        let (url, small) =
            (format!("ws://{}/{path}", server.address), WebSocketConfig::default().read_buffer_size(4096));
        let (socket, _) = tungstenite::client::client_with_config(url, stream, Some(small)).unwrap();
        let mut caller = Self { socket, id: Value::Null, answer: Value::Null };
        caller.answer = caller.hear();
        if let Some(id) = caller.answer.get("IdAssigned") {
            caller.id = id.clone();
            caller.answer = caller.hear();
        }
        caller
    }

    /// A host and a guest who know of each other.
    fn pair(server: &Server, code: &str) -> [Self; 2] {
        let [mut host, guest] =
            [format!("v1.host.{code}.key"), format!("v1.join.{code}")].map(|path| Self::new(server, &path));
        assert_eq!(
            (host.hear(), &guest.answer["Welcome"]["host"]),
            (json!({ "NewPeer": guest.id }), &host.id)
        );
        [host, guest]
    }

    /// Null once the connection has ended.
    fn hear(&mut self) -> Value {
        loop {
            match self.socket.read() {
                Ok(Message::Text(text)) if text == r#""KeepAlive""# => {
                    _ = self.socket.send(Message::Text(text))
                }
                Ok(Message::Text(text)) => return serde_json::from_str(&text).unwrap(),
                Err(tungstenite::Error::Io(error)) if error.kind() == std::io::ErrorKind::WouldBlock => {
                    panic!("silence")
                }
                _ => return Value::Null,
            }
        }
    }

    fn signal(&mut self, receiver: &Value, data: &str) {
        self.socket
            .send(Message::text(json!({ "Signal": { "receiver": receiver, "data": data } }).to_string()))
            .ok();
    }

    fn reaches(&mut self, other: &mut Self, data: &str) -> bool {
        self.signal(&other.id, data);
        other.hear() == json!({ "Signal": { "sender": self.id, "data": data } })
    }
}

fn refused(reason: &str) -> Value {
    json!({ "Refused": reason })
}

#[test]
fn signals_pass_only_between_a_host_and_its_own_guests_and_each_hears_the_other_leave() {
    let server = Server::start("127.0.0.1:0");
    let ([mut host, mut guest], [mut stranger, _other]) =
        (Caller::pair(&server, "A"), Caller::pair(&server, "B"));
    assert_eq!(guest.answer["Welcome"]["ice"]["urls"], json!([]));
    let mut second = Caller::new(&server, "v1.join.A");
    assert_eq!(host.hear(), json!({ "NewPeer": second.id }));
    stranger.signal(&guest.id, "from another room");
    second.signal(&guest.id, "from another guest");
    assert!(second.reaches(&mut host, "answer") && host.reaches(&mut guest, "offer"));

    let (left, host_id) = (json!({ "PeerLeft": second.id }), host.id.clone());
    drop(second);
    assert_eq!(host.hear(), left);
    host.socket.close(Some(CloseFrame { code: 1000.into(), reason: "".into() })).unwrap();
    assert_eq!(guest.hear(), json!({ "PeerLeft": host_id }));
    assert_eq!(Caller::new(&server, "v1.join.A").answer, refused("NoRoom"));
}

#[test]
fn a_call_is_refused_with_its_reason_and_only_the_hosts_key_takes_a_room_over() {
    let server = Server::start("127.0.0.1:0");
    let [_host, mut guest] = Caller::pair(&server, "A");
    let guests: Vec<_> = (1..36).map(|_| Caller::new(&server, "v1.join.A")).collect();
    assert!(guests.iter().all(|guest| guest.answer["Welcome"].is_object()));
    let long = format!("v1.host.{}.key", "A".repeat(33));
    let calls = [
        ("v1.join.A", "RoomFull"),
        ("v1.join.B", "NoRoom"),
        ("v1.host.A.other", "CodeTaken"),
        ("v2.join.A", "OtherVersion"),
        ("", "OtherVersion"),
        ("v1.host.B", "Malformed"),
        ("v1.host.%00.key", "Malformed"),
        (&long, "Malformed"),
    ];
    for (path, reason) in calls {
        let mut caller = Caller::new(&server, path);
        assert_eq!((caller.hear(), caller.answer), (Value::Null, refused(reason)), "{path}");
    }
    let mut host = Caller::new(&server, "v1.host.A.key");
    assert_eq!(host.hear(), json!({ "NewPeer": guest.id }));
    assert!(host.reaches(&mut guest, "offer"));
}

#[test]
fn one_who_sends_too_much_or_nonsense_is_sent_away_and_other_rooms_go_on() {
    let server = Server::start("127.0.0.1:0");
    let [mut host, mut guest] = Caller::pair(&server, "calm");
    let nested = format!(r#"{{"Signal":{{"receiver":{},"data":{}"#, host.id, "[".repeat(9000));
    let abuses = [
        (Message::text("x".repeat(16 * 1024 + 1)), 1, refused("TooLarge")),
        (Message::text(r#""KeepAlive""#), 2000, refused("TooFast")),
        (Message::text("{"), 1, refused("Malformed")),
        (Message::text(nested), 1, refused("Malformed")),
        (Message::binary(vec![0]), 1, refused("Malformed")),
        (Message::text("x".repeat(200_000)), 1, refused("TooLarge")),
    ];
    for (room, (message, copies, answer)) in abuses.into_iter().enumerate() {
        let [mut witness, mut abuser] = Caller::pair(&server, &room.to_string());
        (0..copies).for_each(|_| _ = abuser.socket.send(message.clone()));
        assert_eq!((abuser.hear(), witness.hear()), (answer, json!({ "PeerLeft": abuser.id })), "{room}");
        assert!(host.reaches(&mut guest, &"x".repeat(16_000)));
    }
}

/// With `--release -- --nocapture` it prints the figures of `docs/reference/rooms.md`.
#[test]
fn a_thousand_rooms_make_their_handshakes_and_the_2049th_is_refused() {
    if !rlimit::increase_nofile_limit(4096).is_ok_and(|files| files >= 4096) {
        assert!(std::env::var_os("CI").is_none(), "it needs 4,096 open files");
        return eprintln!("skipped: it needs 4,096 open files");
    }
    let (server, start) = (Server::start("127.0.0.1:0"), Instant::now());
    let mut rooms: Vec<_> = (0..1000).map(|code| Caller::pair(&server, &code.to_string())).collect();
    let opened = start.elapsed();
    for (room, [host, guest]) in rooms.iter_mut().enumerate() {
        let description = format!("{room:1000}");
        assert!(host.reaches(guest, &description) && guest.reaches(host, &description));
    }
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap_or_default();
    let memory = status.lines().find(|line| line.starts_with("VmHWM")).unwrap_or_default();
    println!("opened in {opened:?}, handshakes in {:?}, {memory}", start.elapsed() - opened);

    let hosts: Vec<_> =
        (1000..2049).map(|code| Caller::new(&server, &format!("v1.host.{code}.key"))).collect();
    let refusals: Vec<_> =
        hosts.iter().map(|host| &host.answer).filter(|it| it["Welcome"].is_null()).collect();
    assert_eq!((refusals, &hosts[1048].answer), (vec![&refused("ServerFull")], &refused("ServerFull")));
    let [host, guest] = &mut rooms[999];
    assert!(host.reaches(guest, "still here"));
}

#[test]
fn it_binds_only_its_address_names_its_ice_servers_and_explains_bad_arguments() {
    let server = Server::start("127.0.0.1:0 --ice STUN:[::1] --ice turn://127.0.0.1:3478");
    let [mut host, guest] = ["v1.host.A.key", "v1.join.A"].map(|path| Caller::new(&server, path));
    for (ice, id) in
        [(guest.answer["Welcome"]["ice"].clone(), &guest.id), (host.hear()["Ice"].take(), &host.id)]
    {
        assert_eq!(ice["urls"], json!(["stun:[::1]", "turn:127.0.0.1:3478"]));
        assert!(
            ice["user"].as_str().unwrap().ends_with(id.as_str().unwrap())
                && !ice.to_string().contains("hush")
        );
    }
    assert_eq!(host.hear(), json!({ "NewPeer": guest.id }));
    // Linux gives loopback all of 127/8.
    if cfg!(target_os = "linux") {
        std::net::TcpListener::bind(server.address.replace("127.0.0.1", "127.0.0.2")).unwrap();
    }
    let mistakes = [
        (&*server.address, "cannot listen on"),
        ("3536", "invalid socket address"),
        ("127.0.0.1:0 --ice localhost:3478", "like stun:HOST:PORT"),
        ("127.0.0.1:0 --ice stun:localhost:99999", "like stun:HOST:PORT"),
        ("127.0.0.1:0 --ice turn:localhost", "in TICKWRIGHT_TURN_SECRET"),
    ];
    for (arguments, advice) in mistakes {
        let output = Server::command(arguments).env_remove("TICKWRIGHT_TURN_SECRET").output().unwrap();
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(advice),
            "{output:?}"
        );
    }
}
