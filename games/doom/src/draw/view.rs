//! What each player sees of the level.

use fusee::{
    math::{EulerRot, Projection, Vec4, vec4},
    prelude::*,
    scene::Vectors,
};

use super::{
    Art, PLAYER_COLORS, Surfaces, UNIT, automap, brightness, hud, player_view::PlayerView, to_stage,
};
use crate::{
    Doom, Mode, controls,
    data::Power,
    level::Level,
    world::{Actor, World},
};

/// A correction of more map units than this is a teleport.
const GLIDE_REACH: f32 = 128.0;
const MOST_LAMPS: usize = 8;
const LAMP_RANGE: f32 = 170.0;
const LAMP_POWER: f32 = 0.5;
/// How much a player's own muzzle flash adds to all light.
const FLASH: f32 = 0.09;
/// The least half width and half height of the view, at a distance of 1.
const LEAST_VIEW: Vec2 = vec2(0.9, 0.66);

/// Lists for the shader, which are kept between frames to reuse their memory.
#[derive(Default)]
struct Tables {
    sectors: Vec<Vec4>,
    pictures: Vec<Vec4>,
    shining: Vec<(Vec3, Vec3)>,
}

#[derive(Serialize)]
struct Params<'a> {
    sectors: Vectors<'a>,
    pictures: Vectors<'a>,
    slopes: Vectors<'a>,
    atlas: Handle<Image>,
    lamps: Vectors<'a>,
    lamp_count: usize,
    glare: f32,
    seconds: f32,
    zenith: Color,
    unit: Vec2,
}

/// Draws every player's viewport. It returns false, and draws nothing, while the level is still loading.
pub fn all(game: &Doom, art: &Art, frame: &mut Frame) -> bool {
    let Some(world) = &game.world else { return false };
    let Some(level) = frame.asset(world.level) else { return false };
    let Some(surfaces) = frame.asset(game.place.surfaces) else { return false };
    if !world.fits(&level) || surfaces.floors.len() != level.sectors.len() {
        return false;
    }
    let mut tables = std::mem::take(frame.local::<Tables>());
    tables.fill(world, &level, &surfaces, frame);
    // One who has only just joined has no body yet, and sees what the first player sees.
    let viewer = frame.viewer().map(|player| usize::from(player - 1));
    let viewer =
        viewer.and_then(|own| world.present().find(|&index| index == own).or(world.present().next()));
    let shown = world.present().filter(|&index| viewer.is_none_or(|own| own == index));
    let width = 1.0 / shown.clone().count() as f32;
    for (column, player) in shown.enumerate() {
        let viewport = Rect::new(column as f32 * width, 0.0, width, 1.0);
        let view = PlayerView::new(game, world, art, (player, viewport), frame);
        if world.players[player].shows_map {
            automap::draw(&view, &level, frame);
        } else {
            view.draw_level(&surfaces, &mut tables, frame);
            hud::weapon(&view, tables.sectors[world.body(player).sector].z, frame);
        }
        hud::status(&view, frame);
    }
    *frame.local() = tables;
    true
}

impl Tables {
    fn fill(&mut self, world: &World, level: &Level, surfaces: &Surfaces, frame: &Frame) {
        self.sectors.clear();
        self.sectors.extend(world.sectors.iter().enumerate().map(|(index, sector)| {
            let is_as_built = sector.flat == level.sectors[index].floor_flat;
            let floor = if is_as_built {
                surfaces.floors[index]
            } else {
                surfaces.pictures.slot_of_flat(sector.flat)
            };
            let light = sector.lamp.at(world.seconds, index) / 255.0;
            vec4(frame.blend(&sector.floor), frame.blend(&sector.ceiling), light, floor as f32)
        }));
        self.pictures.clear();
        self.pictures.extend(surfaces.pictures.shown(world));
        self.shining.clear();
        self.shining.extend(world.actors.values().filter_map(|actor| {
            let color = actor.kind.light.filter(|_| actor.step().is_some_and(|step| step.shines))?;
            Some((frame.blend(&actor.position) + Vec3::Z * actor.kind.height, color))
        }));
    }
}

impl<'a> PlayerView<'a> {
    fn new(
        game: &Doom,
        world: &'a World,
        art: &'a Art,
        (index, viewport): (usize, Rect),
        frame: &Frame,
    ) -> Self {
        let (player, body) = (&world.players[index], world.body(index));
        let is_own = if frame.players.is_online() { frame.is_local(index as u8 + 1) } else { index == 0 };
        let has_mouse = is_own && game.mode == Mode::Playing && body.is_alive();
        let unseen =
            if has_mouse { controls::mouse_look(frame.mouse_motion, &frame.settings) } else { Vec2::ZERO };
        let turn = unseen + frame.blend(&player.swing) - *player.swing;
        let beat = (world.seconds + (frame.moment.fraction - 1.0) * game.tick_seconds) * TAU * 0.8;
        let sway = vec2(cos(beat), sin(2.0 * beat)) * frame.blend(&player.sway) * f32::from(body.is_alive());
        let mut eye = frame.blend(&body.position) + Vec3::Z * (frame.blend(&player.eye) + 3.0 * sway.y);
        eye.z = eye.z.min(body.room.ceiling - 3.0).max(body.room.floor.min(eye.z));
        let sees_all =
            [Power::Goggles, Power::Invulnerability].iter().any(|power| player.powers.contains_key(power));
        Self {
            world,
            art,
            player: index,
            viewport,
            eye,
            look: vec2(body.angle + turn.x, player.pitch_after(turn.y)),
            glare: f32::from(sees_all) + FLASH * f32::from(player.hands.flash(player.kit.gun).is_some()),
            sway,
        }
    }

    fn camera(&self, frame: &Frame) -> Camera3d {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.look.x - PI / 2.0, self.look.y, 0.0);
        let camera =
            Camera3d::new(Transform::at(to_stage(self.eye)).rotation(rotation)).viewport(self.viewport);
        let size = camera.area(frame.view).size().max(Vec2::ONE);
        let fov = 2.0 * math::atan(LEAST_VIEW.y.max(LEAST_VIEW.x * size.y / size.x));
        Camera3d { projection: Projection::Perspective { fov, near: UNIT.x }, ..camera }
    }

    fn draw_level(&self, surfaces: &Surfaces, tables: &mut Tables, frame: &mut Frame) {
        tables
            .shining
            .sort_by(|a, b| a.0.distance_squared(self.eye).total_cmp(&b.0.distance_squared(self.eye)));
        let mut lamps = [[Vec4::ZERO; 2]; MOST_LAMPS];
        for (lamp, &(place, color)) in lamps.iter_mut().zip(&tables.shining) {
            *lamp = [to_stage(place).extend(LAMP_RANGE * UNIT.x), (color * LAMP_POWER).extend(0.0)];
        }
        let params = Params {
            sectors: Vectors(&tables.sectors),
            pictures: Vectors(&tables.pictures),
            slopes: Vectors(&surfaces.slopes),
            atlas: surfaces.atlas,
            lamps: Vectors(lamps.as_flattened()),
            lamp_count: tables.shining.len().min(MOST_LAMPS),
            glare: self.glare,
            seconds: self.world.seconds,
            zenith: surfaces.zenith,
            unit: UNIT,
        };
        let (camera, players) = (self.camera(frame), frame.players.clone());
        let mut stage = frame.stage(&camera);
        stage.clear_lights();
        for (material, meshes) in &surfaces.layers {
            stage.params(*material, &params);
            meshes.iter().for_each(|&mesh| stage.mesh(mesh, *material, Vec3::ZERO));
        }
        let (own, facing) = (self.world.players[self.player].body, Vec2::from_angle(self.look.x));
        for (id, actor) in self.world.actors.iter() {
            let player = actor.player.filter(|&player| self.world.players[player].body == id);
            if id == own
                || actor.kind.sprite.is_empty()
                || player.is_some_and(|it| self.world.players[it].is_absent)
            {
                continue;
            }
            let place = stage.glide(id, &actor.position, GLIDE_REACH);
            self.draw_actor(&mut stage, (actor, place), facing, tables.sectors[actor.sector].z);
            if let Some(player) =
                player.filter(|_| players.is_online() && actor.is_alive() && !self.world.is_deathmatch)
            {
                let above = to_stage(place + Vec3::Z * (actor.kind.height + 8.0));
                stage.text(players.name(player as u8 + 1), above).size(0.22).color(PLAYER_COLORS[player]);
            }
        }
    }

    fn draw_actor(&self, stage: &mut Stage, (actor, place): (&Actor, Vec3), facing: Vec2, light: f32) {
        let (way, Some(step)) = (self.eye.xy() - place.xy(), actor.step()) else { return };
        let ahead = -way.dot(facing);
        if ahead < -(place.z - self.eye.z).abs() * 2.0 - 64.0 {
            return;
        }
        let turn = (math::atan2(way.y, way.x) - actor.angle) / TAU * 8.0 + 16.5;
        let cell = self.art.frame(step.sprite.unwrap_or(actor.kind.sprite), step.frame, turn as usize);
        let mut anchor = vec2(cell.origin.x, cell.size.y - cell.origin.y) / cell.size;
        // Sprites let feet sink below their origin, where the floor would clip them.
        let is_in_air = actor.kind.is_missile() || actor.kind.stand.is_empty() || actor.kind.hangs;
        anchor.y = if is_in_air { anchor.y } else { anchor.y.min(0.0) };
        let billboard = stage.billboard(cell.sprite, to_stage(place)).size(cell.size * UNIT).anchor(anchor);
        let billboard = billboard.flip_x(cell.is_flipped).upright();
        let is_cloaked = |player: usize| self.world.players[player].powers.contains_key(&Power::Invisibility);
        if actor.kind.shadowy || actor.player.is_some_and(is_cloaked) {
            billboard.color(Color::linear(0.02, 0.02, 0.02).alpha(0.62));
        } else if step.shines {
            billboard.cut_out().glow(if actor.kind.light.is_some() { 1.2 } else { 0.0 });
        } else {
            billboard.cut_out().color(Color::WHITE.times(brightness(light + self.glare, ahead)));
        }
    }
}
