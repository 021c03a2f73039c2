//! Ogg Vorbis, decoded a packet at a time.

use std::io::Cursor;
use std::{fmt, sync::Arc};

use lewton::{VorbisError, inside_ogg::OggStreamReader};

use super::{Samples, Sound, Stream, check_format, invalid};
use crate::Error;

/// An effect may decode to this many samples: 64 MiB, or three minutes.
const LONGEST_EFFECT: usize = 8 << 20;

/// A long sound, for [`Host::play_music`](crate::Host::play_music). It stays compressed, and is decoded as it
/// plays, on a desktop and in a browser. Clones share the file.
#[derive(Clone)]
pub struct Music(pub(crate) Arc<Ogg>);

pub(crate) struct Ogg {
    file: Arc<[u8]>,
    sample_rate: u32,
}

impl Music {
    /// Takes a mono or stereo Ogg Vorbis file. If it is damaged further on, it plays up to there.
    pub fn from_ogg(bytes: impl Into<Arc<[u8]>>) -> Result<Self, Error> {
        let file = bytes.into();
        let format = OggStreamReader::new(Cursor::new(&file)).map_err(unreadable)?.ident_hdr;
        check_format(format.audio_sample_rate, format.audio_channels.into())?;
        let music = Ogg { sample_rate: format.audio_sample_rate, file };
        Ok(Self(Arc::new(music)))
    }
}

impl Sound {
    /// Decodes a mono or stereo Ogg Vorbis file of up to about three minutes. For a longer one there is [`Music`].
    pub fn from_ogg(bytes: &[u8]) -> Result<Self, Error> {
        let music = Music::from_ogg(bytes)?.0;
        let mut decoder = music.decoder().map_err(unreadable)?;
        let mut samples = Vec::new();
        while let Some(packet) = next_packet(&mut decoder).map_err(unreadable)? {
            samples.extend(packet);
            if samples.len() > LONGEST_EFFECT {
                return Err(invalid("the sound is too long to be held whole; play it as `Music`".into()));
            }
        }
        Self::interleaved(music.sample_rate, 2, samples.as_flattened())
    }
}

type Decoder = OggStreamReader<Cursor<Arc<[u8]>>>;

impl Ogg {
    fn decoder(&self) -> Result<Decoder, VorbisError> {
        OggStreamReader::new(Cursor::new(self.file.clone()))
    }
}

fn next_packet(decoder: &mut Decoder) -> Result<Option<Vec<[f32; 2]>>, VorbisError> {
    let channels: Option<Vec<Vec<f32>>> = decoder.read_dec_packet_generic()?;
    Ok(channels.and_then(|channels| {
        let ears = channels.first()?.iter().zip(channels.last()?);
        Some(
            ears.map(|(&left, &right)| [left, right].map(|ear| if ear.is_finite() { ear } else { 0.0 }))
                .collect(),
        )
    }))
}

impl Samples for Ogg {
    fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    fn stream(self: Arc<Self>) -> Stream {
        let mut decoder = self.decoder().ok();
        Box::new(std::iter::from_fn(move || next_packet(decoder.as_mut()?).ok()?).fuse().flatten())
    }
}

fn unreadable(cause: VorbisError) -> Error {
    invalid(format!("not a readable Ogg Vorbis file ({cause}); Opus is not supported"))
}

impl fmt::Debug for Music {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Music").field("bytes", &self.0.file.len()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two seconds of 441 Hz at half of full scale, in the left ear alone. `cargo xtask racer-assets` writes it.
    const TONE: &[u8] = include_bytes!("../../tests/tone.ogg");

    #[test]
    fn a_file_decodes_to_its_exact_length_and_its_tone_streamed_or_whole() {
        let streamed: Vec<_> = Music::from_ogg(TONE).unwrap().0.stream().collect();
        assert_eq!(
            (streamed.len(), &streamed[..]),
            (88_200, &Sound::from_ogg(TONE).unwrap().whole.frames[..])
        );
        for (n, [left, right]) in streamed.into_iter().enumerate().skip(1000).take(80_000) {
            assert!(
                (left - 0.5 * (n as f32 / 100.0 * std::f32::consts::TAU).sin()).abs() < 0.05
                    && right.abs() < 0.05
            );
        }
    }

    #[test]
    fn a_damaged_file_is_an_error_or_plays_what_is_sound() {
        assert!(
            Music::from_ogg(&b"RIFF"[..]).unwrap_err().to_string().starts_with("not a readable Ogg Vorbis")
        );
        for place in (0..TONE.len()).step_by(97) {
            let mut flipped = TONE.to_vec();
            flipped[place] ^= 1;
            assert!(Sound::from_ogg(&flipped).is_err(), "{place}");
            for music in [&flipped, &TONE[..place]].map(Music::from_ogg).into_iter().flatten() {
                assert!(music.0.stream().count() < 88_200);
            }
        }
    }
}
