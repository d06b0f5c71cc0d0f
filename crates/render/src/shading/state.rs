//! What takes a pipeline of its own in drawing meshes.

use fusee_assets::{DepthTest, Topology};
use wgpu::{BlendComponent, BlendFactor, BlendState, CompareFunction};

use crate::{
    device::pipeline::{
        ADDING, FINISH_FORMAT, LIGHT, PREPASS_FORMAT, SILHOUETTE_SAMPLES, Variant, depth_state,
    },
    features::{Features, ViewFeatures},
};

const MULTIPLYING: BlendState = BlendState {
    color: BlendComponent { src_factor: BlendFactor::Dst, ..BlendComponent::REPLACE },
    alpha: BlendComponent::OVER,
};

/// What a pass wants of what it draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Shadow,
    /// Depth alone, as the camera sees it.
    Depth,
    /// The same with [`SILHOUETTE_SAMPLES`], for outlines.
    Silhouette,
    /// Depth with normals and motion, which only meshes have.
    Prepass,
    /// The same with the finish of their materials, for global illumination.
    Finish,
    /// With so many samples.
    Light(u32),
    Glow(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DrawState {
    pub features: Features,
    pub view: ViewFeatures,
    pub topology: Topology,
    pub depth_test: DepthTest,
    pub writes_depth: bool,
}

impl DrawState {
    /// One that can draw any triangles of the engine's own shader that blend in this way.
    pub fn general(blending: Features) -> Self {
        let never = Features::CUSTOM
            | Features::rare()
            | Features::DECAL
            | Features::MULTIPLIED
            | Features::FLAT_SHADED
            | Features::FACETED
            | Features::MOTION
            | Features::UNTRACED
            | Features::SORTED
            | Features::BLENDED
            | Features::ADDED;
        Self {
            features: Features::ALL.without(never) | blending,
            view: ViewFeatures::ALL.without(ViewFeatures::OVERDRAW | ViewFeatures::SUBMERGED),
            topology: Topology::Triangles,
            depth_test: DepthTest::Nearer,
            writes_depth: blending == Features::NONE,
        }
    }

    /// The general state that draws the same, if there is one.
    pub fn generalised(self, purpose: Purpose) -> Option<Self> {
        let own = Self { features: self.features.without(Features::FACETED | Features::UNTRACED), ..self }
            .narrowed(purpose);
        let general = Self::general(self.features & (Features::BLENDED | Features::ADDED)).narrowed(purpose);
        (general == Self { features: own.features | general.features, view: own.view | general.view, ..own })
            .then_some(general)
    }

    /// Without the features that make no difference to a purpose, so that more draws share a pipeline.
    pub fn narrowed(self, purpose: Purpose) -> Self {
        let has = |features| self.features.has(features);
        let of_shape = Features::DOUBLE_SIDED
            | Features::INSIDE_OUT
            | Features::CUSTOM
            | Features::MASKED
            | Features::DECAL
            | Features::GENERAL;
        let of_color = Features::TEXTURED
            | Features::COLORED
            | (Features::BUMPED | Features::FLAT_SHADED).when(has(Features::CUSTOM));
        let of_depth = of_shape | of_color.when(has(Features::MASKED));
        let of_covering = Features::BLENDED | Features::ADDED | Features::TRANSMISSIVE;
        let is_unlit = has(Features::UNLIT) && !has(Features::GENERAL);
        let (features, view) = match purpose {
            Purpose::Light(_) => (
                Features::ALL.without(Features::UNTRACED),
                ViewFeatures::ALL.without(ViewFeatures::lighting().when(is_unlit)),
            ),
            Purpose::Glow(_) => (
                of_shape | of_color | of_covering | Features::BIASED,
                ViewFeatures::FOG | ViewFeatures::SKY | ViewFeatures::VOLUMETRIC,
            ),
            Purpose::Depth | Purpose::Silhouette | Purpose::Prepass => (
                of_depth | Features::BIASED | Features::FLAT_SHADED,
                ViewFeatures::CLIPPED.when(purpose == Purpose::Prepass),
            ),
            Purpose::Finish => {
                let of_light = of_covering
                    | Features::SPECULAR_LAYER
                    | Features::SHEEN
                    | Features::rare().without(Features::ANISOTROPIC)
                    | Features::FACETED
                    | Features::UNLIT;
                (Features::ALL.without(of_light), ViewFeatures::CLIPPED)
            }
            Purpose::Shadow => (of_depth, ViewFeatures::NONE),
        };
        Self { features: self.features & features, view: self.view & view, ..self }
    }

    /// Whether its depth is the same with any material of this state.
    pub fn has_plain_depth(self) -> bool {
        !self.features.has(Features::MASKED | Features::CUSTOM | Features::BIASED)
    }

    pub fn variant(self, purpose: Purpose) -> Variant {
        let has = |features| self.features.has(features);
        let is_submerged = self.view.has(ViewFeatures::SUBMERGED);
        let compare = match self.depth_test {
            _ if purpose == Purpose::Silhouette => CompareFunction::GreaterEqual,
            _ if is_submerged => CompareFunction::Less,
            DepthTest::Nearer => CompareFunction::GreaterEqual,
            DepthTest::Further => CompareFunction::Less,
            DepthTest::Always => CompareFunction::Always,
        };
        let writes_depth = self.writes_depth && !is_submerged && !matches!(purpose, Purpose::Glow(_));
        let mut depth = depth_state(compare, writes_depth || purpose == Purpose::Silhouette);
        if purpose == Purpose::Shadow && self.topology == Topology::Triangles {
            depth.bias.slope_scale = -1.5;
        }
        let blend = match purpose {
            Purpose::Prepass | Purpose::Finish => None,
            Purpose::Light(_) if self.view.has(ViewFeatures::OVERDRAW) => Some(ADDING),
            Purpose::Light(_) if !has(Features::BLENDED) => None,
            Purpose::Light(_) if has(Features::MULTIPLIED) => Some(MULTIPLYING),
            Purpose::Light(_) if has(Features::ADDED) => Some(ADDING),
            _ => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        };
        let (fragment, formats, samples) = match purpose {
            Purpose::Light(samples) => (Some("shade_mesh"), vec![LIGHT], samples),
            Purpose::Glow(samples) => (Some("mesh_glow"), vec![LIGHT], samples),
            Purpose::Prepass => (Some("mesh_prepass"), vec![PREPASS_FORMAT], 1),
            Purpose::Finish => (Some("mesh_finish"), vec![PREPASS_FORMAT, FINISH_FORMAT], 1),
            Purpose::Shadow | Purpose::Depth => (has(Features::MASKED).then_some("cut_holes"), Vec::new(), 1),
            Purpose::Silhouette => {
                (has(Features::MASKED).then_some("cut_holes"), Vec::new(), SILHOUETTE_SAMPLES)
            }
        };
        let culled_face = if has(Features::INSIDE_OUT) { wgpu::Face::Front } else { wgpu::Face::Back };
        let primitive = wgpu::PrimitiveState {
            topology: match self.topology {
                Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                Topology::Points => wgpu::PrimitiveTopology::PointList,
            },
            cull_mode: (!has(Features::DOUBLE_SIDED)).then_some(culled_face),
            ..Default::default()
        };
        let features =
            self.features | Features::MOTION.when(matches!(purpose, Purpose::Prepass | Purpose::Finish));
        let constants = vec![("FEATURES", f64::from(features.0)), ("VIEW_FEATURES", f64::from(self.view.0))];
        Variant {
            vertex: "place_vertex",
            fragment,
            constants,
            buffers: &[],
            primitive,
            depth: Some(depth),
            blend,
            formats,
            samples,
        }
    }
}
