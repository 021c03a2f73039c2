//! Reads the settings file. A value that cannot be used is an error. A name that is not known is only a
//! warning, so that a file from a later version opens too. Both give the line.

use std::fmt::Display;
use std::ops::RangeInclusive;

use anyhow::{Result, anyhow, bail};
use tickwright::{Action, Control, Key, Rate};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Purpose, Settings};

type Value<'a> = Spanned<DeValue<'a>>;

const SECTIONS: [&str; 3] = ["player1", "player2", "keys"];

impl Settings {
    /// The default settings as a file, with comments.
    pub const DEFAULT_FILE: &str = include_str!("default.toml");
    /// The largest file that is read.
    pub const MAX_FILE_BYTES: usize = 64 << 10;

    /// Reads the contents of the file called `name`, and returns any warnings too. Names in it may have any
    /// letter case, with or without `_`, `-` or spaces.
    pub fn from_toml(name: impl Display, bytes: &[u8]) -> Result<(Self, Vec<String>)> {
        if bytes.len() > Self::MAX_FILE_BYTES {
            bail!("{name} is larger than 64 KiB, so it is not a settings file");
        }
        let mut reader = Reader {
            name: name.to_string(),
            bytes,
            settings: Self::default(),
            places: Vec::new(),
            warnings: Vec::new(),
        };
        let text = str::from_utf8(bytes).map_err(|error| {
            reader.error(error.valid_up_to(), "this is not UTF-8: save the file as UTF-8")
        })?;
        let table = DeTable::parse(text).map_err(|error| {
            let at = error.span().unwrap_or_default().start;
            // A word processor's quotes and a web page's spaces look just like the plain ones.
            let line = text.lines().nth(reader.line(at) - 1).unwrap_or_default();
            let advice = match line
                .chars()
                .take_while(|&letter| letter != '#')
                .find(|letter| !letter.is_ascii() && *letter != '\u{feff}')
            {
                Some(letter) => format!("replace the {letter:?} with a plain quote, space or letter"),
                None => "lines look like: fire = \"Space\"".to_owned(),
            };
            reader.error(at, format_args!("{}; {advice}", error.message()))
        })?;
        reader.read_section("", table.get_ref())?;
        reader.warn_of_shared_keys();
        reader.warnings.sort();
        Ok((reader.settings, reader.warnings.into_iter().map(|(_, warning)| warning).collect()))
    }
}

struct Reader<'a> {
    name: String,
    bytes: &'a [u8],
    settings: Settings,
    /// Each setting that has been read, and its offset in the file.
    places: Vec<(String, usize)>,
    warnings: Vec<(usize, String)>,
}

impl Reader<'_> {
    fn read_section(&mut self, section: &str, table: &DeTable) -> Result<()> {
        for (key, value) in table {
            let (at, name) = (key.span().start, simplified(key.get_ref()));
            let path = if section.is_empty() { name.clone() } else { format!("{section}.{name}") };
            let mut purposes = self.settings.controls.iter();
            let action = purposes.position(|(purpose, _)| simplified(&path_of(*purpose)) == path);
            match (name.as_str(), action, value.get_ref()) {
                (_, _, DeValue::Table(table)) if SECTIONS.contains(&path.as_str()) => {
                    self.read_section(&path, table)?;
                }
                _ if SECTIONS.contains(&path.as_str()) => {
                    return Err(self.error(at, format_args!("{path} is a section: write [{path}]")));
                }
                (_, Some(action), _) => {
                    self.claim(path, at)?;
                    self.settings.controls[action].1 = self.controls(value)?;
                }
                // A line added at the foot of the file falls under the last heading, and is plain all the same.
                ("volume" | "vsync" | "lowlatency" | "framecap", ..) => self.read_value(name, at, value)?,
                _ => {
                    let known = self.names_in(section);
                    let key = key.get_ref();
                    self.warn(
                        at,
                        format_args!("{key:?} is not a setting and is ignored; the names here are {known}"),
                    );
                }
            }
        }
        Ok(())
    }

    fn read_value(&mut self, name: String, at: usize, value: &Value) -> Result<()> {
        let quoted = value.get_ref().as_str().map(|text| text.trim().to_lowercase());
        let number = match value.get_ref().as_integer() {
            Some(number) => u32::from_str_radix(number.as_str(), number.radix()).ok(),
            None => quoted.as_ref().and_then(|text| text.parse().ok()),
        };
        let switch = value.get_ref().as_bool().or_else(|| quoted?.parse().ok());
        let whole = |range: RangeInclusive<u32>| number.filter(|number| range.contains(number));
        let found =
            || String::from_utf8_lossy(&self.bytes[value.span()]).chars().take(40).collect::<String>();
        let refuse = |rule| self.error(at, format_args!("{rule}, not {}", found()));
        match name.as_str() {
            "volume" => {
                let volume =
                    whole(0..=100).ok_or_else(|| refuse("volume is a whole number from 0 to 100"))?;
                self.settings.volume = volume as u8;
            }
            "vsync" => self.settings.vsync = switch.ok_or_else(|| refuse("vsync is true or false"))?,
            "lowlatency" => {
                self.settings.low_latency = switch.ok_or_else(|| refuse("low_latency is true or false"))?;
            }
            _ => {
                let rule = "frame_cap is a whole number from 10 to 1000, or 0 for no cap";
                let cap = whole(10..=1000).or(whole(0..=0)).ok_or_else(|| refuse(rule))?;
                self.settings.frame_cap = Rate::hz(cap).ok();
            }
        }
        self.claim(name, at)
    }

    fn controls(&self, value: &Value) -> Result<Vec<Control>> {
        let names = value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| list);
        let control = |name: &Value| {
            let at = name.span().start;
            let rule = "a key's name goes in quotes, like \"W\" or [\"Up\", \"GamepadUp\"]";
            let name = name.get_ref().as_str().ok_or_else(|| self.error(at, rule))?;
            name.parse().map_err(|error| self.error(at, error))
        };
        let mut controls = Vec::new();
        for control in names.iter().filter(|name| name.get_ref().as_str() != Some("")).map(control) {
            let control = control?;
            if !controls.contains(&control) {
                controls.push(control);
            }
        }
        Ok(controls)
    }

    /// TOML lets one setting stand twice, if it is spelled in two ways.
    fn claim(&mut self, path: String, at: usize) -> Result<()> {
        if let Some(other) = self.place_of(&path) {
            let first = self.line(other.min(at));
            return Err(self.error(other.max(at), format_args!("this is also set on line {first}: keep one")));
        }
        self.places.push((path, at));
        Ok(())
    }

    /// Giving an action a key that has a default use is easy to miss. Each player has their own gamepad.
    fn warn_of_shared_keys(&mut self) {
        let uses: Vec<(Purpose, Control)> = (self.settings.controls.iter())
            .flat_map(|(purpose, controls)| controls.iter().map(|&control| (*purpose, control)))
            .collect();
        for (index, &(purpose, control)) in uses.iter().enumerate() {
            let place = |purpose| self.place_of(&simplified(&path_of(purpose)));
            let are_apart = |other| match (purpose, other, control) {
                (Purpose::Player(one, _), Purpose::Player(another, _), Control::Gamepad(_)) => one != another,
                _ => false,
            };
            let rival = uses[..index].iter().find(|&&(other, same)| same == control && !are_apart(other));
            let (at, other_use) = match (rival, control) {
                (Some(&(other, _)), _) => (place(other).max(place(purpose)), path_of(other)),
                (None, Control::Key(Key::F3)) => (place(purpose), "the overlay".to_owned()),
                (None, Control::Key(Key::F11)) => (place(purpose), "fullscreen".to_owned()),
                _ => continue,
            };
            let warning = format!("{control} is for both {other_use} and {}", path_of(purpose));
            self.warn(at.unwrap_or(0), warning);
        }
    }

    fn names_in(&self, section: &str) -> String {
        if section.is_empty() {
            return "volume, vsync, low_latency, frame_cap, [player1], [player2] and [keys]".to_owned();
        }
        let paths = self.settings.controls.iter().map(|(purpose, _)| path_of(*purpose));
        let names = paths.filter_map(|path| Some(path.strip_prefix(section)?[1..].to_owned()));
        names.collect::<Vec<_>>().join(", ")
    }

    fn place_of(&self, path: &str) -> Option<usize> {
        self.places.iter().find(|(read, _)| read == path).map(|&(_, at)| at)
    }

    fn line(&self, at: usize) -> usize {
        1 + self.bytes.iter().take(at).filter(|&&byte| byte == b'\n').count()
    }

    fn error(&self, at: usize, message: impl Display) -> anyhow::Error {
        let message = message.to_string().replace(char::is_control, " ");
        anyhow!("{}, line {}: {message}", self.name, self.line(at))
    }

    fn warn(&mut self, at: usize, message: impl Display) {
        self.warnings.push((at, self.error(at, message).to_string()));
    }
}

fn path_of(purpose: Purpose) -> String {
    match purpose {
        Purpose::Player(player, button) => format!("player{}.{}", player + 1, button.name().to_lowercase()),
        Purpose::Pause => "keys.pause".to_owned(),
        Purpose::Rewind => "keys.rewind".to_owned(),
        Purpose::QuickSave => "keys.quick_save".to_owned(),
        Purpose::QuickLoad => "keys.quick_load".to_owned(),
    }
}

fn simplified(name: &str) -> String {
    name.replace([' ', '_', '-'], "").to_lowercase()
}
