//! Where players meet: a room server, and a code.

use std::fmt;

use tickwright::Result;

use crate::error::invalid;
use crate::transport::code::Code;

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
    pub(super) code: Code,
}

impl Room {
    /// A room with a new random code. The `server`'s URL starts with `wss://` or `ws://`, for which `https://` and
    /// `http://` may stand. Nothing is contacted yet.
    pub fn new(server: &str) -> Result<Self> {
        let (scheme, place) = server.trim().split_once("://").unwrap_or_default();
        let place = place.trim_end_matches('/');
        let is_place = place.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '[')
            && place.chars().all(|letter| letter.is_ascii_graphic() && !"?#@\\".contains(letter));
        let scheme = match &*scheme.to_ascii_lowercase() {
            "ws" | "http" if is_place => "ws",
            "wss" | "https" if is_place => "wss",
            _ => {
                let examples = "wss://example.org/rooms or ws://192.168.1.20:3536";
                return Err(invalid(format!("{server:?} is not a room server's URL, such as {examples}")));
            }
        };
        Ok(Self { server: format!("{scheme}://{place}"), code: Code::random() })
    }

    /// The room with this code: 8 to 32 letters and digits. Case, spaces and dashes do not count.
    pub fn with_code(self, code: &str) -> Result<Self> {
        Ok(Self { code: Code::read(code)?, ..self })
    }

    /// The code to tell a friend, such as `K7QM-2XRD`.
    pub fn code(&self) -> String {
        self.code.to_string()
    }
}

/// As in `room K7QM-2XRD`.
impl fmt::Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "room {}", self.code())
    }
}
