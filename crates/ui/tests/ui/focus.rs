use fusee_input::{InputEvent, Key, Pad};
use fusee_ui::Feedback;

use crate::support::Menu;

fn grid() -> Menu<Vec<u32>> {
    Menu::new(Vec::new(), |ui, clicked| {
        for row in 0..3 {
            ui.row(|ui| {
                for number in 3 * row + 1..=3 * row + 3 {
                    clicked.extend(ui.enabled(number != 6).width(80.0).button(number).then_some(number));
                }
            });
        }
    })
}

#[test]
fn keys_and_pads_move_by_place_past_what_is_disabled() {
    let mut menu = grid();
    assert_eq!(menu.focus(), "1");
    assert_eq!(menu.tap(Key::Right).tap(Pad::LeftStickRight).tap(Pad::Right).focus(), "3");
    assert_eq!(menu.tap(Pad::Down).focus(), "5");
    assert_eq!(menu.tap(Key::Down).tap(Key::Right).tap(Key::Down).focus(), "3", "it wraps");
    assert_eq!(menu.tap(Key::Tab).tap(Key::Tab).tap(Key::Tab).focus(), "7");
    assert_eq!(menu.press(Key::Shift).tap(Key::Tab).focus(), "5");
    assert_eq!(menu.tap(Pad::South).click("6", 0.5).click("8", 0.5).tap(Key::Space).data, [5, 8, 8]);
}

#[test]
fn a_held_key_repeats_and_stops_at_the_end() {
    let mut menu = grid();
    menu.press(Key::Down);
    assert_eq!(menu.ui.feedback(&menu.step), Some(Feedback::Moved));
    assert_eq!((menu.wait(23).focus().to_owned(), menu.ui.feedback(&menu.step)), ("4".into(), None));
    assert_eq!(menu.wait(1).focus(), "7");
    assert_eq!(menu.wait(61).focus(), "7");
    assert_eq!(menu.release(Key::Down).press(Key::Enter).wait(100).data, [7]);
}

#[test]
fn the_key_that_opens_a_menu_does_nothing_in_it() {
    let mut menu = grid();
    menu.tap(Key::Down).skip(&[]);
    menu.tick(&[InputEvent::Pressed(Key::Enter.into())]).wait(3);
    assert_eq!((menu.data.len(), menu.focus()), (0, "1"));
}

#[test]
fn a_dialog_takes_all_input_and_gives_the_focus_back() {
    let mut menu = Menu::new((false, 0), |ui, (is_open, behind)| {
        *behind += u32::from(ui.back()) + u32::from(ui.width(1000.0).button("Play"));
        *is_open |= ui.button("Quit");
        if *is_open {
            *is_open = !ui.dialog(|ui| ui.button("Yes") | ui.focused().button("No") | ui.back());
        }
    });
    assert_eq!(menu.tap(Key::Down).tap(Key::Enter).focus(), "No");
    assert_eq!(menu.click("Play", 0.01).tap(Key::Up).tap(Key::Up).focus(), "No");
    assert_eq!((menu.tap(Pad::East).data, menu.focus()), ((false, 0), "Quit"));
    assert_eq!(menu.tap(Key::Escape).data, (false, 1));
}

#[test]
fn the_focus_stays_on_a_button_that_is_renamed_and_leaves_one_that_is_disabled() {
    let mut menu = Menu::new(2, |ui, coins| {
        ui.button("Talk");
        *coins -= u32::from(ui.enabled(*coins > 0).button(format_args!("Pay {coins}")));
        ui.button("Leave");
    });
    assert_eq!(menu.tap(Key::Down).tap(Key::Enter).focus(), "Pay 1");
    assert_eq!(menu.tap(Key::Enter).focus(), "Leave");
}

#[test]
fn showing_again_in_a_tick_answers_nothing_twice() {
    let mut menu = grid();
    assert_eq!(menu.press(Key::Down).show().press(Key::Enter).show().data, [4]);
    assert_eq!(menu.ui.feedback(&menu.step), Some(Feedback::Clicked));
    menu.ui.hide();
    assert_eq!(menu.quads(), 0);
}
