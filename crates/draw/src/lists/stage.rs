use std::{ops::Range, sync::Arc};

use bytemuck::{Pod, Zeroable};
use fusee_assets::{
    Deformation, Handle, Image, Instance, Light, Material, Mesh, Model, Scenery, Topology, Vertex,
};
use fusee_base::Tree;
use fusee_console::Setting;
use fusee_math::{Color, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{Daylight, Hook, Mark};
use crate::{
    Ambient, Camera3d, Count, Environment, Fog, GlobalIllumination, Inspection, Occlusion, Sea, SoftShadows,
    Sun, VolumetricFog,
};

/// The default of [`LOD_ERROR`], in pixels.
pub const USUAL_LOD_ERROR: f32 = 0.5;
/// The setting that chooses levels of detail.
pub const LOD_ERROR: Setting<f32> = Setting::new(
    "render.lod_error",
    USUAL_LOD_ERROR,
    "The pixels by which a mesh may be off; 0 for full detail.",
)
.range(0.0, 32.0)
.local()
.preference();

/// Instances of one mesh with one material.
#[derive(Clone, Debug)]
pub struct MeshDraw {
    /// The mesh.
    pub mesh: Handle<Mesh>,
    /// The material.
    pub material: Handle<Material>,
    /// Their range in [`StageLists::instances`].
    pub range: Range<usize>,
}

/// Instances of one model in its rest pose.
#[derive(Clone, Debug)]
pub struct ModelDraw {
    /// The model's handle.
    pub handle: Handle<Model>,
    /// The model.
    pub model: Arc<Model>,
    /// Their range in [`StageLists::instances`].
    pub range: Range<usize>,
}

/// Instances of one skinned or morphed mesh, each in a pose of its own.
#[derive(Clone, Debug)]
pub struct PosedDraw {
    /// The mesh before it is deformed.
    pub mesh: Handle<Mesh>,
    /// The mesh's skin weights and morph targets.
    pub deformation: Handle<Deformation>,
    /// The material.
    pub material: Handle<Material>,
    /// Their range in [`StageLists::posed_instances`].
    pub range: Range<usize>,
}

/// One instance of a [`PosedDraw`]. A vertex is morphed, then skinned, and then transformed by `instance`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct PosedInstance {
    /// The transform and tint.
    pub instance: Instance,
    /// The index in [`StageLists::poses`] of its first joint. Each joint takes the top three rows of its matrix.
    pub joints: u32,
    /// The index in [`StageLists::poses`] of its morph weights, which are packed four to an item.
    pub weights: u32,
    /// The centre of its bounding sphere in this pose, before `instance` transforms it.
    pub center: Vec3,
    /// The radius of that sphere.
    pub radius: f32,
}

/// The outline that instances have from a point of a stage's lists on.
#[derive(Clone, Copy, Debug)]
pub struct OutlineChange {
    /// The outline, or `None` where one ends.
    pub outline: Option<OutlineStyle>,
    /// The first of [`StageLists::instances`] that has it.
    pub rigid: usize,
    /// The first of [`StageLists::posed_instances`] that has it.
    pub posed: usize,
}

/// A line around the silhouette of things on a stage. A colour converts into it.
///
/// ```
/// use fusee::prelude::*;
///
/// fn draw_selected(unit: Handle<Model>, place: Transform, stage: &mut Stage) {
///     stage.outlined(Color::ORANGE, |stage| stage.model(unit, place));
///     stage.outlined(OutlineStyle { x_ray: true, ..Color::RED.into() }, |stage| stage.model(unit, Vec3::X));
/// }
/// ```
#[doc(alias("highlight", "selection", "silhouette"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlineStyle {
    /// Its colour and opacity. No light, exposure or fog changes it.
    pub color: Color,
    /// Its width in logical pixels, up to 16.
    pub width: f32,
    /// Whether it also shows around the parts that are hidden.
    pub x_ray: bool,
}

impl From<Color> for OutlineStyle {
    fn from(color: Color) -> Self {
        Self { color, width: 3.0, x_ray: false }
    }
}

/// Something that takes a draw call of its own.
#[derive(Clone, Debug)]
pub struct Single {
    /// What is drawn.
    pub kind: SingleKind,
    /// The material.
    pub material: Handle<Material>,
    /// The transform and tint.
    pub instance: Instance,
}

/// What a [`Single`] is.
#[derive(Clone, Debug)]
pub enum SingleKind {
    /// A mesh that exists only for this frame.
    Live {
        /// Its range in [`StageLists::live_vertices`].
        vertices: Range<usize>,
        /// Its range in [`StageLists::live_indices`]. The indices count from its first vertex.
        indices: Range<usize>,
        /// The primitives that the indices form.
        topology: Topology,
        /// Whether each triangle is lit by its own normal.
        flat_shaded: bool,
    },
    /// A flat mesh that shows a planar reflection of the stage.
    Mirror(Handle<Mesh>),
    /// Instances that a shader places.
    Copies(Handle<Mesh>, Count),
}

/// All that is drawn on one stage.
#[derive(Default)]
pub struct StageLists {
    /// The camera that the stage is seen through.
    pub camera: Camera3d,
    /// The render target, if the stage is drawn to an image and not to the screen.
    pub target: Option<Handle<Image>>,
    /// The background colour, if the stage was given one of its own.
    pub background: Option<Color>,
    /// The directional light.
    pub sun: Sun,
    /// Whether the game has chosen the sun, so that a model's does not replace it.
    pub(crate) has_chosen_sun: bool,
    /// Whether a model's directional lights have been added.
    pub(crate) has_model_sun: bool,
    /// The ambient light, which is used unless there is an environment.
    pub ambient: Ambient,
    /// The image-based light from a panorama.
    pub environment: Option<Environment>,
    /// The sky, with the light that it gives.
    pub sky: Option<Daylight>,
    /// The distance and height fog.
    pub fog: Option<Fog>,
    /// The fog that lights shine into.
    pub volumetric_fog: Option<VolumetricFog>,
    /// The sizes of the lights, if their shadows soften.
    pub soft_shadows: Option<SoftShadows>,
    /// The metres that contact shadows reach, or 0.
    pub contact_shadows: f32,
    /// The sea.
    pub sea: Option<Sea>,
    /// The settings of global illumination.
    pub global_illumination: GlobalIllumination,
    /// The settings of screen-space ambient occlusion (SSAO).
    pub occlusion: Occlusion,
    /// The debug view that replaces the meshes' materials.
    pub inspection: Option<Inspection>,
    /// Point and spot lights.
    pub lights: Vec<Light>,
    /// The batches of rigid meshes, in the order in which the game drew them.
    pub draws: Vec<MeshDraw>,
    /// The same of models.
    pub models: Vec<ModelDraw>,
    /// The same of decals, whose mesh is a cube.
    pub decals: Vec<MeshDraw>,
    /// Where outlines start and end, in order.
    pub outlines: Vec<OutlineChange>,
    /// The instances. Only the ranges that the batches name belong to this frame; the rest is kept to avoid
    /// refilling it.
    pub instances: Vec<Instance>,
    /// How many belong to this frame.
    pub(crate) instance_count: usize,
    /// The batches of skinned and morphed meshes.
    pub posed: Vec<PosedDraw>,
    /// The instances of those batches.
    pub posed_instances: Vec<PosedInstance>,
    /// The joint matrices and morph weights of those instances, followed by room that is kept to avoid refilling it.
    poses: Vec<Vec4>,
    pose_count: usize,
    /// The static scenery, which stays on the GPU.
    pub sceneries: Vec<Handle<Scenery>>,
    /// The terrains.
    #[cfg(feature = "terrain")]
    pub terrains: Vec<fusee_terrain::Ground>,
    /// Each kind of plant, with what it stands on and the wind there.
    #[cfg(feature = "terrain")]
    pub plants: Vec<(fusee_terrain::Plant, fusee_terrain::Bed, fusee_math::Vec2)>,
    /// Live meshes, mirrors and shader-placed instances.
    pub singles: Vec<Single>,
    /// The vertices of all live meshes.
    pub live_vertices: Vec<Vertex>,
    /// The indices of all live meshes.
    pub live_indices: Vec<u32>,
    /// Billboards, glyphs and lines.
    pub marks: Vec<Mark>,
    /// The image of each mark.
    pub mark_images: Vec<Option<Handle<Image>>>,
    /// The parameters of materials' shaders. The last entry for a material wins.
    pub params: Vec<(Handle<Material>, Tree)>,
    /// The game's own wgpu code.
    pub hooks: Vec<Hook>,
}

impl StageLists {
    /// Replaces the sun and the ambient light, and removes the environment that would override the latter.
    pub(crate) fn set_light(&mut self, sun: Sun, ambient: Ambient) {
        self.sun = sun;
        self.has_chosen_sun = false;
        self.ambient = ambient;
        self.environment = None;
    }

    /// Returns the joint matrices and morph weights of the posed instances.
    pub fn poses(&self) -> &[Vec4] {
        &self.poses[..self.pose_count]
    }

    /// Makes room for more of those, and returns it with its first index.
    pub(crate) fn reserve_poses(&mut self, count: usize) -> (usize, &mut [Vec4]) {
        let start = self.pose_count;
        self.pose_count += count;
        if self.poses.len() < self.pose_count {
            self.poses.resize(self.pose_count, Vec4::ZERO);
        }
        (start, &mut self.poses[start..self.pose_count])
    }

    /// Makes room for more instances, and returns their range.
    pub(crate) fn reserve(&mut self, count: usize) -> Range<usize> {
        self.instance_count += count;
        if self.instances.len() < self.instance_count {
            self.instances.resize(self.instance_count, Instance::zeroed());
        }
        self.instance_count - count..self.instance_count
    }

    pub(crate) fn clear(&mut self) {
        self.set_light(Sun::default(), Ambient::default());
        self.global_illumination = GlobalIllumination::default();
        self.occlusion = Occlusion::default();
        self.background = None;
        self.fog = None;
        self.volumetric_fog = None;
        self.soft_shadows = None;
        self.contact_shadows = 0.0;
        self.decals.clear();
        self.outlines.clear();
        self.inspection = None;
        self.sea = None;
        self.sky = None;
        self.lights.clear();
        self.has_model_sun = false;
        self.draws.clear();
        self.models.clear();
        self.instance_count = 0;
        self.posed.clear();
        self.posed_instances.clear();
        self.pose_count = 0;
        self.sceneries.clear();
        #[cfg(feature = "terrain")]
        self.terrains.clear();
        #[cfg(feature = "terrain")]
        self.plants.clear();
        self.singles.clear();
        self.live_vertices.clear();
        self.live_indices.clear();
        self.marks.clear();
        self.mark_images.clear();
        self.params.clear();
        self.hooks.clear();
    }
}
