//! Bindings as lines of text, to keep between launches.

use super::Bindings;
use crate::input::{Action, Control, MAX_LOCAL_PLAYERS};
use crate::{Error, Result};

const MOST_BYTES: usize = 64 << 10;

impl Bindings {
    /// The controls of each of the actions `A`, a line each, and the labels of the keys that were chosen.
    ///
    /// ```
    /// use tickwright::{Bindings, Key, actions};
    ///
    /// actions! { enum Button { Jump, Duck } }
    /// let defaults = Bindings::new().bind(Button::Jump, Key::Space).bind(Button::Duck, Key::S);
    /// let chosen = defaults.clone().rebind(0, Button::Jump, Key::Up).bind_for(1, Button::Duck, Key::K);
    ///
    /// let text = chosen.to_text::<Button>();
    /// assert_eq!(text, "Jump = Up\nDuck = S\nplayer2.Jump =\nplayer2.Duck = K\n");
    /// assert_eq!(defaults.with_text::<Button>(&text)?.to_text::<Button>(), text);
    /// # Ok::<(), tickwright::Error>(())
    /// ```
    pub fn to_text<A: Action>(&self) -> String {
        let mut text = String::new();
        for player in
            (0..MAX_LOCAL_PLAYERS).filter(|&n| n == 0 || self.all.iter().any(|bound| bound.player == n))
        {
            for &action in A::ALL {
                let controls: Vec<_> =
                    self.controls(player, action).map(|control| format!(" {control}")).collect();
                text += &format!("{} ={}\n", path(player, action), controls.join(","));
            }
        }
        text.extend(self.labels.iter().map(|(key, label)| format!("label.{key:?} = {label}\n")));
        text
    }

    /// These bindings with each line of [such a text](Self::to_text) in place of what they had for that action.
    /// An action that the text leaves out, as a new one is, keeps its controls.
    ///
    /// Letter case and empty lines do not matter, and `#` begins a comment line. An error names its line.
    pub fn with_text<A: Action>(&self, text: &str) -> Result<Self> {
        if text.len() > MOST_BYTES {
            return Err(Error::invalid("the bindings are longer than the limit of 64 KiB"));
        }
        let mut bindings = self.clone();
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        for (number, line) in (1..).zip(text.split(['\r', '\n']).map(str::trim)) {
            if !line.is_empty() && !line.starts_with('#') {
                bindings =
                    bindings.with_line::<A>(line).map_err(|error| error.after(format!("line {number}")))?;
            }
        }
        Ok(bindings)
    }

    fn with_line<A: Action>(mut self, line: &str) -> Result<Self> {
        let (name, value) = (line.split_once('=')).ok_or_else(|| {
            Error::invalid("write an action, `=`, and its controls with commas between them")
        })?;
        let name = name.trim().to_lowercase();
        if let Some(key) = name.strip_prefix("label.") {
            let (Control::Key(key), Ok(label)) = (key.parse()?, value.trim().parse()) else {
                return Err(Error::invalid("a label is for a key, and is one character"));
            };
            self.set_label(key, label);
            return Ok(self);
        }
        let mut all =
            (0..MAX_LOCAL_PLAYERS).flat_map(|player| A::ALL.iter().map(move |&action| (player, action)));
        let own_name = name.strip_prefix("player1.").unwrap_or(&name);
        let Some((player, action)) =
            all.find(|&(player, action)| path(player, action).to_lowercase() == own_name)
        else {
            let known: Vec<_> = A::ALL.iter().map(|action| action.name()).collect();
            return Err(Error::invalid(format!("{name:?} is not an action: they are {}", known.join(", "))));
        };
        let mut controls = value.split([',', ';']).map(str::trim).filter(|control| !control.is_empty());
        controls.try_fold(self.unbind_all(player, action), |all, control| {
            Ok(all.bind_for(player, action, control.parse::<Control>()?))
        })
    }
}

fn path(player: usize, action: impl Action) -> String {
    if player == 0 { action.name().to_owned() } else { format!("player{}.{}", player + 1, action.name()) }
}
