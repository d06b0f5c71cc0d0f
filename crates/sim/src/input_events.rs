//! The events that the engine fires for input, for players, for the window and for settings.

use fusee_input::Control;
use fusee_math::{Vec2, View};
use serde::{Deserialize, Serialize};

macro_rules! events {
    ($($(#[$doc:meta])* $name:ident $(($payload:ty))?;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $name $((pub $payload))?;
    )*};
}

events! {
    /// Event: a key or button went down.
    Pressed(Control);
    /// Event: a key or button went up.
    Released(Control);
    /// Event: text was typed.
    TextTyped(String);
    /// Event: the pointer is here now, in pixels from the top left.
    PointerMoved(Vec2);
    /// Event: the wheel turned this many notches.
    Scrolled(Vec2);
    /// Event: the view has a new size or density.
    Resized(View);
    /// Event: the window gained or lost the keyboard focus.
    ///
    /// ```
    /// # use fusee::prelude::*;
    /// fn pause_in_background(is_paused: &mut bool, _: &mut Tick, FocusChanged(has_focus): &FocusChanged) {
    ///     *is_paused |= !has_focus;
    /// }
    /// ```
    FocusChanged(bool);
    /// Event: the file at this path was dropped on the window.
    FileDropped(String);
    /// Event: the player asked to close the window. The game quits unless a handler consumes the event, as
    /// the example of [`Flow`](crate::Flow) does.
    #[doc(alias("WindowShouldClose", "WindowCloseRequested"))]
    CloseRequested;
    /// Event: this player has a gamepad now.
    PadConnected(u8);
    /// Event: this player's gamepad has gone, and all on it is released.
    PadDisconnected(u8);
    /// Event: this player has joined the online match, and is in `tick.players` now. One who comes back after a drop
    /// has the same number as before.
    ///
    /// ```
    /// # use fusee::prelude::*;
    /// fn welcome(news: &mut String, tick: &mut Tick, &PlayerJoined(player): &PlayerJoined) {
    ///     *news = format!("{} has joined.", tick.players.name(player));
    /// }
    /// ```
    #[doc(alias("peer_connected", "OnPlayerJoined"))]
    PlayerJoined(u8);
    /// Event: this player is leaving the online match. Their name stays in `tick.players` until the handlers have run.
    #[doc(alias("peer_disconnected", "OnPlayerLeft"))]
    PlayerLeft(u8);
    /// Event: the setting with this key, one that ticks can read, has a new value.
    SettingChanged(String);
}
