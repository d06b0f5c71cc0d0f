//! Global illumination: traces rays through the scene's hierarchy in compute shaders, and denoises what they find.

pub mod state;

use bytemuck::{Pod, Zeroable};
use fusee_base::Result;
use fusee_math::{Mat4, UVec2, UVec3, Vec2, Vec3, Vec4, uvec2, vec2};
use wgpu::{BufferUsages, ShaderStages};

use self::state::{
    CACHE_COUNTERS, CACHE_HEADER, Gathered, GatheredHistory, REGION, RadianceCache, gathered_texture,
};
use super::{environment::sky_table_source, lights::PackedLight};
use crate::{
    device::{
        bindings::{
            self, Bound, CUBE, DEPTH, INTEGERS, SAMPLER, STORAGE, TEXTURE, UNIFORM, WRITABLE_STORAGE,
        },
        compiler::Later,
        gpu::Gpu,
        pipeline::{FOUR_WORDS, Program},
        recording::Recorder,
        targets::size_of_view,
    },
    features::ViewFeatures,
    resident::shapes::hierarchy::links_source,
    shading::{
        PROBES, ambient_source, light_grid_source, lobes_source, normals_source, surroundings::Surroundings,
    },
    view::{eye::Eye, uniform::ViewUniform, view_source},
};

/// The frames after which a picture has settled.
pub const SETTLING_FRAMES: u32 = 64;
const MOST_PROBE_RAYS: u32 = 16;
/// The most cells that a frame updates. The sums of `cache.wgsl` rely on it.
const MOST_UPDATES: u32 = 96 << 10;
/// A cell of the radiance cache is at least so many texels wide, and spans at least this angle.
const CELL_TEXELS: u32 = 12;
const CELL_ANGLE: f32 = 0.05;

const HAS_LAST_LIGHT: u32 = 1;
const HAS_UNTRACED: u32 = 2;
const HAS_REFLECTIONS: u32 = 4;

/// `Gathering` of `bindings.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    last_clip_from_offset: Mat4,
    last_ahead: Vec4,
    camera: Vec3,
    root: u32,
    cell_side: Vec2,
    last_size: UVec2,
    jitter: Vec2,
    frame: u32,
    rescale: f32,
    lamp_count: u32,
    cell_count: u32,
    most_updates: u32,
    probe_rays: u32,
    bounce: f32,
    travel: f32,
    switches: u32,
    spacing: u32,
}

/// What the rays of a stage meet, in all of its views.
pub struct RayScene<'a> {
    pub hierarchy: wgpu::Buffer,
    pub root: u32,
    /// Whether anything solid is missing from the hierarchy.
    pub has_untraced: bool,
    /// With offsets from the camera.
    pub lamps: &'a [PackedLight],
    pub camera: Eye,
    pub bounce: f32,
    /// The pixels along the side of a texel in the camera's view.
    pub stride: u32,
}

/// One view, after its prepass.
pub struct Prepassed<'a> {
    pub eye: &'a Eye,
    pub uniform: (&'a ViewUniform, &'a wgpu::Buffer),
    pub around: &'a Surroundings,
    pub sky_table: Option<&'a wgpu::Buffer>,
    /// Its depth, and both of its targets.
    pub prepass: [&'a wgpu::TextureView; 3],
    pub has_reflections: bool,
}

#[derive(Clone, Copy)]
enum Step {
    Reproject,
    ReprojectProbes,
    Gather,
    SumRegions,
    JudgeRegions,
    Accumulate,
    Blur,
    Upsample,
    UpdateProbes,
    AgeCells,
    ListCells,
    UpdateCells,
    AverageCells,
}

/// In the order of [`Step`].
const ENTRY_POINTS: [&str; 13] = [
    "reproject",
    "reproject_probes",
    "gather",
    "sum_regions",
    "judge_regions",
    "accumulate",
    "blur",
    "upsample",
    "update_probes",
    "age_cells",
    "list_cells",
    "update_cells",
    "average_cells",
];

pub struct IndirectPass {
    layout: wgpu::BindGroupLayout,
    pipelines: [Later<wgpu::ComputePipeline>; ENTRY_POINTS.len()],
    /// For the targets that a step does not write.
    stand_ins: [wgpu::TextureView; 2],
}

impl IndirectPass {
    pub fn new(gpu: &Gpu) -> Self {
        let bindings = [
            &[UNIFORM, STORAGE, UNIFORM, STORAGE, STORAGE, STORAGE][..],
            &[WRITABLE_STORAGE; 3],
            &[CUBE, SAMPLER, DEPTH, INTEGERS, INTEGERS, TEXTURE, INTEGERS, INTEGERS],
            &[bindings::writable_as(FOUR_WORDS); 2],
            &[TEXTURE],
        ];
        let layout = bindings::layout(&gpu.device, ShaderStages::COMPUTE, &bindings.concat());
        let constants = format!(
            "const HAS_LAST_LIGHT = {HAS_LAST_LIGHT}u; const HAS_UNTRACED = {HAS_UNTRACED}u; const HAS_REFLECTIONS = {HAS_REFLECTIONS}u;
             const CACHE_COUNTERS = {CACHE_COUNTERS}u;
             const CACHE_HEADER = {CACHE_HEADER}u; const REGION = {REGION};"
        );
        let generated = [
            constants,
            view_source(),
            ambient_source(),
            light_grid_source(),
            lobes_source(),
            links_source(),
            sky_table_source(),
        ];
        let sources = [
            &generated.concat(),
            include_str!("../../shading/relief.wgsl"),
            &normals_source(),
            include_str!("bindings.wgsl"),
            include_str!("sampling.wgsl"),
            include_str!("rays.wgsl"),
            include_str!("cache.wgsl"),
            include_str!("gather.wgsl"),
            include_str!("probes.wgsl"),
            include_str!("averaging.wgsl"),
            include_str!("upsampling.wgsl"),
        ];
        let program = Program::new(gpu, "global illumination", &sources, &[&layout]);
        let pipelines = ENTRY_POINTS.map(|entry_point| program.compute(gpu, entry_point));
        Self { layout, pipelines, stand_ins: [(); 2].map(|()| gathered_texture(gpu, UVec2::ONE)) }
    }

    /// Whether it can run without waiting for a compiler.
    pub fn is_ready(&self, gpu: &Gpu) -> bool {
        self.pipelines.iter().all(|pipeline| gpu.compiler.ready(pipeline).is_some())
    }

    /// Returns the texture that `gathered.wgsl` or `upsampling.wgsl` describes. The camera's own view also updates the cache.
    pub fn run(
        &self,
        recorder: &mut Recorder,
        (scene, cache): (&RayScene, &mut RadianceCache),
        view: &Prepassed,
        history: &mut GatheredHistory,
    ) -> Result<wgpu::TextureView> {
        let (gpu, size) = (recorder.gpu, view.uniform.0.gathered_size);
        let mut uniform = uniform_of(scene, view, history);
        let is_upsampled = view.uniform.0.features.has(ViewFeatures::UPSAMPLED);
        let pixels = if is_upsampled { view.eye.size } else { UVec2::ZERO };
        let last = history.textures.clone().unwrap_or_else(|| Gathered::new(gpu, size, pixels));
        let now = if last.fits(size, pixels) { last.clone() } else { Gathered::new(gpu, size, pixels) };
        let Gathered { mean, filtered: samples, spare: [past, guess], regions, .. } = &now;
        let (index, cells) = cache.buffers(gpu, scene.camera.shown_size.element_product(), MOST_UPDATES);
        uniform.cell_count = cache.cell_count();
        let lamps = gpu.upload("lamps", BufferUsages::STORAGE, scene.lamps)?;
        let last_light = &history.light.as_ref().map_or(&gpu.blank, |light| &light.whole).clone();
        let group =
            |uniform: &wgpu::Buffer, sources: [&wgpu::TextureView; 2], targets: [&wgpu::TextureView; 2]| {
                let sky_table = view.sky_table.unwrap_or(&scene.hierarchy);
                let buffers = [
                    view.uniform.1,
                    &view.around.relief,
                    uniform,
                    &scene.hierarchy,
                    sky_table,
                    &lamps,
                    &index,
                    &cells,
                    regions,
                ];
                let [depth, prepass, finishes] = view.prepass;
                let textures =
                    [depth, prepass, finishes, last_light, sources[0], sources[1], targets[0], targets[1]];
                let bound: [Bound; 20] = std::array::from_fn(|binding| match binding {
                    ..9 => buffers[binding].into(),
                    9 => (&view.around.environment).into(),
                    10 => (&gpu.smooth).into(),
                    19 => (&view.around.tables).into(),
                    _ => textures[binding - 11].into(),
                });
                gpu.bind(&self.layout, &bound)
            };
        let (common, [none, other]) = (gpu.uniform("gatherings", &uniform), &self.stand_ins);
        let run = |pass: &mut wgpu::ComputePass, step: Step, group: &wgpu::BindGroup, groups: UVec3| {
            pass.set_pipeline(gpu.compiler.wait(&self.pipelines[step as usize]));
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(groups.x, groups.y, groups.z);
        };
        let eighth = |size: UVec2| size.map(|side| side.div_ceil(8));
        let (texels, regions) =
            (eighth(size).extend(2), eighth(size.map(|side| side.div_ceil(REGION))).extend(2));

        let mut pass = recorder.compute("indirect rays");
        let all_of = |count: u32| UVec3::new(count.div_ceil(64), 1, 1);
        let lasts = [&last.mean, &last.filtered];
        run(&mut pass, Step::Reproject, &group(&common, lasts, [past, guess]), texels);
        run(
            &mut pass,
            Step::ReprojectProbes,
            &group(&common, lasts, [guess, none]),
            all_of(PROBES.element_product()),
        );
        // Even the smallest picture has a thread for each ray of the probes.
        let rows = (PROBES.element_product() * uniform.probe_rays).div_ceil(8 * eighth(size).x).max(size.y);
        let layers = eighth(uvec2(size.x, rows)).extend(2 + u32::from(view.has_reflections));
        run(&mut pass, Step::Gather, &group(&common, [guess, guess], [samples, mean]), layers);
        drop(pass);

        let mut pass = recorder.compute("indirect filter");
        let averaging = group(&common, [past, samples], [mean, none]);
        run(&mut pass, Step::SumRegions, &averaging, regions);
        run(&mut pass, Step::JudgeRegions, &averaging, regions);
        let probing = group(&common, [mean, guess], [samples, none]);
        run(&mut pass, Step::UpdateProbes, &probing, all_of(PROBES.element_product()));
        run(&mut pass, Step::Accumulate, &averaging, texels);
        // The result takes the place of the samples, above the probes.
        let levels = (size.y / 12).max(4).ilog2().min(4) + 1;
        let mut source = mean;
        for level in 0..levels {
            let target = if level + 1 == levels { samples } else { [past, guess][level as usize % 2] };
            let uniform = gpu.uniform("gatherings", &Uniform { spacing: 1 << level, ..uniform });
            run(&mut pass, Step::Blur, &group(&uniform, [source, source], [target, none]), texels);
            source = target;
        }
        if is_upsampled {
            let upsampling = group(&common, [samples, samples], [past, none]);
            run(&mut pass, Step::Upsample, &upsampling, eighth(size_of_view(past)).extend(1));
        }
        drop(pass);

        if view.eye.mirror.is_none() {
            recorder.encoder.clear_buffer(&index, 0, Some(4 * u64::from(CACHE_COUNTERS)));
            let (mut pass, caching) =
                (recorder.compute("indirect cache"), group(&common, [past, past], [other, none]));
            run(&mut pass, Step::AgeCells, &caching, all_of(uniform.cell_count));
            run(&mut pass, Step::ListCells, &caching, all_of(uniform.cell_count));
            run(&mut pass, Step::UpdateCells, &caching, all_of(uniform.most_updates));
            run(&mut pass, Step::AverageCells, &caching, all_of(uniform.most_updates));
        }
        let result = if is_upsampled { past } else { samples }.clone();
        history.end_frame(now.clone(), view.eye, view.uniform.0.exposure);
        Ok(result)
    }
}

fn uniform_of(scene: &RayScene, view: &Prepassed, history: &GatheredHistory) -> Uniform {
    let (eye, camera) = (view.eye, &scene.camera);
    let (last_eye, last_exposure) = history.last.unwrap_or((*eye, 1.0));
    let (last_clip_from_offset, last_ahead) = eye.reprojection_to(&last_eye);
    let cell_side = (CELL_TEXELS * scene.stride) as f32 / camera.pixels_per_metre();
    // The picture's texels take three eighths of a ray for each pixel, which leaves an eighth.
    let spare_rays = camera.size.element_product() / (2 * scene.stride * scene.stride);
    let probe_rays = (spare_rays / 4 / PROBES.element_product()).clamp(1, MOST_PROBE_RAYS);
    let has_shadows = view.uniform.0.cascades > 0 || scene.lamps.iter().any(|lamp| lamp.shadow != 0);
    let switches = [
        (HAS_LAST_LIGHT, history.light.is_some()),
        (HAS_UNTRACED, scene.has_untraced),
        (HAS_REFLECTIONS, view.has_reflections),
    ];
    Uniform {
        last_clip_from_offset,
        last_ahead,
        camera: camera.place.position,
        root: scene.root,
        cell_side: if camera.is_orthographic() {
            vec2(cell_side, 0.0)
        } else {
            vec2(0.0, cell_side.clamp(CELL_ANGLE, 3.0 * CELL_ANGLE))
        },
        last_size: history
            .textures
            .as_ref()
            .filter(|_| history.last.is_some())
            .map_or(UVec2::ZERO, |last| last.size),
        jitter: eye.jitter,
        frame: history.frames,
        rescale: view.uniform.0.exposure / last_exposure.max(1e-12),
        lamp_count: scene.lamps.len() as u32,
        cell_count: 0,
        most_updates: (spare_rays * 3 / 4 / (1 + u32::from(has_shadows))).clamp(2048, MOST_UPDATES),
        probe_rays: if eye.mirror.is_some() { 1 } else { probe_rays },
        bounce: scene.bounce,
        travel: eye.place.position.distance(last_eye.place.position),
        switches: switches.into_iter().filter(|(_, is_on)| *is_on).map(|(bit, _)| bit).sum(),
        spacing: 0,
    }
}
