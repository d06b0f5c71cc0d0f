//! Writes DDS and KTX2 files from their specifications.

/// A BC1 block whose rows are red, blue, and a third and two thirds of the way from red to blue.
pub const BC1: [u8; 8] = [0x00, 0xf8, 0x1f, 0x00, 0x00, 0x55, 0xaa, 0xff];
pub const BC1_ROWS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 0, 255, 255], [170, 0, 85, 255], [85, 0, 170, 255]];

/// A block of BC4, or half a block of BC3 or BC5, with one value.
pub fn bc4(value: u8) -> [u8; 8] {
    [value, value, 0, 0, 0, 0, 0, 0]
}

/// A BC7 block in mode 6 with one colour, whose channels must all be odd.
pub fn bc7(color: [u8; 4]) -> [u8; 16] {
    let endpoints = (0..8).map(|index| u128::from(color[index / 2] >> 1) << (7 + 7 * index));
    (endpoints.sum::<u128>() | 1 << 6 | 3 << 63).to_le_bytes()
}

/// A legacy header. `format` is the flags, the code, the bits a pixel and the four masks.
pub fn dds([width, height]: [u32; 2], format: [u32; 7], levels: u32, data: &[u8]) -> Vec<u8> {
    let header =
        [&[124, 0x2_1007, height, width, 0, 0, levels][..], &[0; 11], &[32], &format, &[0x1000, 0, 0, 0, 0]];
    [b"DDS ", &words(&header.concat())[..], data].concat()
}

pub fn four_cc(size: [u32; 2], code: &[u8; 4], levels: u32, data: &[u8]) -> Vec<u8> {
    dds(size, [4, u32::from_le_bytes(*code), 0, 0, 0, 0, 0], levels, data)
}

pub fn dx10(size: [u32; 2], format: u32, levels: u32, data: &[u8]) -> Vec<u8> {
    four_cc(size, b"DX10", levels, &[&words(&[format, 3, 0, 1, 0])[..], data].concat())
}

#[derive(Clone, Default)]
pub struct Ktx2<'a> {
    pub size: [u32; 2],
    pub format: u32,
    pub levels: Vec<Vec<u8>>,
    pub metadata: &'a [(&'a str, &'a str)],
    pub is_zstd: bool,
    /// The channel of a UASTC file's one sample.
    pub uastc_channel: u8,
}

impl Ktx2<'_> {
    pub fn of(size: [u32; 2], format: u32, data: &[u8]) -> Self {
        Self { size, format, levels: vec![data.into()], ..Self::default() }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let model = if self.format == 0 { 166 } else { 1 };
        let sample = 127 << 16 | u32::from(self.uastc_channel) << 24;
        let descriptor =
            words(&[44, 0, 40 << 16 | 2, 2 << 16 | 1 << 8 | model, 0x303, 16, 0, sample, 0, 0, !0]);
        let mut metadata = Vec::new();
        for (key, value) in self.metadata {
            let pair = format!("{key}\0{value}\0");
            metadata.extend(words(&[pair.len() as u32]).into_iter().chain(pair.bytes()));
            metadata.resize(metadata.len().next_multiple_of(4), 0);
        }
        let ([width, height], count) = (self.size, self.levels.len() as u32);
        let (start, scheme) = (80 + 24 * count, 2 * u32::from(self.is_zstd));
        let mut header = vec![self.format, 1, width, height, 0, 0, 1, count, scheme];
        header.extend([start, 44, start + 44, metadata.len() as u32, 0, 0, 0, 0]);
        let mut data = Vec::new();
        for level in &self.levels {
            let stored = if self.is_zstd { zstd(level) } else { level.clone() };
            let offset = start + 44 + (metadata.len() + data.len()) as u32;
            header.extend([offset, 0, stored.len() as u32, 0, level.len() as u32, 0]);
            data.extend(stored);
        }
        [b"\xabKTX 20\xbb\r\n\x1a\n", &words(&header)[..], &descriptor, &metadata, &data].concat()
    }
}

/// A UASTC block in mode 8, which has one colour.
pub fn uastc(color: [u8; 4]) -> [u8; 16] {
    (0x17 | u128::from(u32::from_le_bytes(color)) << 5).to_le_bytes()
}

/// A Zstandard frame with one raw block.
fn zstd(bytes: &[u8]) -> Vec<u8> {
    let length = bytes.len() as u32;
    [&[0x28, 0xb5, 0x2f, 0xfd, 0xa0][..], &length.to_le_bytes(), &(length << 3 | 1).to_le_bytes()[..3], bytes]
        .concat()
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
