//! Reads the header of a PLY file, which declares its elements and their properties.

use fusee_assets::limits::Budget;
use fusee_base::{Context, Result};

use super::values::{Encoding, Scalar};
use crate::common::{
    damaged,
    input::Input,
    text::{self, Lines},
};

/// The most bytes that a header may have.
const LONGEST: usize = 16 << 20;

pub struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// How many lines the header has.
    pub lines: usize,
}

pub struct Element {
    /// The name in lower case, as the properties' names are too.
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
    /// The line that declares the element.
    line: usize,
}

pub struct Property {
    pub name: String,
    pub scalar: Scalar,
    /// The type of the list's length, if the property is a list.
    pub length: Option<Scalar>,
}

/// Reads the header, and checks that the rest of the file is long enough for its counts.
pub fn read(input: &mut Input) -> Result<Header> {
    let (remaining, mut wanted) = (input.remaining(), 4096);
    let length = loop {
        let start = input.peek(wanted)?;
        match length_in(start) {
            // The bytes may end between a CR and its LF.
            Some(length) if length < start.len() => break length,
            _ if start.len() < wanted || wanted == LONGEST => break start.len(),
            _ => wanted *= 4,
        }
    };
    let header = parse(&mut Lines::new(&String::from_utf8_lossy(input.peek(length)?)), remaining - length)?;
    input.skip(length);
    Ok(header)
}

/// Finds the end of the line "end_header".
fn length_in(bytes: &[u8]) -> Option<usize> {
    let mut length = 0;
    for line in bytes.split_inclusive(|byte| matches!(byte, b'\r' | b'\n')) {
        length += line.len();
        let keyword = line.split(u8::is_ascii_whitespace).find(|word| !word.is_empty());
        if keyword.is_some_and(|keyword| keyword.eq_ignore_ascii_case(b"end_header")) {
            return Some(length + usize::from(bytes[length - 1..].starts_with(b"\r\n")));
        }
    }
    None
}

/// `data` is how many bytes follow the header.
fn parse(lines: &mut Lines, data: usize) -> Result<Header> {
    let first = lines.map(str::trim_ascii).find(|line| !line.is_empty());
    if !first.is_some_and(|line| line.eq_ignore_ascii_case("ply")) {
        return Err(damaged("line 1: it does not start with \"ply\""));
    }
    let (mut encoding, mut elements) = (None, Vec::new());
    let declarations = Budget::new(10_000, "elements and properties");
    loop {
        let Some(line) = lines.next() else {
            let cause = match data {
                0 => "the file ends before \"end_header\"".into(),
                _ => format!("the header is over the limit of {LONGEST} bytes"),
            };
            return Err(damaged(format!("line {}: {cause}", lines.number)));
        };
        let line = line.to_ascii_lowercase();
        let words: Vec<_> = text::words(&line).take(6).collect();
        let outcome = match words[..] {
            ["end_header", ..] => break,
            ["format", name, ..] => Encoding::named(name).map(|named| encoding = Some(named)),
            ["element" | "property", ..] => {
                declarations.spend(1).and_then(|()| declare(&words, lines.number, &mut elements))
            }
            _ => Ok(()),
        };
        outcome.about(format_args!("line {}", lines.number))?;
    }
    let encoding =
        encoding.ok_or_else(|| damaged(format!("line {}: the header has no format", lines.number)))?;
    // The last word of a text needs no space after it.
    let mut room = data + usize::from(encoding == Encoding::Text);
    for Element { name, count, properties, line } in &elements {
        let least = |property: &Property| encoding.least_bytes(property.length.unwrap_or(property.scalar));
        let bytes = count.saturating_mul(properties.iter().map(least).sum());
        room = room.checked_sub(bytes).ok_or_else(|| {
            damaged(format!("line {line}: the file is too short for {count} of {}", text::quoted(name)))
        })?;
    }
    Ok(Header { encoding, elements, lines: lines.number })
}

fn declare(words: &[&str], line: usize, elements: &mut Vec<Element>) -> Result {
    let (name, scalar, length) = match *words {
        ["element", name, count] => {
            let count = text::number(count)?;
            elements.push(Element { name: name.into(), count, properties: Vec::new(), line });
            return Ok(());
        }
        ["property", "list", length, scalar, name] => (name, scalar, Some(Scalar::named(length)?)),
        ["property", scalar, name] => (name, scalar, None),
        _ => return Err(damaged("the declaration has too few or too many words")),
    };
    let element = elements.last_mut().ok_or_else(|| damaged("a property comes before any element"))?;
    element.properties.push(Property { name: name.into(), scalar: Scalar::named(scalar)?, length });
    Ok(())
}
