use std::cell::Cell;

use serde::{Deserialize, Deserializer, Serialize, de::Error};

/// Levels of branches. Deeper trees could overflow the stack.
const DEEPEST: usize = 32;

/// How a leaf or a whole [`BehaviorTree`] fared in one run. A `bool` converts into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// It is done, or true.
    Success,
    /// It cannot be done, or is false.
    Failure,
    /// It wants to go on in the next run.
    Running,
}

impl From<bool> for Outcome {
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

/// Rules for what to do, with the game's own actions and conditions as leaves.
///
/// Many agents can share one, each with a [`BehaviorState`]. Branches nest 32 deep at most:
/// a file with more is refused, and in a tree made in code the deeper ones fail.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields, bound(deserialize = "Leaf: Deserialize<'de>"))]
pub enum BehaviorTree<Leaf> {
    /// Asks the game.
    Do(Leaf),
    /// Succeeds after so many seconds.
    Wait(f32),
    /// Runs each in turn, until one fails.
    Sequence(#[serde(deserialize_with = "nested")] Vec<Self>),
    /// Tries each in turn, until one succeeds.
    Selector(#[serde(deserialize_with = "nested")] Vec<Self>),
    /// A selector that starts from the first in every run, so that earlier ones break off later ones.
    Priority(#[serde(deserialize_with = "nested")] Vec<Self>),
    /// Runs all at once, until one fails or all have succeeded.
    Parallel(#[serde(deserialize_with = "nested")] Vec<Self>),
    /// Swaps success and failure.
    Invert(#[serde(deserialize_with = "nested")] Box<Self>),
    /// Starts its child again in the run after each success. It fails when that does.
    Repeat {
        /// It succeeds after so many; with `None`, never.
        times: Option<u32>,
        /// What to repeat.
        #[serde(deserialize_with = "nested")]
        child: Box<Self>,
    },
}

/// How far one agent has come in a [`BehaviorTree`]. The default is the start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BehaviorState {
    /// Children or repeats that are done.
    count: u32,
    waited: f64,
    /// Whether it has succeeded, while the rest of a parallel branch goes on.
    is_done: bool,
    #[serde(deserialize_with = "nested_states")]
    children: Vec<Self>,
}

impl<Leaf> BehaviorTree<Leaf> {
    /// Goes on from where `state` is, with `seconds` for waits. Once it succeeds or fails, the next run starts afresh.
    pub fn run(
        &self,
        state: &mut BehaviorState,
        seconds: f32,
        leaf: impl FnMut(&Leaf) -> Outcome,
    ) -> Outcome {
        Run { leaf, seconds: seconds.max(0.0).into() }.node(self, state, 0)
    }

    fn children(&self) -> &[Self] {
        match self {
            Self::Do(_) | Self::Wait(_) => &[],
            Self::Sequence(all) | Self::Selector(all) | Self::Priority(all) | Self::Parallel(all) => all,
            Self::Invert(child) | Self::Repeat { child, .. } => std::slice::from_ref(child),
        }
    }
}

impl BehaviorState {
    /// Goes back to the start, breaking off whatever was running.
    pub fn reset(&mut self) {
        (self.count, self.waited, self.is_done) = (0, 0.0, false);
        self.children.iter_mut().for_each(Self::reset);
    }
}

struct Run<F> {
    leaf: F,
    /// What waits have not used up yet.
    seconds: f64,
}

impl<F> Run<F> {
    fn node<Leaf>(&mut self, tree: &BehaviorTree<Leaf>, state: &mut BehaviorState, depth: usize) -> Outcome
    where
        F: FnMut(&Leaf) -> Outcome,
    {
        if depth >= DEEPEST && !tree.children().is_empty() {
            return Outcome::Failure;
        }
        // The tree may have been edited since the state last saw it.
        state.children.resize_with(tree.children().len(), BehaviorState::default);
        let child = |run: &mut Self, index: usize, state: &mut BehaviorState| {
            run.node(&tree.children()[index], state, depth + 1)
        };
        let outcome = match tree {
            BehaviorTree::Do(leaf) => (self.leaf)(leaf),
            BehaviorTree::Wait(seconds) => self.wait(*seconds, state),
            BehaviorTree::Sequence(_) => self.in_turn(Outcome::Success, state, child),
            BehaviorTree::Selector(_) => self.in_turn(Outcome::Failure, state, child),
            BehaviorTree::Priority(_) => self.by_priority(state, child),
            BehaviorTree::Parallel(_) => self.at_once(state, child),
            BehaviorTree::Repeat { times, .. } => self.repeat(*times, state, child),
            BehaviorTree::Invert(_) => match child(self, 0, &mut state.children[0]) {
                Outcome::Running => Outcome::Running,
                ended => (ended == Outcome::Failure).into(),
            },
        };
        if outcome != Outcome::Running {
            state.reset();
        }
        outcome
    }

    fn wait(&mut self, seconds: f32, state: &mut BehaviorState) -> Outcome {
        let needed = (f64::from(seconds) - state.waited).max(0.0);
        let used = self.seconds.min(needed);
        state.waited += used;
        self.seconds -= used;
        // The length of a tick is rounded, which must not cost one more.
        if needed - used <= state.waited * 1e-6 { Outcome::Success } else { Outcome::Running }
    }

    /// Goes from child to child as long as they give `go_on`.
    fn in_turn(&mut self, go_on: Outcome, state: &mut BehaviorState, child: impl RunChild<Self>) -> Outcome {
        while let Some(next) = state.children.get_mut(state.count as usize) {
            match child(self, state.count as usize, next) {
                outcome if outcome == go_on => state.count += 1,
                outcome => return outcome,
            }
        }
        go_on
    }

    fn by_priority(&mut self, state: &mut BehaviorState, child: impl RunChild<Self>) -> Outcome {
        state.count = 0;
        let outcome = self.in_turn(Outcome::Failure, state, child);
        state.children.iter_mut().skip(state.count as usize + 1).for_each(BehaviorState::reset);
        outcome
    }

    fn at_once(&mut self, state: &mut BehaviorState, child: impl RunChild<Self>) -> Outcome {
        let (seconds, mut least_left) = (self.seconds, self.seconds);
        for (index, next) in state.children.iter_mut().enumerate().filter(|(_, next)| !next.is_done) {
            self.seconds = seconds;
            match child(self, index, next) {
                Outcome::Failure => return Outcome::Failure,
                outcome => next.is_done = outcome == Outcome::Success,
            }
            least_left = least_left.min(self.seconds);
        }
        self.seconds = least_left;
        if state.children.iter().all(|child| child.is_done) { Outcome::Success } else { Outcome::Running }
    }

    fn repeat(
        &mut self,
        times: Option<u32>,
        state: &mut BehaviorState,
        child: impl RunChild<Self>,
    ) -> Outcome {
        let is_enough = |count| times.is_some_and(|times| count >= times);
        if !is_enough(state.count) {
            match child(self, 0, &mut state.children[0]) {
                Outcome::Success => state.count = state.count.saturating_add(1),
                outcome => return outcome,
            }
        }
        if is_enough(state.count) { Outcome::Success } else { Outcome::Running }
    }
}

/// Runs a branch's child, given its place and its state.
trait RunChild<R>: Fn(&mut R, usize, &mut BehaviorState) -> Outcome {}

impl<R, F: Fn(&mut R, usize, &mut BehaviorState) -> Outcome> RunChild<R> for F {}

fn nested<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    nested_within(DEEPEST, deserializer)
}

/// The state of a leaf has a list of children too, so states go a level deeper than trees.
fn nested_states<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<BehaviorState>, D::Error> {
    nested_within(DEEPEST + 1, deserializer)
}

/// Counts levels on the side, since serde cannot hand a depth down and some formats have no limit.
fn nested_within<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    levels: usize,
    deserializer: D,
) -> Result<T, D::Error> {
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            DEPTH.set(self.0);
        }
    }
    let outer = Restore(DEPTH.replace(DEPTH.get() + 1));
    if outer.0 >= levels {
        return Err(D::Error::custom(format!(
            "a behaviour tree may be nested {DEEPEST} deep at most; flatten it"
        )));
    }
    T::deserialize(deserializer)
}
