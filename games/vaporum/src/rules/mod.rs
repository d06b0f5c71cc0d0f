//! The rules, with no drawing in them. The players, the computer and the check on a peer all use `Board::apply`.

mod map_file;
mod orders;
mod roster;

use std::fmt;

use fusee::{math::DistanceField, prelude::*};
pub use roster::{Class, Kind, Look, Roster};

/// The number of turns without damage after which the match is a draw.
pub const QUIET_TURNS: u32 = 40;
const LONGEST_SIDE: u32 = 24;
const MOST_UNITS: usize = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Player {
    #[default]
    One = 1,
    Two = 2,
}

impl Player {
    pub fn other(self) -> Self {
        if self == Self::One { Self::Two } else { Self::One }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        write!(text, "player {}", *self as u8)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Won(Player),
    Draw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    /// Identifies the unit for the whole match.
    pub id: usize,
    pub player: Player,
    /// The index of its kind in the roster.
    pub kind: usize,
    pub hex: Hex,
    pub health: u32,
    /// The hex that it left, if it has moved in this turn.
    pub moved_from: Option<Hex>,
    pub has_attacked: bool,
}

/// Something that a player does: one move of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PlayerOrder {
    Move(Hex, Hex),
    Attack(Hex, Hex),
    /// Takes back the last order, if that was a move.
    Undo,
    EndTurn,
    Resign,
}

/// The result of an order, for the animations to show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Drove {
        unit: usize,
        path: Vec<Hex>,
    },
    /// The ids of the attacker and the defender, each with the damage that it dealt, if it fired.
    Fought([(usize, Option<u32>); 2]),
    TurnBegan(Player),
    Resigned,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Board {
    pub roster: Roster,
    /// The numbers of columns and rows. Odd rows are shifted by half a hex.
    pub size: UVec2,
    pub blocked: Vec<Hex>,
    pub units: Vec<Unit>,
    pub turn: u32,
    pub player: Player,
    pub outcome: Option<Outcome>,
    last_damage_turn: u32,
    /// If the last order was a move, the hex of the unit that moved.
    just_moved: Option<Hex>,
}

impl Board {
    pub fn hexes(&self) -> impl Iterator<Item = Hex> + use<> {
        let size = self.size.as_ivec2();
        (0..size.element_product())
            .map(move |index| Hex::from_shifted_rows(ivec2(index % size.x, index / size.x)))
    }

    pub fn contains(&self, hex: Hex) -> bool {
        let column = i64::from(hex.q) + i64::from(hex.r >> 1);
        (0..self.size.x.into()).contains(&column) && (0..self.size.y as i32).contains(&hex.r)
    }

    pub fn unit_at(&self, hex: Hex) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.hex == hex)
    }

    pub fn army(&self, player: Player) -> impl Iterator<Item = &Unit> + Clone {
        self.units.iter().filter(move |unit| unit.player == player)
    }

    pub fn kind_of(&self, unit: &Unit) -> &Kind {
        &self.roster.kinds[unit.kind]
    }

    pub fn can_undo(&self) -> bool {
        self.just_moved.is_some()
    }

    /// Returns the walking distances from `starts`, up to a limit. Paths avoid blocked hexes and `obstacles`.
    pub fn steps_from(&self, starts: &[Hex], limit: u32, obstacles: &[Unit]) -> DistanceField<Hex> {
        let slant = (self.size.y - 1) / 2;
        let mut is_open =
            HexGrid::new(self.size + UVec2::X * slant, false).starting_at(Hex::new(-(slant as i32), 0));
        self.hexes().for_each(|hex| is_open[hex] = true);
        for &hex in self.blocked.iter().chain(obstacles.iter().map(|unit| &unit.hex)) {
            is_open[hex] = false;
        }
        starts.iter().for_each(|&hex| is_open[hex] = true);
        PathFinder::new(&is_open, |_, &is_open| is_open.then_some(1.0))
            .distances(starts.iter().copied(), limit as f32)
    }

    /// Returns the hexes that a unit can move to, including its own.
    pub fn reach(&self, unit: &Unit) -> DistanceField<Hex> {
        let steps =
            if unit.moved_from.is_some() || unit.has_attacked { 0 } else { self.kind_of(unit).moves.into() };
        self.steps_from(&[unit.hex], steps, &self.units)
    }

    /// The enemies that a unit can attack from where it stands.
    pub fn targets<'a>(&'a self, unit: &'a Unit) -> impl Iterator<Item = &'a Unit> {
        self.army(unit.player.other()).filter(|enemy| self.why_not_attack(unit, enemy.hex).is_none())
    }

    /// Returns the damage that an attack would deal, and that of the counterattack if there is one.
    pub fn forecast(&self, attacker: &Unit, defender: &Unit) -> (u32, Option<u32>) {
        let (own, other) = (self.kind_of(attacker), self.kind_of(defender));
        let strikes_back = other.reaches(defender.hex.distance(attacker.hex));
        (own.damage_to(other), strikes_back.then(|| other.damage_to(own)))
    }

    /// Checks that a board which a peer sent is valid.
    pub fn check(&self) -> Result {
        let is_sound = |(index, unit): (usize, &Unit)| {
            let is_free = |hex: Hex| self.contains(hex) && !self.blocked.contains(&hex);
            let is_unlike = |other: &Unit| other.hex != unit.hex && other.id != unit.id;
            let kind = self.roster.kinds.get(unit.kind);
            let is_alive = kind.is_some_and(|kind| (1..=kind.health.get().into()).contains(&unit.health));
            is_alive
                && is_free(unit.hex)
                && unit.moved_from.is_none_or(is_free)
                && self.units[..index].iter().all(is_unlike)
        };
        let is_small = self.size.min_element() > 0
            && self.size.max_element() <= LONGEST_SIDE
            && self.units.len() <= MOST_UNITS
            && self.blocked.len() <= self.hexes().count();
        let is_whole = is_small
            && self.blocked.iter().all(|&hex| self.contains(hex))
            && self.units.iter().enumerate().all(is_sound)
            && self.last_damage_turn <= self.turn;
        if is_whole { Ok(()) } else { Err("that board breaks the rules".into()) }
    }

    /// Returns the number of turns since the last damage, including the current turn.
    pub fn quiet_turns(&self) -> u32 {
        self.turn - self.last_damage_turn
    }
}
