//! A player's input on the wire, and how it becomes part of a tick.
//!
//! It is a row of changes, each of which starts with a number: eight times an action's index, plus the kind of its
//! value. Kinds 0 and 1 are released and pressed, 2 and 3 have one or two axes as i16, 4 has two as f32, and 5 is not
//! an action but an [`Other`] in postcard's encoding.

use fusee_assets::SourceId;
use fusee_console::parse_lines;
use fusee_input::InputEvent;
use fusee_math::{Vec2, vec2};
use fusee_sim::{JobId, MatchOperation, MatchRequest, Operation, TickInput};
use serde::{Deserialize, Serialize};

const STEPS: f32 = i16::MAX as f32;
const OTHER: u32 = 5;

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// The action with this index has a new value.
    Action(usize, Vec2),
    Other(Other),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Other {
    Request(MatchRequest),
    /// A key or the pointer, which counts only from the first player.
    Event(InputEvent),
    /// Work that has finished on the sender's machine. The first such report finishes it for all.
    JobDone(JobId),
    AssetReady(SourceId),
}

impl Change {
    pub fn encode(&self) -> Vec<u8> {
        let encoded = match *self {
            Self::Action(index, value) => {
                let (kind, steps) = (8 * index as u32, (value * STEPS).round());
                let [x, y] = steps.to_array().map(|steps| (steps as i16).to_le_bytes());
                match value {
                    Vec2::ZERO => postcard::to_allocvec(&kind),
                    Vec2::X => postcard::to_allocvec(&(kind + 1)),
                    // Rounding must not release an action that is barely held.
                    _ if value.abs().max_element() > 1.0 || steps == Vec2::ZERO => {
                        postcard::to_allocvec(&(kind + 4, value.to_array()))
                    }
                    _ if value.y == 0.0 => postcard::to_allocvec(&(kind + 2, x)),
                    _ => postcard::to_allocvec(&(kind + 3, x, y)),
                }
            }
            Self::Other(ref other) => postcard::to_allocvec(&(OTHER, other)),
        };
        encoded.expect("a change is plain data")
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        fn next<T: for<'a> Deserialize<'a>>(bytes: &mut &[u8]) -> Option<T> {
            let value;
            (value, *bytes) = postcard::take_from_bytes(bytes).ok()?;
            Some(value)
        }
        let axis =
            |bytes: &mut &[u8]| next(bytes).map(|it| (f32::from(i16::from_le_bytes(it)) / STEPS).max(-1.0));
        let start: u32 = next(bytes)?;
        let value = match start % 8 {
            0 => Vec2::ZERO,
            1 => Vec2::X,
            2 => vec2(axis(bytes)?, 0.0),
            3 => vec2(axis(bytes)?, axis(bytes)?),
            4 => Some(Vec2::from_array(next(bytes)?)).filter(|value| value.is_finite())?,
            OTHER => return next(bytes).map(Self::Other),
            _ => return None,
        };
        Some(Self::Action(start as usize / 8, value))
    }
}

/// Whether this kind of event goes from the first player's machine to the ticks of a game with no local part.
pub fn is_shareable(event: &InputEvent) -> bool {
    match event {
        InputEvent::Pressed(_) | InputEvent::Released(_) | InputEvent::Text(_) => true,
        InputEvent::Pointer(value) | InputEvent::Motion(value) | InputEvent::Scroll(value) => {
            value.is_finite()
        }
        _ => false,
    }
}

/// What all machines need to read input alike.
#[derive(Default)]
pub struct Reader {
    /// The game's actions, by index.
    pub actions: Vec<String>,
    /// Which of them have no controls. Only those may have values longer than 1.
    pub is_unbounded: Vec<bool>,
    pub takes_events: bool,
}

impl Reader {
    /// Adds one message of a player's input to a tick. It stops at anything that is malformed.
    pub fn add(&self, input: &mut TickInput, player: u8, is_first: bool, mut bytes: &[u8]) {
        while let Some(change) = Change::take(&mut bytes) {
            let mut order = |operation| input.operations.push(Operation::Match(operation));
            match change {
                Change::Action(index, value) => {
                    let Some(name) = self.actions.get(index).cloned() else { return };
                    let value = if self.is_unbounded[index] { value } else { value.clamp_length_max(1.0) };
                    input.events.push(InputEvent::Action { player, name, value });
                }
                Change::Other(Other::Request(MatchRequest::Command(text))) => {
                    let lines = parse_lines(&text).unwrap_or_default();
                    lines
                        .into_iter()
                        .take(1)
                        .for_each(|(_, line)| order(MatchOperation::Command(player, line)));
                }
                Change::Other(Other::Request(MatchRequest::Set(key, text))) => {
                    order(MatchOperation::Set(player, key, text))
                }
                Change::Other(Other::Request(MatchRequest::SlotDone(done))) if is_first => {
                    input.operations.push(Operation::SlotDone(done));
                }
                Change::Other(Other::Event(event))
                    if is_first && self.takes_events && is_shareable(&event) =>
                {
                    input.add_events([event]);
                }
                Change::Other(Other::JobDone(id)) => input.local.finished_jobs.push(id),
                Change::Other(Other::AssetReady(id)) => input.local.ready_assets.push(id),
                Change::Other(Other::Request(_) | Other::Event(_)) => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fusee_input::Key;
    use fusee_math::Random;

    use super::*;

    #[test]
    fn a_value_comes_back_within_a_step_and_held_if_it_was() {
        let mut random = Random::new(1);
        for _ in 0..5000 {
            let size = [1e-7, 1.0, 1e4][random.range(0..3)];
            let mut axis = || [0.0, 1.0, -1.0, random.range(-size..size)][random.range(0..4)];
            let (value, index) = (vec2(axis(), axis()), random.range(0..300));
            let bytes = Change::Action(index, value).encode();
            let rest = &mut &bytes[..];
            let Some(Change::Action(found, back)) = Change::take(rest) else { panic!("{value}") };
            assert!(
                found == index && rest.is_empty() && back.distance(value) < 1.0 / STEPS,
                "{value} {back}"
            );
            assert_eq!(back == Vec2::ZERO, value == Vec2::ZERO);
        }
    }

    #[test]
    fn whatever_a_player_sends_it_acts_for_them_alone_and_within_bounds() {
        let reader =
            Reader { actions: vec!["move".into(); 4], is_unbounded: vec![false; 4], takes_events: true };
        let forged = InputEvent::Action { player: 1, name: "move".into(), value: Vec2::X };
        let (mut random, mut actions) = (Random::new(2), 0);
        for _ in 0..20_000 {
            let event = [forged.clone(), InputEvent::CloseRequested, InputEvent::Pressed(Key::A.into())];
            let mut bytes = Change::Other(Other::Event(event[random.range(0..3)].clone())).encode();
            bytes.extend(Change::Action(1, Vec2::splat(9.0)).encode());
            let at = random.range(0..bytes.len());
            bytes[at] ^= if random.chance(0.8) { random.bits() as u8 } else { 0 };
            let (mut input, is_first) = (TickInput::default(), random.chance(0.5));
            reader.add(&mut input, 2, is_first, &bytes);
            for event in input.all_events().iter() {
                match event {
                    InputEvent::Action { player, value, .. } => {
                        assert!(*player == 2 && value.length() < 1.0001, "{event:?}");
                        actions += 1;
                    }
                    _ => assert!(is_first && is_shareable(event), "{event:?}"),
                }
            }
        }
        assert!(actions > 5000);
    }
}
