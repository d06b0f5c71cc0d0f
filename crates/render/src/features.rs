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
    // Passes on one normal for each triangle, which draws the same and costs small triangles less.
    FACETED
    // Passes on how far each vertex has moved since the frame before.
    MOTION
    // Asks at run time which of the others apply, and so can stand in for a pipeline that is still compiling.
    GENERAL
}

features! {
    /// Those of a view.
    ViewFeatures, ViewBit:
    SUNLIT SUN_SHADOWS LIGHTS LIGHT_SHADOWS ENVIRONMENT OCCLUDED FOG SKY CLIPPED MIRROR INSPECTED OVERDRAW
}

impl ViewFeatures {
    /// Those that an unlit material has no use for.
    pub fn lighting() -> Self {
        Self::SUNLIT
            | Self::SUN_SHADOWS
            | Self::LIGHTS
            | Self::LIGHT_SHADOWS
            | Self::ENVIRONMENT
            | Self::OCCLUDED
    }
}
