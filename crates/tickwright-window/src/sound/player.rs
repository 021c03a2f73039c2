//! Turns a voice into samples for the mixer, on the audio thread.

use kira::{Frame, interpolate_frame};

use super::voice::locked;
use super::{Stream, Voice};

/// A change of volume takes at least this long, or it would click.
const SHORTEST_FADE: f32 = 0.005;

pub(super) struct Player {
    voice: Voice,
    stream: Stream,
    sample_rate: f64,
    /// Four samples in a row, and how far it is from the second to the third.
    window: [Frame; 4],
    fraction: f64,
    /// Samples of silence since the end.
    past_end: usize,
    volume: f32,
    /// What each ear's samples were last multiplied by.
    gains: Option<Frame>,
    has_ended: bool,
}

impl Player {
    pub(super) fn new(voice: Voice) -> Self {
        let volume = voice.wishes().volume;
        let stream = voice.samples.clone().stream();
        let sample_rate = voice.samples.sample_rate().into();
        Self {
            voice,
            stream,
            sample_rate,
            window: [Frame::ZERO; 4],
            fraction: 3.0,
            past_end: 0,
            volume,
            gains: None,
            has_ended: false,
        }
    }

    /// Fills `out` with samples `dt` seconds apart.
    fn fill(&mut self, out: &mut [Frame], dt: f64) {
        let seconds = out.len() as f32 * dt as f32;
        let wishes = {
            let mut wishes = self.voice.wishes();
            let now = *wishes;
            wishes.fade_seconds = (now.fade_seconds - seconds).max(0.0);
            wishes.jump_to = None;
            now
        };
        self.volume = wishes.jump_to.unwrap_or(self.volume);
        let [left, right] = [1.0 - wishes.pan, 1.0 + wishes.pan].map(|share| share.sqrt());
        let ears = Frame::new(left, right) * *locked(&self.voice.bus);
        let mut gains = self.gains.unwrap_or(ears * self.volume);
        self.volume += (wishes.volume - self.volume) * (seconds / wishes.fade_seconds).min(1.0);
        let change = (ears * self.volume - gains) * (dt as f32 / seconds.max(SHORTEST_FADE));

        for out in out {
            while self.fraction >= 1.0 {
                self.window =
                    [self.window[1], self.window[2], self.window[3], self.next_sample(wishes.loops)];
                self.fraction -= 1.0;
            }
            let [before, now, next, after] = self.window;
            let sample = interpolate_frame(before, now, next, after, self.fraction as f32);
            gains += change;
            *out = Frame::new(sample.left * gains.left, sample.right * gains.right);
            self.fraction += dt * self.sample_rate * f64::from(wishes.pitch);
        }
        self.gains = Some(gains);
        let is_silent = self.volume == 0.0 && gains.left.max(gains.right) < 1e-4;
        self.has_ended = self.past_end >= self.window.len() || (wishes.is_over && is_silent);
    }

    fn next_sample(&mut self, loops: bool) -> Frame {
        let mut sample = self.stream.next();
        if sample.is_none() && loops && self.past_end == 0 {
            self.stream = self.voice.samples.clone().stream();
            sample = self.stream.next();
        }
        self.past_end += usize::from(sample.is_none());
        sample.map_or(Frame::ZERO, |[left, right]| Frame::new(left, right))
    }
}

impl kira::sound::Sound for Player {
    fn process(&mut self, out: &mut [Frame], dt: f64, _: &kira::info::Info) {
        self.fill(out, dt);
    }

    fn finished(&self) -> bool {
        self.has_ended
    }
}

impl kira::sound::SoundData for Player {
    type Error = ();
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn kira::sound::Sound>, ()), ()> {
        Ok((Box::new(self), ()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Sound;
    use crate::sound::{Bus, SoundRequests};

    fn start(samples: &[f32]) -> (SoundRequests, Voice) {
        let mut requests = SoundRequests::new();
        let voice = requests.start_effect(&Sound::from_samples(1000, samples).unwrap());
        (requests, voice)
    }

    /// Plays so many milliseconds, ten at a time.
    fn listen(player: &mut Player, ms: usize) -> Vec<[f32; 2]> {
        let mut out = vec![Frame::ZERO; ms];
        for chunk in out.chunks_mut(10) {
            player.fill(chunk, 0.001);
        }
        out.iter().map(|frame| [frame.left, frame.right].map(|ear| (ear * 100.0).round() / 100.0)).collect()
    }

    fn left(player: &mut Player, ms: usize) -> Vec<f32> {
        listen(player, ms).iter().map(|ears| ears[0]).collect()
    }

    #[test]
    fn a_sound_plays_once_or_loops_with_no_gap_at_its_pitch() {
        let ramp = [0.1, 0.2, 0.3];
        let mut once = Player::new(start(&ramp).1);
        assert!(left(&mut once, 8) == [0.1, 0.2, 0.3, 0.0, 0.0, 0.0, 0.0, 0.0] && once.has_ended);

        let voice = start(&ramp).1.looping();
        let mut looped = Player::new(voice.clone());
        assert_eq!(left(&mut looped, 30), ramp.repeat(10));
        voice.set_pitch(2.0);
        assert!(left(&mut looped, 6) == [0.1, 0.3, 0.2].repeat(2) && !looped.has_ended);

        let mut empty = Player::new(start(&[]).1.looping());
        assert!(left(&mut empty, 10) == [0.0; 10] && empty.has_ended);
    }

    #[test]
    fn it_fades_in_and_out_evenly_and_stops_without_a_click() {
        let voice = start(&[1.0]).1.looping();
        voice.set_volume(0.0);
        voice.fade_to(1.0, 0.1);
        let mut player = Player::new(voice.clone());
        let heard = left(&mut player, 120);
        assert_eq!([heard[0], heard[49], heard[119]], [0.01, 0.5, 1.0]);
        voice.fade_out(0.2);
        assert!(left(&mut player, 100)[99] == 0.5 && !player.has_ended);
        voice.fade_out(0.0);
        assert!(left(&mut player, 10)[4] == 0.25 && player.has_ended);
    }

    #[test]
    fn it_is_panned_at_equal_power_and_follows_its_own_bus() {
        let (mut requests, voice) = start(&[0.5]);
        let mut player = Player::new(voice.clone().looping());
        voice.set_pan(1.0);
        assert_eq!(listen(&mut player, 10)[9], [0.0, 0.71]);
        voice.set_pan(f32::NAN);
        for (bus, is_visible, heard) in
            [(Bus::Music, true, 0.5), (Bus::Effects, true, 0.25), (Bus::Effects, false, 0.0)]
        {
            requests.set_volume(bus, 0.5);
            requests.end_update(is_visible);
            assert_eq!(listen(&mut player, 10)[9], [heard; 2]);
        }
    }
}
