//! How `tickwright dev` and a game that it has started talk: through small files, in a folder for that process.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Stored;

/// The folder of one game process.
#[derive(Clone, Debug)]
pub struct DevLink(PathBuf);

/// What the command tells the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    /// Nothing is going on.
    Play,
    /// A build is under way.
    Building,
    /// The build has failed with this error, or the new game has.
    Failed(String),
    /// The game is to leave its run for the next, and stand still.
    HandOver,
}

/// What the game tells the command. One that cannot keep its run tells it nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum State {
    /// It has begun its first frame.
    Running,
    /// It has drawn that.
    Shown,
    /// Its run is ready for the next.
    HandedOver,
    /// Its run could not be written, for this reason.
    Failed(String),
}

/// Where a game's window is on the screen, in the screen's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// Of the frame's corner. Wayland does not tell.
    pub position: Option<[i32; 2]>,
    /// Without the frame.
    pub size: [u32; 2],
    /// The next window takes the keyboard only if this one had it.
    pub is_focused: bool,
}

impl DevLink {
    /// The environment variable that names the folder.
    pub const VARIABLE: &str = "TICKWRIGHT_DEV";

    /// The folder must exist.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// The game may keep anything here that should last only as long as its process.
    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// Where the last build's run is, if there is one.
    pub fn incoming(&self) -> PathBuf {
        self.0.join("incoming")
    }

    /// Where the game leaves its own.
    pub fn outgoing(&self) -> PathBuf {
        self.0.join("outgoing")
    }

    /// The latest order.
    pub fn order(&self) -> Order {
        self.read("order").unwrap_or(Order::Play)
    }

    /// Replaces it.
    pub fn set_order(&self, order: Order) {
        self.write("order", &order);
    }

    /// The game's latest state.
    pub fn state(&self) -> Option<State> {
        self.read("state")
    }

    /// Replaces it.
    pub fn set_state(&self, state: State) {
        self.write("state", &state);
    }

    /// Where the window last was.
    pub fn placement(&self) -> Option<Placement> {
        self.read("placement")
    }

    /// Replaces it.
    pub fn set_placement(&self, placement: Placement) {
        self.write("placement", &placement);
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        Stored::from_bytes(&fs::read(self.0.join(name)).ok()?).ok()?.read().ok()
    }

    /// The reader sees all of it or none. A message that is lost shows as the other side's silence.
    fn write(&self, name: &str, value: &impl Serialize) {
        let unfinished = self.0.join(name).with_extension("new");
        if let Ok(stored) = Stored::unchecked(value) {
            fs::write(&unfinished, stored.as_bytes())
                .and_then(|()| fs::rename(&unfinished, self.0.join(name)))
                .ok();
        }
    }
}
