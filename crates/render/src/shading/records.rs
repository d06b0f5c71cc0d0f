//! The numbers of `records.wgsl`, which describes how a scene is laid out on the GPU.

use crate::resident::packing::{CLUSTER, SLOT_VERTICES};

macro_rules! shared_with_wgsl {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: u32 = $value;)*

        pub fn records_source() -> String {
            let own = [$(format!("const {} = {}u;", stringify!($name), $name)),*].concat();
            own + &format!("const CLUSTER = {CLUSTER}u; const SLOT_VERTICES = {SLOT_VERTICES}u;") + include_str!("records.wgsl")
        }
    };
}

shared_with_wgsl! {
    /// The length of an instance, in pairs of words.
    INSTANCE_PAIRS = 7;

    /// These go beside the address of a copy's record.
    IS_FLIPPED = 1 << 31;
    IS_POSED = 1 << 30;
    HAS_LAST_PLACE = 1 << 29;

    /// These say what the culler does with a batch.
    CULLS_BACKS = 1 << 27;
    CULLS_FRONTS = 1 << 28;
    /// Its vertices end up where the culler cannot tell.
    IS_DISPLACED = 1 << 29;
    /// Only the positions of its vertices count in a shadow map.
    IS_WELDED = 1 << 30;
    CASTS_SHADOW = 1 << 31;

    /// How a draw call finds its slots: from the culler's indices, by its instance, or as the first for every instance.
    BY_INDEX = 0;
    BY_INSTANCE = 1;
    BY_SHADER = 2;
    /// From this vertex on, a draw call lists every corner of whole slots.
    FIRST_SPILLED = 1 << 30;
}
