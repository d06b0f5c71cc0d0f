use fusee_input::{
    Axes, BindingSlot, Chord, Contexts, Control, Device, Key, Keymap, MouseButton, Pad, Rebinding,
};

use crate::Desk;

fn shooter() -> Desk {
    Desk::with(|bindings| {
        bindings.bind("fire", Key::Space | MouseButton::Left | Pad::South);
        bindings.bind("strafe_left", [Key::Q]);
        bindings.bind("accept", [Key::Enter]);
        bindings.player(2).bind("fire", [Pad::West]);
        bindings.player(2).bind_axes("move", Axes::arrows());
        bindings.context("play", &["fire", "strafe_left", "move"]);
        bindings.context("menu", &["accept"]);
    })
}

impl Desk {
    fn slot(&self, key: &str) -> BindingSlot {
        self.bindings.keymap().slots().find(|slot| slot.setting() == format!("input.{key}")).unwrap().clone()
    }

    fn plan(&self, key: &str, control: impl Into<Chord>) -> Vec<String> {
        let changes = self.bindings.plan(&Rebinding::To(self.slot(key), control.into())).unwrap();
        changes.iter().map(|(slot, text)| format!("{} = {text}", &slot.setting()["input.".len()..])).collect()
    }
}

#[test]
fn slots_have_titles_and_labels_for_players() {
    let desk = shooter();
    let describe =
        |key| format!("{}: {}", desk.slot(key).title(), desk.bindings.keymap().label(&desk.slot(key)));
    assert_eq!(
        ["keys.fire", "pad.fire", "pad.strafe_left", "keys2.move.up"].map(describe),
        ["Fire: Space, Mouse Left", "Fire: Pad South", "Strafe left: ", "Move up: Up"]
    );
    assert_eq!(desk.bindings.keymap().slots().count(), 2 * (4 + 4));
}

#[test]
fn every_control_has_a_name_of_its_own() {
    assert!(Control::all().all(|control| control.name().to_uppercase().parse().ok() == Some(control)));
}

#[test]
fn a_rebound_action_lets_go_of_its_old_key() {
    let mut desk = shooter();
    desk.keys(&[(Key::Space, true)]);
    assert_eq!(desk.held(), "fire");
    let slot = desk.slot("keys.fire");
    desk.bindings.rebind(&slot, " Alt + F ,x").unwrap();
    desk.bindings.follow(&Contexts::default(), &mut desk.events);
    assert_eq!((&*desk.held(), &*desk.bindings.keymap().text(&slot)), ("", "alt+f, x"));
    desk.keys(&[(Key::Alt, true), (Key::F, true)]);
    assert_eq!(desk.held(), "fire");
    assert_eq!(desk.bindings.plan(&Rebinding::Reset).unwrap(), [(slot, "default".to_owned())]);
}

#[test]
fn a_control_leaves_the_slots_that_it_would_clash_with() {
    let desk = shooter();
    assert_eq!(
        desk.plan("keys.strafe_left", Key::Space),
        ["keys.fire = mouse_left", "keys.strafe_left = space"]
    );
    assert_eq!(desk.plan("keys.strafe_left", Key::Up), ["keys2.move.up = q", "keys.strafe_left = up"]);
    assert_eq!(desk.plan("keys.fire", Key::Enter), ["keys.fire = enter"], "it is in another context");
    assert_eq!(desk.plan("pad.fire", Pad::West), ["pad.fire = pad_west"], "it is on another pad");
    assert!(desk.bindings.plan(&Rebinding::To(desk.slot("pad.fire"), Key::A.into())).is_err());
}

#[test]
fn bad_text_names_its_fault() {
    for (text, expected) in [
        ("spcae", "unknown key or button \"spcae\" (did you mean \"space\"?)"),
        ("a,,b", "unknown key or button \"\""),
        ("control+", "unknown key or button \"\""),
        ("pad_south", "pad_south is not on the keyboard or the mouse"),
        (&"a+".repeat(100_000), "over 64 controls"),
    ] {
        let error = Keymap::parse(text, Device::Keys).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
