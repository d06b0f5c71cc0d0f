use crate::{Chord, Direction, Key, Pad};

/// The controls for the four directions of a two-axis action, such as WASD or a stick.
///
/// ```
/// use fusee::prelude::*;
///
/// fn bind(setup: &mut Setup<impl Application>) {
///     setup.input.bind_axes("move", Axes::wasd().or(Axes::left_stick()));
/// }
/// ```
#[doc(alias("VirtualDPad", "Vector2Composite"))]
#[derive(Clone, Debug, Default)]
pub struct Axes(pub(crate) Vec<(Direction, Chord)>);

impl Axes {
    /// Any four keys.
    pub fn keys(up: Key, left: Key, down: Key, right: Key) -> Self {
        Self::of([up, left, down, right])
    }

    /// W, A, S and D.
    pub fn wasd() -> Self {
        Self::keys(Key::W, Key::A, Key::S, Key::D)
    }

    /// The arrow keys.
    pub fn arrows() -> Self {
        Self::keys(Key::Up, Key::Left, Key::Down, Key::Right)
    }

    /// The left stick of the player's gamepad.
    pub fn left_stick() -> Self {
        Self::of(Pad::LEFT_STICK)
    }

    /// The right stick of the player's gamepad.
    pub fn right_stick() -> Self {
        Self::of(Pad::RIGHT_STICK)
    }

    /// The D-pad of the player's gamepad.
    pub fn dpad() -> Self {
        Self::of([Pad::Up, Pad::Left, Pad::Down, Pad::Right])
    }

    /// Combines two sets of controls. Using both at once pushes no harder than the stronger one.
    pub fn or(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// Short for `wasd().or(arrows())`.
    pub fn wasd_or_arrows() -> Self {
        Self::wasd().or(Self::arrows())
    }

    /// Short for `wasd().or(left_stick())`.
    pub fn wasd_or_left_stick() -> Self {
        Self::wasd().or(Self::left_stick())
    }

    fn of(controls: [impl Into<Chord>; 4]) -> Self {
        let directions = [Direction::Up, Direction::Left, Direction::Down, Direction::Right];
        Self(directions.into_iter().zip(controls.map(Into::into)).collect())
    }
}
