//! The morph weights and IK goals that a game sets on top of the clips.

use fusee_assets::Model;
use fusee_math::{Moment, Now, Smooth};
use serde::{Deserialize, Serialize};

use crate::{
    Goal, ItemKey, Pose, finite_or_zero,
    mistakes::Mistake,
    reference::{ItemKind, Reference, keep_last},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Overrides {
    morphs: Vec<(Reference, Smooth<f32>)>,
    goals: Vec<HeldGoal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct HeldGoal {
    node: Reference,
    goal: Smooth<Goal>,
    weight: Smooth<f32>,
}

/// Scratch memory for the order in which goals are solved: each one's node, its [`rank`], and its place in the list.
pub(crate) type GoalOrder = Vec<(usize, u8, usize)>;

impl HeldGoal {
    fn mistake<'a>(&'a self, model: &'a Model) -> Option<Mistake<'a>> {
        let Some(node) = self.node.find(ItemKind::Node, model) else {
            return Mistake::unless_found(ItemKind::Node, &self.node, model, "`set_goal`");
        };
        Some(Mistake::Goal { flaw: self.goal.flaw(model, node)?, node: self.node.key() })
    }
}

/// Orders one node's goals, with its position before its rotation.
fn rank(goal: Goal) -> u8 {
    match goal {
        Goal::Shift(_) => 0,
        Goal::Reach { .. } => 1,
        Goal::Aim { .. } => 2,
        Goal::Turn(_) => 3,
    }
}

impl Overrides {
    pub fn set_morph(&mut self, now: Now, morph: ItemKey, weight: Option<f32>) {
        match (self.morphs.iter().position(|held| held.0.is(morph)), weight.map(finite_or_zero)) {
            (Some(index), Some(weight)) => *self.morphs[index].1.edit(&now) = weight,
            (Some(_), None) => self.morphs.retain(|held| !held.0.is(morph)),
            (None, Some(weight)) => self.morphs.push((Reference::new(morph), Smooth::new(weight))),
            (None, None) => {}
        }
    }

    pub fn set_goal(&mut self, now: Now, node: ItemKey, goal: Goal, weight: f32) {
        let found = self.goals.iter().position(|held| rank(*held.goal) == rank(goal) && held.node.is(node));
        let held = match found {
            Some(index) => &mut self.goals[index],
            None => self.goals.push_mut(HeldGoal {
                node: Reference::new(node),
                goal: Smooth::new(goal),
                weight: Smooth::new(0.0),
            }),
        };
        if *held.weight == 0.0 {
            held.goal.teleport(goal);
        } else {
            *held.goal.edit(&now) = goal;
        }
        *held.weight.edit(&now) = finite_or_zero(weight).clamp(0.0, 1.0);
    }

    pub fn clear_goals(&mut self, now: Now) {
        self.goals.iter_mut().for_each(|held| *held.weight.edit(&now) = 0.0);
    }

    /// Binds the references, and merges what was given once by name and once by index. Returns whether there is no
    /// mistake.
    pub fn bind(&mut self, model: &Model) -> bool {
        let mut is_valid = true;
        for (morph, _) in &mut self.morphs {
            is_valid &= morph.bind(ItemKind::Morph, model);
        }
        for held in &mut self.goals {
            is_valid &= held.node.bind(ItemKind::Node, model)
                && held.node.index().is_some_and(|node| held.goal.flaw(model, node).is_none());
        }
        keep_last(&mut self.morphs, |one, other| one.0.is_same(&other.0));
        keep_last(&mut self.goals, |one, other| {
            one.node.is_same(&other.node) && rank(*one.goal) == rank(*other.goal)
        });
        is_valid
    }

    pub fn mistakes<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = Mistake<'a>> {
        let morphs = self.morphs.iter();
        morphs
            .filter_map(|held| Mistake::unless_found(ItemKind::Morph, &held.0, model, "`set_morph`"))
            .chain(self.goals.iter().filter(|held| *held.weight > 0.0).filter_map(|held| held.mistake(model)))
    }

    /// Applies the overrides. Parents' goals are solved first, since they move their children.
    pub fn apply(&self, model: &Model, moment: Moment, pose: &mut Pose, order: &mut GoalOrder) {
        for (morph, weight) in &self.morphs {
            if let Some(morph) = morph.find(ItemKind::Morph, model) {
                pose.weights[morph] = moment.blend(weight);
            }
        }
        order.clear();
        order.extend(self.goals.iter().enumerate().filter_map(|(index, held)| {
            let node = held.node.find(ItemKind::Node, model)?;
            held.goal.flaw(model, node).is_none().then_some((node, rank(*held.goal), index))
        }));
        order.sort_unstable();
        for alike in order.chunk_by(|one, next| (one.0, one.1) == (next.0, next.1)) {
            let (node, _, newest) = alike[alike.len() - 1];
            let held = &self.goals[newest];
            pose.meet(model, node, moment.blend(&held.goal), moment.blend(&held.weight));
        }
    }
}
