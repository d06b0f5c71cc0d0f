use fusee_console::{Declared, Kind, Settings, Value};

use super::panel::{Action, Panel, ROW};

/// A range wider than this is too coarse for a slider.
const WIDEST_SLIDER: f64 = 10_000.0;

/// As many settings as fit in `height`, from the one at `first`.
pub fn fill(panel: &mut Panel, settings: &Settings, first: &mut f32, height: f32) {
    let rows = ((height / ROW) as usize).saturating_sub(2);
    *first = first.clamp(0.0, settings.iter().count().saturating_sub(rows) as f32);
    panel.heading("Settings");
    for (setting, value) in settings.iter().skip(*first as usize).take(rows) {
        panel.widget(setting.key, value, action(setting, value));
    }
}

/// Text is left to the console.
fn action(setting: &Declared, value: &Value) -> Option<Action> {
    let line = format!("set {}", setting.key);
    let (least, most, value, whole) = match (setting.kind, value) {
        (Kind::Bool, Value::Bool(on)) => return Some(Action::Run(format!("{line} {}", !on))),
        (Kind::Choice(names), Value::Text(name)) => {
            let next = names.iter().position(|known| known.eq_ignore_ascii_case(name))? + 1;
            return Some(Action::Run(format!("{line} {}", names[next % names.len()])));
        }
        (Kind::Integer(least, most), &Value::Integer(value)) => {
            (least as f64, most as f64, value as f64, true)
        }
        (Kind::Number(least, most), &Value::Number(value)) => (least, most, value, false),
        _ => return None,
    };
    // Without a useful range, the slider reaches as far again as the value is from zero.
    let reach = if most - least > WIDEST_SLIDER { value.abs().max(1.0) } else { f64::MAX };
    Some(Action::Slide { line, least: least.max(value - reach), most: most.min(value + reach), value, whole })
}
