//! Controls for settings. A tick must not see a local setting, or its replay would differ on another
//! machine. So it only says how the value is to change, and the value is read when it is drawn.

use fusee_console::{SettingValues, Value};
use serde::{Deserialize, Serialize};

/// Key presses from one end of a slider to the other.
pub(crate) const SLIDER_STEPS: f64 = 20.0;

/// The values that a control offers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Scale {
    OnOff,
    Range(f64, f64),
    /// As the console takes them.
    Values(Vec<String>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SettingControl {
    pub key: String,
    pub scale: Scale,
}

impl SettingControl {
    pub fn value<'a>(&self, settings: &'a SettingValues) -> Option<&'a Value> {
        settings.iter().find(|(key, _)| *key == self.key).map(|(_, value)| value)
    }

    /// Where a value is on the scale: 0 or 1, a fraction of the range, or an index.
    pub fn place_of(&self, value: &Value) -> Option<f64> {
        match self.scale {
            Scale::OnOff => Some(f64::from(*value == Value::Bool(true))),
            Scale::Range(least, most) => number(value).map(|number| (number - least) / (most - least)),
            Scale::Values(ref texts) => {
                texts.iter().position(|text| is(value, text)).map(|index| index as f64)
            }
        }
    }
}

fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Integer(number) => Some(number as f64),
        Value::Number(number) => Some(number),
        Value::Bool(_) | Value::Text(_) => None,
    }
}

fn is(value: &Value, text: &str) -> bool {
    match value {
        Value::Text(name) => name.eq_ignore_ascii_case(text),
        Value::Bool(on) => text.parse() == Ok(*on),
        Value::Integer(_) | Value::Number(_) => text.parse().ok() == number(value),
    }
}

/// How a player moved a control.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Move {
    /// By so many steps.
    By(i32),
    /// To this fraction of its length.
    To(f32),
}

impl Move {
    /// The option that it leads to. Steps go round.
    pub fn among(self, count: usize, chosen: Option<usize>) -> Option<usize> {
        let last = count.checked_sub(1)?;
        Some(match (self, chosen) {
            (Self::By(steps), Some(chosen)) => {
                (chosen as i64 + i64::from(steps)).rem_euclid(count as i64) as usize
            }
            (Self::By(_), None) => 0,
            (Self::To(fraction), _) => ((fraction * count as f32) as usize).min(last),
        })
    }

    /// The number that it leads to: a whole count of steps from `least`, or `most`.
    pub fn along(self, least: f64, most: f64, step: f64, number: f64) -> f64 {
        let steps = match self {
            Self::By(steps) => (number.max(least).min(most) - least) / step + f64::from(steps),
            Self::To(fraction) if fraction >= 1.0 => return most,
            Self::To(fraction) => f64::from(fraction) * (most - least) / step,
        };
        (least + steps.round() * step).min(most).max(least)
    }
}

/// What a player did to a setting's control: an effect, which the host carries out.
#[derive(Clone, Debug)]
pub struct SettingChange {
    pub(crate) control: SettingControl,
    pub(crate) moved: Move,
}

impl SettingChange {
    /// The setting.
    pub fn key(&self) -> &str {
        &self.control.key
    }

    /// What the setting becomes, as the console would take it.
    pub fn applied_to(&self, value: &Value) -> String {
        let changed = match self.control.scale {
            Scale::OnOff => Some((*value != Value::Bool(true)).to_string()),
            Scale::Range(least, most) => number(value).map(|number| {
                let step = (most - least) / SLIDER_STEPS;
                let step = if matches!(value, Value::Integer(_)) { step.round().max(1.0) } else { step };
                // Or 0.15 would reach the player's file as 0.15000000000000002.
                ((self.moved.along(least, most, step, number) * 1e9).round() / 1e9).to_string()
            }),
            Scale::Values(ref texts) => {
                let chosen = self.control.place_of(value).map(|index| index as usize);
                self.moved.among(texts.len(), chosen).map(|index| texts[index].clone())
            }
        };
        changed.unwrap_or_else(|| value.to_string())
    }
}
