//! Floors and ceilings on the move: doors, lifts, stairs and crushers.

use fusee::prelude::*;

use super::{Actor, Play};
use crate::{
    data::{Door, Height, Kind, Lift, SectorPlane, SectorType, Shift, Takes},
    level::Level,
    wad::Name,
};

/// The units that an open door leaves of its frame, and the height that a crusher leaves of the room.
const LIP: f32 = 4.0;
const CRUSHED_GAP: f32 = 8.0;
const CRUSHES_A_SECOND: f32 = 8.75;
const CRUSH: i32 = 10;
const FAST: f32 = 200.0;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Mover {
    sector: usize,
    slab: SectorPlane,
    noise: Noise,
    speed: f32,
    to: f32,
    /// Seconds before it starts to move.
    delay: f32,
    /// The height that it moves to next, and the seconds that it waits first.
    back: Option<(f32, f32)>,
    for_ever: bool,
    is_stopped: bool,
    is_moving: bool,
    when_blocked: Blocked,
    /// The flat and the type that the sector gets at the end.
    becomes: Option<(Name, u16)>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Noise {
    Door,
    Lift,
    #[default]
    Stone,
    None,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Blocked {
    #[default]
    Waits,
    /// It moves back to this height, and waits for this many seconds before it tries again.
    Retreats(f32, f32),
    Crushes,
}

impl Mover {
    fn new(sector: usize, slab: SectorPlane, to: f32, speed: f32) -> Self {
        Self { sector, slab, speed, to, ..Self::default() }
    }

    /// `open` and `shut` are heights of the ceiling.
    fn door(sector: usize, door: Door, open: f32, shut: f32) -> Self {
        let (to, back) = if door.closes { (shut, open) } else { (open, shut) };
        let retreat = door.back_after.filter(|_| !door.closes).map(|wait| Blocked::Retreats(open, wait));
        Self {
            noise: Noise::Door,
            back: door.back_after.map(|wait| (back, wait)),
            when_blocked: retreat.unwrap_or(Blocked::Waits),
            ..Self::new(sector, SectorPlane::Ceiling, to, door.speed)
        }
    }

    pub(super) fn timed_doors(level: &Level) -> Vec<Self> {
        let timed = |(index, sector): (usize, &crate::wad::map::Sector)| {
            let timed = SectorType::of(sector.kind)?.timed_door?;
            let lintel = level.neighbors(index).map(|other| level.sectors[other].ceiling).reduce(f32::min)?;
            Some(Self { delay: timed.after, ..Self::door(index, timed.door, lintel - LIP, sector.floor) })
        };
        level.sectors.iter().enumerate().filter_map(timed).collect()
    }
}

impl Play<'_, '_> {
    fn height(&self, sector: usize, slab: SectorPlane) -> f32 {
        let (floor, ceiling) = self.heights(sector);
        if slab == SectorPlane::Floor { floor } else { ceiling }
    }

    /// The heights of a sector's floor and of its ceiling.
    fn heights(&self, sector: usize) -> (f32, f32) {
        (*self.world.sectors[sector].floor, *self.world.sectors[sector].ceiling)
    }

    fn height_for(&self, sector: usize, wanted: Height) -> f32 {
        let (floor, ceiling) = self.heights(sector);
        let around = |slab| self.level.neighbors(sector).map(move |other| self.height(other, slab));
        let floors = around(SectorPlane::Floor);
        match wanted {
            Height::Floor => floor,
            Height::LowestFloor => floors.fold(floor, f32::min),
            Height::HighestFloor => floors.reduce(f32::max).unwrap_or(floor),
            Height::NextFloorUp => floors.filter(|&other| other > floor).reduce(f32::min).unwrap_or(floor),
            Height::NextFloorDown => floors.filter(|&other| other < floor).reduce(f32::max).unwrap_or(floor),
            Height::LowestCeiling => around(SectorPlane::Ceiling).reduce(f32::min).unwrap_or(ceiling),
            Height::HighestCeiling => around(SectorPlane::Ceiling).reduce(f32::max).unwrap_or(ceiling),
            Height::ShortestTextureUp => {
                let wad = self.tick.assets.get(self.world.wad);
                let lines = self.level.areas[sector].lines.iter().map(|&line| &self.level.lines[line]);
                let sides = lines.filter_map(|line| Some([line.front, line.back?])).flatten();
                floor
                    + sides.filter_map(|side| wad.texture_height(side.lower)).reduce(f32::min).unwrap_or(0.0)
            }
        }
    }

    fn mover_of(&mut self, sector: usize, slab: SectorPlane) -> Option<&mut Mover> {
        self.world.movers.iter_mut().find(|mover| (mover.sector, mover.slab) == (sector, slab))
    }

    /// Starts a mover, and returns whether anything changed. A plane that already has one keeps it, and resumes it if
    /// it was stopped.
    fn set_off(&mut self, mover: Mover) -> bool {
        match self.mover_of(mover.sector, mover.slab) {
            Some(busy) => mover.for_ever && std::mem::take(&mut busy.is_stopped),
            None => {
                self.world.movers.push(mover);
                true
            }
        }
    }

    pub(super) fn start_door(&mut self, sector: usize, door: Door) -> bool {
        let lintel = self.height_for(sector, Height::LowestCeiling) - LIP;
        let open = if door.closes { self.height(sector, SectorPlane::Ceiling) } else { lintel };
        self.set_off(Mover::door(sector, door, open, self.height(sector, SectorPlane::Floor)))
    }

    /// Reverses a door that is moving, or waiting to close. Only a player can close one.
    pub(super) fn turn_door(&mut self, sector: usize, is_player: bool) -> bool {
        let Some(door) = self.mover_of(sector, SectorPlane::Ceiling) else { return false };
        let Blocked::Retreats(open, wait) = door.when_blocked else { return false };
        match door.back {
            None if door.delay <= 0.0 => (door.back, door.to) = (Some((door.to, wait)), open),
            None if is_player => door.delay = 0.0,
            Some((shut, _)) if is_player => (door.to, door.back, door.delay) = (shut, None, 0.0),
            _ => return false,
        }
        door.is_moving = false;
        true
    }

    pub(super) fn start_lift(&mut self, sector: usize, lift: Lift) -> bool {
        let own = self.height(sector, SectorPlane::Floor);
        let low = self.height_for(sector, lift.to.unwrap_or(Height::LowestFloor));
        let high = if lift.for_ever { self.height_for(sector, Height::HighestFloor).max(own) } else { own };
        self.set_off(Mover {
            noise: Noise::Lift,
            back: Some((high, lift.wait)),
            for_ever: lift.for_ever,
            when_blocked: Blocked::Retreats(low.min(own), lift.wait),
            ..Mover::new(sector, SectorPlane::Floor, low.min(own), lift.speed)
        })
    }

    /// Moves a floor or ceiling to a height. `front` is the sector in front of the line that triggered it.
    pub(super) fn start_shift(
        &mut self,
        sector: usize,
        slab: SectorPlane,
        shift: Shift,
        front: usize,
    ) -> bool {
        let mut to = self.height_for(sector, shift.to);
        if shift.to == Height::LowestCeiling {
            to = to.min(self.height(sector, SectorPlane::Ceiling));
        }
        // A plane that is level with its highest neighbour does not rise above it.
        let stays = shift.to == Height::HighestFloor && to == self.height(sector, slab);
        to += if stays { 0.0 } else { shift.plus };
        let looks = |sector: usize| (self.world.sectors[sector].flat, self.world.sectors[sector].kind);
        let (now, later) = match shift.takes {
            None => (None, None),
            Some(Takes::FlatOfFront) => (Some((looks(front).0, looks(sector).1)), None),
            Some(Takes::SafeFlatOfFront) => (Some((looks(front).0, 0)), None),
            Some(Takes::AllOfFront) => (Some(looks(front)), None),
            Some(Takes::AllOfNeighbor) => {
                (None, self.level.neighbors(sector).find(|&other| self.height(other, slab) == to).map(looks))
            }
        };
        // A plane that is lowered to a height above it, or the reverse, gets there at once. Maps spring traps with
        // this.
        let sinks = matches!(shift.to, Height::LowestFloor | Height::HighestFloor | Height::NextFloorDown)
            || (slab, shift.to) == (SectorPlane::Ceiling, Height::Floor);
        let speed = if sinks == (to > self.height(sector, slab)) { f32::MAX } else { shift.speed };
        let when_blocked = if shift.crushes { Blocked::Crushes } else { Blocked::Waits };
        let has_started =
            self.set_off(Mover { when_blocked, becomes: later, ..Mover::new(sector, slab, to, speed) });
        if let Some(looks) = now
            && has_started
        {
            self.change_floor(sector, looks);
        }
        has_started
    }

    fn change_floor(&mut self, sector: usize, (flat, kind): (Name, u16)) {
        (self.world.sectors[sector].flat, self.world.sectors[sector].kind) = (flat, kind);
    }

    pub(super) fn start_crusher(&mut self, sector: usize, speed: f32, silent: bool) -> bool {
        let (floor, ceiling) = self.heights(sector);
        self.set_off(Mover {
            noise: if silent { Noise::None } else { Noise::Stone },
            back: Some((ceiling, 0.0)),
            for_ever: true,
            when_blocked: Blocked::Crushes,
            ..Mover::new(sector, SectorPlane::Ceiling, floor + CRUSHED_GAP, speed)
        })
    }

    pub(super) fn stop(&mut self, sector: usize, slab: SectorPlane) -> bool {
        let Some(mover) = self.mover_of(sector, slab) else { return false };
        mover.is_stopped |= mover.for_ever;
        mover.for_ever
    }

    /// Builds stairs. Each next step lies behind a line that faces the step before, and has the same flat.
    pub(super) fn start_stairs(&mut self, first: usize, step: f32, speed: f32) -> bool {
        let (level, flat) = (self.level, self.world.sectors[first].flat);
        let (mut sector, mut to) = (first, self.height(first, SectorPlane::Floor) + step);
        if !self.set_off(Mover::new(sector, SectorPlane::Floor, to, speed)) {
            return false;
        }
        loop {
            let lines = level.areas[sector].lines.iter().map(|&line| &level.lines[line]);
            let mut behind =
                lines.filter(|line| line.front.sector == sector).filter_map(|line| line.beyond(sector));
            let is_step = |&other: &usize| {
                self.world.sectors[other].flat == flat && self.mover_of(other, SectorPlane::Floor).is_none()
            };
            let Some(next) = behind.find(is_step) else { return true };
            (sector, to) = (next, to + step);
            self.set_off(Mover::new(sector, SectorPlane::Floor, to, speed));
        }
    }

    pub(super) fn start_donut(&mut self, pillar: usize, speed: f32) -> bool {
        let Some(pool) = self.level.neighbors(pillar).next() else { return false };
        let Some(shore) = self.level.neighbors(pool).find(|&other| other != pillar) else { return false };
        let (to, becomes) =
            (self.height(shore, SectorPlane::Floor), Some((self.world.sectors[shore].flat, 0)));
        self.set_off(Mover::new(pillar, SectorPlane::Floor, to, speed))
            && self.set_off(Mover { becomes, ..Mover::new(pool, SectorPlane::Floor, to, speed) })
    }

    pub(super) fn move_slabs(&mut self) {
        let mut index = 0;
        while let Some(&mover) = self.world.movers.get(index) {
            if let Some(mover) = self.advanced(mover) {
                self.world.movers[index] = mover;
                index += 1;
            } else {
                self.world.movers.remove(index);
            }
        }
    }

    /// Runs a mover for one tick, and returns it unless it is done.
    fn advanced(&mut self, mut mover: Mover) -> Option<Mover> {
        mover.delay = (mover.delay - if mover.is_stopped { 0.0 } else { self.tick.dt }).max(0.0);
        if mover.is_stopped || mover.delay > 0.0 {
            return Some(mover);
        }
        let (sector, from) = (mover.sector, self.height(mover.sector, mover.slab));
        let has_started = !std::mem::replace(&mut mover.is_moving, true);
        self.rumble(&mover, has_started, mover.to > from);
        let most = mover.speed * self.tick.dt;
        let to =
            if (mover.to - from).abs() <= most { mover.to } else { from + most.copysign(mover.to - from) };
        let victims = self.move_slab(sector, mover.slab, to);
        match mover.when_blocked {
            _ if victims.is_empty() => {}
            Blocked::Crushes => {
                for _ in self.tick.every(CRUSHES_A_SECOND) {
                    victims.iter().for_each(|&victim| self.hurt(victim, CRUSH, None, None));
                }
                // A floor goes no further, and a slow ceiling barely does.
                let share = match mover.slab {
                    SectorPlane::Floor => 0.0,
                    SectorPlane::Ceiling if mover.speed < 50.0 => 0.125,
                    SectorPlane::Ceiling => 1.0,
                };
                if share < 1.0 {
                    self.move_slab(sector, mover.slab, from + (to - from) * share);
                    return Some(mover);
                }
            }
            blocked => {
                self.move_slab(sector, mover.slab, from);
                if let Blocked::Retreats(home, wait) = blocked {
                    mover.back = Some((mover.to, wait));
                    (mover.to, mover.is_moving) = (home, false);
                }
                return Some(mover);
            }
        }
        if to != mover.to {
            return Some(mover);
        }
        if matches!(mover.noise, Noise::Lift | Noise::Stone)
            && !(mover.for_ever && mover.noise == Noise::Stone)
        {
            self.sound(Name::new("PSTOP"), self.nearest_part(sector));
        }
        if let Some(looks) = mover.becomes {
            self.change_floor(sector, looks);
        }
        let (next, delay) = mover.back?;
        let back = mover.for_ever.then_some((to, delay));
        Some(Mover { to: next, delay, back, is_moving: false, ..mover })
    }

    fn rumble(&mut self, mover: &Mover, has_started: bool, rises: bool) {
        let name = match mover.noise {
            Noise::Door if has_started && mover.speed > FAST => ["BDCLS", "BDOPN"][usize::from(rises)],
            Noise::Door if has_started => ["DORCLS", "DOROPN"][usize::from(rises)],
            Noise::Lift if has_started => "PSTART",
            Noise::Stone if self.tick.every(4.4).next().is_some() => "STNMOV",
            _ => return,
        };
        self.sound(Name::new(name), self.nearest_part(mover.sector));
    }

    /// Returns the point of a sector's bounds that is nearest to a player, which is where its sounds come from.
    fn nearest_part(&self, sector: usize) -> Vec3 {
        let bounds = self.level.areas[sector].bounds;
        let places = (0..self.world.players.len()).map(|player| self.world.body(player).place());
        let distance = |place: &Vec2| bounds.nearest_point(*place).distance_squared(*place);
        let nearest = places.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        bounds.nearest_point(nearest.unwrap_or_default()).extend(0.0)
    }

    /// Moves a floor or ceiling with the actors on it, and returns the living ones that it squeezes.
    fn move_slab(&mut self, sector: usize, slab: SectorPlane, to: f32) -> Vec<Id<Actor>> {
        let state = &mut self.world.sectors[sector];
        *if slab == SectorPlane::Floor { &mut state.floor } else { &mut state.ceiling }.edit(self.tick) = to;
        let bounds = self.level.areas[sector].bounds;
        let is_near = |actor: &Actor| {
            bounds.grown(actor.kind.radius).contains(actor.place()) && !actor.kind.is_missile()
        };
        let mut near: Vec<_> =
            self.world.actors.iter().filter(|(_, actor)| is_near(actor)).map(|(id, _)| id).collect();
        near.retain(|&id| self.refit(id));
        near
    }

    /// Fits an actor to its moved floor and ceiling, and returns whether it is alive and squeezed.
    fn refit(&mut self, id: Id<Actor>) -> bool {
        let actor = &self.world.actors[id];
        let (_, room) = self.room_at(actor, actor.place());
        let actor = &mut self.world.actors[id];
        let (under_ceiling, is_squeezed) =
            (room.ceiling - actor.height(), room.height() < actor.height().min(actor.room.height()));
        let feet = match () {
            () if actor.kind.hangs => under_ceiling,
            () if actor.is_on_ground() => room.floor,
            () => actor.position.z.min(under_ceiling).max(room.floor),
        };
        (actor.position.edit(self.tick).z, actor.room) = (feet, room);
        if is_squeezed && actor.was_dropped {
            self.world.actors.remove(id);
        } else if is_squeezed && actor.kind.is_monster() && !actor.is_alive() && actor.head.seconds_left > 1.0
        {
            let place = *actor.position;
            self.world.actors.remove(id);
            self.spawn(Kind::named("pulp"), place, 0.0);
        }
        is_squeezed && self.world.actors.get(id).is_some_and(Actor::is_alive)
    }
}
