//! What the rules tell the view and the speakers.

use super::{Malware, Power};

/// Something that happened in one step and leaves no mark on the future. Each `at` is a place on the field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// A player or an enemy fired.
    Fired { at: [f32; 2], by_player: bool },
    /// A shot cracked or broke brick.
    BrickHit { at: [f32; 2], by_player: bool },
    /// A shot ended on something that it cannot harm.
    Deflected { at: [f32; 2], by_player: bool },
    /// An armoured enemy took a hit and lived.
    ArmourHit { at: [f32; 2] },
    /// An enemy began to appear at a gate.
    EnemyEntered { at: [f32; 2] },
    /// An enemy was destroyed.
    EnemyDestroyed { at: [f32; 2], kind: Malware },
    /// A player lost a tank.
    TankLost { at: [f32; 2] },
    /// The core was hit, and has this much health left.
    CoreHit { at: [f32; 2], health: u8 },
    /// A carrier dropped an item.
    ItemDropped { at: [f32; 2] },
    /// A player picked up an item.
    ItemTaken { at: [f32; 2], power: Power },
    /// A stage's card came up.
    StageBegan,
    /// The last enemy of a stage fell.
    StageWon,
    /// The run was lost, with this score, on this stage.
    GameOver { score: u32, stage: usize },
    /// The run was won, with this score, on this last stage.
    Victory { score: u32, stage: usize },
}

/// Two cells. A rollback moves an event by less than this; further away, it is another event.
const NEAR: f32 = 16.0;

impl Effect {
    /// Whether the other is the same event, a little way off.
    pub(super) fn is_moved_to(mut self, mut other: Self) -> bool {
        let (Some([x, y]), Some([other_x, other_y])) = (self.take_place(), other.take_place()) else {
            return false;
        };
        self == other && (x - other_x).abs() <= NEAR && (y - other_y).abs() <= NEAR
    }

    /// Leaves the origin in its stead.
    fn take_place(&mut self) -> Option<[f32; 2]> {
        match self {
            Self::Fired { at, .. }
            | Self::BrickHit { at, .. }
            | Self::Deflected { at, .. }
            | Self::ArmourHit { at }
            | Self::EnemyEntered { at }
            | Self::EnemyDestroyed { at, .. }
            | Self::TankLost { at }
            | Self::CoreHit { at, .. }
            | Self::ItemDropped { at }
            | Self::ItemTaken { at, .. } => Some(std::mem::take(at)),
            Self::StageBegan | Self::StageWon | Self::GameOver { .. } | Self::Victory { .. } => None,
        }
    }
}
