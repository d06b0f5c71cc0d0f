use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Who is playing, as `tick.players` and `frame.players`.
///
/// At one screen, that is every player who has bindings. In an online match, it is those who have joined.
///
/// ```
/// # use fusee::prelude::*;
/// fn steer(ships: &mut [Vec2; 4], tick: &mut Tick) {
///     for player in tick.players.iter() {
///         ships[usize::from(player - 1)] += tick.input.player(player).axes("move") * tick.dt;
///     }
/// }
/// ```
#[doc(alias("roster", "lobby", "multiplayer"))]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Players {
    is_online: bool,
    names: BTreeMap<u8, String>,
}

impl Players {
    /// So many players at one screen.
    pub fn at_one_screen(count: u8) -> Self {
        let mut players = Self::default();
        (1..=count).for_each(|player| players.insert(player, ""));
        players
    }

    /// An online match that nobody has joined yet.
    pub fn online() -> Self {
        Self { is_online: true, names: BTreeMap::new() }
    }

    /// Whether this is an online match.
    pub fn is_online(&self) -> bool {
        self.is_online
    }

    /// The players' numbers, in order. They count from 1, and those who have left leave gaps.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = u8> + Clone + '_ {
        self.names.keys().copied()
    }

    /// Whether this player is playing.
    pub fn contains(&self, player: u8) -> bool {
        self.names.contains_key(&player)
    }

    /// The player with the lowest number, who may give every command in a match.
    pub fn first(&self) -> Option<u8> {
        self.iter().next()
    }

    /// The name that a player chose, or else one like "Player 2". It is empty for one who is not playing.
    pub fn name(&self, player: u8) -> &str {
        self.names.get(&player).map_or("", String::as_str)
    }

    /// Adds a player. An empty name stands for one like "Player 2".
    pub fn insert(&mut self, player: u8, name: &str) {
        self.names.insert(player, if name.is_empty() { format!("Player {player}") } else { name.to_owned() });
    }

    /// Removes a player.
    pub fn remove(&mut self, player: u8) {
        self.names.remove(&player);
    }
}
