use fusee::{prelude::*, scene::Inspection};

use super::{
    flags::{Mode, ViewOptions},
    playback::Playback,
    studio::Studio,
};

#[derive(Serialize, Deserialize)]
pub struct ModelView {
    model: Handle<Model>,
    /// A box around the model in its rest pose, and in the clip that it started with.
    bounds: Aabb,
    wishes: ViewOptions,
    studio: Studio,
    orbit: Smooth<Orbit>,
    /// One of the file's own cameras, in place of the orbit.
    camera: Option<usize>,
    mode: Mode,
    pub playback: Playback,
}

impl ModelView {
    pub fn bind(setup: &mut Setup<impl Application>) {
        setup.input.bind("next_clip", [Key::Down]);
        setup.input.bind("previous_clip", [Key::Up]);
        setup.input.bind("pause_clip", [Key::Space]);
        setup.input.bind("next_mode", [Key::V]);
        setup.input.bind("next_camera", [Key::C]);
    }

    pub fn new(handle: Handle<Model>, wishes: ViewOptions, assets: &mut Loader, view: View) -> Result<Self> {
        let model = assets.try_get(handle)?;
        let playback = Playback::new(&model, &wishes)?;
        let bounds = model.bounds.union(playback.bounds(&model, assets));
        Ok(Self {
            model: handle,
            studio: Studio::new(assets),
            orbit: Smooth::new(wishes.orbit(bounds, view)),
            camera: wishes.camera(&model)?,
            mode: wishes.mode,
            bounds,
            wishes,
            playback,
        })
    }

    pub fn tick(&mut self, tick: &Tick) {
        let model = tick.assets.get(self.model);
        self.orbit.edit(tick).follow_mouse(tick.input);
        self.playback.tick(tick, &model);
        if tick.input.pressed("reset") {
            self.orbit.teleport(self.wishes.orbit(self.bounds, tick.input.view()));
            self.camera = None;
        }
        if tick.input.pressed("next_mode") {
            self.mode = self.mode.next();
        }
        if tick.input.pressed("next_camera") {
            let next = self.camera.map_or(0, |camera| camera + 1);
            self.camera = (next < model.rig.cameras().len()).then_some(next);
        }
    }

    pub fn draw(&self, frame: &mut Frame, transparent: bool) {
        let Some(model) = frame.asset(self.model) else { return };
        let pose = self.playback.pose(&model, frame.moment);
        let camera = match self.camera.and_then(|camera| model.rig.cameras().get(camera)) {
            Some(own) => {
                let (_, rotation, position) = pose.matrix(&model, own.node).to_scale_rotation_translation();
                Camera3d {
                    projection: model.rig.projection_in(&pose.weights, own),
                    ..Camera3d::new(Transform::at(position).rotation(rotation))
                }
            }
            None => frame.blend(&self.orbit).camera(),
        };
        frame.look = self.wishes.look;
        match self.mode {
            Mode::Normals | Mode::Wireframe | Mode::Overdraw | Mode::Lod | Mode::Culling => {
                frame.look.tone_map = ToneMap::None
            }
            Mode::Skeleton => draw_skeleton(frame, &model, &pose, self.bounds.radius()),
            Mode::Shaded => {}
        }
        if !transparent {
            self.playback.draw_list(&mut frame.overlay(), &model);
        }

        let mut stage = frame.stage(&camera);
        stage.occlusion(Occlusion::within(self.bounds.radius() * 0.6));
        match self.playback.clip {
            Some(_) => stage.posed(self.model, &pose, Vec3::ZERO),
            None => stage.model(self.model, Vec3::ZERO),
        }
        match self.wishes.environment {
            Some(panorama) => {
                stage.clear_lights();
                stage.environment(Environment { sky_box: !transparent, ..panorama.into() });
            }
            None => {
                if !model.rig.rest_suns().iter().any(|sun| sun.is_bright()) {
                    Studio::add_sun(&mut stage, self.bounds);
                }
                self.studio.draw(&mut stage, self.bounds, !transparent && self.mode == Mode::Shaded);
            }
        }
        match self.mode {
            Mode::Normals => stage.inspect(Inspection::Normals),
            Mode::Wireframe => stage.inspect(Inspection::Wireframe),
            Mode::Overdraw => stage.inspect(Inspection::Overdraw),
            Mode::Lod => stage.inspect(Inspection::Lod),
            Mode::Culling => stage.inspect(Inspection::Culling),
            Mode::Shaded | Mode::Skeleton => {}
        }
    }
}

/// Draws the bones of the model's skins, or all of its nodes if it has no skin.
fn draw_skeleton(frame: &mut Frame, model: &Model, pose: &Pose, radius: f32) {
    let (nodes, mut matrices) = (model.rig.nodes(), Vec::new());
    pose.matrices(model, &mut matrices);
    let mut is_shown = vec![model.rig.skins().is_empty(); nodes.len()];
    for joint in model.rig.skins().iter().flat_map(|skin| &skin.joints) {
        is_shown[joint.node] = true;
    }
    for (node, matrix) in matrices.iter().enumerate().filter(|(node, _)| is_shown[*node]) {
        let (_, rotation, position) = matrix.to_scale_rotation_translation();
        if let Some(parent) = model.rig.lineage(node).skip(1).find(|&parent| is_shown[parent]) {
            frame.debug.line(matrices[parent].w_axis.truncate(), position).color(Color::YELLOW).x_ray();
        }
        frame.debug.axes(Transform::at(position).rotation(rotation), radius * 0.04).x_ray();
    }
}
