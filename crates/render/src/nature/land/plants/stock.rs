//! What is kept from frame to frame, for as long as stages draw it.

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use fusee_assets::{Asset, AssetId, Handle};
use fusee_draw::Frame;
use fusee_math::Vec3;
use fusee_terrain::{
    Bed, Plant, PlantModel,
    planting::{Figure, FigureOf},
};

use super::{field::Field, look::Look, pool::Pool};
use crate::device::gpu::Gpu;

/// What no frame has drawn for so long is dropped.
const IDLE_FRAMES: u64 = 120;

/// With the frame that last used it.
pub struct Kept<T>(pub T, u64);

pub struct Stock {
    pub pool: Pool,
    pub fields: Vec<Kept<Field>>,
    figures: Vec<Kept<(PlantModel, Handle<Figure>)>>,
    looks: BTreeMap<AssetId, Kept<Rc<Look>>>,
    frame: u64,
    has_new_field: bool,
    has_new_look: bool,
}

impl Stock {
    pub fn new(gpu: &Gpu) -> Self {
        let (fields, figures, looks, frame, has_new_field, has_new_look) = Default::default();
        Self { pool: Pool::new(gpu), fields, figures, looks, frame, has_new_field, has_new_look }
    }

    /// Gives the bytes that it holds on the GPU.
    pub fn end_frame(&mut self) -> u64 {
        // A new field most likely takes the place of one that was just left out, and may need its room.
        let (frame, patience) = (self.frame, if self.has_new_field { 0 } else { IDLE_FRAMES });
        self.fields
            .extract_if(.., |field| field.1 + patience < frame)
            .for_each(|field| field.0.release(&mut self.pool));
        self.figures.retain(|figure| figure.1 + IDLE_FRAMES >= frame);
        self.looks.retain(|_, look| look.1 + IDLE_FRAMES >= frame);
        (self.frame, self.has_new_field, self.has_new_look) = (frame + 1, false, false);
        self.pool.buffer.size() + self.looks.values().map(|look| look.0.figure.bytes() as u64).sum::<u64>()
    }

    /// `None` while it is being made, and if there is nothing to see.
    pub fn look_of(&mut self, gpu: &Gpu, frame: &Frame, model: PlantModel) -> Option<Rc<Look>> {
        let index = self.figures.iter().position(|known| known.0.0 == model).unwrap_or_else(|| {
            self.figures.push(Kept((model, frame.assets.generate(FigureOf(model))), 0));
            self.figures.len() - 1
        });
        let Kept((_, handle), last_used) = &mut self.figures[index];
        *last_used = self.frame;
        let figure = frame.asset(*handle).filter(|figure| !figure.parts.is_empty())?;
        let is_current =
            self.looks.get(&handle.id()).is_some_and(|look| Arc::ptr_eq(&look.0.figure, &figure));
        // Each is megabytes, so a frame uploads one.
        if !is_current && (frame.waits_for_assets || !std::mem::replace(&mut self.has_new_look, true)) {
            self.looks.insert(handle.id(), Kept(Rc::new(Look::new(gpu, figure)), 0));
        }
        let Kept(look, last_used) = self.looks.get_mut(&handle.id())?;
        *last_used = self.frame;
        Some(look.clone())
    }

    /// Each stage of a frame has fields of its own, and goes on with those that were last nearest to its camera.
    pub fn field_of(&mut self, plant: &Plant, bed: &Bed, eye: Vec3) -> usize {
        let free = self.fields.iter().enumerate().filter(|(_, field)| field.1 != self.frame);
        let fitting = free.filter(|(_, field)| field.0.scatterer.is_for(plant, bed));
        let nearest = fitting.min_by_key(|(_, field)| field.0.distance_from(eye).to_bits());
        let index = nearest.map_or(self.fields.len(), |(index, _)| index);
        if index == self.fields.len() {
            self.fields.push(Kept(Field::new(plant, bed), 0));
            self.has_new_field = true;
        }
        self.fields[index].1 = self.frame;
        index
    }
}
