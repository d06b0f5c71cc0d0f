//! What sets one draw's shader apart from the next. A pipeline is compiled with only the parts that it needs.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use bytemuck::{Pod, Zeroable};

macro_rules! features {
    ($(#[$doc:meta])* $set:ident, $bit:ident: $($name:ident)*) => {
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
        pub struct $set(pub u32);

        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "they only number the constants")]
        enum $bit { $($name),* }

        impl $set {
            $(pub const $name: Self = Self(1 << $bit::$name as u32);)*
            pub const NONE: Self = Self(0);
            pub const ALL: Self = Self(0 $(| Self::$name.0)*);

            /// The same constants, for the shader.
            pub fn wgsl() -> String {
                [$(format!("const {} = {}u;", stringify!($name), Self::$name.0)),*].concat()
            }

            /// Whether it has any of these.
            pub fn has(self, others: Self) -> bool {
                self & others != Self::NONE
            }

            pub fn when(self, condition: bool) -> Self {
                if condition { self } else { Self::NONE }
            }

            pub fn without(self, others: Self) -> Self {
                Self(self.0 & !others.0)
            }
        }

        impl BitOr for $set {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl BitOrAssign for $set {
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }

        impl BitAnd for $set {
            type Output = Self;

            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }
    };
}

features! {
    /// Those of a material and a mesh.
    Features, SurfaceBit:
    UNLIT TEXTURED BUMPED MASKED BLENDED ADDED MULTIPLIED DOUBLE_SIDED INSIDE_OUT
    BIASED LAYER_MAPS SPECULAR_LAYER CLEARCOAT SHEEN TRANSMISSIVE CUSTOM COLORED FLAT_SHADED
    ANISOTROPIC IRIDESCENT TRANSLUCENT DISPERSIVE
    // Shades what is solid within its box, in place of the box.
    DECAL
    // Passes on one normal for each triangle, which draws the same and costs small triangles less.
    FACETED
    // Passes on how far each vertex has moved since the frame before.
    MOTION
    // Is solid, but not among what rays can meet, since its shape changes.
    UNTRACED
    // Does not blend, and yet is not in the prepass, since it uses depth in an unusual way.
    SORTED
    // Asks at run time which of the others apply, and so can stand in for a pipeline that is still compiling.
    GENERAL
}

features! {
    /// Those of a view.
    ViewFeatures, ViewBit:
    SUNLIT SUN_SHADOWS LIGHTS LIGHT_SHADOWS ENVIRONMENT OCCLUDED TRACED FOG SKY CLIPPED MIRROR INSPECTED OVERDRAW
    SOFT_SHADOWS CONTACT_SHADOWS
    // Global illumination has left its light for each pixel of the prepass.
    UPSAMPLED
    // What is drawn after the volumetric fog looks that up by itself.
    VOLUMETRIC
    // Draws only what lies behind the sea's surface, as it shows through the water.
    SUBMERGED
}

impl Features {
    /// The layers that few materials have, and that a general pipeline leaves out to compile sooner.
    pub fn rare() -> Self {
        Self::ANISOTROPIC | Self::IRIDESCENT | Self::TRANSLUCENT | Self::DISPERSIVE
    }
}

impl ViewFeatures {
    /// Those that an unlit material has no use for.
    pub fn lighting() -> Self {
        Self::SUNLIT
            | Self::SUN_SHADOWS
            | Self::LIGHTS
            | Self::LIGHT_SHADOWS
            | Self::ENVIRONMENT
            | Self::SOFT_SHADOWS
            | Self::CONTACT_SHADOWS
            | Self::OCCLUDED
            | Self::TRACED
            | Self::UPSAMPLED
    }
}
