//! Gathers a stage's draws of the same thing, in whatever order the game gave them.

use std::ops::Range;

use fusee_assets::AssetId;
use fusee_draw::lists::StageLists;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GroupKind {
    Mesh,
    Model,
    Posed,
    Decal,
}

/// What the draws of a group share. It finds the group again in the next frame.
pub type GroupKey = (GroupKind, [AssetId; 3]);

pub struct Group {
    pub key: GroupKey,
    /// The index of its first draw, in the stage's list of its kind.
    pub first_draw: usize,
    pub count: usize,
    runs: Range<usize>,
}

#[derive(Default)]
pub struct Groups {
    pub list: Vec<Group>,
    /// Each draw with its index and its instances.
    sorted: Vec<(GroupKey, usize, Range<usize>)>,
}

impl Groups {
    pub fn fill(&mut self, lists: &StageLists) {
        let [meshes, decals] =
            [(GroupKind::Mesh, &lists.draws), (GroupKind::Decal, &lists.decals)].map(|(kind, draws)| {
                draws.iter().map(move |draw| {
                    ((kind, [draw.material.id(), draw.mesh.id(), draw.mesh.id()]), &draw.range)
                })
            });
        let models = lists.models.iter().map(|draw| ((GroupKind::Model, [draw.handle.id(); 3]), &draw.range));
        let posed = lists.posed.iter().map(|draw| {
            ((GroupKind::Posed, [draw.material.id(), draw.mesh.id(), draw.deformation.id()]), &draw.range)
        });
        let draws =
            meshes.enumerate().chain(models.enumerate()).chain(posed.enumerate()).chain(decals.enumerate());
        self.sorted.clear();
        self.sorted.extend(
            draws
                .filter(|(_, (_, run))| !run.is_empty())
                .map(|(index, (key, run))| (key, index, run.clone())),
        );
        self.sorted.sort_unstable_by_key(|&(key, index, _)| (key, index));
        self.list.clear();
        let mut start = 0;
        for draws in self.sorted.chunk_by(|a, b| a.0 == b.0) {
            let count = draws.iter().map(|(.., run)| run.len()).sum();
            self.list.push(Group {
                key: draws[0].0,
                first_draw: draws[0].1,
                count,
                runs: start..start + draws.len(),
            });
            start += draws.len();
        }
    }

    /// The places of a group's copies in the stage's list of instances.
    pub fn places(&self, group: &Group) -> impl Iterator<Item = usize> + Clone {
        self.runs(group).flatten()
    }

    /// The same, as runs of neighbours.
    pub fn runs(&self, group: &Group) -> impl Iterator<Item = Range<usize>> + Clone {
        self.sorted[group.runs.clone()].iter().map(|(.., run)| run.clone())
    }

    /// The same, if they follow each other.
    pub fn only_run(&self, group: &Group) -> Option<Range<usize>> {
        (group.runs.len() == 1).then(|| self.sorted[group.runs.start].2.clone())
    }
}
