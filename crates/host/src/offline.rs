//! Stands in for `online` in a build without it, whose runner is never in a match.

use clap::{ArgMatches, Command};
use fusee_base::Result;
use fusee_console::Settings;
use fusee_input::InputEvent;
use fusee_math::View;
use fusee_net::SeatStore;
use fusee_sim::{Runner, Timing};

pub fn declare_settings(_: &mut Settings) -> Result {
    Ok(())
}

#[derive(Debug)]
pub enum Entry {}

impl Entry {
    pub fn add_flags(command: Command) -> Command {
        command
    }

    pub fn is_flag(_: &str) -> bool {
        false
    }

    pub fn from_flags(_: &ArgMatches) -> Option<Self> {
        None
    }
}

pub struct Online;

impl Online {
    pub fn new(_: SeatStore) -> Self {
        Self
    }

    pub fn tick(
        &mut self,
        _: &mut Runner,
        _: (&mut Vec<InputEvent>, View),
        _: Timing,
        _: Option<u64>,
    ) -> Result {
        Ok(())
    }

    pub fn holds_scripts(&self) -> bool {
        false
    }

    pub fn pace(&self) -> f64 {
        1.0
    }

    pub fn disconnect(&mut self) {}
}
