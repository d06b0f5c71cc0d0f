//! The key bindings, and how input becomes each player's `Controls`.

use fusee::{
    console::SettingValues,
    input::{Actions, Chord, Chords},
    prelude::*,
};

use crate::{
    Doom,
    world::{Controls, MOST_PLAYERS},
};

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
/// The actions for which the second player's keys also work in a match.
const SECOND_HAND: [&str; 6] = ["forward", "back", "left", "right", "next_weapon", "last_weapon"];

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
    // These two have no controls. In a match, each machine sets them from its own mouse and settings.
    setup.input.bind_axes("aim", Axes::default());
    setup.input.bind_axes("always_run", Axes::default());
    setup.input.bind("chat", [Key::T]);
    setup.input.bind("scores", [Key::F1]);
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

/// Reads the controls of the players at one screen. Someone who plays alone can use the second player's keys too, such
/// as the arrows.
pub fn read(tick: &Tick, players: usize) -> [Controls; MOST_PLAYERS] {
    let ([first, second], runs) =
        ([1, 2].map(|player| tick.input.player(player)), tick.settings.get(&ALWAYS_RUN));
    let mut controls = [Controls::default(); MOST_PLAYERS];
    controls[0] = of_hands(&[first, second][..3 - players], runs);
    controls[1] = of_hands(&[second], runs);
    controls[0].look = mouse_look(tick.input.mouse_motion(), tick.settings);
    controls[0].cycle -= tick.input.scroll().y.round().clamp(-1.0, 1.0) as i32;
    controls
}

/// Reads the controls of the players in a match. `aims` has each one's `aim` from the tick before.
pub fn read_online(tick: &Tick, aims: &mut [Vec2; MOST_PLAYERS]) -> [Controls; MOST_PLAYERS] {
    let mut controls = [Controls::default(); MOST_PLAYERS];
    for ((player, controls), last_aim) in (1..).zip(&mut controls).zip(aims) {
        let own = tick.players.contains(player).then(|| tick.input.player(player));
        let aim = own.map_or(Vec2::ZERO, |own| own.axes("aim").clamp(-Vec2::ONE, Vec2::ONE));
        let look = wrapped(aim - std::mem::replace(last_aim, aim)) * PI;
        *controls =
            own.map_or(*controls, |own| Controls { look, ..of_hands(&[own], own.held("always_run")) });
    }
    controls
}

/// Turns what only this machine knows into actions. `aim` is the sum of the mouse's turns, in half turns. A sum loses
/// nothing when it comes late, and a guess that it stays the same does not spin a player round.
pub fn share(has_mouse: bool, aim: &mut Vec2, tick: &mut LocalTick) {
    let input = tick.input;
    if has_mouse {
        *aim = wrapped(*aim + mouse_look(input.mouse_motion(), tick.settings) / PI);
        let notches = input.scroll().y.round();
        let by_wheel =
            |action| action == "next_weapon" && notches < 0.0 || action == "last_weapon" && notches > 0.0;
        for action in SECOND_HAND {
            tick.set_action(action, Vec2::X * f32::from(input.player(2).held(action) || by_wheel(action)));
        }
    }
    tick.set_action("aim", *aim);
    tick.set_action("always_run", Vec2::X * f32::from(tick.settings.get(&ALWAYS_RUN)));
}

/// Brings half turns into the range from −1 to 1.
fn wrapped(half_turns: Vec2) -> Vec2 {
    half_turns - 2.0 * (half_turns / 2.0).round()
}

fn of_hands(hands: &[&Actions], always_runs: bool) -> Controls {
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
        look: Vec2::ZERO,
        run: held("run") != always_runs,
        fire: held("fire"),
        uses: pressed("use"),
        slot: (1..).zip(SLOTS).find(|(_, (action, _))| hands[0].pressed(action)).map(|(slot, _)| slot),
        cycle: i32::from(pressed("next_weapon")) - i32::from(pressed("last_weapon")),
        toggles_map: pressed("automap"),
    }
}
