//! Where players meet: a room server, and a code.

use std::fmt;

use tickwright::{Error, ErrorKind, Result};

use crate::party::random;

/// None of them looks like another: there is no 0, 1, I, L or O.
const SYMBOLS: &[u8; 31] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const SHORTEST_CODE: usize = 8;
const LONGEST_CODE: usize = 32;

/// A room on a server that runs `tickwright-rooms`. Whoever knows its code can join.
///
/// ```
/// use tickwright_net::Room;
///
/// let hosts = Room::new("wss://example.org/rooms")?;
/// let as_typed = hosts.code().to_lowercase().replace('-', " ");
/// assert_eq!(Room::new("https://example.org/rooms/")?.with_code(&as_typed)?, hosts);
/// # Ok::<(), tickwright::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Room {
    pub(super) server: String,
    /// Capitals and digits.
    pub(super) symbols: String,
}

impl Room {
    /// A room with a new random code. The `server`'s URL starts with `wss://` or `ws://`, for which `https://` and
    /// `http://` may stand. Nothing is contacted yet.
    pub fn new(server: &str) -> Result<Self> {
        let (scheme, place) = server.trim().split_once("://").unwrap_or_default();
        let place = place.trim_end_matches('/');
        let is_place = place.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '[')
            && place.chars().all(|packet| packet.is_ascii_graphic() && !"?#@\\".contains(packet));
        let scheme = match &*scheme.to_ascii_lowercase() {
            "ws" | "http" if is_place => "ws",
            "wss" | "https" if is_place => "wss",
            _ => {
                let examples = "wss://example.org/rooms or ws://192.168.1.20:3536";
                return Err(invalid(format!("{server:?} is not a room server's URL, such as {examples}")));
            }
        };
        let symbol = |_| char::from(SYMBOLS[(random() % SYMBOLS.len() as u64) as usize]);
        Ok(Self { server: format!("{scheme}://{place}"), symbols: (0..SHORTEST_CODE).map(symbol).collect() })
    }

    /// The room with this code: 8 to 32 letters and digits. Case, spaces and dashes do not count.
    pub fn with_code(self, code: &str) -> Result<Self> {
        let is_gap =
            |packet: char| packet.is_whitespace() || matches!(packet, '-' | '_' | '\u{2010}'..='\u{2015}');
        let symbols = code.replace(is_gap, "").to_ascii_uppercase();
        let fits = (SHORTEST_CODE..=LONGEST_CODE).contains(&symbols.len());
        if !fits || !symbols.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(invalid(format!(
                "{code:?} is not a room's code, which has {SHORTEST_CODE} to {LONGEST_CODE} letters from A to Z and digits"
            )));
        }
        Ok(Self { symbols, ..self })
    }

    /// The code to tell a friend, such as `K7QM-2XRD`.
    pub fn code(&self) -> String {
        let mut code = self.symbols.clone();
        if code.len() == SHORTEST_CODE {
            code.insert(SHORTEST_CODE / 2, '-');
        }
        code
    }
}

/// As in `room K7QM-2XRD`.
impl fmt::Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "room {}", self.code())
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::Invalid, message)
}
