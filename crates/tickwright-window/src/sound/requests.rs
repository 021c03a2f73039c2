//! What an app has asked to hear. It is plain data, so it is the same with no sound device.

use std::sync::{Arc, Mutex};

use super::voice::locked;
use super::{Samples, Sound, Voice};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Bus {
    Effects,
    Music,
}

#[derive(Debug)]
pub(crate) struct SoundRequests {
    volumes: [f32; 2],
    /// The volumes as voices hear them.
    buses: [Arc<Mutex<f32>>; 2],
    /// The effects that this update has started, each with the volume of its bus.
    pub(crate) effects: Vec<(Sound, f32)>,
    /// The loops from earlier updates, which a new device has to start again, then this update's voices.
    pub(super) voices: Vec<Voice>,
    pub(super) loops: usize,
}

impl SoundRequests {
    pub(crate) fn new() -> Self {
        let buses = [(); 2].map(|()| Arc::new(Mutex::new(1.0)));
        Self { volumes: [1.0; 2], buses, effects: Vec::new(), voices: Vec::new(), loops: 0 }
    }

    pub(crate) fn volume(&self, bus: Bus) -> f32 {
        self.volumes[bus as usize]
    }

    pub(crate) fn set_volume(&mut self, bus: Bus, volume: f32) {
        self.volumes[bus as usize] = if volume > 0.0 { volume.min(1.0) } else { 0.0 };
    }

    /// Starts an effect that keeps the volume that it starts with.
    pub(crate) fn play(&mut self, sound: &Sound) {
        let volume = self.volume(Bus::Effects);
        if volume > 0.0 {
            self.effects.push((sound.clone(), volume));
            self.voices.push(Voice::new(sound.whole.clone(), Arc::new(Mutex::new(volume))));
        }
    }

    pub(crate) fn start_effect(&mut self, sound: &Sound) -> Voice {
        self.effects.push((sound.clone(), self.volume(Bus::Effects)));
        self.start(sound.whole.clone(), Bus::Effects)
    }

    pub(crate) fn start(&mut self, samples: Arc<dyn Samples>, bus: Bus) -> Voice {
        let voice = Voice::new(samples, self.buses[bus as usize].clone());
        self.voices.push(voice.clone());
        voice
    }

    pub(crate) fn begin_update(&mut self) {
        self.effects.clear();
        self.voices.retain(|voice| matches!(*voice.wishes(), wishes if wishes.loops && !wishes.is_over));
        self.loops = self.voices.len();
    }

    /// A hidden tab gets no more updates, so its loops would drone on.
    pub(crate) fn end_update(&mut self, is_visible: bool) {
        for (bus, volume) in self.buses.iter().zip(self.volumes) {
            *locked(bus) = if is_visible { volume } else { 0.0 };
        }
    }
}
