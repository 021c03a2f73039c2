//! CapFrameX's JSON, read as a stream: of its many parallel arrays only those about time are kept.

use std::fmt;
use std::io::Read;

use anyhow::{Result, anyhow, bail};
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};

use super::display::{DisplayCells, DisplayTimes};
use super::streams::{StreamName, not_found};
use super::{Capture, Format, check_frame_count, check_frame_time};

#[derive(serde::Deserialize)]
#[serde(rename_all = "PascalCase")]
struct CapFrameX {
    #[serde(alias = "info")]
    info: Option<Info>,
    #[serde(alias = "runs")]
    runs: Option<Joined<Run>>,
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Info {
    #[serde(alias = "processName")]
    process_name: Option<String>,
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Run {
    #[serde(alias = "captureData")]
    capture_data: CaptureData,
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "PascalCase")]
struct CaptureData {
    #[serde(alias = "msBetweenPresents")]
    ms_between_presents: Joined<f64>,
    #[serde(alias = "msBetweenDisplayChange")]
    ms_between_display_change: Option<Joined<serde_json::Value>>,
    #[serde(alias = "msUntilDisplayed")]
    ms_until_displayed: Option<Joined<serde_json::Value>>,
    #[serde(alias = "timeInSeconds")]
    time_in_seconds: Option<Joined<serde_json::Value>>,
}

pub(super) fn read(text: impl Read, wanted: Option<&str>) -> Result<Capture> {
    let json: CapFrameX = serde_json::from_reader(text).map_err(|error| match error.is_eof() {
        true => anyhow!("the JSON is cut short at line {} column {}", error.line(), error.column()),
        false => anyhow!("cannot be read as CapFrameX JSON: {error}"),
    })?;
    let Some(runs) = json.runs else {
        bail!("unknown format: this JSON has no Runs[].CaptureData.MsBetweenPresents, as CapFrameX writes")
    };
    if runs.ms.is_empty() {
        bail!("there are no frames in its runs");
    }
    let warnings = runs.display.warning().into_iter().collect();
    let shown = runs.display.finish(runs.ms.len());
    let mut capture = Capture { shown, warnings, ..Capture::new(Format::CapFrameXJson, runs.ms) };
    capture.process = json.info.and_then(|info| info.process_name).filter(|name| !name.is_empty());
    if let Some((wanted, process)) = wanted.zip(capture.process.clone()) {
        let name = StreamName { process, ..StreamName::default() };
        if !name.answers_to(wanted) {
            return Err(not_found(wanted, [&name].into_iter()));
        }
    }
    if runs.items > 1 {
        capture.warnings.push(format!("its {} runs are joined end to end", runs.items));
    }
    Ok(capture)
}

/// Something in an array that adds frames.
trait Frames {
    fn add_to(self, ms: &mut Vec<f64>, display: &mut DisplayTimes) -> Result<()>;
}

impl Frames for f64 {
    fn add_to(self, ms: &mut Vec<f64>, _: &mut DisplayTimes) -> Result<()> {
        ms.push(check_frame_time(self)?);
        Ok(())
    }
}

/// A time, which is 0, `null` or `"NaN"` for a frame that was never shown.
impl Frames for serde_json::Value {
    fn add_to(self, ms: &mut Vec<f64>, _: &mut DisplayTimes) -> Result<()> {
        ms.push(self.as_f64().unwrap_or(0.0));
        Ok(())
    }
}

impl Frames for Run {
    fn add_to(self, ms: &mut Vec<f64>, display: &mut DisplayTimes) -> Result<()> {
        let data = self.capture_data;
        for (index, &frame_ms) in data.ms_between_presents.ms.iter().enumerate() {
            let cell = |column: &Option<Joined<serde_json::Value>>| column.as_ref()?.ms.get(index).copied();
            if let Some(between_ms) = cell(&data.ms_between_display_change) {
                let clock_ms = cell(&data.time_in_seconds).map(|seconds| seconds * 1e3);
                display.push(
                    frame_ms,
                    clock_ms,
                    DisplayCells { between_ms, until_ms: cell(&data.ms_until_displayed) },
                );
            }
        }
        ms.extend(data.ms_between_presents.ms);
        Ok(())
    }
}

/// The frames of an array of `T`, checked as they arrive so that an error has its line and comes early.
struct Joined<T> {
    ms: Vec<f64>,
    display: DisplayTimes,
    items: usize,
    of: std::marker::PhantomData<T>,
}

impl<'de, T: Deserialize<'de> + Frames> Deserialize<'de> for Joined<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self {
            ms: Vec::new(),
            display: DisplayTimes::default(),
            items: 0,
            of: std::marker::PhantomData,
        })
    }
}

impl<'de, T: Deserialize<'de> + Frames> Visitor<'de> for Joined<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<T>()? {
            item.add_to(&mut self.ms, &mut self.display)
                .and_then(|()| check_frame_count(self.ms.len()))
                .map_err(de::Error::custom)?;
            self.items += 1;
        }
        Ok(self)
    }
}
