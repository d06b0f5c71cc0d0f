//! The stock screen that hosts a match, joins one, and shows who is in it.
//!
//! It has a [`Ui`] and an [`Input`] of its own, and the game sees nothing that is typed on it. So an invitation never
//! reaches a recording.

use fusee_base::Result;
use fusee_draw::Frame;
use fusee_input::{Control, Input, InputEvent, Key};
use fusee_math::{Color, Now, Vec2, View};
use fusee_online::{Member, Phase};
use fusee_sim::Runner;
use fusee_ui::{Theme, Ui, UiStep, Widgets};

use super::{Entry, NAME, Way, settings::seats};
use crate::platform::Clipboard;

const WIDTH: f32 = 720.0;
const ACCENT: Color = Color::hex(0x6fd3ff);
const FAINT: Color = Color::hex(0xaab2c5);
const WARNING: Color = Color::hex(0xff9b92);
/// The rows of players that show without scrolling.
const ROWS: usize = 6;

/// What the player has chosen on the screen.
pub enum Order {
    Enter(Entry),
    Rename(String),
    Leave,
    Quit,
}

/// What the screen shows.
#[derive(Clone, Copy)]
struct Subject<'a> {
    pub runner: &'a Runner,
    pub member: Option<&'a Member>,
    pub view: View,
}

pub struct Screen {
    /// Whether the player has opened it. It also shows while a match is not being played.
    pub is_open: bool,
    pub orders: Vec<Order>,
    ui: Ui,
    input: Input,
    now: Now,
    pointer: Vec2,
    form: Form,
}

#[derive(Default)]
struct Form {
    /// As it is being typed. The setting keeps no space at its end.
    name: Option<String>,
    invitation: String,
    address: String,
    /// The last failure, or else some news.
    message: Option<(String, Color)>,
    /// It stays open, since on X11 what was copied goes away with it.
    clipboard: Option<Clipboard>,
}

impl Default for Screen {
    fn default() -> Self {
        let address = if cfg!(target_family = "wasm") { "" } else { "0.0.0.0:7777" }.into();
        Self {
            is_open: false,
            orders: Vec::new(),
            ui: Ui::new(Theme { row_height: 44.0, gap: 8.0, ..Theme::dark(ACCENT) }),
            input: Input::default(),
            now: Now(0),
            pointer: Vec2::ZERO,
            form: Form { address, ..Form::default() },
        }
    }
}

impl Screen {
    pub fn is_shown(&self, member: Option<&Member>) -> bool {
        self.is_open || member.is_some_and(|member| member.phase() != Phase::Playing)
    }

    pub fn show_failure(&mut self, failure: Option<String>) {
        self.form.message = failure.map(|text| (sentence(&text), WARNING));
    }

    /// Handles an event, and returns true if the game must not see it.
    pub fn receive(
        &mut self,
        event: &InputEvent,
        runner: &Runner,
        member: Option<&Member>,
        view: View,
    ) -> bool {
        match *event {
            InputEvent::Pressed(Control::Key(Key::F2))
                if seats(runner) > 1 && !runner.bindings.is_bound(&Key::F2.into()) =>
            {
                self.is_open = !self.is_open;
                return true;
            }
            InputEvent::Pointer(pixel) => self.pointer = pixel,
            _ if !self.is_shown(member) => {}
            InputEvent::Motion(_) => return true,
            InputEvent::Pressed(Control::Key(Key::V))
                if self.holds_shortcut() && self.ui.focus().is_some() =>
            {
                let pasted = self.form.paste().unwrap_or_default();
                self.step(Some(&InputEvent::Text(pasted)), Subject { runner, member, view });
                return true;
            }
            InputEvent::Text(_) if self.holds_shortcut() => return true,
            InputEvent::Pressed(_) | InputEvent::Text(_) | InputEvent::Scroll(_) => {
                self.step(Some(event), Subject { runner, member, view });
                return true;
            }
            // The game gets releases too, for what was held when the screen came up.
            InputEvent::Released(_) => self.step(Some(event), Subject { runner, member, view }),
            _ => {}
        }
        false
    }

    pub fn draw(&mut self, frame: &mut Frame, runner: &Runner, member: Option<&Member>) {
        if self.is_shown(member) {
            self.step(None, Subject { runner, member, view: frame.view });
            self.ui.draw_topmost(frame);
        } else if self.now.0 > 0 {
            // A key that is down now would be released unseen.
            (self.input, self.now) = (Input::default(), Now(0));
            self.ui.hide();
        }
    }

    fn holds_shortcut(&self) -> bool {
        let is_alt = self.input.held(Key::Alt) || self.input.held(Key::RightAlt);
        !is_alt && [Key::Control, Key::RightControl, Key::Super].into_iter().any(|key| self.input.held(key))
    }

    fn step(&mut self, event: Option<&InputEvent>, subject: Subject) {
        let mut events = vec![InputEvent::Resized(subject.view), InputEvent::Pointer(self.pointer)];
        events.extend(event.cloned());
        self.input.begin_tick(&events);
        self.now.0 += 1;
        let Self { ui, form, orders, is_open, .. } = self;
        let step =
            UiStep { now: self.now, dt: 1.0 / 60.0, input: &self.input, assets: subject.runner.assets() };
        ui.show_with(step, |ui| {
            ui.id(if subject.member.is_some() { "match" } else { "ways" }).width(WIDTH).dialog(|ui| {
                let closes = match subject.member {
                    Some(member) => form.show_match(ui, member, subject.runner, orders),
                    None => form.show_ways(ui, subject.runner, orders),
                };
                if let Some((text, color)) = &form.message {
                    ui.width(WIDTH - 60.0).color(*color).label(text);
                }
                *is_open &= !(closes || ui.back());
            });
        });
    }
}

impl Form {
    /// Returns whether the screen is to close.
    fn show_ways(&mut self, ui: &mut Widgets, runner: &Runner, orders: &mut Vec<Order>) -> bool {
        ui.heading("Play online");
        let name = self.name.get_or_insert_with(|| runner.settings().values().get(&NAME).into_owned());
        let before = name.clone();
        ui.text_field("Your name", name, fusee_online::wire::NAME_LIMIT);
        if *name != before {
            orders.push(Order::Rename(name.clone()));
        }
        ui.text_field("Invitation", &mut self.invitation, 400);
        ui.row(|ui| {
            if ui.grow().button("Paste") {
                self.invitation = self.paste().unwrap_or_default();
            }
            for (label, way) in [("Join", Way::Join), ("Watch", Way::Watch)] {
                if ui.grow().enabled(!self.invitation.is_empty()).button(label) {
                    orders.push(Order::Enter(Entry(way, self.invitation.clone())));
                }
            }
        });
        ui.text_field("Port or relay", &mut self.address, 400);
        ui.row(|ui| {
            if ui.grow().button("Host") {
                let way = if self.address.contains('/') { Way::HostAt } else { Way::Host };
                let is_port = self.address.trim().parse::<u16>().is_ok();
                let address =
                    if is_port { format!("0.0.0.0:{}", self.address.trim()) } else { self.address.clone() };
                orders.push(Order::Enter(Entry(way, address)));
            }
            ui.grow().button("Back")
        })
    }

    fn show_match(
        &mut self,
        ui: &mut Widgets,
        member: &Member,
        runner: &Runner,
        orders: &mut Vec<Order>,
    ) -> bool {
        let (phase, attendees) = (member.phase(), member.attendees());
        let players = attendees.iter().filter(|it| it.player.is_some()).count();
        match phase {
            Phase::Connecting if member.has_played() => ui.heading("Reconnecting…"),
            Phase::Connecting => ui.heading("Connecting…"),
            Phase::Waiting => ui.heading(format_args!("Waiting: {players} of {}", member.least_players())),
            Phase::Playing => ui.heading("Online match"),
            Phase::Ended if member.has_played() => ui.heading("The match has ended"),
            Phase::Ended => ui.heading("The match cannot be joined"),
        }
        if let Some(reason) = member.ending() {
            ui.width(WIDTH - 60.0).color(WARNING).label(sentence(reason));
        } else {
            ui.height(40.0 * attendees.len().clamp(1, ROWS) as f32).scroll(|ui| {
                for attendee in attendees {
                    let is_own = attendee.player.is_some() && attendee.player == runner.local_player();
                    let role =
                        attendee.player.map_or("Spectator".into(), |player| format!("Player {player}"));
                    ui.height(32.0).row(|ui| {
                        ui.width(150.0).color(if is_own { ACCENT } else { FAINT }).label(role);
                        ui.grow().label(&attendee.name);
                        ui.color(FAINT).label(format_args!("{} ms", attendee.ping_ms));
                    });
                }
            });
        }
        let is_back = phase == Phase::Playing && ui.button("Back to the game");
        // The invitation itself is not shown, since the screen may be on a live stream.
        if let Some(invitation) = member.invitation().filter(|_| phase != Phase::Ended)
            && ui.button("Copy the invitation")
        {
            let news = format!("Copied. It leads to {}.", invitation.place);
            self.message = Some(match self.copy(&invitation.to_string()) {
                Ok(()) => (news, FAINT),
                Err(error) => (
                    format!("The clipboard does not work ({error}). The command `online` prints it."),
                    WARNING,
                ),
            });
        }
        ui.row(|ui| {
            orders.extend(ui.grow().button("Leave").then_some(Order::Leave));
            orders.extend(ui.grow().button("Quit").then_some(Order::Quit));
        });
        is_back
    }

    fn clipboard(&mut self) -> Result<&mut Clipboard> {
        Ok(match &mut self.clipboard {
            Some(clipboard) => clipboard,
            none => none.insert(Clipboard::new()?),
        })
    }

    fn copy(&mut self, text: &str) -> Result {
        #[cfg(target_family = "wasm")]
        fusee_base::page::copy(text);
        self.clipboard()?.set_text(text)?;
        Ok(())
    }

    fn paste(&mut self) -> Option<String> {
        #[cfg(target_family = "wasm")]
        return fusee_base::page::ask("Paste it here:");
        #[cfg(not(target_family = "wasm"))]
        self.clipboard()
            .ok()?
            .get_text()
            .ok()
            .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

/// An error's text as a sentence.
fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
