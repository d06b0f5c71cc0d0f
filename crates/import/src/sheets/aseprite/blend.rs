//! The blend modes of the W3C's compositing specification, rounded as Aseprite rounds them, and three more.

use std::array::from_fn;

pub type Pixel = [u8; 4];
/// Red, green and blue, from 0 to 1.
type Rgb = [f64; 3];

/// How the colours below and above are mixed.
#[derive(Clone, Copy)]
pub enum Mode {
    Normal,
    /// Each channel by itself, from 0 to 255.
    Separable(fn(i32, i32) -> i32),
    NonSeparable(fn(Rgb, Rgb) -> Rgb),
}

impl Mode {
    /// Returns the mode that files give this number.
    pub fn numbered(number: u16) -> Option<Self> {
        Some(match number {
            0 => Self::Normal,
            1 => Self::Separable(times),
            2 => Self::Separable(screen),
            3 => Self::Separable(|below, above| hard_light(above, below)),
            4 => Self::Separable(i32::min),
            5 => Self::Separable(i32::max),
            6 => Self::Separable(|below, above| divide(below, 255 - above)),
            7 => Self::Separable(|below, above| 255 - divide(255 - below, above)),
            8 => Self::Separable(hard_light),
            9 => Self::Separable(soft_light),
            10 => Self::Separable(|below, above| (below - above).abs()),
            11 => Self::Separable(|below, above| below + above - 2 * times(below, above)),
            12 => Self::NonSeparable(|below, above| with_luminosity(with_saturation(above, below), below)),
            13 => Self::NonSeparable(|below, above| with_luminosity(with_saturation(below, above), below)),
            14 => Self::NonSeparable(|below, above| with_luminosity(above, below)),
            15 => Self::NonSeparable(with_luminosity),
            16 => Self::Separable(|below, above| (below + above).min(255)),
            17 => Self::Separable(|below, above| (below - above).max(0)),
            18 => Self::Separable(divide),
            _ => return None,
        })
    }

    /// A grey sprite has no hue or saturation, so the modes that use them are normal there.
    pub fn for_grey(self) -> Self {
        if matches!(self, Self::NonSeparable(_)) { Self::Normal } else { self }
    }

    pub fn blend(self, below: Pixel, above: Pixel, opacity: u8) -> Pixel {
        let alpha = times(above[3].into(), opacity.into());
        if alpha == 0 {
            return below;
        }
        let plain = over(below, above, alpha);
        let mixed: Pixel = match self {
            Self::Normal => return plain,
            Self::Separable(mix) => {
                from_fn(|channel| mix(below[channel].into(), above[channel].into()) as u8)
            }
            Self::NonSeparable(mix) => {
                let [below, above] =
                    [below, above].map(|pixel| from_fn(|channel| f64::from(pixel[channel]) / 255.0));
                let [red, green, blue] = mix(below, above).map(|level| (255.0 * level) as u8);
                [red, green, blue, 255]
            }
        };
        // The mode applies only as far as there is something below.
        let (mixed, cover) = (over(below, mixed, alpha), i32::from(below[3]));
        towards(towards(plain, mixed, cover), mixed, times(cover, alpha))
    }
}

/// Multiplies by a fraction of 255.
pub fn times(level: i32, fraction: i32) -> i32 {
    let product = level * fraction + 128;
    (product + (product >> 8)) >> 8
}

/// Puts a colour with this alpha, which is not 0, over a pixel.
fn over(below: Pixel, color: Pixel, alpha: i32) -> Pixel {
    let total = alpha + i32::from(below[3]) - times(below[3].into(), alpha);
    let level = |from: i32, to: i32| from + (to - from) * alpha / total;
    from_fn(|channel| if channel == 3 { total } else { level(below[channel].into(), color[channel].into()) } as u8)
}

fn towards(from: Pixel, to: Pixel, fraction: i32) -> Pixel {
    let level = |from: i32, to: i32| from + times(to - from, fraction);
    from_fn(|channel| level(from[channel].into(), to[channel].into()) as u8)
}

fn screen(below: i32, above: i32) -> i32 {
    below + above - times(below, above)
}

fn divide(below: i32, above: i32) -> i32 {
    match below {
        0 => 0,
        _ if below >= above => 255,
        _ => (below * 255 + above / 2) / above,
    }
}

fn hard_light(below: i32, above: i32) -> i32 {
    if above < 128 { times(below, 2 * above) } else { screen(below, 2 * above - 255) }
}

fn soft_light(below: i32, above: i32) -> i32 {
    let [below, above] = [below, above].map(|level| f64::from(level) / 255.0);
    let lightest = if below <= 0.25 { ((16.0 * below - 12.0) * below + 4.0) * below } else { below.sqrt() };
    let reach = if above <= 0.5 { below * (1.0 - below) } else { lightest - below };
    ((below + (2.0 * above - 1.0) * reach) * 255.0 + 0.5) as i32
}

fn luminosity([red, green, blue]: Rgb) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: Rgb) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn with_saturation(color: Rgb, source: Rgb) -> Rgb {
    let ((least, most), (low, high)) = (extremes(color), extremes(source));
    color.map(|level| if most > least { (level - least) * (high - low) / (most - least) } else { 0.0 })
}

fn with_luminosity(color: Rgb, source: Rgb) -> Rgb {
    let shift = luminosity(source) - luminosity(color);
    let mut color = color.map(|level| level + shift);
    let (grey, (least, most)) = (luminosity(color), extremes(color));
    if least < 0.0 {
        color = color.map(|level| grey + (level - grey) * grey / (grey - least));
    }
    if most > 1.0 {
        color = color.map(|level| grey + (level - grey) * (1.0 - grey) / (most - grey));
    }
    color
}
