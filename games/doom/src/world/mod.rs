//! One map in play: all that changes in it, and its rules.

mod actor;
mod attacks;
mod crowd;
mod damage;
mod kit;
mod lamps;
mod missiles;
mod monsters;
mod motion;
mod movers;
mod pickups;
mod player;
mod rays;
mod scripts;
mod seats;
mod triggers;
mod weapons;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fusee::prelude::*;

pub use self::{
    actor::{Actor, Gap},
    kit::{Controls, Kit},
    player::Player,
    seats::{FRAG_LIMIT, MOST_PLAYERS},
};
use self::{crowd::Crowd, lamps::Lamp, movers::Mover, seats::Restock};
use crate::{
    data::{Exit, Kind, SectorType, Skill, data},
    level::Level,
    wad::{Name, Wad, WadSound, map::Thing},
};

/// A sound is at full volume up to the first distance, and silent from the second.
const HEARING: [f32; 2] = [220.0, 1600.0];

#[derive(Serialize, Deserialize)]
pub struct World {
    pub wad: Handle<Wad>,
    pub level: Handle<Level>,
    /// The skill level, from 1 to 5.
    pub skill: usize,
    #[serde(default)]
    pub is_deathmatch: bool,
    pub seconds: f32,
    pub sectors: Vec<SectorState>,
    pub actors: Pool<Actor>,
    pub players: Vec<Player>,
    /// The numbers of monsters, items and secrets that there are to find.
    pub totals: Score,
    pub exit: Option<Exit>,
    /// The lines whose switch is on. A repeatable switch has the time at which it springs back.
    pub switches: BTreeMap<usize, Option<f32>>,
    /// A bit for each line that is on the automap.
    pub seen: Vec<u32>,
    line_count: usize,
    /// The lines that work only once and have been used.
    spent: BTreeSet<usize>,
    movers: Vec<Mover>,
    #[serde(default)]
    restocks: VecDeque<Restock>,
    #[serde(skip)]
    crowd: Crowd,
    /// The order in which actors act. It is kept between ticks to reuse its memory.
    #[serde(skip)]
    turn_order: Vec<Id<Actor>>,
}

#[derive(Serialize, Deserialize)]
pub struct SectorState {
    pub floor: Smooth<f32>,
    pub ceiling: Smooth<f32>,
    pub flat: Name,
    pub kind: u16,
    pub lamp: Lamp,
    is_secret: bool,
    /// The player who was last heard here.
    heard: Option<usize>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Score {
    pub kills: u32,
    pub items: u32,
    pub secrets: u32,
    #[serde(default)]
    pub frags: i32,
}

/// A world during a tick or a command.
pub struct Play<'a, 't> {
    pub world: &'a mut World,
    pub level: &'a Level,
    pub tick: &'a mut Tick<'t>,
}

impl World {
    /// Makes the world of a map, with one player for each kit.
    pub fn new(
        wad: Handle<Wad>,
        (handle, level): (Handle<Level>, &Level),
        (skill, is_deathmatch): (usize, bool),
        kits: Vec<Kit>,
    ) -> Self {
        let sectors = level.sectors.iter().enumerate().map(|(index, sector)| SectorState {
            floor: Smooth::new(sector.floor),
            ceiling: Smooth::new(sector.ceiling),
            flat: sector.floor_flat,
            kind: sector.kind,
            lamp: Lamp::new(level, index),
            is_secret: SectorType::of(sector.kind).is_some_and(|kind| kind.secret),
            heard: None,
        });
        let mut world = Self {
            wad,
            level: handle,
            skill: skill.clamp(1, 5),
            is_deathmatch,
            seconds: 0.0,
            sectors: sectors.collect(),
            actors: Pool::new(),
            players: Vec::new(),
            totals: Score::default(),
            exit: None,
            switches: BTreeMap::new(),
            seen: vec![0; level.lines.len().div_ceil(32)],
            line_count: level.lines.len(),
            spent: BTreeSet::new(),
            movers: Mover::timed_doors(level),
            restocks: VecDeque::new(),
            crowd: Crowd::default(),
            turn_order: Vec::new(),
        };
        world.populate(level, kits);
        world
    }

    fn populate(&mut self, level: &Level, kits: Vec<Kit>) {
        let is_alone = kits.len() == 1 && !self.is_deathmatch;
        for (index, kit) in kits.into_iter().enumerate() {
            let body = self.spawn_body(level, index, kit.health);
            self.players.push(Player { keys: self.first_keys().collect(), ..Player::new(body, kit) });
        }
        for thing in &level.things {
            // An extra start holds a voodoo doll, which passes damage and pickups on to the player.
            let is_doll = thing.kind == 1 && level.start(0).is_some_and(|real| !std::ptr::eq(real, thing));
            let is_here =
                thing.flags & self.rules().things != 0 && !(is_alone && thing.flags & Thing::NOT_ALONE != 0);
            let kind = if is_doll {
                Some(Kind::named("player"))
            } else {
                Kind::numbered(thing.kind)
                    .filter(|kind| is_here && !(self.is_deathmatch && kind.is_monster()))
            };
            let Some(kind) = kind else { continue };
            let mut actor = Actor::standing(kind, thing, self, level);
            actor.player = is_doll.then_some(0);
            actor.is_deaf = thing.flags & Thing::DEAF != 0;
            self.totals.kills += u32::from(kind.is_monster());
            self.totals.items += u32::from(kind.gives.as_ref().is_some_and(|gift| gift.item));
            self.actors.insert(actor);
        }
        self.totals.secrets = self.sectors.iter().filter(|sector| sector.is_secret).count() as u32;
    }

    /// Whether the world still matches the level, which it may not once the map's file has changed.
    pub fn fits(&self, level: &Level) -> bool {
        (self.sectors.len(), self.line_count) == (level.sectors.len(), level.lines.len())
    }

    pub fn rules(&self) -> &'static Skill {
        &data().rules.skills[self.skill - 1]
    }

    pub fn body(&self, player: usize) -> &Actor {
        &self.actors[self.players[player].body]
    }

    pub fn is_anyone_alive(&self) -> bool {
        (0..self.players.len()).any(|player| self.body(player).is_alive())
    }

    /// Returns what a player takes to the next map. A dead player starts afresh, and so do all in a deathmatch.
    pub fn kit_to_take(&self, player: usize) -> Kit {
        let (health, player) = (self.body(player).health, &self.players[player]);
        if health > 0 && !self.is_deathmatch {
            Kit { health, gun: player.hands.wanted, ..player.kit.clone() }
        } else {
            Kit::default()
        }
    }

    pub fn monsters(&self) -> impl Iterator<Item = &Actor> {
        self.actors.values().filter(|actor| actor.kind.is_monster() && actor.is_alive())
    }

    /// Returns the sum of the players' scores.
    pub fn score(&self) -> Score {
        self.players.iter().fold(Score::default(), |sum, Player { score, .. }| Score {
            kills: sum.kills + score.kills,
            items: sum.items + score.items,
            secrets: sum.secrets + score.secrets,
            frags: sum.frags + score.frags,
        })
    }

    pub fn has_seen(&self, line: usize) -> bool {
        self.seen[line / 32] >> (line % 32) & 1 != 0
    }
}

impl Play<'_, '_> {
    /// Runs one tick, with the controls of each player.
    pub fn advance(&mut self, controls: &[Controls]) {
        self.world.seconds += self.tick.dt;
        self.world.crowd.refill(&self.world.actors, self.level);
        for (player, controls) in controls.iter().enumerate().take(self.world.players.len()) {
            if !self.world.players[player].is_absent {
                self.control(player, controls);
            }
        }
        let mut order = std::mem::take(&mut self.world.turn_order);
        order.clear();
        order.extend(self.world.actors.iter().map(|(id, _)| id));
        order.iter().for_each(|&id| self.act(id));
        self.world.turn_order = order;
        self.move_slabs();
        self.release_switches();
        self.restock();
        self.listen();
    }

    /// Puts a listener at each player's head.
    pub fn listen(&mut self) {
        for player in self.world.present() {
            let body = self.world.body(player);
            let head =
                Transform::at(heard_at(body.middle())).rotation(Quat::from_rotation_y(body.angle - PI / 2.0));
            self.tick.sound.listen(head).range(HEARING[0], HEARING[1]).only_for(player as u8 + 1);
        }
    }

    /// Plays a sound. One with no position is heard everywhere.
    fn sound(&mut self, name: Name, place: impl Into<Option<Vec3>>) {
        let cue = self.tick.sound.play(WadSound(self.world.wad, name));
        if let Some(place) = place.into() {
            cue.at(heard_at(place));
        }
    }

    fn actor(&mut self, id: Id<Actor>) -> &mut Actor {
        &mut self.world.actors[id]
    }
}

/// Converts a position for sound, which uses the engine's axes and map units, and ignores height.
fn heard_at(place: Vec3) -> Vec3 {
    vec3(place.x, 0.0, -place.y)
}
