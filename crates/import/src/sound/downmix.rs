//! Downmixes surround sound as ITU-R BS.775 does, but keeps the LFE channel.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::{Channels, Position};

// How much of a channel goes to the left and to the right.
pub const MONO: [f32; 2] = [1.0; 2];
pub const LEFT: [f32; 2] = [1.0, 0.0];
pub const RIGHT: [f32; 2] = [0.0, 1.0];
pub const CENTER: [f32; 2] = [FRAC_1_SQRT_2; 2];
pub const SURROUND_LEFT: [f32; 2] = [FRAC_1_SQRT_2, 0.0];
pub const SURROUND_RIGHT: [f32; 2] = [0.0, FRAC_1_SQRT_2];

pub fn set_gains(channels: &Channels, gains: &mut Vec<[f32; 2]>) {
    let left = Position::REAR_LEFT | Position::SIDE_LEFT | Position::FRONT_LEFT_CENTER;
    let right = Position::REAR_RIGHT | Position::SIDE_RIGHT | Position::FRONT_RIGHT_CENTER;
    let gain = |position: Position| match position {
        Position::FRONT_LEFT => LEFT,
        Position::FRONT_RIGHT => RIGHT,
        _ if left.contains(position) => SURROUND_LEFT,
        _ if right.contains(position) => SURROUND_RIGHT,
        _ => CENTER,
    };
    gains.clear();
    match (channels.count(), channels) {
        (0 | 1, _) => gains.push(MONO),
        (3.., Channels::Positioned(positions)) => gains.extend(positions.iter().map(gain)),
        // Six channels with no positions, as in an AIFF file, are 5.1 in its usual order.
        (6, _) => gains.extend([LEFT, RIGHT, CENTER, CENTER, SURROUND_LEFT, SURROUND_RIGHT]),
        (count, _) => gains.extend([LEFT, RIGHT].into_iter().cycle().take(count)),
    }
}
