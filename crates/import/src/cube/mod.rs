//! Reads `.cube` files: the lookup tables of Adobe's Cube LUT Specification 1.0, and those of DaVinci Resolve.

use fusee_assets::ColorTable;
use fusee_base::{Context, Result, files};
use fusee_math::Vec3;

use crate::common::text::{Lines, quoted, words};

/// Room for the largest table, with long numbers.
const MOST_BYTES: usize = 128 << 20;
const LONGEST_CURVE: u32 = 65_536;
/// The side of the table that a curve is sampled into.
const SIDE_FOR_CURVES: u32 = 65;

/// A file may hold a curve for each channel, a cube, or a curve and then a cube.
#[derive(Clone, Copy)]
struct Stage {
    size: u32,
    domain: [Vec3; 2],
}

impl Stage {
    fn place_of(&self, color: Vec3) -> Vec3 {
        ((color - self.domain[0]) / (self.domain[1] - self.domain[0])).clamp(Vec3::ZERO, Vec3::ONE)
    }
}

pub fn import(bytes: &[u8]) -> Result<ColorTable> {
    if bytes.len() > MOST_BYTES {
        return Err(
            format!("the table is over the limit of {} MiB; export a smaller one", MOST_BYTES >> 20).into()
        );
    }
    let text = files::lossy_text_of(bytes);
    let mut stages = [Stage { size: 0, domain: [Vec3::ZERO, Vec3::ONE] }; 2];
    let (mut lines, mut rows) = (Lines::new(&text), Vec::new());
    while let Some(line) = lines.next() {
        read_line(line, &mut stages, &mut rows).about(format_args!("line {}", lines.number))?;
    }
    let [curve, cube] = stages;
    let expected = (curve.size + cube.size.pow(3)) as usize;
    if expected == 0 {
        return Err("it has no line with LUT_3D_SIZE or LUT_1D_SIZE; export it again as a .cube file".into());
    }
    if rows.len() != expected {
        return Err(format!(
            "it has {} rows of colours, and its size calls for {expected}; export it again",
            rows.len()
        )
        .into());
    }
    if stages.iter().any(|stage| !stage.domain[0].cmplt(stage.domain[1]).all()) {
        return Err("its domain does not end above its start; mend DOMAIN_MIN and DOMAIN_MAX".into());
    }
    let (of_curve, of_cube) = rows.split_at(curve.size as usize);
    let mut entries = of_cube.iter().copied();
    let table = ColorTable::from_fn(cube.size, |same| entries.next().unwrap_or(same));
    if of_curve.is_empty() && cube.domain == [Vec3::ZERO, Vec3::ONE] {
        return Ok(table);
    }
    Ok(ColorTable::from_fn(cube.size.max(SIDE_FOR_CURVES), |mut color| {
        if !of_curve.is_empty() {
            let place = curve.place_of(color) * (curve.size - 1) as f32;
            color = Vec3::from([0, 1, 2].map(|channel| {
                let before = (place[channel] as usize).min(of_curve.len() - 2);
                of_curve[before].lerp(of_curve[before + 1], place[channel] - before as f32)[channel]
            }));
        }
        if of_cube.is_empty() { color } else { table.at(cube.place_of(color)) }
    }))
}

fn read_line(line: &str, stages: &mut [Stage; 2], rows: &mut Vec<Vec3>) -> Result {
    let mut words = words(line).peekable();
    let Some(keyword) =
        words.next_if(|word| word.starts_with(char::is_alphabetic) && word.parse::<f32>().is_err())
    else {
        if words.peek().is_some() {
            rows.push(numbers::<3>(words)?.into());
        }
        return Ok(());
    };
    let keyword = keyword.to_ascii_uppercase();
    let index = usize::from(keyword.contains("3D"));
    match keyword.as_str() {
        "LUT_1D_SIZE" | "LUT_3D_SIZE" => {
            let ([size], most) = (numbers(words)?, [LONGEST_CURVE, ColorTable::MAX_SIDE][index]);
            if size.fract() != 0.0 || !(2.0..=most as f32).contains(&size) {
                return Err(format!("the size is {size}; export the table with 2 to {most} entries").into());
            }
            stages[index].size = size as u32;
        }
        "LUT_1D_INPUT_RANGE" | "LUT_3D_INPUT_RANGE" => {
            stages[index].domain = numbers(words)?.map(Vec3::splat)
        }
        "DOMAIN_MIN" | "DOMAIN_MAX" => {
            let corner = numbers::<3>(words)?.into();
            stages.iter_mut().for_each(|stage| stage.domain[usize::from(keyword == "DOMAIN_MAX")] = corner);
        }
        // Such as the title, and the notes of particular programs.
        _ => {}
    }
    Ok(())
}

fn numbers<'a, const N: usize>(mut words: impl Iterator<Item = &'a str>) -> Result<[f32; N]> {
    let (mut numbers, miscounted) =
        ([0.0; N], || format!("it must hold {N} numbers; export the table again"));
    for number in &mut numbers {
        let word = words.next().ok_or_else(miscounted)?;
        let parsed = word.parse().ok().filter(|number: &f32| number.is_finite());
        *number = parsed.ok_or_else(|| format!("{} is not a number; write it as in 0.5", quoted(word)))?;
    }
    if words.next().is_some() { Err(miscounted().into()) } else { Ok(numbers) }
}
