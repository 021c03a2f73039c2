//! All the recordings of one game: its own, and those that were added beside it.

use super::recorder::Recorder;

/// Names a recording that was [added](crate::Runner::add_recording) to a runner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordingId(u64);

#[derive(Default)]
pub(crate) struct Recorders {
    /// The one that `record` begins and `stop_recording` ends.
    pub(crate) own: Recorder,
    added: Vec<(RecordingId, Recorder)>,
    last_id: u64,
}

impl Recorders {
    pub(crate) fn add(&mut self, recorder: Recorder) -> RecordingId {
        self.last_id += 1;
        let id = RecordingId(self.last_id);
        self.added.push((id, recorder));
        id
    }

    /// `None` names the game's own.
    pub(crate) fn get(&self, id: Option<RecordingId>) -> Option<&Recorder> {
        match id {
            None => Some(&self.own),
            Some(id) => self.added.iter().find(|(added, _)| *added == id).map(|(_, recorder)| recorder),
        }
    }

    pub(super) fn take(&mut self, id: Option<RecordingId>) -> Option<Recorder> {
        match id {
            None => Some(std::mem::take(&mut self.own)),
            Some(id) => {
                let index = self.added.iter().position(|(added, _)| *added == id)?;
                Some(self.added.remove(index).1)
            }
        }
    }

    #[inline]
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Recorder> {
        std::iter::once(&mut self.own).chain(self.added.iter_mut().map(|(_, recorder)| recorder))
    }
}
