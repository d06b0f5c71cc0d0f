//! Validates a plan before anything trusts its numbers.

use std::ops::Range;

use fusee_base::{Context, Result};
use fusee_math::Projection;

use super::{ModelPlan, PlannedPiece};
use crate::{Clip, DeformableMesh, Driven, Light, ModelNode, Skin, Track, limits};

/// The number of joints that an influence can index.
const MOST_JOINTS: usize = 1 << 16;

impl ModelPlan {
    /// Validates the plan, and returns the range of each node's morph targets.
    pub(super) fn check(&self) -> Result<Vec<Range<usize>>> {
        check_nodes(&self.nodes)?;
        let morphs = self.morphs_by_node()?;
        each("skin", &self.skins, |skin| self.check_skin(skin))?;
        each("mesh", &self.meshes, check_mesh)?;
        each("piece", &self.pieces, |piece| self.check_piece(piece, &morphs))?;
        each("light", &self.lights, |held| self.check_node(held.node).and(check_light(&held.light)))?;
        each("sun", &self.suns, |sun| {
            let is_finite = sun.lux.is_finite() && sun.color.to_array().iter().all(|level| level.is_finite());
            self.check_node(sun.node).and(finite("light", is_finite))
        })?;
        each("driver", &self.drivers, |driver| match driver.property {
            Driven::Visibility(node) => self.check_node(node),
            _ => Ok(()),
        })?;
        each("camera", &self.cameras, |held| self.check_node(held.node).and(check_lens(held.projection)))?;
        for (index, clip) in self.clips.iter().enumerate() {
            self.check_clip(clip).about(format_args!("clip {index} {:?}", clip.name))?;
        }
        Ok(morphs)
    }

    fn check_node(&self, node: usize) -> Result {
        in_range("node", node, self.nodes.len())
    }

    fn morphs_by_node(&self) -> Result<Vec<Range<usize>>> {
        let mut ranges = vec![0..0; self.nodes.len()];
        for (index, morph) in self.morphs.iter().enumerate() {
            let sound = self.check_node(morph.node).and(finite("weight", morph.rest.is_finite()));
            sound.about(format_args!("morph target {index}"))?;
            match &mut ranges[morph.node] {
                range if range.start == range.end => *range = index..index + 1,
                range if range.end == index => range.end += 1,
                _ => {
                    let node = morph.node;
                    return Err(
                        format!("the morph targets of node {node} are apart; list them in a row").into()
                    );
                }
            }
        }
        Ok(ranges)
    }

    fn check_skin(&self, skin: &Skin) -> Result {
        if skin.joints.len() > MOST_JOINTS {
            return Err(format!("it is over the limit of {MOST_JOINTS} joints; split it up").into());
        }
        each("joint", &skin.joints, |joint| {
            self.check_node(joint.node).and(finite("inverse bind matrix", joint.inverse_bind.is_finite()))
        })
    }

    fn check_piece(&self, piece: &PlannedPiece, morphs: &[Range<usize>]) -> Result {
        self.check_node(piece.node)?;
        in_range("mesh", piece.mesh, self.meshes.len())?;
        let deformation = &self.meshes[piece.mesh].deformation;
        let (needed, held) = (deformation.targets.len(), morphs[piece.node].len());
        if needed > held {
            return Err(
                format!("its mesh has {needed} morph targets, but its node only {held}; add them").into()
            );
        }
        match (piece.skin, deformation.influences.is_empty()) {
            (None, true) => Ok(()),
            (None, false) => Err("its mesh has influences but it has no skin; give it one".into()),
            (Some(_), true) => Err("it has a skin but its mesh has no influences; give it some".into()),
            (Some(skin), false) => in_range("skin", skin, self.skins.len()),
        }
    }

    fn check_clip(&self, clip: &Clip) -> Result {
        if !(0.0..f32::INFINITY).contains(&clip.seconds) {
            return Err("its length must be finite, and zero or more".into());
        }
        each("track", &clip.tracks, |track| {
            match *track {
                Track::Position(node, _) | Track::Rotation(node, _) | Track::Scale(node, _) => {
                    self.check_node(node)?;
                }
                Track::Weight(morph, _) => in_range("morph target", morph, self.morphs.len())?,
            }
            track.check_keys()
        })
    }
}

fn check_nodes(nodes: &[ModelNode]) -> Result {
    let mut depths: Vec<usize> = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        let name = &node.name;
        let Some(above) = node.parent.map_or(Some(0), |parent| depths.get(parent).copied()) else {
            return Err(
                format!("node {index} {name:?} does not follow its parent; list parents first").into()
            );
        };
        if above == limits::DEPTH {
            return Err(
                format!("nodes are nested over the limit of {above} deep; flatten the hierarchy").into()
            );
        }
        depths.push(above + 1);
        let is_finite = node.rest.position.is_finite()
            && node.rest.rotation.is_finite()
            && node.rest.scale.is_finite()
            && node.shear.is_none_or(|shear| shear.is_finite());
        finite("transform", is_finite).about(format_args!("node {index} {name:?}"))?;
    }
    Ok(())
}

fn check_mesh(DeformableMesh { mesh, deformation }: &DeformableMesh) -> Result {
    mesh.validate()?;
    deformation.validate(mesh.vertices.len())
}

fn check_light(light: &Light) -> Result {
    let [r, g, b, _]: [f32; 4] = bytemuck::cast(light.color);
    let is_finite = light.position.is_finite()
        && [r, g, b, light.candela, light.range].iter().all(|number| number.is_finite())
        && light.cone.is_none_or(|cone| cone.direction.is_finite() && (cone.inner + cone.outer).is_finite());
    finite("position, colour, intensity, range or cone", is_finite)
}

fn check_lens(projection: Projection) -> Result {
    let (Projection::Perspective { fov: size, near: depth }
    | Projection::Orthographic { height: size, far: depth }) = projection;
    finite("projection", size.is_finite() && depth.is_finite())
}

fn each<T>(kind: &str, items: &[T], check: impl Fn(&T) -> Result) -> Result {
    items.iter().enumerate().try_for_each(|(index, item)| check(item).about(format_args!("{kind} {index}")))
}

pub(super) fn in_range(kind: &str, index: usize, count: usize) -> Result {
    if index < count {
        Ok(())
    } else {
        Err(format!("{kind} {index} is used, but there are only {count}").into())
    }
}

fn finite(what: &str, is_finite: bool) -> Result {
    if is_finite { Ok(()) } else { Err(format!("its {what} is not finite").into()) }
}
