//! Gaia, played through a harness and as a program.

mod command_line;
mod land;
mod menus;
mod play;
mod support;
