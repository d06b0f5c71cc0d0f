mod accents;
mod billboards;
mod driven;
#[cfg(feature = "terrain")]
mod land;
mod models;
mod posing;
mod ribbons;
mod suns;

use fusee_assets::{Handle, Image, Instance, Light, Material, Mesh, Scenery, Shader};
use fusee_math::{Blend, Color, Moment, Smooth, Vec3};
use serde::Serialize;

pub use self::{
    billboards::{DrawBillboard, DrawLabel},
    ribbons::MotionTrail,
};
use crate::{
    Ambient, Camera3d, Count, Environment, Fog, Frame, GlobalIllumination, Inspection, Occlusion, Sea, Sky,
    SoftShadows, Sun, VolumetricFog,
    lists::{Effect, Hook, MeshDraw, Single, SingleKind, StageLists},
    sky::Daylight,
};

/// How many instances one thread places at a time: enough that the overhead of sharing the work is small.
const INSTANCES_PER_JOB: usize = 8192;

/// Draws meshes, models and lights in 3D. It starts with a sun and an ambient light that suit most scenes.
///
/// Instancing is automatic: all copies of a mesh with the same material become one draw call, in whatever order
/// they are given.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw(cube: Handle<Mesh>, stone: Handle<Material>, frame: &mut Frame) {
///     let mut stage = frame.stage(&Camera3d::looking_at(vec3(3.0, 2.0, 5.0), Vec3::ZERO));
///     stage.mesh(cube, stone, Vec3::ZERO);
///     stage.light(Light::point(vec3(0.0, 2.0, 1.0), 500.0));
/// }
/// ```
#[doc(alias("World3D", "Viewport"))]
pub struct Stage<'a> {
    pub(crate) frame: &'a mut Frame,
    pub(crate) index: usize,
}

impl Frame {
    /// Returns a stage for drawing in 3D. A frame has one stage for each viewport, seen through the camera given
    /// last.
    ///
    /// For split screen, give the cameras viewports and draw the world on each stage.
    #[doc(alias = "BeginMode3D")]
    pub fn stage(&mut self, camera: &Camera3d) -> Stage<'_> {
        self.open_stage(None, camera)
    }

    /// Returns a stage that renders to the whole of an image (a render target). The image shows the result wherever
    /// it is used, until it is drawn on again.
    #[doc(alias("render_to_texture", "RenderTexture", "SubViewport", "render_target"))]
    pub fn stage_to(&mut self, image: Handle<Image>, camera: &Camera3d) -> Stage<'_> {
        self.open_stage(Some(image), camera)
    }

    /// Returns what was drawn in 3D, in the order in which the stages were opened.
    pub fn stages(&self) -> &[StageLists] {
        &self.stages[..self.open_stages]
    }

    fn open_stage(&mut self, target: Option<Handle<Image>>, camera: &Camera3d) -> Stage<'_> {
        let is_same = |stage: &StageLists| {
            stage.target == target && (target.is_some() || stage.camera.viewport == camera.viewport)
        };
        let index = self.stages().iter().position(is_same).unwrap_or(self.open_stages);
        if index == self.open_stages {
            self.open_stages += 1;
            self.stages.resize_with(self.stages.len().max(self.open_stages), StageLists::default);
            self.stages[index].clear();
        }
        self.stages[index].camera = *camera;
        self.stages[index].target = target;
        Stage { frame: self, index }
    }
}

impl Stage<'_> {
    /// Returns the camera that the stage is seen through.
    pub fn camera(&self) -> Camera3d {
        self.frame.stages[self.index].camera
    }

    /// Fills the stage's viewport with a colour, which reaches the screen as given.
    pub fn background(&mut self, color: Color) {
        self.lists().background = Some(color);
    }

    /// Replaces the sun, which is the stage's directional light. A model's own sun then no longer counts.
    pub fn sun(&mut self, sun: Sun) {
        self.lists().sun = sun;
        self.lists().has_chosen_sun = true;
    }

    /// Replaces the ambient light.
    pub fn ambient(&mut self, ambient: Ambient) {
        self.lists().ambient = ambient;
    }

    /// Lights the stage with a panorama (image-based lighting), instead of the ambient light. The sun stays.
    #[doc(alias("skybox", "cubemap", "ibl", "hdri"))]
    pub fn environment(&mut self, environment: impl Into<Environment>) {
        self.lists().environment = Some(environment.into());
    }

    /// Draws a procedural sky behind everything, and derives the sun, the ambient light and the haze from it.
    ///
    /// A later [`sun`](Self::sun), [`ambient`](Self::ambient) or [`environment`](Self::environment) replaces that
    /// light.
    pub fn sky(&mut self, sky: Sky) {
        let fields = [
            ("hour", sky.hour),
            ("latitude", sky.latitude),
            ("season", sky.season),
            ("clouds", sky.clouds),
            ("cloud_height", sky.cloud_height),
            ("wind", sky.wind.element_sum()),
            ("haze", sky.haze),
            ("flare", sky.flare),
        ];
        self.frame.check_finite("sky", &fields);
        let mut daylight = Daylight::new(&sky, self.camera().transform.position.y);
        daylight.cloud_drift = self.frame.cloud_drifts.distance(daylight.sky.wind, self.frame.seconds);
        let lists = self.lists();
        lists.set_light(daylight.sun, daylight.ambient);
        lists.has_chosen_sun = true;
        lists.sky = Some(daylight);
    }

    /// Fills the stage with water up to a level. A stage has one sea.
    pub fn sea(&mut self, sea: Sea) {
        let fields = [("level", sea.level), ("wind", sea.wind.element_sum()), ("foam", sea.foam)];
        self.frame.check_finite("sea", &fields);
        self.lists().sea = Some(sea.clamped());
    }

    /// Fills the stage with fog.
    pub fn fog(&mut self, fog: Fog) {
        self.lists().fog = Some(fog);
    }

    /// Fills the stage with fog that the sun and the lights shine into. It adds to any other [`fog`](Self::fog).
    pub fn volumetric_fog(&mut self, fog: VolumetricFog) {
        let fields = [
            ("visibility", fog.fog.visibility),
            ("forwardness", fog.forwardness),
            ("distance", fog.distance),
        ];
        self.frame.check_finite("volumetric fog", &fields);
        self.lists().volumetric_fog = Some(fog).filter(|_| fields.iter().all(|(_, value)| value.is_finite()));
    }

    /// Makes shadows soften with the distance from what casts them.
    pub fn soft_shadows(&mut self, sizes: SoftShadows) {
        self.lists().soft_shadows = Some(sizes);
    }

    /// Adds the fine shadows that shadow maps miss, up to so many metres from what casts them. 0.3 suits a character.
    ///
    /// They come from the sun and from lights with shadows, and only what is on the screen casts them.
    #[doc(alias = "screen_space_shadows")]
    pub fn contact_shadows(&mut self, metres: f32) {
        self.lists().contact_shadows = metres;
    }

    /// Adds a post-processing effect that runs over this stage's light before the tone map, where it may exceed 1.
    pub fn effect(&mut self, shader: Handle<Shader>, params: &impl Serialize) {
        let params = self.frame.tree_of(params, |spare| &mut spare.effects);
        self.frame.effects.push(Effect { shader, params, stage: Some(self.index) });
    }

    /// Replaces the settings of global illumination.
    #[doc(alias = "gi")]
    pub fn global_illumination(&mut self, settings: GlobalIllumination) {
        self.lists().global_illumination = settings;
    }

    /// Replaces the settings of screen-space ambient occlusion (SSAO).
    #[doc(alias = "ssao")]
    pub fn occlusion(&mut self, occlusion: Occlusion) {
        self.lists().occlusion = occlusion;
    }

    /// Shows a debug view of the meshes, such as their wireframe, instead of their materials.
    #[doc(alias = "wireframe")]
    pub fn inspect(&mut self, inspection: Inspection) {
        self.lists().inspection = Some(inspection);
    }

    /// Adds a point or spot light. There may be thousands.
    #[doc(alias("OmniLight3D", "PointLight", "SpotLight"))]
    pub fn light(&mut self, light: Light) {
        self.lists().lights.push(light);
    }

    /// Turns off the sun, the ambient light and all lights added so far, such as those that came with models.
    pub fn clear_lights(&mut self) {
        let lists = self.lists();
        lists.set_light(Sun::OFF, Ambient::OFF);
        lists.lights.clear();
        lists.has_model_sun = false;
    }

    /// Draws a mesh at a position, a `Transform`, a matrix or a tinted [`Instance`].
    #[doc(alias("DrawMesh", "Mesh3d", "MeshInstance3D"))]
    pub fn mesh(&mut self, mesh: Handle<Mesh>, material: Handle<Material>, place: impl Into<Instance>) {
        self.reserve(mesh, material, 1)[0] = place.into();
    }

    /// Draws an instance of a mesh for each item, computing their transforms in parallel.
    #[doc(alias("instancing", "MultiMesh", "DrawMeshInstanced"))]
    pub fn meshes<T: Sync, I: Into<Instance>>(
        &mut self,
        mesh: Handle<Mesh>,
        material: Handle<Material>,
        items: &[T],
        place: impl Fn(&T, Moment) -> I + Sync,
    ) {
        let (jobs, moment) = (self.frame.jobs.clone(), self.frame.moment);
        let instances = self.reserve(mesh, material, items.len());
        jobs.for_each_piece(
            instances.chunks_mut(INSTANCES_PER_JOB).zip(items.chunks(INSTANCES_PER_JOB)),
            |(instances, items)| {
                for (instance, item) in instances.iter_mut().zip(items) {
                    *instance = place(item, moment).into();
                }
            },
        );
    }

    /// Draws a mesh that is not an asset, and so may differ in every frame. It is uploaded to the GPU each time.
    #[doc(alias("ImmediateMesh", "dynamic_mesh"))]
    pub fn live_mesh(&mut self, mesh: &Mesh, material: Handle<Material>, place: impl Into<Instance>) {
        if let Err(cause) = mesh.validate() {
            // The cause may differ in every frame, and one report is enough.
            if !std::mem::replace(&mut self.frame.has_reported_live_mesh, true) {
                self.frame.faults.report(format!("a live mesh is left out: {cause}"));
            }
            return;
        }
        let lists = self.lists();
        let kind = SingleKind::Live {
            vertices: lists.live_vertices.len()..lists.live_vertices.len() + mesh.vertices.len(),
            indices: lists.live_indices.len()..lists.live_indices.len() + mesh.indices.len(),
            topology: mesh.topology,
            flat_shaded: mesh.flat_shaded,
        };
        lists.live_vertices.extend_from_slice(&mesh.vertices);
        lists.live_indices.extend_from_slice(&mesh.indices);
        self.single(kind, material, place.into());
    }

    /// Draws a flat mesh with a planar reflection of the stage, as strong and as sharp as its material says.
    ///
    /// Each plane of mirrors in view draws the stage once more, up to the nearest four.
    #[doc(alias = "planar_reflection")]
    pub fn mirror(&mut self, mesh: Handle<Mesh>, material: Handle<Material>, place: impl Into<Instance>) {
        self.single(SingleKind::Mirror(mesh), material, place.into());
    }

    /// Draws static scenery. The CPU cost of its opaque instances is the same however many there are.
    #[doc(alias = "static_batching")]
    pub fn scenery(&mut self, scenery: Handle<Scenery>) {
        self.lists().sceneries.push(scenery);
    }

    /// Gives a material's shader its parameters on this stage: a struct with a field for each of its variables.
    #[doc(alias("uniforms", "set_shader_parameter", "SetShaderValue"))]
    pub fn params(&mut self, material: Handle<Material>, params: &impl Serialize) {
        let params = self.frame.tree_of(params, |spare| &mut spare.materials);
        self.lists().params.push((material, params));
    }

    /// Draws instances of a mesh that the material's shader places by their index. They are not culled.
    #[doc(alias("draw_indirect", "DrawProcedural"))]
    pub fn copies(&mut self, mesh: Handle<Mesh>, material: Handle<Material>, count: impl Into<Count>) {
        self.single(SingleKind::Copies(mesh, count.into()), material, Vec3::ZERO.into());
    }

    /// Queues a game's own wgpu code, for the renderer's `raw_pass`.
    #[doc(hidden)]
    pub fn push_hook(&mut self, hook: Hook) {
        self.lists().hooks.push(hook);
    }

    /// Returns the frame that the stage draws on. The scene graph reads the frame's assets and time through this.
    #[doc(hidden)]
    pub fn frame(&mut self) -> &mut Frame {
        self.frame
    }

    /// Returns a value interpolated to the moment that this frame shows.
    #[doc(alias("interpolate", "lerp"))]
    #[inline]
    pub fn blend<T: Blend>(&self, smooth: &Smooth<T>) -> T {
        self.frame.blend(smooth)
    }

    /// Like [`blend`](Self::blend), but hides a rollback's corrections. See [`Frame::glide`].
    pub fn glide<T: crate::Glide>(
        &mut self,
        key: impl serde::Serialize,
        smooth: &Smooth<T>,
        reach: f32,
    ) -> T {
        self.frame.glide(key, smooth, reach)
    }

    pub(crate) fn lists(&mut self) -> &mut StageLists {
        &mut self.frame.stages[self.index]
    }

    pub(crate) fn single(&mut self, kind: SingleKind, material: Handle<Material>, instance: Instance) {
        self.lists().singles.push(Single { kind, material, instance });
    }

    pub(crate) fn reserve(
        &mut self,
        mesh: Handle<Mesh>,
        material: Handle<Material>,
        count: usize,
    ) -> &mut [Instance] {
        let lists = self.lists();
        let range = lists.reserve(count);
        match lists.draws.last_mut() {
            Some(draw) if (draw.mesh, draw.material, draw.range.end) == (mesh, material, range.start) => {
                draw.range.end = range.end
            }
            _ => lists.draws.push(MeshDraw { mesh, material, range: range.clone() }),
        }
        &mut lists.instances[range]
    }
}
