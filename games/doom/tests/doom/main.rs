mod actors;
mod bot;
mod files;
mod freedoom;
mod lines;
mod looks;
#[cfg(target_os = "linux")]
mod mouse;
mod online;
#[cfg(unix)]
mod processes;
mod screens;
mod support;
mod walking;
