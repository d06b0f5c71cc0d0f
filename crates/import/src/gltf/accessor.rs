//! Checked reading of typed elements from buffers. Nothing is copied until it is asked for.

use fusee_base::{Context, Result};

use super::{damaged, file::File, item, json};

#[derive(Clone, Copy)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    pub fn from_code(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(damaged(format!("{code} is not a component type"))),
        })
    }

    fn for_indices(self) -> Result<Self> {
        match self {
            Self::U8 | Self::U16 | Self::U32 => Ok(self),
            _ => Err(damaged("indices must be unsigned integers")),
        }
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The number that stands for 1 in a normalised accessor.
    pub fn one(self) -> f32 {
        match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32767.0,
            Self::U16 => 65535.0,
            Self::U32 => u32::MAX as f32,
            Self::F32 => 1.0,
        }
    }

    fn bits(self, bytes: &[u8]) -> u32 {
        match self.size() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    fn number(self, bytes: &[u8], normalized: bool) -> f32 {
        let bits = self.bits(bytes);
        let number = match self {
            Self::I8 => f32::from(bits as i8),
            Self::I16 => f32::from(bits as i16),
            Self::U8 | Self::U16 | Self::U32 => bits as f32,
            Self::F32 => return f32::from_bits(bits),
        };
        if normalized { (number / self.one()).max(-1.0) } else { number }
    }
}

/// Elements that are known to lie within their buffer view.
#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    size: usize,
}

impl<'a> Elements<'a> {
    fn new(file: &'a File, view: usize, offset: usize, size: usize, count: usize) -> Result<Self> {
        let (bytes, stride) = file.view(view)?;
        if (1..size).contains(&stride) {
            return Err(damaged(format!("elements of {size} bytes do not fit a stride of {stride}")));
        }
        let stride = stride.max(size);
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes.get(offset..).and_then(|rest| rest.get(..length));
        let too_many = || damaged(format!("{count} elements reach past the end of buffer view {view}"));
        Ok(Self { bytes: bytes.ok_or_else(too_many)?, stride, size })
    }

    fn get(self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..][..self.size]
    }
}

/// The elements of an attribute that was compressed.
pub struct DecodedAttribute {
    pub numbers: Vec<f32>,
    pub width: usize,
}

pub struct Accessor<'a> {
    index: usize,
    pub count: usize,
    component: Component,
    normalized: bool,
    /// How many numbers an element has.
    pub width: usize,
    /// The dense elements. `None` stands for zeros.
    elements: Option<Elements<'a>>,
    /// The elements that replace dense ones, sorted by index.
    sparse: Vec<(usize, &'a [u8])>,
}

impl<'a> Accessor<'a> {
    /// Checks that the accessor has one of the `shapes`, and that all its data is in the file.
    pub fn open(file: &'a File, index: usize, shapes: &[&str]) -> Result<Self> {
        let source = item(&file.json.accessors, index, "accessor")?;
        Self::checked(file, index, source, shapes).about(format_args!("accessor {index}"))
    }

    /// Stands in for accessor `index`, whose data was compressed.
    pub fn of_decoded(index: usize, &DecodedAttribute { ref numbers, width }: &'a DecodedAttribute) -> Self {
        let (component, count) = (Component::F32, numbers.len() / width);
        let size = width * component.size();
        let elements = Some(Elements { bytes: bytemuck::cast_slice(numbers), stride: size, size });
        Self { index, count, component, normalized: false, width, elements, sparse: Vec::new() }
    }

    fn checked(file: &'a File, index: usize, source: &json::Accessor, shapes: &[&str]) -> Result<Self> {
        let &json::Accessor { count, normalized, byte_offset, ref shape, .. } = source;
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let Some((_, width)) = widths.into_iter().find(|(name, _)| name == shape && shapes.contains(name))
        else {
            return Err(damaged(format!("its type is {shape:?} where {} is needed", shapes.join(" or "))));
        };
        let component = Component::from_code(source.component_type)?;
        let size = width * component.size();
        let elements = source.buffer_view.map(|view| Elements::new(file, view, byte_offset, size, count));
        let sparse = match &source.sparse {
            Some(sparse) => read_sparse(file, sparse, size)?,
            None => Vec::new(),
        };
        if let Some((place, _)) = sparse.last().filter(|(place, _)| *place >= count) {
            return Err(damaged(format!("sparse index {place} is out of range for {count} elements")));
        }
        Ok(Self { index, count, component, normalized, width, elements: elements.transpose()?, sparse })
    }

    /// Makes the accessor read integers as fractions of their range, whatever the file says.
    pub fn normalized(self) -> Self {
        Self { normalized: true, ..self }
    }

    /// Whether the file holds every element, so that its size bounds their count.
    pub fn has_data(&self) -> bool {
        self.elements.is_some() || self.sparse.len() == self.count
    }

    /// Reads one element, padded with zeros if it has fewer than `N` numbers.
    pub fn get<const N: usize>(&self, place: usize) -> Result<[f32; N]> {
        if place >= self.count {
            let Self { index, count, .. } = self;
            return Err(damaged(format!(
                "index {place} is out of range for accessor {index}, of {count} elements"
            )));
        }
        let mut numbers = [0.0; N];
        let components = self.bytes(place).unwrap_or_default().chunks_exact(self.component.size());
        for (number, bytes) in numbers.iter_mut().zip(components) {
            *number = self.component.number(bytes, self.normalized);
        }
        Ok(numbers)
    }

    /// Reads every element as an index. Check [`Accessor::count`] against a limit first.
    pub fn indices(&self) -> Result<Vec<u32>> {
        let component = self.component.for_indices().about(format_args!("accessor {}", self.index))?;
        Ok((0..self.count).map(|place| self.bytes(place).map_or(0, |bytes| component.bits(bytes))).collect())
    }

    fn bytes(&self, place: usize) -> Option<&'a [u8]> {
        match self.sparse.binary_search_by_key(&place, |(place, _)| *place) {
            Ok(found) => Some(self.sparse[found].1),
            Err(_) => self.elements.map(|elements| elements.get(place)),
        }
    }
}

fn read_sparse<'a>(file: &'a File, sparse: &json::Sparse, size: usize) -> Result<Vec<(usize, &'a [u8])>> {
    let list = |list: &json::SparseList, size| {
        Elements::new(file, list.buffer_view, list.byte_offset, size, sparse.count)
    };
    let component = Component::from_code(sparse.indices.component_type)?.for_indices()?;
    let (places, values) = (list(&sparse.indices, component.size())?, list(&sparse.values, size)?);
    file.limits.values.spend(sparse.count)?;
    let mut replaced: Vec<(usize, &[u8])> = Vec::new();
    for entry in 0..sparse.count {
        let place = component.bits(places.get(entry)) as usize;
        if replaced.last().is_some_and(|&(previous, _)| previous >= place) {
            return Err(damaged("its sparse indices do not rise"));
        }
        replaced.push((place, values.get(entry)));
    }
    Ok(replaced)
}
