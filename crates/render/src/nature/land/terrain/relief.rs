//! Keeps the coarse map of a terrain that `shading/relief.wgsl` reads: its heights, its shade and its open sky.

use bytemuck::{Pod, Zeroable};
use fusee_jobs::{Jobs, Task, TaskStage};
use fusee_math::{UVec2, Vec2, Vec3};
use fusee_terrain::{Ground, drawing::Window};
use wgpu::{BufferUsages, ShaderStages, TextureFormat};

use super::textures::{blank, write_part};
use crate::{
    device::{
        bindings::{self, UNFILTERED, UNIFORM, WRITABLE_STORAGE},
        compiler::Later,
        gpu::Gpu,
        pipeline::Program,
        recording::Recorder,
    },
    view::request::StageRequest,
};

const MOST_CELLS: u32 = 2048;
/// Rows of heights that one job reads.
const BAND: u32 = 64;
/// Texels within which the ground hides sky.
const SKY_REACH: u32 = 64;
/// While the sun creeps, a frame sweeps this many texels further.
const SWEEP_PER_FRAME: u32 = 256;
/// The cosine of the angle past which the sun has jumped, and a whole sweep is due at once.
const JUMP: f32 = 0.999;
const THREADS: u32 = 64;
/// Of `Relief` in the shaders, before its texels.
const HEADER_BYTES: u64 = 24;

/// `Step` of `relief.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Step {
    origin: Vec3,
    first_step: u32,
    to_sun: Vec3,
    end_step: u32,
    texel: Vec2,
    first: UVec2,
}

pub struct Relief {
    window: Window,
    texel: Vec2,
    heights: wgpu::TextureView,
    buffer: wgpu::Buffer,
    /// What each line of the sweep carries from one frame to the next.
    lines: wgpu::Buffer,
    /// Bands of heights that jobs are reading, from the ground as it was then.
    reading: Vec<(Window, Task<Vec<f32>>)>,
    /// What was reshaped since.
    reshaped: Vec<[UVec2; 2]>,
    /// The first and last texel of those whose heights or open sky are out of date.
    outdated: Option<[UVec2; 2]>,
    origin: Vec3,
    sweep: Option<Sweep>,
}

impl Relief {
    pub fn new(gpu: &Gpu, jobs: &Jobs, ground: &Ground) -> Self {
        let cells = (ground.size() - 1).max(UVec2::ONE);
        let level = cells.max_element().div_ceil(MOST_CELLS).next_power_of_two().ilog2();
        let window =
            Window { level, first: UVec2::ZERO, size: cells.map(|side| side.div_ceil(1 << level)) + 1 };
        let read = |row| {
            let band = Window {
                first: UVec2::Y * row,
                size: window.size.with_y(BAND.min(window.size.y - row)),
                level,
            };
            let ground = ground.clone();
            (band, jobs.spawn(move |_| band.heights(&ground)))
        };
        Self {
            window,
            texel: ground.spacing() * (1 << level) as f32,
            heights: blank(gpu, "relief heights", window.size, TextureFormat::R32Float),
            buffer: gpu.buffer(
                "relief",
                HEADER_BYTES + 8 * u64::from(window.size.element_product()),
                BufferUsages::STORAGE,
            ),
            lines: gpu.buffer(
                "relief lines",
                8 * u64::from(window.size.element_sum() + THREADS),
                BufferUsages::STORAGE,
            ),
            reading: (0..window.size.y).step_by(BAND as usize).map(read).collect(),
            reshaped: Vec::new(),
            outdated: None,
            origin: Vec3::NAN,
            sweep: None,
        }
    }

    pub fn has_every_sample(&self) -> bool {
        self.window.level == 0
    }

    pub fn reshape(&mut self, blocks: &[[UVec2; 2]]) {
        self.reshaped.extend(blocks);
    }

    /// Takes the heights that have been read, and then what was reshaped.
    pub fn is_ready(&mut self, gpu: &Gpu, ground: &Ground, waits: bool) -> bool {
        // From the end, since the workers start at the front.
        while let Some((band, task)) =
            self.reading.pop_if(|(_, task)| waits || task.stage() == TaskStage::Completed)
        {
            task.retrieve()
                .iter()
                .for_each(|heights| write_part(gpu, &self.heights, band.first, band.size, heights));
            if !waits {
                break;
            }
        }
        if !self.reading.is_empty() {
            return false;
        }
        if let Some(whole) = self.window.touched_by(ground, &self.reshaped) {
            for part in self.reshaped.drain(..).filter_map(|block| self.window.touched_by(ground, &[block])) {
                write_part(gpu, &self.heights, part.first, part.size, &part.heights(ground));
            }
            let [first, last] = self.outdated.unwrap_or([UVec2::MAX, UVec2::ZERO]);
            let reach = UVec2::splat(SKY_REACH);
            self.outdated = Some([
                first.min(whole.first.saturating_sub(reach)),
                last.max(whole.first + whole.size + reach),
            ]);
        }
        true
    }

    pub fn bytes(&self) -> u64 {
        self.buffer.size() * 3 / 2
    }
}

/// How far the shade has been swept across a relief.
#[derive(Clone, Copy)]
struct Sweep {
    to_sun: Vec3,
    done: u32,
    /// Whether the ground has changed since it began.
    is_outdated: bool,
}

/// The steps that are due now. The last sweep goes on, so that the shade never stands still for long.
fn advance(sweep: &mut Option<Sweep>, to_sun: Vec3, length: u32, waits: bool) -> Option<(Sweep, u32)> {
    let fresh = Sweep { to_sun, done: 0, is_outdated: false };
    let (from, steps) = match *sweep {
        Some(last) if last.to_sun == to_sun && last.done == length && !last.is_outdated => return None,
        Some(last) if !waits && last.to_sun.dot(to_sun) > JUMP => {
            (if last.done < length { last } else { fresh }, SWEEP_PER_FRAME)
        }
        _ => (fresh, length),
    };
    let end = (from.done + steps).min(length);
    *sweep = Some(Sweep { done: end, ..from });
    Some((from, end))
}

pub struct ReliefPass {
    layout: wgpu::BindGroupLayout,
    open_sky: Later<wgpu::ComputePipeline>,
    sweep: Later<wgpu::ComputePipeline>,
}

impl ReliefPass {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = bindings::layout(
            &gpu.device,
            ShaderStages::COMPUTE,
            &[UNIFORM, UNFILTERED, WRITABLE_STORAGE, WRITABLE_STORAGE],
        );
        let constants = format!("const SKY_REACH = {SKY_REACH}; const THREADS = {THREADS};");
        let program = Program::new(gpu, "relief", &[&constants, include_str!("relief.wgsl")], &[&layout]);
        Self {
            layout,
            open_sky: program.compute(gpu, "find_open_sky"),
            sweep: program.compute(gpu, "sweep_shade"),
        }
    }

    /// `None` while its shaders are compiling.
    pub fn run(
        &self,
        recorder: &mut Recorder,
        request: &StageRequest,
        relief: &mut Relief,
        origin: Vec3,
    ) -> wgpu::Buffer {
        let (gpu, size) = (recorder.gpu, relief.window.size);
        let (open_sky, sweep) = (gpu.compiler.wait(&self.open_sky), gpu.compiler.wait(&self.sweep));
        if std::mem::replace(&mut relief.origin, origin) != origin {
            relief.outdated = Some([UVec2::ZERO, size]);
        }
        let outdated = relief.outdated.take();
        relief.sweep.iter_mut().for_each(|sweep| sweep.is_outdated |= outdated.is_some());
        let to_sun = (-request.lists.sun.direction).normalize_or(Vec3::Y);
        let due = advance(&mut relief.sweep, to_sun, size.max_element(), request.frame.waits_for_assets);

        let mut dispatch = |pipeline, step: Step, groups: UVec2| {
            let step = gpu.uniform("relief steps", &Step { origin, texel: relief.texel, ..step });
            let bound =
                [(&step).into(), (&relief.heights).into(), (&relief.buffer).into(), (&relief.lines).into()];
            let mut pass = recorder.compute("relief");
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &gpu.bind(&self.layout, &bound), &[]);
            pass.dispatch_workgroups(groups.x, groups.y, 1);
        };
        if let Some([first, last]) = outdated {
            dispatch(
                open_sky,
                Step { first, ..Step::zeroed() },
                (last.min(size) - first) / THREADS.isqrt() + 1,
            );
        }
        if let Some((Sweep { to_sun, done, .. }, end_step)) = due {
            let lines = UVec2::new(size.element_sum().div_ceil(THREADS), 1);
            dispatch(sweep, Step { to_sun, first_step: done, end_step, ..Step::zeroed() }, lines);
        }
        relief.buffer.clone()
    }
}
