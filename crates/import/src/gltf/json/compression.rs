//! The extensions that compress buffer views and primitives.

use serde::Deserialize;

use super::{Attributes, whole};

#[derive(Default, Deserialize)]
pub struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression")]
    ext: Option<Meshopt>,
    #[serde(rename = "KHR_meshopt_compression")]
    khr: Option<Meshopt>,
}

impl ViewExtensions {
    /// The compressed data, with the index of its buffer, if this build decodes it.
    pub fn meshopt(&self) -> Option<(&Meshopt, usize)> {
        let meshopt = self.khr.as_ref().or(self.ext.as_ref()).filter(|_| cfg!(feature = "meshopt"))?;
        Some((meshopt, meshopt.buffer?))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(not(feature = "meshopt"), allow(dead_code))]
pub struct Meshopt {
    #[serde(deserialize_with = "whole")]
    buffer: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub byte_length: usize,
    #[serde(deserialize_with = "whole")]
    pub byte_stride: usize,
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(not(feature = "draco"), allow(dead_code))]
pub struct Draco {
    #[serde(deserialize_with = "whole")]
    pub buffer_view: Option<usize>,
    /// The ids that attributes have in the compressed data.
    #[serde(deserialize_with = "whole")]
    pub attributes: Attributes,
}
