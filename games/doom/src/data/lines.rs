//! The entries of `lines.toml`, and the types whose numbers are made of bit fields.

use fusee::prelude::*;

use super::{KeyColor, data};

/// The speeds that two bits of a type's number choose from.
const SPEEDS: [f32; 4] = [70.0, 140.0, 280.0, 560.0];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Types {
    lines: Vec<Row>,
    sectors: Vec<SectorType>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    on: Triggers,
    key: Option<KeyColor>,
    does: Special,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Triggers(Vec<(u16, Trigger)>);

impl TryFrom<String> for Triggers {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse = |part: &str| {
            let (letters, number) = part.trim().split_once(' ')?;
            let by = match letters.chars().next()? {
                'W' => By::Walking,
                'S' => By::Switch,
                'G' => By::Shot,
                'D' => By::Hand,
                'A' => By::Nothing,
                _ => return None,
            };
            let (players, monsters) = (!letters.ends_with('M'), letters.ends_with(['m', 'M']));
            Some((
                number.trim().parse().ok()?,
                Trigger { by, repeats: letters.contains('R'), players, monsters },
            ))
        };
        let each = text
            .split(',')
            .map(|part| parse(part).ok_or(format!("{part:?} is not a trigger, such as \"W1 4\"")));
        each.collect::<Result<_, _>>().map(Self)
    }
}

/// How a line is triggered.
#[derive(Clone, Copy, PartialEq)]
pub enum By {
    Walking,
    Switch,
    Shot,
    Hand,
    Nothing,
}

#[derive(Clone, Copy)]
pub struct Trigger {
    pub by: By,
    pub repeats: bool,
    pub players: bool,
    pub monsters: bool,
}

/// What a type of line does.
#[derive(Clone, Copy)]
pub struct Action {
    pub trigger: Trigger,
    pub key: Option<KeyColor>,
    pub does: Special,
}

/// The effect of a line, which Doom's editors call its special.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Special {
    Door(Door),
    Lift(Lift),
    Floor(Shift),
    Ceiling(Shift),
    Crusher {
        speed: f32,
        #[serde(default)]
        silent: bool,
    },
    Stop(SectorPlane),
    Stairs {
        step: f32,
        speed: f32,
    },
    /// A pillar sinks and the pool around it rises, both to the floor beyond.
    Donut {
        speed: f32,
    },
    Light(Dimming),
    Teleport,
    /// Teleports silently to another line with the same tag.
    SlipToLine,
    Exit(Exit),
    Scroll(f32),
    LendLight(SectorPlane),
    /// A conveyor, which carries things in the line's direction. A longer line makes it faster.
    Convey,
    SeeThrough,
    /// Tilts the front floor to meet the one behind.
    Slope,
}

/// One of the two planes of a sector.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SectorPlane {
    #[default]
    Floor,
    Ceiling,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    Usual,
    Secret,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Door {
    pub speed: f32,
    #[serde(default)]
    pub closes: bool,
    pub back_after: Option<f32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lift {
    pub speed: f32,
    pub wait: f32,
    pub to: Option<Height>,
    #[serde(default)]
    pub for_ever: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shift {
    pub to: Height,
    #[serde(default)]
    pub plus: f32,
    #[serde(default = "slow")]
    pub speed: f32,
    #[serde(default)]
    pub crushes: bool,
    pub takes: Option<Takes>,
}

fn slow() -> f32 {
    35.0
}

/// A height to move to. The lowest, highest and next ones are those of the sector's neighbours.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Height {
    Floor,
    LowestFloor,
    HighestFloor,
    NextFloorUp,
    NextFloorDown,
    LowestCeiling,
    HighestCeiling,
    ShortestTextureUp,
}

/// Whose flat and type a moving floor takes on.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Takes {
    FlatOfFront,
    SafeFlatOfFront,
    AllOfFront,
    /// Takes both from the neighbour at the height where the floor stops.
    AllOfNeighbor,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dimming {
    Level(f32),
    BrightestNeighbor,
    DarkestNeighbor,
    Blink,
}

impl Action {
    pub fn of(kind: u16) -> Option<Self> {
        let listed = data().types.lines.iter().find_map(|row| {
            let &(_, trigger) = row.on.0.iter().find(|(own, _)| *own == kind)?;
            Some(Self { trigger, key: row.key, does: row.does })
        });
        listed.or_else(|| Self::from_bits(kind))
    }

    /// Decodes Boom's generalised lifts and doors.
    fn from_bits(kind: u16) -> Option<Self> {
        let two_bits = |shift: u16| usize::from(kind >> shift & 3);
        let speed = SPEEDS[two_bits(3)];
        let (monsters, does) = match kind {
            0x3400..0x3800 => {
                let to = [None, Some(Height::NextFloorDown), Some(Height::LowestCeiling), None][two_bits(8)];
                let wait = [1.0, 3.0, 5.0, 10.0][two_bits(6)];
                (kind & 0x20, Special::Lift(Lift { speed, wait, to, for_ever: two_bits(8) == 3 }))
            }
            0x3c00..0x4000 => {
                let back_after = (kind & 0x20 == 0).then_some([1.0, 4.3, 8.6, 30.0][two_bits(8)]);
                (kind & 0x80, Special::Door(Door { speed, closes: kind & 0x40 != 0, back_after }))
            }
            _ => return None,
        };
        let by = [By::Walking, By::Switch, By::Shot, By::Hand][two_bits(1)];
        let trigger = Trigger { by, repeats: kind & 1 != 0, players: true, monsters: monsters != 0 };
        Some(Self { trigger, key: None, does })
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SectorType {
    #[serde(rename = "type")]
    kind: u16,
    pub lamp: Option<Flicker>,
    pub hurts: i32,
    pub leaks: f32,
    pub secret: bool,
    /// Whether the map ends once a player in this sector is nearly dead.
    pub ends_map: bool,
    pub timed_door: Option<TimedDoor>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flicker {
    Flicker,
    Strobe { dark: f32, in_step: bool },
    Glow,
    Fire,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimedDoor {
    pub after: f32,
    pub door: Door,
}

impl SectorType {
    /// Decodes a sector's type. Above its five lowest bits, it has two for damage and one for a secret. Higher bits do
    /// nothing.
    pub fn of(kind: u16) -> Option<Self> {
        let listed = data().types.sectors.iter().find(|own| own.kind == kind & 31).copied();
        let base = listed.or((kind & 31 == 0).then(Self::default))?;
        let hurts = [base.hurts, 5, 10, 20][usize::from(kind >> 5 & 3)];
        Some(Self { hurts, secret: base.secret || kind & 128 != 0, ..base })
    }
}
