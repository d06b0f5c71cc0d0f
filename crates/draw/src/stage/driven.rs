//! Draws a model that has suns, or whose clips also animate its visibility, materials or lights.

use std::mem::take;

use fusee_assets::{Handle, Instance, Material, Model};

use super::{Stage, posing::PoseBatch};
use crate::lists::PosedDraw;

/// Scratch memory that is kept from frame to frame, to avoid allocating.
#[derive(Default)]
struct Scratch {
    visible: Vec<bool>,
    /// Each driven material, with its copy for the current instance.
    materials: Vec<(Handle<Material>, Handle<Material>)>,
}

impl Stage<'_> {
    /// Draws one instance in the pose of the batch's mixer. It shares no draw call with others, since its materials differ.
    pub(super) fn draw_driven(&mut self, model: &Model, batch: &mut PoseBatch, instance: Instance) {
        let (rig, Scratch { mut visible, mut materials }) = (&model.rig, take(self.frame.local()));
        batch.add_pieces(model, rig.all_pieces(), instance, self.lod_chooser());
        PoseBatch::move_poses(
            std::slice::from_mut(batch),
            &mut self.frame.stages[self.index],
            &self.frame.jobs,
        );
        let weights = &batch.mixer.pose.weights;
        rig.visibility_in(weights, &mut visible);
        let is_shown = |node: usize| visible[node] && rig.nodes()[node].drawn;

        materials.clear();
        let chosen = rig
            .all_pieces()
            .iter()
            .zip(&batch.pieces)
            .filter_map(|(piece, posed)| Some((piece, posed.as_ref()?)));
        for (piece, posed) in chosen.filter(|(piece, _)| is_shown(piece.node)) {
            let mut material = piece.material;
            if let Some(&(_, copy)) = materials.iter().find(|(driven, _)| *driven == material) {
                material = copy;
            } else if rig.drives(material)
                && let Some(at_rest) = self.frame.asset(material)
            {
                material = self.frame.material(rig.material_in(weights, material, Material::clone(&at_rest)));
                materials.push((piece.material, material));
            }
            match piece.deformation {
                Some(deformation) => {
                    let draw = PosedDraw { mesh: piece.mesh, deformation, material, range: 0..0 };
                    self.push_deformed(draw, [posed].into_iter());
                }
                None => self.mesh(piece.mesh, material, posed.instance),
            }
        }
        for held in rig.all_lights().iter().filter(|held| is_shown(held.node)) {
            let light = rig.light_in(weights, held.node, held.light.transformed(batch.nodes[held.node]));
            self.light(light.transformed(instance.matrix()));
        }
        let suns = rig.suns().iter().filter(|sun| is_shown(sun.node));
        self.model_suns(suns.map(|sun| rig.sun_in(weights, *sun)), &batch.nodes, instance);
        *self.frame.local() = Scratch { visible, materials };
    }
}
