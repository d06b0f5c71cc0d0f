use fusee_input::{InputEvent, Key, MouseButton};
use fusee_math::{Vec2, vec2};

use crate::support::Menu;

struct Rows {
    count: usize,
    declared: usize,
    clicked: Option<usize>,
}

/// From 490 to 790 across, and from 210 to 510 down, with a row every 58.
fn list() -> Menu<Rows> {
    Menu::new(Rows { count: 100_000, declared: 0, clicked: None }, |ui, rows| {
        rows.declared = 0;
        ui.width(300.0).height(300.0).list(rows.count, |ui, row| {
            rows.declared += 1;
            rows.clicked = ui.button(row).then_some(row).or(rows.clicked);
        });
    })
}

#[test]
fn a_long_list_follows_the_focus_and_declares_few_rows() {
    let mut menu = list();
    for row in 1..60 {
        assert_eq!(menu.tap(Key::Down).focus(), row.to_string());
    }
    assert!(menu.wait(30).rect("59").max.y <= 510.0 && menu.find("50").is_none());
    assert_eq!(menu.tap(Key::PageDown).focus(), "64");
    assert_eq!(menu.tap(Key::End).tap(Key::Enter).data.clicked, Some(99_999));
    assert!(menu.data.declared < 30);
    menu.data.count = 3;
    assert_eq!((menu.wait(1).rect("0").min.y, menu.focus()), (210.0, "2"));
    assert_eq!(menu.tap(Key::Home).focus(), "0");
}

#[test]
fn the_wheel_a_drag_and_the_bar_scroll_it() {
    let mut menu = list();
    menu.point(vec2(640.0, 360.0)).tick(&[InputEvent::Scroll(Vec2::NEG_Y * 2.0)]).wait(30);
    assert_eq!(menu.rect("4").min.y, 210.0 + 4.0 * 58.0 - 2.0 * 72.0);
    menu.press(MouseButton::Left).point(vec2(640.0, 300.0)).release(MouseButton::Left);
    assert_eq!((menu.rect("4").min.y, menu.data.clicked), (238.0, None));
    assert_eq!(
        menu.point(vec2(640.0, 190.0)).tap(MouseButton::Left).data.clicked,
        None,
        "that row is clipped"
    );
    menu.point(vec2(798.0, 220.0))
        .press(MouseButton::Left)
        .point(vec2(798.0, 700.0))
        .release(MouseButton::Left);
    assert_eq!(menu.click("99999", 0.5).data.clicked, Some(99_999));
}

#[test]
fn text_that_is_too_long_for_the_screen_scrolls_by_keys() {
    let mut menu = Menu::new((), |ui, ()| {
        ui.scroll(|ui| (0..30).for_each(|line| ui.label(line)));
        ui.button("Done");
    });
    assert_eq!((menu.rect("Done").max.y, menu.find("29")), (692.0, None));
    assert_eq!(menu.press(Key::Down).wait(120).focus(), "Done");
    assert!(menu.find("29").is_some() && menu.find("0").is_none());
}
