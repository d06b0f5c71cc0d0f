//! Starship's rules, and the engine's host as its program shows it.

mod command_line;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod driver;
#[cfg(target_os = "linux")]
mod faulty_vulkan;
mod friends;
mod handover;
mod menus;
mod play;
mod process;
mod remote;
mod replays;
mod sound;
#[cfg(target_os = "linux")]
mod window;
