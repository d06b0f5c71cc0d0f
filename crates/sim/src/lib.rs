//! A game as a function of its input: [`Application`], and the [`Runner`] that steps it.

#![warn(missing_docs)]

mod application;
mod baseline;
mod clocks;
mod commands;
mod effects;
mod events;
mod flags;
mod handlers;
mod history;
mod input_events;
mod jobs;
mod live_jobs;
mod loading;
mod local;
mod looks;
mod menus;
mod net;
mod packed;
mod parcel;
mod profile;
mod recording;
mod replay;
mod runner;
mod save_file;
mod setup;
mod slots;
mod snapshot;
mod state;
mod throttle;
mod tick;
mod tick_input;
mod timers;
mod window;
mod world;

pub use application::{Application, Blueprint, Status};
pub use clocks::{Beats, Clock, ClockId, Clocks, TICK_RATE};
pub use commands::{Command, Declaration, FileContents, Origin, Reply};
pub use effects::Effects;
pub use events::{Event, Events, Flow, Subscription};
pub use flags::Flags;
pub use history::Rewinding;
pub use input_events::{
    CloseRequested, FileDropped, FocusChanged, PadConnected, PadDisconnected, PlayerJoined, PlayerLeft,
    PointerMoved, Pressed, Released, Resized, Scrolled, SettingChanged, TextTyped,
};
pub use jobs::{Finished, Job, JobContext, JobId, TickJobs};
pub use loading::{AssetChanged, Loader, Progress};
pub use local::{Local, LocalTick};
pub use net::{Connected, Disconnected, LinkView, Net, Outgoing};
pub use parcel::{Checksum, Parcel};
pub use profile::{Profile, ProfileChanges};
pub use recording::{Conditions, Ending};
pub use replay::Replay;
pub use runner::{MatchRequest, Rollbacks, Runner, Start, Timing, Trail};
pub use save_file::{SAVE_LIMIT, SaveSummary};
pub use setup::Setup;
pub use slots::{Date, PlayTime, SlotAction, SlotDone, SlotInfo, SlotRequest, SlotThumbnail, Slots};
pub use snapshot::Snapshot;
pub use tick::Tick;
pub use tick_input::{LocalInput, MatchOperation, Operation, TickInput};
pub use timers::{Timer, Timers};
pub use window::{Cursor, Window};
