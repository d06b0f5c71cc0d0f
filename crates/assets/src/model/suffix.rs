//! The suffixes with which an artist marks a node as a collider or a trigger, or leaves it out.

/// What the end of a node's name asks for, such as `-col` in `Floor-col`. All but `-trigger` are Godot's.
///
/// A suffix has any letter case, and may be followed by a number, as in Blender's `Floor-col.001`. Godot's suffixes may
/// also begin with `_` or `$`.
///
/// ```
/// use fusee::assets::NodeSuffix;
///
/// assert_eq!(NodeSuffix::of("Rock_ConvCol.002"), Some(NodeSuffix::ConvCol));
/// assert_eq!(NodeSuffix::of("Protocol"), None);
/// ```
#[doc(alias = "import_hint")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeSuffix {
    /// `-col`: the mesh is drawn, and its triangles collide.
    Col,
    /// `-colonly`: the mesh is not drawn, and its triangles collide.
    ColOnly,
    /// `-convcol`: the mesh is drawn, and its convex hull collides.
    ConvCol,
    /// `-convcolonly`: the mesh is not drawn, and its convex hull collides.
    ConvColOnly,
    /// `-trigger`: the mesh is not drawn, and its convex hull is a sensor.
    Trigger,
    /// `-noimp`: the node and its descendants are not drawn, do not collide and are not listed.
    NoImp,
}

const WORDS: [(&str, NodeSuffix); 6] = [
    ("col", NodeSuffix::Col),
    ("colonly", NodeSuffix::ColOnly),
    ("convcol", NodeSuffix::ConvCol),
    ("convcolonly", NodeSuffix::ConvColOnly),
    ("trigger", NodeSuffix::Trigger),
    ("noimp", NodeSuffix::NoImp),
];

impl NodeSuffix {
    /// Returns the suffix of a name, if it has one.
    pub fn of(name: &str) -> Option<Self> {
        split(name).map(|(_, suffix, _)| suffix)
    }

    /// Whether the mesh is only there to collide.
    pub fn hides_mesh(self) -> bool {
        matches!(self, Self::ColOnly | Self::ConvColOnly | Self::Trigger)
    }
}

/// Returns the parts of a name that come before and after its suffix.
pub(super) fn around_suffix(name: &str) -> [&str; 2] {
    split(name).map_or([name, ""], |(before, _, after)| [before, after])
}

fn split(name: &str) -> Option<(&str, NodeSuffix, &str)> {
    let unnumbered = name.trim_end_matches(|letter| matches!(letter, '0'..='9' | '.' | '_' | ' '));
    let (before, marked) = unnumbered.split_at(unnumbered.rfind(['-', '_', '$'])?);
    let &(_, suffix) = WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(&marked[1..]))?;
    // `Pistol_Trigger` is a common name for a mesh that must be seen.
    let is_marked = suffix != NodeSuffix::Trigger || marked.starts_with('-');
    is_marked.then_some((before, suffix, &name[unnumbered.len()..]))
}
