//! The games' sounds, synthesised from a few notes each. Nothing here needs a sound device.

use tickwright::Rng;

use crate::rules::{Effect, Malware, Power};

/// Samples a second, in one channel.
pub const SAMPLE_RATE: u32 = 22_050;

/// One of the sounds. Make each one's [`samples`](Self::samples) once, and keep them by `cue as usize`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Shot,
    EnemyShot,
    Crumble,
    Clink,
    Clang,
    Warp,
    Blast,
    BigBlast,
    Alarm,
    Sparkle,
    PowerUp,
    ExtraLife,
    Boot,
    Cleared,
    Shutdown,
    Fanfare,
}

impl Cue {
    /// Every sound, in order.
    pub const ALL: [Self; 16] = {
        use Cue::*;
        [
            Shot, EnemyShot, Crumble, Clink, Clang, Warp, Blast, BigBlast, Alarm, Sparkle, PowerUp,
            ExtraLife, Boot, Cleared, Shutdown, Fanfare,
        ]
    };

    /// The sound of an effect. Enemies' misses are silent, so that the player's own shots stand out.
    pub fn of(effect: &Effect) -> Option<Self> {
        Some(match effect {
            Effect::Fired { by_player: true, .. } => Self::Shot,
            Effect::Fired { .. } => Self::EnemyShot,
            Effect::BrickHit { by_player: true, .. } => Self::Crumble,
            Effect::Deflected { by_player: true, .. } => Self::Clink,
            Effect::BrickHit { .. } | Effect::Deflected { .. } => return None,
            Effect::ArmourHit { .. } => Self::Clang,
            Effect::EnemyEntered { .. } => Self::Warp,
            Effect::EnemyDestroyed { kind: Malware::Rootkit, .. }
            | Effect::TankLost { .. }
            | Effect::CoreHit { health: 0, .. } => Self::BigBlast,
            Effect::EnemyDestroyed { .. } => Self::Blast,
            Effect::CoreHit { .. } => Self::Alarm,
            Effect::ItemDropped { .. } => Self::Sparkle,
            Effect::ItemTaken { power: Power::Backup, .. } => Self::ExtraLife,
            Effect::ItemTaken { .. } => Self::PowerUp,
            Effect::StageBegan => Self::Boot,
            Effect::StageWon => Self::Cleared,
            Effect::GameOver { .. } => Self::Shutdown,
            Effect::Victory { .. } => Self::Fanfare,
        })
    }

    /// The sound at [`SAMPLE_RATE`], between -1 and 1, with headroom for several at once.
    pub fn samples(self) -> Vec<f32> {
        use Wave::{Noise, Pulse, Triangle};
        let mut mix = Mix(Vec::new());
        match self {
            Self::Shot => {
                mix.sweep(Pulse, [980.0, 220.0], 0.11, 0.16).sweep(Noise, [7000.0, 2000.0], 0.04, 0.1)
            }
            Self::EnemyShot => mix.sweep(Triangle, [420.0, 150.0], 0.1, 0.12),
            Self::Crumble => mix.sweep(Noise, [2600.0, 700.0], 0.12, 0.2),
            Self::Clink => mix.sweep(Triangle, [2300.0, 2100.0], 0.06, 0.18),
            Self::Clang => {
                mix.sweep(Pulse, [620.0, 560.0], 0.14, 0.14).sweep(Triangle, [1710.0; 2], 0.18, 0.16)
            }
            Self::Warp => mix.sweep(Triangle, [140.0, 700.0], 0.35, 0.1),
            Self::Blast => {
                mix.sweep(Noise, [3200.0, 200.0], 0.4, 0.3).sweep(Triangle, [170.0, 45.0], 0.3, 0.25)
            }
            Self::BigBlast => {
                mix.sweep(Noise, [2200.0, 60.0], 1.1, 0.35).sweep(Pulse, [130.0, 28.0], 0.8, 0.2)
            }
            Self::Alarm => {
                mix.tune(Pulse, &[13, 7, 13, 7], 0.13, 0.22).sweep(Noise, [1500.0, 90.0], 0.4, 0.3)
            }
            Self::Sparkle => mix.tune(Triangle, &[19, 26, 22, 31], 0.05, 0.2),
            Self::PowerUp => mix.tune(Pulse, &[3, 10, 15, 19, 22], 0.055, 0.16),
            Self::ExtraLife => mix.tune(Pulse, &[10, 15, 10, 19, 15, 22, 27], 0.07, 0.16),
            Self::Boot => {
                mix.tune(Pulse, &[0, 7, 5, 12, 10, 14, 19], 0.13, 0.14).bass(&[-24, -19, -17], 0.39)
            }
            Self::Cleared => {
                mix.tune(Pulse, &[8, 12, 15, 10, 14, 17, 19], 0.11, 0.14).bass(&[-16, -14, -9], 0.33)
            }
            Self::Shutdown => mix.tune(Pulse, &[7, 6, 3, 0, -2, -5], 0.2, 0.14).bass(&[-17, -21, -29], 0.5),
            Self::Fanfare => {
                let melody = [3, 7, 10, 15, 12, 8, 12, 17, 14, 10, 14, 22, 19];
                mix.tune(Pulse, &melody, 0.14, 0.14).bass(&[-21, -16, -14, -9], 0.56)
            }
        };
        mix.0
    }
}

#[derive(Clone, Copy)]
enum Wave {
    Pulse,
    Triangle,
    /// A new random level every cycle, so that it has a pitch too.
    Noise,
}

/// Voices added together, each from the start of the sound.
struct Mix(Vec<f32>);

impl Mix {
    /// One note that glides between two pitches, in hertz.
    fn sweep(&mut self, wave: Wave, hertz: [f32; 2], seconds: f32, volume: f32) -> &mut Self {
        self.note(0.0, wave, hertz, seconds, volume);
        self
    }

    /// A note on each beat, in semitones from concert A. The last rings on.
    fn tune(&mut self, wave: Wave, semitones: &[i8], beat: f32, volume: f32) -> &mut Self {
        for (index, &semitone) in semitones.iter().enumerate() {
            let hertz = 440.0 * (f32::from(semitone) / 12.0).exp2();
            let beats = if index + 1 == semitones.len() { 3.0 } else { 1.5 };
            self.note(index as f32 * beat, wave, [hertz; 2], beats * beat, volume);
        }
        self
    }

    fn bass(&mut self, semitones: &[i8], beat: f32) -> &mut Self {
        self.tune(Wave::Triangle, semitones, beat, 0.25)
    }

    fn note(&mut self, start: f32, wave: Wave, [from, to]: [f32; 2], seconds: f32, volume: f32) {
        const ATTACK_SAMPLES: f32 = 40.0;
        let [first, length] = [start, seconds].map(|seconds| (seconds * SAMPLE_RATE as f32) as usize);
        self.0.resize(self.0.len().max(first + length), 0.0);
        let mut rng = Rng::new(1);
        let mut phase = 0.0_f32;
        let mut noise = 1.0;
        for (index, sample) in self.0[first..][..length].iter_mut().enumerate() {
            let progress = index as f32 / length as f32;
            phase += from * (to / from).powf(progress) / SAMPLE_RATE as f32;
            if phase >= 1.0 {
                phase = phase.fract();
                noise = rng.between(-1.0, 1.0);
            }
            let level = match wave {
                Wave::Pulse => (0.5 - phase).signum(),
                Wave::Triangle => 4.0 * (phase - 0.5).abs() - 1.0,
                Wave::Noise => noise,
            };
            // It rises from silence and dies away to silence, or the speaker would click.
            *sample += level * volume * (index as f32 / ATTACK_SAMPLES).min(1.0) * (1.0 - progress).powi(2);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sound_is_audible_unclipped_and_free_of_clicks_at_its_ends() {
        for (index, cue) in Cue::ALL.into_iter().enumerate() {
            let samples = cue.samples();
            let peak = samples.iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs()));
            assert_eq!(cue as usize, index);
            assert!((0.05..0.6).contains(&peak), "{cue:?} peaks at {peak}");
            assert!(samples[0] == 0.0 && samples[samples.len() - 1].abs() < 0.001, "{cue:?} clicks");
        }
    }

    #[test]
    fn semitone_zero_is_440_hertz() {
        let mut mix = Mix(Vec::new());
        mix.tune(Wave::Triangle, &[0], 1.0, 1.0);
        let second = &mix.0[1..SAMPLE_RATE as usize];
        assert_eq!(second.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count(), 440);
    }
}
