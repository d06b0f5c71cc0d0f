//! Makes sound come out right when ticks are run again.

use crate::{Soundscape, Voice};

/// A one-shot that a rollback has not brought back plays on for so many ticks, since it may only have moved later.
const GRACE: u64 = 4;
/// A one-shot that is found out later than this many ticks is not worth hearing any more.
const LATEST: u64 = 40;

/// A one-shot that was played, in a tick that may still be run again.
struct Played {
    tick: u64,
    voice: Voice,
    /// After a rollback, the tick at which it is cancelled unless it happens again.
    doubted_until: Option<u64>,
}

/// Compares the one-shots of ticks that ran again with those that were played for them. None plays twice, one that was
/// missed plays late, and one that never happened stops.
#[derive(Default)]
pub struct Reconciler {
    played: Vec<Played>,
    /// The one-shots of the ticks that have run since the last call of `finish`.
    asked: Vec<(u64, Voice)>,
    /// What the last tick that ran says of loops, listeners and buses.
    lasting: Soundscape,
    serials: u64,
}

impl Reconciler {
    /// Notes that the ticks after `tick`, up to the `present`, will run again.
    pub fn roll_back_to(&mut self, tick: u64, present: u64) {
        for played in self.played.iter_mut().filter(|played| played.tick > tick) {
            played.doubted_until.get_or_insert(present + GRACE);
        }
        self.asked.retain(|&(at, _)| at <= tick);
    }

    /// Takes the sound of a tick that has just run.
    pub fn take(&mut self, tick: u64, sound: &mut Soundscape) {
        let one_shots = sound.voices.extract_if(.., |voice| voice.key.is_none());
        self.asked.extend(one_shots.map(|voice| (tick, voice)));
        std::mem::swap(&mut self.lasting, sound);
        sound.clear();
    }

    /// Adds what is to be heard now. The ticks up to `confirmed` will not run again.
    pub fn finish(&mut self, confirmed: u64, present: u64, heard: &mut Soundscape) {
        // Those that are back in their own tick go first, or a newcomer with the same sound would take their place.
        for most_apart in [0, u64::MAX] {
            self.asked.retain(|(tick, voice)| !claim(&mut self.played, *tick, voice, most_apart));
        }
        for (tick, mut voice) in self.asked.drain(..).filter(|&(tick, _)| tick + LATEST >= present) {
            self.serials += 1;
            voice.serial = Some(self.serials);
            heard.voices.push(voice);
            self.played.push(Played { tick, voice, doubted_until: None });
        }
        self.played.retain(|played| match played.doubted_until {
            Some(until) if until <= present => {
                heard.cancelled.extend(played.voice.serial);
                false
            }
            Some(_) => true,
            None => played.tick > confirmed,
        });
        heard.voices.extend(&self.lasting.voices);
        heard.listeners.extend(&self.lasting.listeners);
        heard.buses.splice(..0, self.lasting.buses.iter().copied());
        self.lasting.voices.iter_mut().for_each(|voice| voice.seek = None);
    }
}

/// Lets the doubted one-shot that is most like this one stand for it, and returns whether there is one.
fn claim(played: &mut [Played], tick: u64, voice: &Voice, most_apart: u64) -> bool {
    let alike = played.iter_mut().filter(|played| {
        played.doubted_until.is_some()
            && (played.voice.sound.id(), played.voice.bus) == (voice.sound.id(), voice.bus)
            && played.tick.abs_diff(tick) <= most_apart
    });
    let nearest = alike.min_by_key(|played| {
        let gap = played.voice.position.unwrap_or_default().distance(voice.position.unwrap_or_default());
        (played.tick.abs_diff(tick), gap.to_bits())
    });
    nearest.map(|played| (played.tick, played.doubted_until) = (tick, None)).is_some()
}
