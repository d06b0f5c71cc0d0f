//! Which clip a model plays, and the list that shows it.

use fusee::{math::Moment, prelude::*};

use super::flags::{ViewOptions, find};

/// A list with more rows than this scrolls.
const ROWS: usize = 18;

#[derive(Serialize, Deserialize)]
pub struct Playback {
    /// The clip that is playing, or `None` for the rest pose.
    pub clip: Option<usize>,
    seconds: Smooth<f32>,
    is_paused: bool,
}

/// Adds the clips of `--clips` to a model, and chooses the first of them unless `--clip` names one.
pub fn with_clips(
    handle: Handle<Model>,
    wishes: &mut ViewOptions,
    assets: &mut Loader,
) -> Result<Handle<Model>> {
    let Some(file) = wishes.clips else { return Ok(handle) };
    let own = assets.try_get(handle)?;
    assets.try_get(file)?;
    let handle = assets.generate(WithClips::new(handle).from(file));
    let model = assets.try_get(handle)?;
    let first_new =
        model.clips.iter().enumerate().position(|(index, clip)| own.clips.get(index) != Some(clip));
    wishes.clip = wishes.clip.take().or(first_new.map(|index| model.clips[index].name.clone()));
    Ok(handle)
}

impl Playback {
    pub fn new(model: &Model, wishes: &ViewOptions) -> Result<Self> {
        let names = model.clips.iter().map(|clip| clip.name.as_str());
        let clip = match &wishes.clip {
            Some(wanted) => Some(find("clip", wanted, names)?),
            None => (!model.clips.is_empty() && !wishes.fixes_orbit()).then_some(0),
        };
        Ok(Self { clip, seconds: Smooth::new(wishes.time.unwrap_or(0.0)), is_paused: wishes.time.is_some() })
    }

    pub fn tick(&mut self, tick: &Tick, model: &Model) {
        let (rows, pressed) = (model.clips.len() + 1, |action| usize::from(tick.input.pressed(action)));
        let step = pressed("next_clip") + pressed("previous_clip") * (rows - 1);
        if step > 0 {
            *self = Self {
                clip: ((self.row() + step) % rows).checked_sub(1),
                seconds: Smooth::new(0.0),
                is_paused: false,
            };
        }
        self.is_paused ^= tick.input.pressed("pause_clip");
        if let Some(clip) = self.playing(model).filter(|clip| !self.is_paused && clip.seconds > 0.0) {
            *self.seconds.edit(tick) += tick.dt;
            if *self.seconds > clip.seconds {
                self.seconds.teleport(*self.seconds % clip.seconds);
            }
        }
    }

    pub fn pose(&self, model: &Model, moment: Moment) -> Pose {
        self.pose_at(model, moment.blend(&self.seconds))
    }

    /// A box around the model at several times all through the clip.
    pub fn bounds(&self, model: &Model, assets: &Loader) -> Aabb {
        const SAMPLES: u8 = 12;
        /// A larger model's vertices are not all posed, and it is framed with some room to spare.
        const MOST_TRIANGLES: usize = 100_000;
        let Some(clip) = self.playing(model) else { return Aabb::EMPTY };
        let bounds_in = |pose: Pose| {
            if model.triangles > MOST_TRIANGLES {
                return pose.bounds(model);
            }
            let posed = model.rig.pieces().iter().map(|piece| {
                let deformation = piece.deformation.map(|deformation| assets.get(deformation));
                pose.mesh(model, piece, &assets.get(piece.mesh), deformation.as_deref()).bounds()
            });
            posed.fold(Aabb::EMPTY, Aabb::union)
        };
        let times = (0..=SAMPLES).map(|sample| clip.seconds * f32::from(sample) / f32::from(SAMPLES));
        times.map(|seconds| bounds_in(self.pose_at(model, seconds))).fold(Aabb::EMPTY, Aabb::union)
    }

    pub fn draw_list(&self, canvas: &mut Canvas, model: &Model) {
        if model.clips.is_empty() {
            return;
        }
        let corner = canvas.bounds().grown(-16.0).at(Anchor::TOP_RIGHT);
        let first = self.row().saturating_sub(ROWS / 2).min((model.clips.len() + 1).saturating_sub(ROWS));
        for (line, row) in (first..=model.clips.len()).take(ROWS).enumerate() {
            let text = match row.checked_sub(1).map(|index| (index, &model.clips[index])) {
                None => "rest pose".into(),
                Some((index, clip)) if row == self.row() => {
                    let seconds = self.seconds.min(clip.seconds);
                    format!("{index} {}  {seconds:.2} / {:.2} s", clip.name, clip.seconds)
                }
                Some((index, clip)) => format!("{index} {}", clip.name),
            };
            let color = if row == self.row() { Color::hex(0xffd479) } else { super::FAINT };
            let place = corner - Vec2::Y * 20.0 * line as f32;
            canvas.text(text, place).anchor(Anchor::TOP_RIGHT).size(14.0).color(color);
        }
    }

    /// The current clip's row in the list, which starts with the rest pose.
    fn row(&self) -> usize {
        self.clip.map_or(0, |clip| clip + 1)
    }

    fn playing<'a>(&self, model: &'a Model) -> Option<&'a Clip> {
        model.clips.get(self.clip?)
    }

    fn pose_at(&self, model: &Model, seconds: f32) -> Pose {
        let mut pose = Pose::rest(model);
        if let Some(clip) = self.playing(model) {
            pose.sample(clip, seconds);
        }
        pose
    }
}
