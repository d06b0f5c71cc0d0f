use fusee_input::{Axes, Contexts, Control, InputBuffer, Key, Pad};

use crate::Desk;

fn editor() -> Desk {
    Desk::with(|bindings| {
        bindings.bind("back", [Key::S]);
        bindings.bind("crouch", [Key::Control]);
        bindings.bind("save", Key::F5 | (Key::Control + Key::S) | Pad::Start);
        bindings.bind("save_as", [Key::Control + Key::Shift + Key::S]);
        bindings.bind_axes("walk", Axes::arrows());
        bindings.context("edit", &["save", "save_as"]);
        bindings.context("play", &["back", "walk"]);
    })
}

impl Desk {
    fn down(&mut self, keys: &[Key]) -> String {
        keys.iter().for_each(|&key| self.keys(&[(key, true)]));
        self.held()
    }

    fn up(&mut self, key: Key) -> String {
        self.keys(&[(key, false)]);
        self.held()
    }

    fn enter(&mut self, names: &[&str], muted: bool) -> String {
        let mut contexts = Contexts::default();
        contexts.set(names);
        contexts.muted = muted;
        self.bindings.follow(&contexts, &mut self.events);
        self.held()
    }
}

#[test]
fn the_longest_chord_wins_a_press() {
    assert_eq!(editor().down(&[Key::S]), "back");
    assert_eq!(editor().down(&[Key::Control, Key::S]), "crouch save");
    assert_eq!(editor().down(&[Key::RightControl, Key::S]), "save");
    assert_eq!(editor().down(&[Key::RightShift, Key::RightControl, Key::S]), "save_as");
    assert_eq!(editor().down(&[Key::Shift, Key::S]), "back", "a key that is in no chord changes nothing");
    assert_eq!(editor().down(&[Key::S, Key::Control]), "back crouch", "the last key must come last");
}

#[test]
fn the_end_of_a_chord_does_not_start_what_it_beat() {
    let mut desk = editor();
    desk.down(&[Key::Control, Key::S]);
    assert_eq!([desk.up(Key::Control), desk.up(Key::S), desk.down(&[Key::S])], ["", "", "back"]);
}

#[test]
fn a_chord_in_an_inactive_context_beats_nothing() {
    let mut desk = editor();
    desk.enter(&["play"], false);
    assert_eq!(desk.down(&[Key::RightControl, Key::S]), "back");
}

#[test]
fn after_a_change_of_context_buttons_wait_for_a_fresh_press_and_axes_do_not() {
    let mut desk = editor();
    assert_eq!(desk.down(&[Key::S, Key::Left, Key::Control]), "back crouch walk");
    assert_eq!(desk.enter(&["edit"], false), "crouch");
    assert!(desk.input.released("back"));
    assert_eq!(desk.enter(&["play"], false), "crouch walk");
    assert_eq!(desk.enter(&["play"], true), "");
    assert_eq!(desk.down(&[Key::F5]), "");
    assert_eq!(desk.input.pressed_controls().collect::<Vec<_>>(), [Control::Key(Key::F5)]);
    assert_eq!(desk.enter(&["play", "edit"], false), "walk");
}

#[test]
fn a_context_with_a_misspelt_action_is_named() {
    let mut desk = editor();
    desk.bindings.context("play", &["wlak"]);
    let error = desk.bindings.check().unwrap_err().to_string();
    assert!(error.contains("context \"play\": unknown action \"wlak\" (did you mean \"walk\"?)"), "{error}");
}

#[test]
fn a_buffered_press_counts_once_and_for_its_time_at_any_tick_rate() {
    for rate in [30, 60, 120, 1000] {
        let jumps = |ticks_early: u32| {
            let mut buffer = InputBuffer::new(0.1);
            let jumps = |&tick: &u32| {
                buffer.feed(tick == 0, 1.0 / rate as f32);
                tick >= ticks_early && buffer.take()
            };
            (0..rate).filter(jumps).count()
        };
        assert_eq!([0, 1, rate / 10, rate / 10 + 1].map(jumps), [1, 1, 1, 0], "{rate} Hz");
    }
}
