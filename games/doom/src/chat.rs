//! What players have said of late.

use std::collections::VecDeque;

use fusee::prelude::*;

/// The most characters in a line.
pub const LONGEST: usize = 100;
const LINES: usize = 5;
const SECONDS: f32 = 12.0;

#[derive(Serialize, Deserialize)]
pub struct Remark {
    pub player: u8,
    /// The speaker's name stays with the remark after they leave.
    pub name: String,
    pub text: String,
    pub seconds_left: f32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Chat(pub VecDeque<Remark>);

impl Chat {
    pub fn add(&mut self, player: u8, text: &str, tick: &Tick) {
        let text = text.chars().filter(|letter| !letter.is_control()).take(LONGEST).collect();
        self.0.push_back(Remark {
            player,
            name: tick.players.name(player).to_owned(),
            text,
            seconds_left: SECONDS,
        });
        self.0.drain(..self.0.len().saturating_sub(LINES));
    }

    pub fn fade(&mut self, dt: f32) {
        self.0.iter_mut().for_each(|remark| remark.seconds_left -= dt);
        self.0.retain(|remark| remark.seconds_left > 0.0);
    }
}
