//! Chooses what a pass draws of a field, and in which form: plot by plot, then page by page, and near by plant by plant.

use std::ops::Range;

use fusee_math::{Frustum, Sphere, Vec3, Vec4};
use fusee_terrain::planting::{Plot, Rooted};

use super::{
    field::{Field, Stored},
    look::{Kind, pixel_size},
};
use crate::{
    passes::{cull::lists::ListItem, shadows::plan::Tile},
    view::eye::Eye,
};

/// A plant that is fewer pixels across is one triangle, lit at its corners.
const SPECK_PIXELS: f32 = 12.0;
/// A shadow map gets meshes if it has more texels than this to one of the impostor's.
const FINE_SHADOW: f32 = 4.0;
/// A plant that is fewer texels of a shadow map across casts nothing there.
const FAINT_SHADOW: f32 = 3.0;
/// Plots within so many radii of a plant are drawn before the terrain, which they hide much of.
const FOREGROUND: f32 = 12.0;

/// An entry for cards holds a page's number, then how many plants it has, then whether its near ones are meshes.
pub const COUNT_SHIFT: u32 = 24;
pub const BESIDE_MESHES: u32 = 1 << 31;

/// Parts of a view's entries, each from near to far. Those of meshes are plants, and the others pages.
#[derive(Clone, Default)]
pub struct Choice {
    pub meshes: Range<u32>,
    pub near_cards: Range<u32>,
    pub far_cards: Range<u32>,
    pub specks: Range<u32>,
}

/// What a pass sees. All planes are of offsets from the camera.
pub struct Lookout {
    eye: Vec3,
    frustum: Frustum,
    viewer: Viewer,
}

enum Viewer {
    /// With the pixels that a metre spans one metre ahead, or `None` with no perspective.
    Eye(Option<f32>),
    /// With a texel's side, and those planes of the camera's frustum that no shadow crosses inwards.
    Sun(f32, [Vec4; 5]),
    Lamp,
}

impl Lookout {
    pub fn of_eye(eye: &Eye) -> Self {
        let viewer = Viewer::Eye((!eye.is_orthographic()).then(|| pixel_size(eye).recip()));
        Self { eye: eye.place.position, frustum: eye.frustum(), viewer }
    }

    pub fn of_tile(eye: &Eye, tile: &Tile) -> Self {
        let [across, _, to_sun, perspective] =
            [0, 1, 2, 3].map(|row| tile.clip_from_offset.row(row).truncate());
        let viewer = if perspective == Vec3::ZERO {
            let bars = |plane: Vec4| if plane.truncate().dot(to_sun) >= 0.0 { plane } else { Vec4::W };
            Viewer::Sun(2.0 / (across.length() * tile.side as f32), eye.frustum().planes.map(bars))
        } else {
            Viewer::Lamp
        };
        Self { eye: eye.place.position, frustum: tile.frustum, viewer }
    }

    fn may_see(&self, center: Vec3, radius: f32) -> bool {
        self.frustum.may_see(center, radius)
            && match self.viewer {
                Viewer::Sun(_, planes) => Frustum { planes }.may_see(center, radius),
                _ => true,
            }
    }
}

/// The entries of one kind in one view. The other lists are kept for their memory.
#[derive(Default)]
pub struct Chooser {
    pub entries: Vec<ListItem>,
    /// One for each lookout.
    pub choices: Vec<Choice>,
    /// These have a distance beside each entry.
    meshes: Vec<(f32, ListItem)>,
    near_cards: Vec<(f32, ListItem)>,
    /// The distance of each plot further off, and its part of `far_pages`.
    far_plots: Vec<(f32, Range<usize>)>,
    far_pages: Vec<ListItem>,
}

impl Chooser {
    pub fn choose_for_all(&mut self, field: &Field, kind: &Kind, lookouts: &[Lookout]) {
        self.entries.clear();
        self.choices.clear();
        for lookout in lookouts {
            let choice = self.choose(field, kind, lookout);
            self.choices.push(choice);
        }
    }

    fn choose(&mut self, field: &Field, kind: &Kind, lookout: &Lookout) -> Choice {
        let Some(search) = Search::new(kind, lookout) else { return Choice::default() };
        field.plots.values().for_each(|stored| self.look_through(stored, &search));
        let Self { entries, meshes, near_cards, far_plots, far_pages, .. } = self;
        let [meshes, near_cards] = [meshes, near_cards].map(|found| {
            found.sort_unstable_by_key(|(distance, _)| distance.to_bits());
            append(entries, found.drain(..).map(|(_, entry)| entry))
        });
        far_plots.sort_unstable_by_key(|(distance, _)| distance.to_bits());
        let (cards, specks) =
            far_plots.split_at(far_plots.partition_point(|plot| plot.0 < search.specks_from));
        let [far_cards, specks] = [cards, specks].map(|plots| {
            append(entries, plots.iter().flat_map(|(_, pages)| &far_pages[pages.clone()]).copied())
        });
        far_plots.clear();
        far_pages.clear();
        Choice { meshes, near_cards, far_cards, specks }
    }

    fn look_through(&mut self, Stored { plot, pages }: &Stored, search: &Search) {
        let Some(distance) = search.distance_if_seen(plot.bounds).filter(|_| !pages.is_empty()) else {
            return;
        };
        let entry = |page: usize| {
            let count = (plot.plants.len() - page * Plot::PAGE).min(Plot::PAGE) as u32;
            let number =
                pages[page] | count << COUNT_SHIFT | if search.mesh_reach > 0.0 { BESIDE_MESHES } else { 0 };
            search.item(number, plot.pages[page])
        };
        let seen = plot
            .pages
            .iter()
            .enumerate()
            .filter_map(|(page, roots)| Some((page, search.distance_if_seen(*roots)?)));
        let (mesh_reach, start) = (search.mesh_reach * search.kind.largest(), self.far_pages.len());
        if distance >= mesh_reach.max(FOREGROUND * search.extent.1) {
            if distance < search.specks_from {
                self.far_pages.extend(seen.map(|(page, _)| entry(page)).filter(|_| search.has_cards));
            } else {
                self.far_pages.extend((0..pages.len()).map(entry));
            }
            return self.far_plots.push((distance, start..self.far_pages.len()));
        }
        for (page, distance) in seen {
            self.near_cards.extend(search.has_cards.then(|| (distance, entry(page))));
            if distance < mesh_reach {
                let plants = plot.plants[page * Plot::PAGE..].iter().take(Plot::PAGE);
                let numbered = plants.zip(pages[page] * Plot::PAGE as u32..);
                self.meshes.extend(numbered.filter_map(|(plant, number)| {
                    Some((
                        search.distance_if_mesh(plant)?,
                        search.item(number, Sphere { center: plant.position, radius: 0.0 }),
                    ))
                }));
            }
        }
    }
}

fn append(entries: &mut Vec<ListItem>, more: impl Iterator<Item = ListItem>) -> Range<u32> {
    let start = entries.len() as u32;
    entries.extend(more);
    start..entries.len() as u32
}

/// One kind as one pass sees it.
struct Search<'a> {
    kind: &'a Kind,
    lookout: &'a Lookout,
    /// For a plant of size 1; 0 if the pass has no meshes.
    mesh_reach: f32,
    has_cards: bool,
    specks_from: f32,
    /// From a root to the middle of a sphere that holds a plant of any size, and its radius.
    extent: (Vec3, f32),
}

impl<'a> Search<'a> {
    /// `None` if the pass draws none of the kind.
    fn new(kind: &'a Kind, lookout: &'a Lookout) -> Option<Self> {
        let (largest, never) = (kind.largest(), f32::INFINITY);
        let (has_meshes, has_cards, specks_from) = match lookout.viewer {
            Viewer::Eye(zoom) => {
                (true, true, zoom.map_or(never, |zoom| zoom * 2.0 * kind.radius * largest / SPECK_PIXELS))
            }
            _ if kind.shades == 0.0 => return None,
            Viewer::Sun(texel, _) if 2.0 * kind.radius * largest < FAINT_SHADOW * texel => return None,
            Viewer::Sun(texel, _) => (kind.texel * largest > FINE_SHADOW * texel, true, never),
            Viewer::Lamp => (true, false, never),
        };
        let radius = kind.swaying_radius().max(kind.middle.abs());
        let extent = (Vec3::Y * kind.middle * largest, radius * largest);
        let mesh_reach = if has_meshes { kind.mesh_reach } else { 0.0 };
        Some(Self { kind, lookout, mesh_reach, has_cards, specks_from, extent })
    }

    /// An entry for the plants on some roots.
    fn item(&self, number: u32, roots: Sphere) -> ListItem {
        ListItem::new(number, roots.center - self.lookout.eye + self.extent.0, roots.radius + self.extent.1)
    }

    /// That of the nearest of some roots.
    fn distance_if_seen(&self, roots: Sphere) -> Option<f32> {
        let offset = roots.center - self.lookout.eye;
        let is_seen = self.lookout.may_see(offset + self.extent.0, roots.radius + self.extent.1);
        is_seen.then(|| (offset.length() - roots.radius).max(0.0)).filter(|&metres| metres < self.kind.reach)
    }

    fn distance_if_mesh(&self, plant: &Rooted) -> Option<f32> {
        let (offset, [least, most]) = (plant.position - self.lookout.eye, self.kind.sizes);
        let (distance, size) = (offset.length(), least + (most - least) * f32::from(plant.size) / 255.0);
        let is_mesh = distance < (self.mesh_reach * size).min(self.kind.reach)
            && self
                .lookout
                .may_see(offset + Vec3::Y * self.kind.middle * size, self.kind.swaying_radius() * size);
        is_mesh.then_some(distance)
    }
}
