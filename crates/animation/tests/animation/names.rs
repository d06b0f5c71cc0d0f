use fusee_animation::{Animator, Goal};
use fusee_assets::{Builder, Clip, Keys, Model, ModelPlan, Recipe, Track};
use fusee_base::{Result, Tree};
use fusee_math::{Transform, Vec3};
use serde::{Deserialize, Serialize};

use super::support::*;

/// A model as two exports may order it. Each clip holds both hands at its own X, and two clips share each of two names.
#[derive(Serialize, Deserialize)]
struct Export {
    is_second: bool,
}

impl Recipe for Export {
    type Asset = Model;

    fn build(&self, builder: &mut Builder) -> Result<Model> {
        let mut plan = ModelPlan::default();
        let mut sides = ["left", "right"];
        let mut clips = vec![("Walk", 1.0), ("Run", 2.0), ("Take", 3.0), ("Take", 4.0), ("", 5.0), ("", 6.0)];
        if self.is_second {
            sides.reverse();
            clips.rotate_left(1);
        }
        let hands = sides.map(|side| plan.node(side, None, Transform::IDENTITY));
        (0..2).for_each(|index| _ = plan.morph(format!("{} fist", sides[index]), hands[index]));
        for (name, x) in clips {
            let keys = Keys::linear([(0.0, Vec3::X * x), (1.0, Vec3::X * x + Vec3::Y)]);
            plan.clips.push(Clip::new(name, hands.map(|hand| Track::Position(hand, keys.clone()))));
        }
        plan.build(builder)
    }
}

fn first_export() -> (Clock, Animator) {
    let clock = Clock::default();
    let animator = Animator::new(clock.assets.generate(Export { is_second: false }));
    (clock, animator)
}

fn place(clock: &Clock, animator: &Animator, node: &str) -> Vec3 {
    animator.pose(clock).matrix(&clock.assets.get(animator.model()), node).w_axis.truncate()
}

#[test]
fn names_and_indices_give_the_same_animator() {
    let (mut clock, mut by_name) = first_export();
    let mut by_index = by_name.clone();
    by_name.set_root("right");
    by_index.set_root(Some(1));
    by_name.add_event("Run", 0.2, "step");
    by_index.add_event(1, 0.2, "step");
    for _ in 0..3 {
        let tick = clock.tick(0.1);
        by_name.blend(tick, &[(1.0, "Run"), (0.0, "Walk")], 0.75);
        by_index.blend(tick, &[(1.0, 1), (0.0, 0)], 0.75);
        by_name.layer(1).mask(["left"]).play(String::from("Take"));
        by_index.layer(1).mask([0]).play(2);
        by_name.set_morph(tick, "right fist", 0.5);
        by_index.set_morph(tick, 1, 0.5);
        by_name.set_goal(tick, "left", Goal::Shift(Vec3::Z), 1.0);
        by_index.set_goal(tick, 0, Goal::Shift(Vec3::Z), 1.0);
        assert_eq!(by_name.pose(tick), by_index.pose(tick));
        by_name.advance(tick);
        by_index.advance(tick);
        assert_eq!(by_name, by_index);
    }
    let playing = by_index.playing().unwrap();
    assert_eq!((playing.clip(), playing.clip_name()), (Some(1), Some("Run")));
    assert!(by_index.is_playing("Run") && by_name.is_playing(1) && !by_name.is_playing("Walk"));
    assert_close(place(&clock, &by_index, "left"), [3.0, 0.3, 1.0]);

    by_name.set_root(None);
    by_name.layer(1).mask([]);
    assert_close(place(&clock, &by_name, "right"), [3.0, 0.3, 0.0]);
}

#[test]
fn another_order_means_the_same_clips_nodes_and_morph_targets() {
    for (clip, x) in (0..6).zip([1.0, 2.0, 3.0, 4.0, 5.0, 6.0]) {
        let (mut clock, mut animator) = first_export();
        animator.layer(0).mask([0]).play(clip).fade(0.0);
        animator.add_event(clip, 0.3, "step");
        animator.set_morph(&clock, 0, 0.5);
        animator.set_goal(&clock, 1, Goal::Shift(Vec3::Z), 1.0);
        animator.advance(clock.tick(0.25));

        let mut loaded: Animator = Tree::of(&animator).unwrap().to().unwrap();
        assert_eq!(
            postcard::from_bytes::<Animator>(&postcard::to_allocvec(&animator).unwrap()).unwrap(),
            loaded
        );
        loaded.set_model(clock.assets.generate(Export { is_second: true }));
        for (y, events) in [(0.25, "step"), (0.5, "")] {
            assert_close(place(&clock, &loaded, "left"), [x, y, 0.0]);
            assert_close(place(&clock, &loaded, "right"), Vec3::Z);
            assert_eq!(loaded.pose(&clock).weights, [0.0, 0.5]);
            loaded.advance(clock.tick(0.25));
            assert_eq!(loaded.events().collect::<String>(), events);
        }
        assert_eq!(clock.assets.faults(), [""; 0]);
    }
}

#[test]
fn a_clip_goes_on_when_it_is_asked_for_in_another_way() {
    let (mut clock, mut animator) = first_export();
    animator.play(1).speed(0.5);
    animator.play("Run");
    animator.advance(clock.tick(0.5));
    animator.set_model(clock.assets.generate(Export { is_second: true }));
    animator.play(0);
    animator.advance(clock.tick(0.5));
    assert_close(place(&clock, &animator, "left"), [2.0, 0.5, 0.0]);
    animator.restart("Run").fade(0.0);
    animator.advance(clock.tick(0.1));
    assert_close(place(&clock, &animator, "left"), [2.0, 0.1, 0.0]);
}

#[test]
fn a_save_with_bare_indices_loads() {
    let (mut clock, mut animator) = first_export();
    animator.layer(0).mask([1]).play(1);
    animator.set_root(Some(0));
    animator.add_event(1, 0.5, "step");
    animator.set_morph(&clock, 1, 0.5);
    animator.set_goal(&clock, 1, Goal::Shift(Vec3::Z), 1.0);
    let mut tree = Tree::of(&animator).unwrap();
    tree.at("layers.0.playbacks.0").unwrap().remove("may_continue").unwrap();
    let paths = ["layers.0.playbacks.0.stops.0.1", "layers.0.mask.0", "events.marks.0.clip"];
    for path in paths.into_iter().chain(["overrides.morphs.0.0", "overrides.goals.0.node"]) {
        *tree.at(path).unwrap() = Tree::Integer(1);
    }
    *tree.at("root").unwrap() = Tree::of(&Some(0_usize)).unwrap();
    let mut loaded: Animator = tree.to().unwrap();
    loaded.advance(clock.tick(0.1));
    animator.advance(&clock);
    assert_eq!(loaded, animator);
    let shown = Tree::of(&loaded).unwrap().to_string();
    assert!(
        ["Run", "left", "right", "right fist"].iter().all(|name| shown.contains(&format!("{name:?}"))),
        "{shown}"
    );
}

#[test]
fn each_unknown_name_is_reported_once_with_near_ones() {
    let (mut clock, mut animator) = first_export();
    for _ in 0..3 {
        animator.play("Rnu");
        animator.layer(1).mask("rihgt").play("Wal");
        animator.set_morph(&clock, "fist", 1.0);
        animator.advance(clock.tick(0.1));
    }
    let expected = [
        r#"unknown clip "Rnu" (did you mean "Run"?)"#,
        r#"unknown clip "Wal" (did you mean "Walk"?)"#,
        r#"`mask` was given an unknown node "rihgt" (did you mean "right"?)"#,
        r#"unknown morph target "fist"; the model has "left fist", "right fist""#,
    ];
    let faults = clock.assets.faults();
    assert!(
        faults.len() == 4 && faults.iter().zip(expected).all(|(fault, words)| fault.contains(words)),
        "{faults:?}"
    );
}
