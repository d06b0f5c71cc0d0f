//! The culler, which finds the triangles that cameras and shadow maps draw. See `cull.wgsl`.

#[cfg_attr(not(feature = "terrain"), expect(dead_code, reason = "only plants are culled as lists"))]
pub mod lists;

use bytemuck::{Pod, Zeroable, cast_slice};
use fusee_base::Result;
use fusee_math::{Mat4, Vec2, Vec3, Vec4};
use wgpu::{BufferUsages, ShaderStages};

use super::pyramid::PYRAMID_LEVELS;
use crate::{
    counts::GpuCounts,
    device::{
        bindings::{self, Bound, STORAGE, UNFILTERED, UNIFORM, WRITABLE_STORAGE},
        compiler::Later,
        gpu::Gpu,
        pipeline::Program,
        recording::Recorder,
    },
    options::Tuning,
    resident::packing::CLUSTER,
    scene::{Scene, sections::Section},
    shading::records::records_source,
    view::{eye::Eye, history::Pyramid},
};

/// A slot names its view in 6 bits.
pub const MOST_VIEWS: usize = 64;
const MOST_ENTRIES: u64 = 4 << 20;
/// The clusters of one section that can be in the frustums of one run. More fit if all are at full detail.
const MOST_SLOTS: u64 = 2 << 20;
const MOST_SLOTS_AT_FULL_DETAIL: u64 = 3 << 20;
/// Triangles beyond these are drawn in whole clusters, which is slower.
const MOST_TRIANGLES: u64 = 4 << 20;
/// Two draws: one of the indices, and one of the slots that they had no room for.
const DRAW_WORDS: u32 = 10;
/// `GROUP` of `sums.wgsl`.
const GROUP: u32 = 256;
/// Enough to fill any GPU. Each takes its share in turn.
const MOST_GROUPS: u32 = 8192;
/// Slots of small meshes share a workgroup, in parts of so many lanes or more.
const FEWEST_LANES: u32 = 16;
/// The frames after which buffers that have become too large are dropped.
const SHRINK_FRAMES: u32 = 600;

/// As in `cull.wgsl`.
const ONLY_PHASE: u32 = 0;
const FIRST_PHASE: u32 = 1;
pub(super) const SECOND_PHASE: u32 = 2;

/// `CullView` of `cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct CullView {
    pub clip_from_offset: Mat4,
    pub planes: [Vec4; 5],
    pub offset: Vec3,
    pub lod_error: f32,
    pub size: Vec2,
    pub samples_across: f32,
    pub is_parallel: u32,
    pub cells: [u32; 32],
}

impl CullView {
    /// `lod_error` is in pixels.
    pub fn of_eye(eye: &Eye, samples: u32, lod_error: f32) -> Self {
        Self {
            clip_from_offset: eye.clip_from_offset(),
            planes: eye.frustum().planes,
            lod_error: lod_error / eye.pixels_per_metre(),
            size: eye.size.as_vec2(),
            samples_across: if samples > 1 { 8.0 } else { 1.0 },
            is_parallel: eye.is_orthographic().into(),
            ..Self::zeroed()
        }
    }
}

/// `Round` of `cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Uniform {
    clip_from_offset_of_pyramid: Mat4,
    origin: Vec3,
    phase: u32,
    pyramid_size: Vec2,
    entry_sums: [u32; 2],
    slot_sums: [u32; 2],
    kept: u32,
    put_off: u32,
    candidates: u32,
    boxes: u32,
    instances: u32,
    batches: u32,
    spans: u32,
    views: u32,
    most_slots: u32,
    most_triangles: u32,
    first_index: u32,
    is_for_shadows: u32,
    is_counted: u32,
    tests_triangles: u32,
    slot_groups: u32,
    triangle_groups: u32,
    lanes_per_slot: u32,
    padding: u32,
}

#[derive(Clone, Copy)]
pub enum Phase<'a> {
    /// Nothing is tested for being hidden.
    Only,
    /// What an older pyramid hides is put off.
    First(&'a Pyramid),
    /// What was put off is tested against this frame's.
    Second(&'a Pyramid),
}

/// One run of the culler.
pub struct Round<'a> {
    /// The views' offsets are from here.
    pub origin: Vec3,
    pub views: &'a [CullView],
    pub phase: Phase<'a>,
    pub is_for_shadows: bool,
    /// Whether it adds to the frame's counts.
    pub is_counted: bool,
    pub options: &'a Tuning,
}

/// What the last run left of one section.
pub struct Culled {
    pub slots: wgpu::Buffer,
    /// The draws, and then the indices.
    pub output: wgpu::Buffer,
    /// Whether the indices may have lacked room.
    pub may_spill: bool,
    work: wgpu::Buffer,
    spans: u32,
    /// The most bytes of `work` that any run has needed since it was last checked.
    needed: u64,
}

impl Culled {
    /// The offset in `output` of a span's two draws. A second phase counts as view 1.
    pub fn draws(&self, view: usize, span: u32) -> u64 {
        4 * u64::from(DRAW_WORDS) * (view as u64 * u64::from(self.spans) + u64::from(span))
    }
}

pub struct CullPass {
    layout: wgpu::BindGroupLayout,
    program: Program,
    steps: [Later<wgpu::ComputePipeline>; 7],
    /// With stand-ins for the buffers that it does not write.
    for_lists: Option<(Later<wgpu::ComputePipeline>, [wgpu::Buffer; 3])>,
    /// For each section of the scene. It holds until the culler runs again.
    pub culled: Vec<Culled>,
    frames: u32,
}

impl CullPass {
    pub fn new(gpu: &Gpu) -> Self {
        let bindings = [&[UNIFORM, UNIFORM, UNFILTERED][..], &[STORAGE; 4], &[WRITABLE_STORAGE; 4]].concat();
        let layout = bindings::layout(&gpu.device, ShaderStages::COMPUTE, &bindings);
        let constants = format!(
            "const MOST_VIEWS = {MOST_VIEWS}; const DRAW_WORDS = {DRAW_WORDS}u; const PYRAMID_LEVELS = {PYRAMID_LEVELS};
             const FEWEST_LANES = {FEWEST_LANES}u;"
        );
        let sources = [
            &constants,
            &records_source(),
            include_str!("sums.wgsl"),
            include_str!("visibility.wgsl"),
            include_str!("cull.wgsl"),
            include_str!("lists.wgsl"),
        ];
        let program = Program::new(gpu, "cull", &sources, &[&layout]);
        let steps = [
            "choose_levels",
            "sum_entries",
            "cull_clusters",
            "cull_triangles",
            "count_triangles",
            "write_draws",
            "write_indices",
        ];
        Self {
            layout,
            steps: steps.map(|step| program.compute(gpu, step)),
            program,
            for_lists: None,
            culled: Vec::new(),
            frames: 0,
        }
    }

    /// How many views one run can take of a scene.
    pub fn views_at_once(scene: &Scene) -> usize {
        let of_section = |section: &Section| {
            (MOST_SLOTS / section.slots.max(1)).min(MOST_ENTRIES / u64::from(section.instances))
        };
        scene.sections.list.iter().map(of_section).fold(MOST_VIEWS as u64, u64::min).max(1) as usize
    }

    pub fn run(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        counts: &mut GpuCounts,
        round: &Round,
    ) -> Result {
        let gpu = recorder.gpu;
        if scene.sections.list.is_empty() {
            return Ok(());
        }
        let views = upload_views(gpu, round.views)?;
        let pyramid = match round.phase {
            Phase::Only => &gpu.blank,
            Phase::First(pyramid) | Phase::Second(pyramid) => &pyramid.levels.whole,
        };
        let mut pass = recorder.compute(if round.is_for_shadows { "cull shadows" } else { "cull" });
        for (index, section) in scene.sections.list.iter().enumerate() {
            let uniform = Uniform::new(section, round);
            let culled = self.make_room(gpu, index, section, &uniform);
            let bound: [Bound; 11] = [
                (&gpu.uniform("culling rounds", &uniform)).into(),
                (&views).into(),
                pyramid.into(),
                (&scene.pages[section.page]).into(),
                scene.records_in(section.store).into(),
                (&scene.skinned).into(),
                (&section.table).into(),
                (&culled.work).into(),
                (&culled.slots).into(),
                (&culled.output).into(),
                counts.buffer(gpu).into(),
            ];
            pass.set_bind_group(0, &gpu.bind(&self.layout, &bound), &[]);
            let Uniform { instances, views, slot_groups, triangle_groups, .. } = uniform;
            let groups = [
                instances * views / GROUP + 1,
                1,
                slot_groups,
                triangle_groups,
                slot_groups,
                1,
                triangle_groups,
            ];
            // The second phase keeps the slots of the first.
            let done = if matches!(round.phase, Phase::Second(_)) { 2 } else { 0 };
            for (step, groups) in self.steps.iter().zip(groups).skip(done) {
                pass.set_pipeline(gpu.compiler.wait(step));
                pass.dispatch_workgroups(groups, 1, 1);
            }
        }
        Ok(())
    }

    pub fn end_frame(&mut self) {
        self.frames = (self.frames + 1) % SHRINK_FRAMES;
        if self.frames == 0 {
            let is_too_large = |culled: &Culled| culled.work.size() > (1 << 20) + 8 * culled.needed;
            self.culled.truncate(self.culled.iter().position(is_too_large).unwrap_or(usize::MAX));
            self.culled.iter_mut().for_each(|culled| culled.needed = 0);
        }
    }

    fn make_room(&mut self, gpu: &Gpu, index: usize, section: &Section, uniform: &Uniform) -> &Culled {
        const WORK_HEADER: u32 = 6;
        let words = [
            WORK_HEADER + uniform.boxes + uniform.most_slots,
            4 * uniform.most_slots,
            uniform.first_index + 3 * uniform.most_triangles,
        ];
        let [work_bytes, slot_bytes, output_bytes] = words.map(|words| 4 * u64::from(words));
        let make = |bytes: u64, usage| {
            gpu.buffer(
                "culled",
                bytes.next_power_of_two().min(bytes + (4 << 20)),
                BufferUsages::STORAGE | usage,
            )
        };
        let (plain, drawn) = (BufferUsages::empty(), BufferUsages::INDEX | BufferUsages::INDIRECT);
        if index == self.culled.len() {
            let (work, slots, output) =
                (make(work_bytes, plain), make(slot_bytes, plain), make(output_bytes, drawn));
            self.culled.push(Culled { slots, output, may_spill: false, work, spans: 0, needed: 0 });
        }
        let culled = &mut self.culled[index];
        for (buffer, bytes, usage) in [
            (&mut culled.work, work_bytes, plain),
            (&mut culled.slots, slot_bytes, plain),
            (&mut culled.output, output_bytes, drawn),
        ] {
            if buffer.size() < bytes {
                *buffer = make(bytes, usage);
            }
        }
        culled.may_spill = section.triangles * u64::from(uniform.views) > u64::from(uniform.most_triangles);
        (culled.spans, culled.needed) = (section.spans, culled.needed.max(work_bytes));
        culled
    }
}

pub(super) fn upload_views(gpu: &Gpu, views: &[CullView]) -> Result<wgpu::Buffer> {
    let buffer =
        gpu.scratch("culled views", BufferUsages::UNIFORM, (MOST_VIEWS * size_of::<CullView>()) as u64)?;
    gpu.write(&buffer, cast_slice(views));
    Ok(buffer)
}

impl Uniform {
    fn new(section: &Section, round: &Round) -> Self {
        let views = round.views.len() as u32;
        let slot_limit = if round.options.lod_error > 0.0 { MOST_SLOTS } else { MOST_SLOTS_AT_FULL_DETAIL };
        let most_slots = (section.slots * u64::from(views)).min(slot_limit) as u32;
        let (entry_groups, slot_groups) = (section.instances * views / GROUP + 1, most_slots / GROUP + 1);
        let mut end = 0;
        let mut take = |words: u32| {
            end += words;
            end - words
        };
        let (phase, pyramid) = match round.phase {
            Phase::Only => (ONLY_PHASE, None),
            Phase::First(pyramid) => (FIRST_PHASE, Some(pyramid.eye)),
            Phase::Second(pyramid) => (SECOND_PHASE, Some(pyramid.eye)),
        };
        let from_here =
            |eye: Eye| eye.clip_from_offset() * Mat4::from_translation(round.origin - eye.place.position);
        Self {
            clip_from_offset_of_pyramid: pyramid.map_or(Mat4::IDENTITY, from_here),
            origin: round.origin,
            phase,
            pyramid_size: pyramid.map_or(Vec2::ONE, |eye| eye.size.as_vec2()),
            entry_sums: [take(entry_groups * GROUP), take(entry_groups)],
            slot_sums: [take(slot_groups * GROUP), take(slot_groups)],
            kept: take(2 * most_slots),
            put_off: take(2 * most_slots),
            candidates: take(most_slots),
            boxes: take(most_slots),
            instances: section.instances,
            batches: section.batches,
            spans: section.spans,
            views,
            most_slots,
            most_triangles: (section.triangles * u64::from(views)).min(MOST_TRIANGLES) as u32,
            first_index: DRAW_WORDS * section.spans * views.max(2) + 3 * CLUSTER,
            is_for_shadows: round.is_for_shadows.into(),
            is_counted: round.is_counted.into(),
            tests_triangles: round.options.culling.into(),
            slot_groups: slot_groups.min(MOST_GROUPS / 4),
            triangle_groups: most_slots.min(MOST_GROUPS),
            lanes_per_slot: section.largest_mesh.clamp(FEWEST_LANES, CLUSTER).next_power_of_two(),
            padding: 0,
        }
    }
}
