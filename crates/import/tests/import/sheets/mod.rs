//! Sprite sheets, from each kind of file.

mod aseprite;
mod json;
mod pictures;
mod writer;

use fusee_assets::{Assets, Image, Sheet, SheetPicture};
use fusee_math::{IVec2, UVec2};

type Pixel = [u8; 4];

const CLEAR: Pixel = [0; 4];
const RED: Pixel = [255, 0, 0, 255];
const GREEN: Pixel = [0, 255, 0, 255];
const BLUE: Pixel = [0, 0, 255, 255];

fn image(width: u32, pixels: &[Pixel]) -> Image {
    Image::from_pixels(UVec2::new(width, pixels.len() as u32 / width), pixels.to_vec()).unwrap()
}

/// Puts a picture's sprite back where it was before trimming.
fn untrimmed(assets: &Assets, picture: SheetPicture) -> Vec<Pixel> {
    let mut pixels = vec![CLEAR; picture.size.element_product() as usize];
    if let Some(sprite) = picture.sprite {
        let (page, [left, top, right, bottom]) = (assets.get(sprite.image), sprite.region.map(u32::from));
        assert!(sprite.fits(page.size()) && picture.trimmed_size == UVec2::new(right - left, bottom - top));
        for (x, y) in (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y))) {
            let at = picture.trimmed_corner + IVec2::new((x - left) as i32, (y - top) as i32);
            if at.min_element() >= 0 && at.cmplt(picture.size.as_ivec2()).all() {
                pixels[(at.y * picture.size.x as i32 + at.x) as usize] = page.pixel(x, y);
            }
        }
    }
    pixels
}

fn all_frames(assets: &Assets, sheet: &Sheet) -> Vec<Vec<Pixel>> {
    sheet.frames().iter().map(|frame| untrimmed(assets, frame.picture)).collect()
}

/// The frames that a tag shows at each tenth of a second.
fn played<const N: usize>(sheet: &Sheet, tag: &str) -> [usize; N] {
    std::array::from_fn(|step| sheet.frame_number((tag, step as f32 * 0.1)).unwrap())
}

/// Opens a damaged sheet in a fresh store, uses all of it, and returns whether it loaded.
fn survives(folder: &crate::support::Folder, name: &str, bytes: &[u8]) -> bool {
    use fusee_import::LoadFile;
    folder.write(name, bytes);
    let assets = Assets::new(folder.root.path(), Default::default());
    let sheet = assets.get(assets.load::<Sheet>(name));
    assert!(!assets.faults().iter().any(|fault| fault.contains("panicked")), "{bytes:?}");
    for tag in sheet.animations() {
        assert!([-1.0, 0.3, 1e30, f64::NAN].iter().all(|&time| tag.frame_at(time) < sheet.frames().len()));
    }
    for slice in sheet.slices() {
        sheet.slice(&slice.name, 0).unwrap();
        _ = sheet.picture(&slice.name);
    }
    assets.faults().is_empty()
}
