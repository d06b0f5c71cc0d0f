//! Draws plants: as meshes near by, as impostors beyond, and as one triangle each in the distance.

pub mod choice;
pub mod field;
pub mod look;
pub mod pipelines;
pub mod pool;
pub mod stock;

use std::{ops::Range, rc::Rc};

use fusee_base::Result;
use fusee_math::Vec2;
use fusee_terrain::{Plant, planting::Plot};
use wgpu::BufferUsages;

use self::{
    choice::{Chooser, Lookout},
    look::{Form, Kind, Look},
    pipelines::Pipelines,
    stock::Stock,
};
use crate::{
    device::{gpu::Gpu, recording::Recorder},
    nature::Sight,
    passes::{
        cull::lists::{CulledLists, ItemLists, ListCuller, ListItem},
        shadows::plan::Tile,
    },
    shading::{
        state::Purpose,
        surroundings::{Seen, Surroundings},
    },
    view::{eye::Eye, request::StageRequest},
};

const CARD_INDICES: [u16; 6] = [0, 1, 2, 2, 1, 3];

const CARDS_OF_A_PAGE: Range<u32> = 0..(Plot::PAGE * CARD_INDICES.len()) as u32;
const SPECKS_OF_A_PAGE: Range<u32> = 0..3 * Plot::PAGE as u32;
/// The lists of entries that a kind has. Leaves share that of wood.
const LISTS: [(Form, Rank); 4] = [
    (Form::Wood, Rank::Foreground),
    (Form::Card, Rank::Foreground),
    (Form::Card, Rank::Background),
    (Form::Speck, Rank::Background),
];

/// Plants hide much of the terrain, and it hides many of them, so it is drawn between the two.
#[derive(Clone, Copy, PartialEq)]
pub enum Rank {
    Foreground,
    Background,
}

/// One kind of the stage at hand.
struct Shown {
    plant: Plant,
    wind: Vec2,
    field: usize,
    look: Rc<Look>,
    /// For the view at hand: a bind group for each part, and then one for the impostor.
    groups: Range<usize>,
    /// For the view at hand: where its entries start among those of all kinds.
    first_entry: u32,
    /// Once the eye's lists are culled: the first draw of each, in the order of [`LISTS`].
    first_draws: [u32; 4],
}

impl Shown {
    fn copies(&self, chooser: &Chooser, from: Sight, form: Form, rank: Rank) -> Range<u32> {
        let choice = &chooser.choices[from.index()];
        let own = match (form, rank) {
            (Form::Wood | Form::Leaves, _) => &choice.meshes,
            (Form::Card, Rank::Foreground) => &choice.near_cards,
            (Form::Card, Rank::Background) => &choice.far_cards,
            (Form::Speck, _) => &choice.specks,
        };
        self.first_entry + own.start..self.first_entry + own.end
    }
}

pub struct PlantPainter {
    pipelines: Pipelines,
    pub stock: Stock,
    /// For a page of cards.
    card_indices: wgpu::Buffer,
    shown: Vec<Shown>,
    /// One for each of those, and more that are kept for their memory.
    choosers: Vec<Chooser>,
    /// For each of those shown: its field, and what the shaders know of it.
    kinds: Vec<(usize, Kind)>,
    lookouts: Vec<Lookout>,
    chosen: Vec<ListItem>,
    groups: Vec<wgpu::BindGroup>,
    entries: Option<wgpu::Buffer>,
    lists: ItemLists,
    /// What is left of the eye's entries, if hidden ones were culled.
    culled: Option<CulledLists>,
    /// Whether the depth pass needs more than what ambient occlusion does.
    is_depth_read: bool,
}

impl PlantPainter {
    pub fn new(gpu: &Gpu, around: &Surroundings) -> Self {
        let indices: Vec<_> =
            (0..Plot::PAGE as u16).flat_map(|card| CARD_INDICES.map(|index| 4 * card + index)).collect();
        let (shown, choosers, kinds, lookouts, chosen, groups, entries) = Default::default();
        Self {
            pipelines: Pipelines::new(gpu, &around.layout),
            stock: Stock::new(gpu),
            card_indices: gpu.buffer_with("card indices", &indices, BufferUsages::INDEX),
            shown,
            choosers,
            kinds,
            lookouts,
            chosen,
            groups,
            entries,
            lists: ItemLists::default(),
            culled: None,
            is_depth_read: false,
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, &StageRequest { frame, lists, keeps_depth, .. }: &StageRequest) {
        let (eye, jobs, waits) = (lists.camera.transform.position, &frame.jobs, frame.waits_for_assets);
        // With no workers, a frame that does not wait scatters one plot.
        let mut plots_left = if waits { usize::MAX } else { 1 };
        self.is_depth_read = keeps_depth;
        self.shown.clear();
        for (plant, bed, wind) in lists.plants.iter().filter(|_| eye.is_finite()) {
            let Some(look) = self.stock.look_of(gpu, frame, plant.model) else { continue };
            let plant = look.bounded(plant.clamped());
            let index = self.stock.field_of(&plant, bed, eye);
            let (field, pool) = (&mut self.stock.fields[index].0, &mut self.stock.pool);
            field.plan(pool, bed, (eye, plant.distance), waits);
            if waits || jobs.workers() == 0 {
                plots_left -= field.scatter(gpu, pool, jobs, plots_left);
            } else {
                field.stream(gpu, pool, jobs);
            }
            self.shown.push(Shown {
                plant,
                wind: *wind,
                field: index,
                look,
                groups: 0..0,
                first_entry: 0,
                first_draws: [0; 4],
            });
        }
    }

    pub fn is_present(&self) -> bool {
        !self.shown.is_empty()
    }

    /// How far any plant reaches from its root.
    pub fn reach(&self) -> f32 {
        let of_kind = |Shown { look, plant, .. }: &Shown| {
            let (middle, radius) = look.figure.sphere();
            (middle.abs() + radius) * plant.sizes[0].max(plant.sizes[1])
        };
        self.shown.iter().map(of_kind).fold(0.0, f32::max)
    }

    pub fn cull(&mut self, gpu: &Gpu, request: &StageRequest, eye: &Eye, tiles: &[Tile]) -> Result {
        let Self {
            pipelines,
            stock: Stock { pool, fields, .. },
            shown,
            choosers,
            kinds,
            lookouts,
            chosen,
            groups,
            ..
        } = self;
        lookouts.clear();
        lookouts.extend(
            [Lookout::of_eye(eye)].into_iter().chain(tiles.iter().map(|tile| Lookout::of_tile(eye, tile))),
        );
        choosers.resize_with(choosers.len().max(shown.len()), Chooser::default);
        let kind_of = |shown: &Shown| {
            Kind::new(&shown.plant, &shown.look.figure, shown.wind, request.frame.seconds, eye)
        };
        kinds.clear();
        kinds.extend(shown.iter().map(|shown| (shown.field, kind_of(shown))));
        let pieces = choosers.iter_mut().zip(kinds.iter().map(|(field, kind)| (&fields[*field].0, kind)));
        request
            .frame
            .jobs
            .for_each_piece(pieces, |(chooser, (field, kind))| chooser.choose_for_all(field, kind, lookouts));

        chosen.clear();
        groups.clear();
        for ((Shown { look, groups: own_groups, first_entry, .. }, (_, kind)), chooser) in
            shown.iter_mut().zip(&*kinds).zip(choosers)
        {
            *first_entry = chosen.len() as u32;
            chosen.extend_from_slice(&chooser.entries);
            let (uniform, [colors, shapes]) = (gpu.uniform("kinds of plant", kind), &look.cards);
            let bind = |picture: &wgpu::TextureView| {
                gpu.bind(
                    &pipelines.layout,
                    &[(&uniform).into(), (&pool.buffer).into(), picture.into(), shapes.into()],
                )
            };
            groups.extend(look.parts.iter().map(|(.., picture)| picture).chain([colors]).map(bind));
            *own_groups = groups.len() - look.parts.len() - 1..groups.len();
        }
        self.entries =
            Some(gpu.upload("visible plants", BufferUsages::VERTEX | BufferUsages::STORAGE, chosen)?);
        self.culled = None;
        Ok(())
    }

    pub fn cull_hidden(&mut self, recorder: &mut Recorder, culler: &mut ListCuller) -> Result {
        let Some(entries) = self.entries.as_ref().filter(|_| !self.chosen.is_empty()) else { return Ok(()) };
        self.lists.clear();
        for (shown, chooser) in self.shown.iter_mut().zip(&self.choosers) {
            shown.first_draws = LISTS.map(|(form, rank)| {
                let items = shown.copies(chooser, Sight::Eye, form, rank);
                match form {
                    Form::Wood | Form::Leaves => {
                        self.lists.add(items, shown.look.parts.iter().map(|(_, indices, _)| indices.clone()))
                    }
                    Form::Card => self.lists.add(items, [CARDS_OF_A_PAGE]),
                    Form::Speck => self.lists.add(items, [SPECKS_OF_A_PAGE]),
                }
            });
        }
        self.culled = Some(culler.run(recorder, entries, &self.lists)?);
        Ok(())
    }

    /// Gives the number of draw calls.
    pub fn draw(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        (purpose, seen, from): (Purpose, &Seen, Sight),
        rank: Rank,
    ) -> usize {
        let Some(entries) = &self.entries else { return 0 };
        let forms = match rank {
            // Leaves darken themselves, and would double their cost here.
            Rank::Foreground if purpose == Purpose::Depth && !self.is_depth_read => &[Form::Wood][..],
            Rank::Background if purpose == Purpose::Depth && !self.is_depth_read => &[],
            Rank::Foreground => &[Form::Wood, Form::Leaves, Form::Card],
            Rank::Background if purpose == Purpose::Shadow => &[Form::Card],
            Rank::Background => &[Form::Card, Form::Speck],
        };
        let mut calls = 0;
        for &form in forms {
            let chosen = self
                .shown
                .iter()
                .zip(&self.choosers)
                .map(|(shown, chooser)| (shown, shown.copies(chooser, from, form, rank)));
            if chosen.clone().all(|(_, copies)| copies.is_empty()) {
                continue;
            }
            pass.set_pipeline(&self.pipelines.ready(gpu, form, purpose, seen.features));
            pass.set_bind_group(0, &seen.group, &[]);
            pass.set_vertex_buffer(0, entries.slice(..));
            for (shown, copies) in chosen.filter(|(_, copies)| !copies.is_empty()) {
                let list = LISTS.iter().position(|&list| list == (form, rank)).unwrap_or(0);
                let culled = self.culled.as_ref().filter(|_| matches!(purpose, Purpose::Light(_)));
                calls += self.draw_kind(
                    pass,
                    shown,
                    form,
                    copies,
                    culled.map(|culled| (culled, shown.first_draws[list])),
                );
            }
        }
        calls
    }

    /// `culled` is what is left of the copies, with the number of their first draw.
    fn draw_kind(
        &self,
        pass: &mut wgpu::RenderPass,
        shown: &Shown,
        form: Form,
        copies: Range<u32>,
        culled: Option<(&CulledLists, u32)>,
    ) -> usize {
        let (groups, Look { corners, indices, parts, .. }) =
            (&self.groups[shown.groups.clone()], &*shown.look);
        if let Some((culled, _)) = culled {
            pass.set_vertex_buffer(0, culled.items(copies.start));
        }
        let indirect = |number: u32| culled.map(|(culled, first)| culled.draw(first + number));
        let draw_indexed = |pass: &mut wgpu::RenderPass, number, indices| match indirect(number) {
            Some((buffer, offset)) => pass.draw_indexed_indirect(buffer, offset),
            None => pass.draw_indexed(indices, 0, copies.clone()),
        };
        if matches!(form, Form::Wood | Form::Leaves) {
            pass.set_vertex_buffer(1, corners.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            let own = parts.iter().zip(groups).zip(0..).filter(|(((own_form, ..), _), _)| *own_form == form);
            for (((_, indices, _), group), number) in own.clone() {
                pass.set_bind_group(1, group, &[]);
                draw_indexed(pass, number, indices.clone());
            }
            return own.count();
        }
        pass.set_bind_group(1, &groups[parts.len()], &[]);
        match (form, indirect(0)) {
            (Form::Card, _) => {
                pass.set_index_buffer(self.card_indices.slice(..), wgpu::IndexFormat::Uint16);
                draw_indexed(pass, 0, CARDS_OF_A_PAGE);
            }
            (_, Some((buffer, offset))) => pass.draw_indirect(buffer, offset),
            (_, None) => pass.draw(SPECKS_OF_A_PAGE, copies),
        }
        1
    }
}
