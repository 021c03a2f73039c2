//! A game's own names for its buttons.

/// One of a game's buttons, such as `Jump`. Declare them with [`actions!`](crate::actions).
pub trait Action: Copy + 'static {
    /// Every action, in the order of their slots.
    const ALL: &'static [Self];

    /// Its place in a [`Pad`](super::Pad), from 0 to 31. Replays store slots, so add new actions at the end.
    fn slot(self) -> u8;

    /// Its name, for settings files and menus.
    fn name(self) -> &'static str;
}

/// The action's bit, or no bit for a slot out of range.
pub(super) fn bit(action: impl Action) -> u32 {
    1_u32.checked_shl(action.slot().into()).unwrap_or(0)
}

/// Declares an enum of up to 32 [`Action`](crate::Action)s.
///
/// ```
/// use tickwright::{Action, actions};
///
/// actions! {
///     enum Button { Left, Right, Jump }
/// }
/// assert_eq!((Button::Jump.slot(), Button::Jump.name()), (2, "Jump"));
/// ```
#[macro_export]
macro_rules! actions {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$action_meta:meta])* $action:ident),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $vis enum $name {
            $($(#[$action_meta])* $action),+
        }

        impl $crate::Action for $name {
            const ALL: &'static [Self] = &[$(Self::$action),+];

            fn slot(self) -> u8 {
                self as u8
            }

            fn name(self) -> &'static str {
                [$(stringify!($action)),+][self as usize]
            }
        }

        const _: () = assert!(<$name as $crate::Action>::ALL.len() <= 32, "a pad holds at most 32 actions");
    };
}
