use fusee_math::{BehaviorState, BehaviorTree, BehaviorTree::*, Outcome};

/// Runs once for each word. A leaf succeeds if the word has its letter, and runs if it has the capital.
/// The log has the leaves that were asked, and then `+`, `-` or `.` for the outcome.
fn log(tree: &BehaviorTree<char>, words: &str) -> String {
    let (mut state, mut log) = (BehaviorState::default(), String::new());
    for word in words.split(' ') {
        let outcome = tree.run(&mut state, 0.25, |&leaf| {
            log.push(leaf);
            if word.contains(leaf.to_ascii_uppercase()) {
                Outcome::Running
            } else {
                word.contains(leaf).into()
            }
        });
        log.push(['+', '-', '.'][outcome as usize]);
        state = postcard::from_bytes(&postcard::to_allocvec(&state).unwrap()).unwrap();
    }
    log
}

#[test]
fn branches_go_on_where_they_were_and_start_afresh_when_done() {
    let leaves = || vec![Do('a'), Do('b'), Do('c')];
    assert_eq!(log(&Sequence(leaves()), "aB B bc a"), "ab.b.bc+ab-");
    assert_eq!(log(&Selector(leaves()), "B aB c _"), "ab.b.bc+abc-");
    assert_eq!(log(&Priority(leaves()), "B aB _"), "ab.a+abc-");
    assert_eq!(log(&Parallel(leaves()), "aBC Bc b Ac"), "abc.bc.b+ab-");
    assert_eq!(log(&Invert(Do('a').into()), "a A _"), "a-a.a+");
    let empty = [Sequence(vec![]), Selector(vec![]), Priority(vec![]), Parallel(vec![])];
    assert_eq!(empty.map(|tree| log(&tree, "")), ["+", "-", "-", "+"]);
}

#[test]
fn repeats_take_one_turn_in_each_run() {
    let repeat = |times| Repeat { times, child: Do('a').into() };
    assert_eq!(log(&repeat(Some(2)), "a A a a _ a"), "a.a.a+a.a-a.");
    assert_eq!([log(&repeat(Some(0)), "a"), log(&repeat(None), "a a a")], ["+", "a.a.a."]);
}

#[test]
fn waits_share_out_the_time_and_start_again_if_broken_off() {
    assert_eq!(log(&Sequence(vec![Wait(0.375), Wait(0.375)]), "_ _ _"), "..+");
    assert_eq!(log(&Parallel(vec![Wait(0.5), Wait(0.5)]), "_ _"), ".+");
    assert_eq!(log(&Priority(vec![Do('a'), Wait(0.5)]), "_ A _ _"), "a.a.a.a+");
    assert_eq!([f32::NAN, -1.0, f32::INFINITY].map(|seconds| log(&Wait(seconds), "_")), ["+", "+", "."]);
    for rate in [30, 50, 60, 100, 144] {
        let mut state = BehaviorState::default();
        let is_done = |_: &u32| {
            Wait::<()>(3.0).run(&mut state, 1.0 / rate as f32, |_| Outcome::Failure) == Outcome::Success
        };
        assert_eq!((1..1000).find(is_done), Some(3 * rate));
    }
}

#[test]
fn a_state_fits_a_tree_that_was_edited() {
    let mut state = BehaviorState::default();
    Sequence(vec![Do(()), Do(()), Wait(9.0)]).run(&mut state, 1.0, |_| Outcome::Success);
    assert_eq!(Sequence(vec![Do(())]).run(&mut state, 1.0, |_| Outcome::Running), Outcome::Success);
}

#[test]
fn trees_nest_32_deep_and_no_more() {
    let nest = |depth| (0..depth).fold(Do('a'), |tree, _| Sequence(vec![tree]));
    let read = |bytes: &[u8]| postcard::from_bytes::<BehaviorTree<char>>(bytes).ok();
    assert_eq!([log(&nest(32), "a"), log(&nest(33), "a")], ["a+", "-"]);
    assert_eq!(
        [33, 32].map(|depth| read(&postcard::to_allocvec(&nest(depth)).unwrap())),
        [None, Some(nest(32))]
    );
    let invert = postcard::to_allocvec(&Invert(Do('a').into())).unwrap()[0];
    assert_eq!(read(&vec![invert; 1_000_000]), None);
}
