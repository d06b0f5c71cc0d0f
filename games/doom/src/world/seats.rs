//! Players who come and go, where they appear, and what deathmatch changes.

use fusee::prelude::*;

use super::{Actor, Kit, Play, Player, World};
use crate::{
    data::{Exit, KeyColor, Kind, Stance},
    level::Level,
    wad::map::{Line, Thing},
};

pub const MOST_PLAYERS: usize = 8;
/// A deathmatch goes on to the next map when a player has so many frags.
pub const FRAG_LIMIT: i32 = 20;
/// In a deathmatch, a pickup comes back after so many seconds.
const RESTOCK_SECONDS: f32 = 30.0;
/// The map units between players who share a start.
const SPACING: f32 = 40.0;

/// A pickup that was taken in a deathmatch.
#[derive(Serialize, Deserialize)]
pub struct Restock {
    kind: Kind,
    position: Vec3,
    due: f32,
}

impl World {
    /// The indices of the players who are in the game.
    pub fn present(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.players.len()).filter(|&index| !self.players[index].is_absent)
    }

    pub fn tell_all(&mut self, message: &str) {
        self.players.iter_mut().for_each(|player| player.tell(message));
    }

    pub(super) fn spawn_body(&mut self, level: &Level, player: usize, health: i32) -> Id<Actor> {
        let others = || self.actors.values().filter(|actor| actor.player.is_some() && actor.is_alive());
        let room_at = |place: Vec2| others().map(|it| it.place().distance(place)).fold(f32::MAX, f32::min);
        let arenas = level.deathmatch_starts().filter(|_| self.is_deathmatch);
        let start = arenas.max_by(|a, b| room_at(a.position).total_cmp(&room_at(b.position)));
        let mut start = *start.or(level.start(player)).expect("a level has a start");
        // Maps have starts for four players at most, and in a match someone may be standing on one.
        if (player >= 2 || self.players.len() > 2) && room_at(start.position) < SPACING {
            let free = self.places_beside(level, start).find(|&place| room_at(place) >= SPACING);
            start.position = free.unwrap_or(start.position);
        }
        let body = Actor::standing(Kind::named("player"), &start, self, level);
        self.actors.insert(Actor { player: Some(player), health, ..body })
    }

    /// The places near a start to which a player could walk straight from it, the nearest first.
    fn places_beside(&self, level: &Level, start: Thing) -> impl Iterator<Item = Vec2> {
        let (kind, from) = (Kind::named("player"), start.position);
        let floor = Actor::standing(kind, &start, self, level).room.floor;
        let is_open = move |line: &Line, place| {
            let gap = self.gap_through(level, line, place).filter(|_| !line.has(Line::BLOCKS));
            gap.is_some_and(|gap| (gap.floor - floor).abs() <= 24.0 && gap.height() >= kind.height)
        };
        let ring = move |ring: u8| {
            let turn = move |step| Vec2::from_angle(TAU * f32::from(step) / f32::from(6 * ring));
            (0..6 * ring).map(move |step| from + turn(step) * (SPACING + 1.0) * f32::from(ring))
        };
        (1..=4).flat_map(ring).filter(move |&place| {
            let touches =
                |&line: &usize| level.lines[line].nearest_point(place).distance(place) <= kind.radius;
            let mut lines =
                level.lines_near(place, kind.radius).filter(touches).chain(level.crossed(from, place));
            let is_in_the_way =
                |it: &Actor| it.is_solid() && it.place().distance(place) < it.kind.radius + kind.radius;
            level.sector_at(place).is_some()
                && lines.all(|line| is_open(&level.lines[line], place))
                && !self.actors.values().any(is_in_the_way)
        })
    }

    /// In a deathmatch, every door is open to all.
    pub(super) fn first_keys(&self) -> impl Iterator<Item = KeyColor> + use<> {
        [KeyColor::Blue, KeyColor::Yellow, KeyColor::Red].into_iter().take(if self.is_deathmatch {
            3
        } else {
            0
        })
    }
}

impl Play<'_, '_> {
    /// Brings in those who have joined, and takes out those who have left. `is_playing` takes a player's index.
    pub fn seat_players(&mut self, is_playing: impl Fn(usize) -> bool) {
        let count = (0..MOST_PLAYERS).rposition(&is_playing).map_or(0, |last| last + 1);
        while self.world.players.len() < count {
            let body = self.world.spawn_body(self.level, self.world.players.len(), 0);
            let keys = self.world.players[0].keys.clone();
            self.world.players.push(Player { keys, is_absent: true, ..Player::new(body, Kit::default()) });
        }
        for index in 0..self.world.players.len() {
            let Player { body, is_absent, .. } = self.world.players[index];
            if is_absent && is_playing(index) {
                self.respawn(index);
                self.world.actors.remove(body);
            } else if !is_absent && !is_playing(index) {
                // The body stays, unseen and dead, so that every player has one.
                (self.world.players[index].is_absent, self.actor(body).health) = (true, 0);
                self.take_stance(body, Stance::Death);
                self.show("fog", *self.world.body(index).position);
            }
        }
    }

    /// Scores the death of a player. One who dies by no other's hand loses a frag.
    pub(super) fn count_frag(&mut self, victim: usize, killer: Option<usize>) {
        let name = |index: usize| self.tick.players.name(index as u8 + 1);
        let (scorer, frags, news) = match killer.filter(|&killer| killer != victim) {
            Some(killer) => (killer, 1, format!("{} fragged {}.", name(killer), name(victim))),
            None => (victim, -1, format!("{} died.", name(victim))),
        };
        self.world.tell_all(&news);
        self.world.players[scorer].score.frags += frags;
        if self.world.players[scorer].score.frags >= FRAG_LIMIT {
            self.world.exit = Some(Exit::Usual);
        }
    }

    pub(super) fn note_taken(&mut self, item: &Actor) {
        if self.world.is_deathmatch && !item.was_dropped {
            let due = self.world.seconds + RESTOCK_SECONDS;
            self.world.restocks.push_back(Restock { kind: item.kind, position: *item.position, due });
        }
    }

    pub(super) fn restock(&mut self) {
        let now = self.world.seconds;
        while let Some(Restock { kind, position, .. }) = self.world.restocks.pop_front_if(|it| it.due <= now)
        {
            self.spawn(kind, position, 0.0);
            self.show("fog", position);
        }
    }
}
