//! The controls for settings, and the ready-made settings dialog.

use std::{fmt::Display, ops::RangeInclusive};

use fusee_console::{Adjustment, SettingChange, SettingControl, SettingScale};
use fusee_sim::Tick;

use super::{
    Widgets,
    controls::{moves, names},
};
use crate::{
    Feedback,
    interact::Request,
    item::{Reading, Widget},
    recycle,
    state::SettingsPage,
};

enum Kind {
    Toggle,
    Volume,
    Choice(&'static [(&'static str, &'static str)]),
}

/// A row of the dialog: its label, the key of its setting, and its kind of control.
type Row = (&'static str, &'static str, Kind);

const FRAME_CAPS: &[(&str, &str)] =
    &[("0", "None"), ("30", "30"), ("60", "60"), ("120", "120"), ("144", "144"), ("240", "240")];
const SHADOWS: &[(&str, &str)] = &[("0", "Off"), ("1024", "Low"), ("2048", "Medium"), ("4096", "High")];
const QUALITIES: &[(&str, &str)] =
    &[("auto", "Automatic"), ("low", "Low"), ("medium", "Medium"), ("high", "High"), ("ultra", "Ultra")];
const SCALES: &[(&str, &str)] = &[("0.5", "50%"), ("0.67", "67%"), ("0.85", "85%"), ("1", "100%")];
const TAA: &[(&str, &str)] = &[("auto", "Automatic"), ("on", "On"), ("off", "Off")];

const DISPLAY: &[Row] = &[
    ("Full screen", "window.fullscreen", Kind::Toggle),
    ("Vertical sync", "window.vsync", Kind::Toggle),
    ("Frame limit", "window.frame_cap", Kind::Choice(FRAME_CAPS)),
    ("Smooth edges", "render.msaa", Kind::Toggle),
    ("Bloom", "render.bloom", Kind::Toggle),
    ("Shadows", "render.shadow_size", Kind::Choice(SHADOWS)),
    ("Bounced light", "render.global_illumination", Kind::Toggle),
    ("Ambient occlusion", "render.occlusion", Kind::Toggle),
    ("Quality", "render.quality", Kind::Choice(QUALITIES)),
    ("Temporal smoothing", "render.taa", Kind::Choice(TAA)),
    ("3D resolution", "render.scale", Kind::Choice(SCALES)),
];
/// The rows that a page has room for. It scrolls to show more.
const ROWS_SHOWN: f32 = 7.0;

const SOUND: &[Row] = &[
    ("Volume", "audio.volume", Kind::Volume),
    ("Music", "audio.music", Kind::Volume),
    ("Effects", "audio.effects", Kind::Volume),
];

const GAMEPAD: &[Row] = &[("Rumble", "gamepad.rumble", Kind::Toggle)];

impl Widgets<'_> {
    /// Adds a ready-made dialog of the engine's settings: display, volumes and bindings. Returns whether the player
    /// left it.
    #[doc(alias = "options_menu")]
    pub fn settings(&mut self, tick: &mut Tick) -> bool {
        let without = std::mem::take(&mut self.next.without);
        let listed = |rows: &'static [Row]| rows.iter().filter(|row| !without.iter().any(|key| key == row.1));
        let has_bindings = tick.binding_slots().iter().any(|slot| !without.contains(&slot.action));
        let all_pages = [
            (SettingsPage::Display, "Display", listed(DISPLAY).next().is_some()),
            (SettingsPage::Sound, "Sound", listed(SOUND).next().is_some()),
            (SettingsPage::Controls, "Controls", has_bindings),
        ];
        let (mut pages, mut count) = ([(SettingsPage::Display, ""); 3], 0);
        for (page, name, _) in all_pages.into_iter().filter(|&(.., has_rows)| has_rows) {
            pages[count] = (page, name);
            count += 1;
        }
        let pages = &pages[..count];
        let mut page = self.state.settings_page;
        if pages.iter().all(|(listed, _)| *listed != page) {
            page = pages.first().map_or(page, |(first, _)| *first);
        }
        let (row, gap) = (self.theme().row_height, self.theme().gap);
        self.next.width.get_or_insert(15.0 * row);
        let is_left = self.dialog(|ui| {
            ui.heading("Settings");
            ui.tabs(&mut page, pages);
            ui.state.settings_page = page;
            // Every page has the same height, so that the tabs stay under the pointer.
            ui.id(page as u8).height(ROWS_SHOWN * (row + gap) - gap).scroll(|ui| match page {
                SettingsPage::Display => ui.setting_rows(listed(DISPLAY)),
                SettingsPage::Sound => ui.setting_rows(listed(SOUND)),
                SettingsPage::Controls => {
                    ui.without(&without).bindings(tick);
                    ui.setting_rows(listed(GAMEPAD));
                }
            });
            ui.row(|ui| {
                let is_done = ui.button("Back");
                if page == SettingsPage::Controls && ui.width(6.0 * row).button("Reset controls") {
                    tick.reset_bindings();
                }
                ui.back() || is_done
            })
        });
        recycle::keep(without);
        is_left
    }

    /// Adds a switch for the setting with this key, which may be a local setting.
    pub fn setting_toggle(&mut self, label: impl Display, key: &str) {
        self.setting(label, key, SettingScale::OnOff, Widget::Toggle);
    }

    /// Adds a slider for the setting with this key.
    pub fn setting_slider(&mut self, label: impl Display, key: &str, range: RangeInclusive<f64>) {
        let scale = SettingScale::Range(*range.start(), *range.end());
        self.setting(label, key, scale, |reading| Widget::Slider(reading, String::new()));
    }

    /// Adds a selector for the setting with this key. Each option is a value, as the console takes it, and its
    /// name.
    pub fn setting_choice(&mut self, label: impl Display, key: &str, options: &[(&str, &str)]) {
        let scale = SettingScale::Values(recycle::texts(options.iter().map(|(value, _)| value)));
        self.setting(label, key, scale, |reading| Widget::Choice(reading, names(options)));
    }

    /// Takes what the player did to the `setting_*` controls so far. [`Ui::show`](crate::Ui::show) hands these
    /// changes to the tick, but a caller of [`Ui::show_with`](crate::Ui::show_with) must apply them itself.
    pub fn take_setting_changes(&mut self) -> Vec<SettingChange> {
        std::mem::take(&mut self.setting_changes)
    }

    fn setting_rows(&mut self, rows: impl Iterator<Item = &'static Row>) {
        for (label, key, kind) in rows {
            match kind {
                Kind::Toggle => self.setting_toggle(label, key),
                Kind::Volume => self.setting_slider(label, key, 0.0..=1.0),
                Kind::Choice(options) => self.setting_choice(label, key, options),
            }
        }
    }

    fn setting(
        &mut self,
        label: impl Display,
        key: &str,
        scale: SettingScale,
        look: impl FnOnce(Reading) -> Widget,
    ) {
        let (node, requests) = self.control("setting", label);
        let flip = (matches!(scale, SettingScale::OnOff) && requests.contains(&Request::Click))
            .then_some(Adjustment::By(1));
        let mut control = SettingControl { key: recycle::text(""), scale };
        control.key.extend(key.chars().flat_map(char::to_lowercase));
        for moved in moves(requests).chain(flip) {
            self.setting_changes.push(SettingChange { control: control.clone(), moved });
            self.state.feedback = Some(Feedback::Changed);
        }
        self.add(node, look(Reading::Setting(control)));
    }
}
