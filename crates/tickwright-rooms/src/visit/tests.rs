//! What takes seconds or minutes, on a paused clock.

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::time::sleep;

use super::*;

type Socket = WebSocketStream<DuplexStream>;

fn server() -> Server {
    Server::start(IceServers { urls: Vec::new(), secret: None, login_lifetime: Duration::ZERO })
}

fn connect(server: &Server) -> DuplexStream {
    let (here, there) = io::duplex(1 << 16);
    tokio::spawn(server.clone().visit(there));
    here
}

/// Returns the socket, and the server's welcome or refusal.
async fn call(server: &Server, path: &str) -> (Socket, Value) {
    let url = format!("ws://localhost/v1.{path}");
    let (mut socket, _) = tokio_tungstenite::client_async(url, connect(server)).await.unwrap();
    let mut answer = hear(&mut socket).await;
    if answer.get("IdAssigned").is_some() {
        answer["Welcome"] = hear(&mut socket).await["Welcome"].take();
    }
    (socket, answer)
}

async fn hear(socket: &mut Socket) -> Value {
    loop {
        let event = serde_json::from_str(socket.next().await.unwrap().unwrap().to_text().unwrap()).unwrap();
        if event != "KeepAlive" {
            return event;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_handshake_that_trickles_in_is_cut_off_after_five_seconds() {
    let (mut stream, start) = (connect(&server()), Instant::now());
    for letter in b"GET " {
        stream.write_all(&[*letter]).await.unwrap();
        sleep(Duration::from_secs(1)).await;
    }
    assert_eq!((stream.read(&mut [0]).await.unwrap(), start.elapsed().as_secs()), (0, 5));
}

#[tokio::test(start_paused = true)]
async fn a_frame_that_claims_16_mib_is_refused_at_its_header() {
    let (mut socket, _) = call(&server(), "host.A.key").await;
    let header = [&[0x81, 0xff][..], &(16_u64 << 20).to_be_bytes(), &[0; 5]].concat();
    socket.get_mut().write_all(&header).await.unwrap();
    assert_eq!(hear(&mut socket).await, json!({ "Refused": "TooLarge" }));
}

#[tokio::test(start_paused = true)]
async fn a_guest_who_comes_while_the_host_is_away_is_introduced_when_it_is_back() {
    let server = server();
    drop(call(&server, "host.A.key").await);
    sleep(Duration::from_secs(170)).await;
    let (mut guest, welcome) = call(&server, "join.A").await;
    let (mut host, _) = call(&server, "host.A.reloaded").await;
    assert_eq!(hear(&mut host).await, json!({ "NewPeer": welcome["IdAssigned"] }));

    sleep(Duration::from_secs(600)).await;
    let offer = json!({ "Signal": { "receiver": welcome["IdAssigned"], "data": "offer" } });
    host.send(Message::text(offer.to_string())).await.unwrap();
    let heard = json!({ "Signal": { "sender": welcome["Welcome"]["host"], "data": "offer" } });
    assert_eq!(hear(&mut guest).await, heard);
}

#[tokio::test(start_paused = true)]
async fn a_room_closes_three_minutes_after_its_host_was_lost() {
    let (server, start) = (server(), Instant::now());
    drop(call(&server, "host.A.key").await);
    let (mut guest, welcome) = call(&server, "join.A").await;
    assert_eq!(hear(&mut guest).await, json!({ "PeerLeft": welcome["Welcome"]["host"] }));
    assert!((180..=190).contains(&start.elapsed().as_secs()));
    assert_eq!(call(&server, "join.A").await.1, json!({ "Refused": "NoRoom" }));
}

#[tokio::test(start_paused = true)]
async fn a_guest_gets_the_room_only_from_a_host_who_does_not_answer() {
    let server = server();
    let (mut host, _) = call(&server, "host.A.key").await;
    let answer = async {
        assert_eq!(host.next().await.unwrap().unwrap().to_text().unwrap(), r#""KeepAlive""#);
        host.send(Message::text(r#""KeepAlive""#)).await.unwrap();
    };
    let ((_, refusal), ()) = tokio::join!(call(&server, "succeed.A.other"), answer);
    assert_eq!(refusal, json!({ "Refused": "CodeTaken" }));

    let (_guest, welcome) = call(&server, "join.A").await;
    let start = Instant::now();
    let (mut successor, _) = call(&server, "succeed.A.other").await;
    assert_eq!(hear(&mut successor).await, json!({ "NewPeer": welcome["IdAssigned"] }));
    assert!(start.elapsed() < Duration::from_secs(1));
    assert_eq!(call(&server, "host.A.key").await.1, json!({ "Refused": "CodeTaken" }));
}

#[tokio::test(start_paused = true)]
async fn rooms_with_no_host_give_way_when_the_server_is_full() {
    let server = server();
    for code in 0..=limits::ROOMS {
        assert!(call(&server, &format!("host.{code}.key")).await.1["Welcome"].is_object());
        sleep(Duration::from_millis(1)).await;
    }
    assert_eq!(call(&server, "join.0").await.1, json!({ "Refused": "NoRoom" }));
    assert!(call(&server, "join.1").await.1["Welcome"].is_object());
}
