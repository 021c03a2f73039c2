//! Sounds, and the way from an app's wishes to a device.
// With no speaker, nothing reads the samples.
#![cfg_attr(all(target_os = "linux", not(feature = "sound")), allow(dead_code))]

#[cfg(feature = "ogg")]
mod ogg;
#[cfg(any(feature = "sound", not(target_os = "linux")))]
mod player;
mod requests;
#[cfg_attr(all(target_os = "linux", not(feature = "sound")), path = "silence.rs")]
mod speaker;
mod voice;

use std::{fmt, sync::Arc};

use crate::{Error, ErrorKind};
#[cfg(feature = "ogg")]
pub use ogg::Music;
pub(crate) use requests::{Bus, SoundRequests};
pub(crate) use speaker::Speaker;
pub use voice::Voice;

/// Samples for the left and the right ear.
pub(crate) type Stream = Box<dyn Iterator<Item = [f32; 2]> + Send>;

/// Something that can be played from its start, any number of times at once.
pub(crate) trait Samples: Send + Sync {
    fn sample_rate(&self) -> u32;
    fn stream(self: Arc<Self>) -> Stream;
}

/// A sound effect, for [`Host::play`](crate::Host::play). Clones share the samples and are equal.
///
/// ```
/// use tickwright_window::Sound;
///
/// let square_wave: Vec<f32> = (0..4410).map(|i| if i / 50 % 2 == 0 { 0.2 } else { -0.2 }).collect();
/// let beep = Sound::from_samples(44_100, &square_wave)?;
/// assert_eq!(beep.clone(), beep);
/// # Ok::<(), tickwright_window::Error>(())
/// ```
#[derive(Clone)]
pub struct Sound {
    whole: Arc<Whole>,
}

struct Whole {
    sample_rate: u32,
    frames: Vec<[f32; 2]>,
}

impl Samples for Whole {
    fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    fn stream(self: Arc<Self>) -> Stream {
        Box::new((0..self.frames.len()).map(move |index| self.frames[index]))
    }
}

impl Sound {
    /// A mono sound from samples between -1 and 1, at 1,000 to 384,000 of them a second.
    pub fn from_samples(sample_rate: u32, samples: &[f32]) -> Result<Self, Error> {
        Self::interleaved(sample_rate, 1, samples)
    }

    /// Reads a mono or stereo WAV file of integer or float samples.
    pub fn from_wav(bytes: &[u8]) -> Result<Self, Error> {
        let unreadable = |cause| invalid(format!("not a readable WAV file: {cause}"));
        let mut reader = hound::WavReader::new(bytes).map_err(unreadable)?;
        let format = reader.spec();
        let full_scale = 2f32.powi(i32::from(format.bits_per_sample) - 1);
        let samples: Result<Vec<f32>, _> = match format.sample_format {
            hound::SampleFormat::Float => reader.samples().collect(),
            hound::SampleFormat::Int => {
                reader.samples::<i32>().map(|n| n.map(|n| n as f32 / full_scale)).collect()
            }
        };
        Self::interleaved(format.sample_rate, format.channels.into(), &samples.map_err(unreadable)?)
    }

    fn interleaved(sample_rate: u32, channels: usize, samples: &[f32]) -> Result<Self, Error> {
        check_format(sample_rate, channels)?;
        // One NaN would silence every sound that is mixed with it.
        if let Some(index) = samples.iter().position(|sample| !sample.is_finite()) {
            return Err(invalid(format!("sample {index} is {}, not a number from -1 to 1", samples[index])));
        }
        let frames = samples.chunks_exact(channels).map(|frame| [frame[0], frame[channels - 1]]);
        Ok(Self { whole: Arc::new(Whole { sample_rate, frames: frames.collect() }) })
    }
}

fn check_format(sample_rate: u32, channels: usize) -> Result<(), Error> {
    if !(1_000..=384_000).contains(&sample_rate) {
        return Err(invalid(format!("a sample rate of {sample_rate} is not from 1,000 to 384,000")));
    }
    if !(1..=2).contains(&channels) {
        return Err(invalid(format!("the sound has {channels} channels; save it as mono or stereo")));
    }
    Ok(())
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::Sound, message)
}

impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.whole, &other.whole)
    }
}

impl Eq for Sound {}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound")
            .field("sample_rate", &self.whole.sample_rate)
            .field("samples", &self.whole.frames.len())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wav(channels: u16, samples: &[i16]) -> Vec<u8> {
        let format = hound::WavSpec {
            channels,
            sample_rate: 1000,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut file = std::io::Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut file, format).unwrap();
        for &sample in samples.iter() {
            writer.write_sample(sample).unwrap();
        }
        writer.finalize().unwrap();
        file.into_inner()
    }

    #[test]
    fn wav_samples_are_scaled_and_mono_goes_to_both_ears() {
        let frames =
            |channels| Sound::from_wav(&wav(channels, &[16_384, -32_768])).unwrap().whole.frames.clone();
        assert_eq!(*frames(2), [[0.5, -1.0]]);
        assert_eq!(*frames(1), [[0.5, 0.5], [-1.0, -1.0]]);
    }

    #[test]
    fn what_cannot_be_played_is_an_error() {
        let message = |result: Result<Sound, Error>| result.unwrap_err().to_string();
        assert_eq!(
            message(Sound::from_wav(&wav(3, &[0; 3]))),
            "the sound has 3 channels; save it as mono or stereo"
        );
        assert_eq!(
            message(Sound::from_samples(8000, &[0.0, f32::NAN])),
            "sample 1 is NaN, not a number from -1 to 1"
        );
        assert_eq!(message(Sound::from_samples(0, &[])), "a sample rate of 0 is not from 1,000 to 384,000");
        let whole = wav(1, &[1; 8]);
        assert!((0..whole.len()).all(|length| Sound::from_wav(&whole[..length]).is_err()));
    }
}
