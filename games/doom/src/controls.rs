//! The key bindings, and how input becomes each player's `Controls`.

use fusee::{
    console::SettingValues,
    input::{Chord, Chords},
    prelude::*,
};

use crate::{Doom, world::Controls};

pub const SENSITIVITY: Setting<f32> =
    Setting::new("mouse.sensitivity", 1.0, "How fast the mouse turns the view.")
        .range(0.1, 10.0)
        .preference();
pub const ALWAYS_RUN: Setting<bool> =
    Setting::new("always_run", false, "Whether players run unless they hold `run`.").preference();
/// Radians for each count of the mouse.
const MOUSE_SPEED: f32 = 0.0022;
const SLOTS: [(&str, Key); 7] = [
    ("weapon_1", Key::Digit1),
    ("weapon_2", Key::Digit2),
    ("weapon_3", Key::Digit3),
    ("weapon_4", Key::Digit4),
    ("weapon_5", Key::Digit5),
    ("weapon_6", Key::Digit6),
    ("weapon_7", Key::Digit7),
];

pub fn bind(setup: &mut Setup<Doom>) -> Result {
    setup.setting(&SENSITIVITY)?;
    setup.setting(&ALWAYS_RUN)?;
    // Each action's keys for the first player and for the second, and its button on the player's own pad.
    let rows = [
        ("forward", Chords::from(Key::W), Key::Up, None),
        ("back", Key::S.into(), Key::Down, None),
        ("strafe_left", Key::A.into(), Key::Comma, None),
        ("strafe_right", Key::D.into(), Key::Period, None),
        ("left", Key::Z.into(), Key::Left, None),
        ("right", Key::X.into(), Key::Right, None),
        ("fire", MouseButton::Left | Key::Control, Key::RightControl, Some(Pad::RightTrigger)),
        ("use", Key::E | Key::Space, Key::Slash, Some(Pad::South)),
        ("run", Key::Shift.into(), Key::RightShift, Some(Pad::LeftTrigger)),
        ("next_weapon", Key::R.into(), Key::L, Some(Pad::RightShoulder)),
        ("last_weapon", Key::Q.into(), Key::K, Some(Pad::LeftShoulder)),
        ("automap", Key::Tab.into(), Key::M, Some(Pad::Select)),
    ];
    let mut in_play: Vec<_> = rows.iter().map(|row| row.0).chain(SLOTS.map(|slot| slot.0)).collect();
    for (action, first, second, button) in rows {
        let button = button.map(Chord::from);
        setup.input.bind(action, first.into_iter().chain(button.clone()));
        setup.input.player(2).bind(action, [second.into()].into_iter().chain(button));
    }
    for player in [1, 2] {
        setup.input.player(player).bind_axes("move", Axes::left_stick().or(Axes::dpad()));
        setup.input.player(player).bind_axes("look", Axes::right_stick());
        setup.input.player(player).bind("pause", [Pad::Start]);
    }
    for (action, key) in SLOTS {
        setup.input.bind(action, [key]);
    }
    setup.input.bind("quick_save", [Key::F5]);
    setup.input.bind("quick_load", [Key::F9]);
    setup.input.bind("pause", Key::Escape | Key::P | Pad::Start);
    setup.input.bind("start", Key::Enter | Key::NumpadEnter | Pad::Start);
    // Both contexts are always active. Keeping them apart lets one key be bound both in play and in the menus.
    in_play.extend(["move", "look"]);
    setup.input.context("play", &in_play);
    setup.input.context("menus", &["start"]);
    Ok(())
}

/// Turns mouse motion into radians of yaw to the left and of pitch upwards.
pub fn mouse_look(motion: Vec2, settings: &SettingValues) -> Vec2 {
    -motion * MOUSE_SPEED * settings.get(&SENSITIVITY)
}

/// Reads the controls of both players. Someone who plays alone can use the second player's keys too, such as the
/// arrows.
pub fn read(tick: &Tick, players: usize) -> [Controls; 2] {
    let [first, second] = [1, 2].map(|player| tick.input.player(player));
    let mut controls = [&[first, second][..3 - players], &[second]].map(|hands| {
        let pressed = |action: &str| hands.iter().any(|actions| actions.pressed(action));
        let held = |action: &str| pressed(action) || hands.iter().any(|actions| actions.held(action));
        let axes = |action: &str| hands.iter().map(|actions| actions.axes(action)).sum::<Vec2>();
        let between = |less: &str, more: &str| f32::from(held(more)) - f32::from(held(less));
        let (travel, look) =
            (vec2(between("strafe_left", "strafe_right"), between("back", "forward")), axes("look"));
        Controls {
            travel: (travel + axes("move")).clamp(-Vec2::ONE, Vec2::ONE),
            // Squaring the stick's deflection gives finer aim near its middle.
            turn: (Vec2::X * between("right", "left") + look * look.abs() * vec2(-1.5, 1.5))
                .clamp_length_max(1.5),
            run: held("run") != tick.settings.get(&ALWAYS_RUN),
            fire: held("fire"),
            uses: pressed("use"),
            cycle: i32::from(pressed("next_weapon")) - i32::from(pressed("last_weapon")),
            toggles_map: pressed("automap"),
            ..Controls::default()
        }
    });
    controls[0].look = mouse_look(tick.input.mouse_motion(), tick.settings);
    controls[0].slot = (1..).zip(SLOTS).find(|(_, (action, _))| first.pressed(action)).map(|(slot, _)| slot);
    controls[0].cycle -= tick.input.scroll().y.round().clamp(-1.0, 1.0) as i32;
    controls
}
