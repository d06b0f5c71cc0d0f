//! The numbers after a PLY file's header, in any of its encodings.

use fusee_assets::Builder;
use fusee_base::{Error, Result};

use crate::common::{
    damaged,
    input::Input,
    pieces::Pieces,
    text::{self, Lines},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

impl Encoding {
    pub fn named(name: &str) -> Result<Self> {
        match name {
            "ascii" => Ok(Self::Text),
            "binary_little_endian" => Ok(Self::LittleEndian),
            "binary_big_endian" => Ok(Self::BigEndian),
            _ => Err(damaged(format!("{} is not one of PLY's formats", text::quoted(name)))),
        }
    }

    /// The fewest bytes that a number takes. In text, that is a digit and a space.
    pub fn least_bytes(self, scalar: Scalar) -> usize {
        if self == Self::Text { 2 } else { scalar.bytes() }
    }
}

/// A type of number, with its size in bytes.
#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

impl Scalar {
    pub fn named(name: &str) -> Result<Self> {
        Ok(match name {
            "char" | "int8" => Self::Signed(1),
            "short" | "int16" => Self::Signed(2),
            "int" | "int32" => Self::Signed(4),
            "int64" => Self::Signed(8),
            "uchar" | "uint8" => Self::Unsigned(1),
            "ushort" | "uint16" => Self::Unsigned(2),
            "uint" | "uint32" => Self::Unsigned(4),
            "uint64" => Self::Unsigned(8),
            "float" | "float32" => Self::Float(4),
            "double" | "float64" => Self::Float(8),
            _ => return Err(damaged(format!("{} is not one of PLY's types", text::quoted(name)))),
        })
    }

    /// The value of a colour's channel at its brightest.
    pub fn full(self) -> f32 {
        match self {
            Self::Float(_) => 1.0,
            Self::Unsigned(2) => 65535.0,
            _ => 255.0,
        }
    }

    fn bytes(self) -> usize {
        let (Self::Signed(bytes) | Self::Unsigned(bytes) | Self::Float(bytes)) = self;
        bytes
    }
}

/// The words of a piece of text, up to the first that is not a number.
#[derive(Default)]
struct Numbers {
    values: Vec<f64>,
    /// For each line, how many values there are up to its end.
    line_ends: Vec<usize>,
    error: Option<Error>,
}

impl Numbers {
    fn parse(lines: &mut Lines) -> Self {
        let mut numbers = Self::default();
        let outcome = lines.try_for_each(|line| {
            for word in line.split_ascii_whitespace() {
                numbers.values.push(text::float(word)?);
            }
            numbers.line_ends.push(numbers.values.len());
            Ok(())
        });
        Self { error: outcome.err(), ..numbers }
    }
}

pub struct Values<'a, 'b> {
    encoding: Encoding,
    input: &'a mut Input<'b>,
    builder: &'a Builder<'a>,
    pieces: Pieces<Numbers>,
    /// The piece of text that is being read, how many lines come before it, and how many of its words are taken.
    piece: Numbers,
    lines_before: usize,
    taken: usize,
}

impl<'a, 'b> Values<'a, 'b> {
    pub fn new(
        encoding: Encoding,
        header_lines: usize,
        input: &'a mut Input<'b>,
        builder: &'a Builder,
    ) -> Self {
        let mut pieces = Pieces::new(Numbers::parse, |_| true);
        pieces.lines = header_lines;
        Self {
            encoding,
            input,
            builder,
            pieces,
            piece: Numbers::default(),
            lines_before: header_lines,
            taken: 0,
        }
    }

    pub fn read(&mut self, scalar: Scalar) -> Result<f64> {
        if self.encoding == Encoding::Text {
            return self.read_word();
        }
        let length = scalar.bytes();
        let bytes = self.input.peek(length)?.get(..length).ok_or_else(ends_early)?;
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = match self.encoding {
            Encoding::BigEndian => bytes.iter().fold(0, append),
            _ => bytes.iter().rfold(0, append),
        };
        self.input.skip(length);
        let unused = 64 - 8 * length;
        Ok(match scalar {
            Scalar::Signed(_) => ((bits << unused) as i64 >> unused) as f64,
            Scalar::Unsigned(_) => bits as f64,
            Scalar::Float(4) => f32::from_bits(bits as u32).into(),
            Scalar::Float(_) => f64::from_bits(bits),
        })
    }

    /// Reads a length or an index.
    pub fn read_whole(&mut self, scalar: Scalar) -> Result<usize> {
        whole(self.read(scalar)?)
    }

    /// Adds the line number to an error, if the file is text.
    pub fn locate(&self, error: Error) -> Error {
        if self.encoding != Encoding::Text {
            return error;
        }
        let line = self.lines_before + 1 + self.piece.line_ends.partition_point(|&end| end < self.taken);
        format!("line {}: {error}", line.min(self.pieces.lines)).into()
    }

    fn read_word(&mut self) -> Result<f64> {
        loop {
            self.taken += 1;
            if let Some(&value) = self.piece.values.get(self.taken - 1) {
                return Ok(value);
            }
            self.piece.error.take().map_or(Ok(()), Err)?;
            (self.lines_before, self.piece) =
                self.pieces.next(self.input, self.builder)?.ok_or_else(ends_early)?;
            self.taken = 0;
        }
    }
}

/// Converts a value to a length or an index.
pub fn whole(value: f64) -> Result<usize> {
    if value as usize as f64 != value {
        return Err(damaged(format!("{value:?} cannot be a length or an index")));
    }
    Ok(value as usize)
}

fn ends_early() -> Error {
    damaged("the file ends early")
}
