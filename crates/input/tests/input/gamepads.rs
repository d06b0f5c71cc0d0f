use fusee_input::{Axes, DeadZones, InputEvent, Key, Pad, PadEvent, PadId, Stick};
use fusee_math::{Random, Vec2, vec2};

use crate::Desk;

const STEP: f32 = 1.0 / 64.0;

/// A game for two, and pads 0 and 1, which are of one make.
fn couch() -> Desk {
    let mut desk = Desk::with(|bindings| {
        for player in [1, 2] {
            bindings.player(player).bind("fire", Pad::South | Pad::RightTrigger);
            bindings.player(player).bind_axes("move", Axes::wasd_or_left_stick());
        }
        bindings.bind("left", [Pad::RightStickLeft]);
    });
    desk.plug(0, "twin", "a");
    desk.plug(1, "twin", "b");
    desk.tick();
    desk
}

impl Desk {
    fn pad(&mut self, id: usize, event: PadEvent) {
        self.gamepads.receive(PadId(id), event, &mut self.bindings, &mut self.events);
    }

    fn plug(&mut self, id: usize, model: &str, unit: &str) {
        self.pad(id, PadEvent::Connected { model: model.into(), unit: unit.into() });
    }

    fn click(&mut self, id: usize) {
        [1.0, 0.0].into_iter().for_each(|value| self.pad(id, PadEvent::Button(Pad::North, value)));
    }

    fn lean(&mut self, stick: Stick, to: Vec2) {
        self.pad(0, PadEvent::StickX(stick, to.x));
        self.pad(0, PadEvent::StickY(stick, to.y));
    }

    fn seats(&self) -> [Option<usize>; 2] {
        [1, 2].map(|player| self.gamepads.of_player(player).map(|id| id.0))
    }
}

#[test]
fn the_dead_zone_is_round_and_the_rest_is_stretched() {
    let (mut desk, mut random) = (couch(), Random::new(1));
    for dead_zone in [0.0, 0.2, 0.5] {
        let zones = DeadZones { stick: dead_zone, ..DeadZones::USUAL };
        desk.gamepads.configure(zones, false, &mut desk.bindings, &mut desk.events);
        for _ in 0..2000 {
            let raw = vec2(random.range(-1.0..1.0), random.range(-1.0..1.0));
            desk.lean(Stick::Left, raw);
            // On its way the stick may pass through the middle, which takes a tick to see.
            desk.tick();
            let seen = desk.tick().axes("move");
            let expected =
                raw / raw.length() * ((raw.length() - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0);
            assert!(seen.distance(expected) < 1.5 * STEP && seen.length() <= 1.0 + 1e-6, "{raw}: {seen}");
            assert!(raw.length() > dead_zone || seen == Vec2::ZERO, "{raw}: {seen}");
        }
    }
}

#[test]
fn the_ends_of_a_stick_are_exact_and_nonsense_is_at_rest() {
    let mut desk = couch();
    for (x, expected) in [(0.99, 63.0 * STEP), (1.0, 1.0), (f32::NEG_INFINITY, -1.0), (f32::NAN, 0.0)] {
        desk.lean(Stick::Left, vec2(x, 0.0));
        assert_eq!(desk.tick().axes("move"), vec2(expected, 0.0));
    }
}

#[test]
fn noise_makes_no_events_and_a_sweep_between_two_ticks_makes_one() {
    let (mut desk, mut random) = (couch(), Random::new(2));
    for middle in [0.0, 0.2, 0.6, 0.606, 1.0] {
        for round in 0..1000 {
            desk.lean(Stick::Left, vec2(middle + random.range(-0.003..0.003), random.range(-0.003..0.003)));
            assert!(round < 100 || desk.events.is_empty(), "{middle}: {:?}", desk.events);
            desk.tick();
        }
    }
    (0..300).for_each(|step| desk.lean(Stick::Left, vec2(1.0 - step as f32 / 1000.0, 0.0)));
    assert_eq!(desk.events.len(), 1);
}

#[test]
fn a_stick_and_a_key_push_no_harder_than_one() {
    let mut desk = couch();
    desk.lean(Stick::Left, vec2(0.6, 0.0));
    assert_eq!(desk.tick().axis("move"), 0.5);
    desk.keys(&[(Key::D, true)]);
    assert_eq!(desk.tick().axis("move"), 1.0);
}

#[test]
fn a_trigger_is_analog_and_a_stick_as_a_button_does_not_chatter() {
    let mut desk = couch();
    let pulls = [0.05, 0.55, 1.0, 0.0].map(|pull| {
        desk.pad(1, PadEvent::Button(Pad::RightTrigger, pull));
        desk.tick().player(2).axis("fire")
    });
    assert_eq!(pulls, [0.0, 0.5, 1.0, 0.0]);
    let leans = [0.55, 0.62, 0.55, 0.62, 0.4].map(|lean| {
        desk.lean(Stick::Right, vec2(-lean, 0.0));
        (desk.tick().held("left"), desk.input.held(Pad::RightStickLeft))
    });
    assert_eq!(leans, [false, true, true, true, false].map(|held| (held, held)));
}

#[test]
fn identical_pads_return_to_their_players_in_any_order() {
    let mut desk = couch();
    desk.pad(0, PadEvent::Disconnected);
    desk.pad(1, PadEvent::Disconnected);
    desk.plug(0, "twin", "b");
    assert_eq!(desk.seats(), [None, Some(0)], "by its serial number, though it has the other's id");
    desk.plug(1, "twin", "a");
    desk.pad(0, PadEvent::Disconnected);
    desk.pad(1, PadEvent::Disconnected);
    desk.plug(0, "twin", "");
    assert_eq!(desk.seats(), [None, Some(0)], "by its id");
    desk.plug(7, "twin", "another port");
    assert_eq!(desk.seats(), [Some(7), Some(0)], "by its make");
}

#[test]
fn a_spare_pad_works_menus_and_replaces_only_one_that_is_gone_or_unused() {
    let mut desk = couch();
    desk.click(0);
    desk.plug(2, "other", "");
    assert_eq!(desk.seats(), [Some(0), Some(1)]);
    desk.click(2);
    assert_eq!(desk.seats(), [Some(0), Some(2)]);
    desk.pad(1, PadEvent::Button(Pad::South, 1.0));
    let input = desk.tick();
    assert!(input.pressed(Pad::South) && !input.held("fire") && !input.player(2).held("fire"));

    desk.pad(0, PadEvent::Disconnected);
    desk.plug(3, "a third make", "");
    assert_eq!(desk.seats(), [None, Some(2)], "the seat is kept for its pad");
    desk.click(3);
    assert_eq!(desk.events[0], InputEvent::PadDisconnected(1));
    assert!(desk.seats() == [Some(3), Some(2)] && desk.tick().has_pad(1));
}
