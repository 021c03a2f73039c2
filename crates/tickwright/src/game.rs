//! What a game author writes.

#[cfg(feature = "serde")]
use serde::{Serialize, de::DeserializeOwned};

use crate::{Result, Step, Timestep};

/// A game's rules. `self` holds what never changes, such as levels and tuning; all else is in the world.
///
/// The next world must follow from the rules, the world and the [`Step`] alone. Keep the random generator and
/// any id counter in the world, and read no clock, file or global. Then the game plays the same at any frame
/// rate, and can be saved, replayed, rewound and played online.
///
/// ```
/// use tickwright::{Game, Pad, Sim, Step, actions};
///
/// actions! { enum Button { Right } }
/// struct Walk;
///
/// impl Game for Walk {
///     type World = f32;
///     type Input = Pad;
///     type Effect = ();
///
///     fn update(&self, x: &mut f32, step: &mut Step<Self>) {
///         if step.held(0, Button::Right) {
///             *x += 50.0 * step.dt();
///         }
///     }
/// }
///
/// let mut sim = Sim::new(Walk, 0.0);
/// for _ in 0..60 {
///     sim.step(&[Pad::default().with(Button::Right)]);
/// }
/// assert_eq!(sim.world().round(), 50.0);
/// ```
pub trait Game: Sized {
    /// Everything that changes. A [`Runner`](crate::Runner) copies it with `clone_from` before every step, drawn
    /// or not, so that a frame has two worlds to blend.
    type World: Clone;
    /// One player's input to one step: [`Pad`](crate::Pad), or the game's own commands.
    type Input: Clone + Default + PartialEq;
    /// A one-shot for the view, such as a sound or sparks. It cannot change the future.
    type Effect: Clone + PartialEq;

    /// Moves the world on by one step.
    fn update(&self, world: &mut Self::World, step: &mut Step<'_, Self>);

    /// The time step that the game runs on unless told otherwise: by default, fixed at 60 Hz.
    fn timestep(&self) -> Timestep {
        Timestep::default()
    }

    /// Written into saves and replays, so that another game's files are refused.
    fn name(&self) -> &str {
        "game"
    }

    /// Written into bug reports, so that you know which build a player had. Return `env!("CARGO_PKG_VERSION")`, or a
    /// commit's hash.
    fn version(&self) -> &str {
        ""
    }

    /// Raise it whenever `update` changes its results. Replays of other rules are refused; saves are not.
    fn rules_version(&self) -> u32 {
        1
    }

    /// Raise it whenever the world's type changes: a field is added, removed, renamed or moved. Until you do, a save
    /// with a field that the type would drop is refused.
    fn schema_version(&self) -> u32 {
        1
    }

    /// Makes today's world from one that was stored under an older `schema_version`: [`read`](crate::Stored::read)
    /// it as the type that it had then, and convert that. By default such a save or replay is refused.
    #[cfg(feature = "serde")]
    fn migrate(&self, _schema_version: u32, _world: &crate::Stored) -> Result<Self::World> {
        Err(crate::Error::new(crate::ErrorKind::WrongVersion, "the game has no migration for it"))
    }

    /// Checks a world that comes from a file or a peer. Refuse here whatever would make `update` or drawing
    /// panic, such as an index out of range. A world that it would refuse is not saved either.
    fn validate(&self, _world: &Self::World) -> Result<()> {
        Ok(())
    }

    /// When a recording or a match begins, the game goes on from a `copy` of its world that has been saved and loaded,
    /// as the replay or the other players do. Here you can give that copy whatever a save leaves out and only the view
    /// needs, such as a texture in a `#[serde(skip)]` field. Nothing that `update` reads may be carried over.
    fn carry_over(&self, _original: &Self::World, _copy: &mut Self::World) {}

    /// Whether a field, named as in `enemies[3].target.x`, may be NaN on purpose. The determinism check reports
    /// any other NaN.
    fn allows_nan(&self, _field: &str) -> bool {
        false
    }

    /// Online, guesses a player's next input from the last: by default, the same again. Leave out whatever
    /// should not repeat, such as mouse motion or a command. A wrong guess costs a rollback, never a result.
    fn predict(&self, last: &Self::Input) -> Self::Input {
        last.clone()
    }

    /// Whether an effect cannot be taken back, as storing a score cannot. Online, such an effect waits until
    /// no rollback can undo its step.
    fn is_irreversible(&self, _effect: &Self::Effect) -> bool {
        false
    }

    /// Online, whether an effect is one that was shown before a rollback changed it, as by moving it. It is asked
    /// only of one that is no longer emitted and a new one within two steps of it.
    ///
    /// By default only equal effects are the same: the new one is delivered, and the old one is
    /// [taken back](crate::Frame::taken_back). Return true where the difference does not matter to the player, so
    /// that a spark which has moved a little is not shown twice.
    fn is_same_effect(&self, shown: &Self::Effect, new: &Self::Effect) -> bool {
        shown == new
    }
}

/// Every [`Game`] whose world and input are serde types. Those can be saved, recorded and rewound.
#[cfg(feature = "serde")]
pub trait Storable: Game<World: Serialize + DeserializeOwned, Input: Serialize + DeserializeOwned> {}

#[cfg(feature = "serde")]
impl<G: Game<World: Serialize + DeserializeOwned, Input: Serialize + DeserializeOwned>> Storable for G {}
