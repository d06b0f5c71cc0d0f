//! Sheets from a GIF and from a folder.

use std::{fs, time::SystemTime};

use ::image::{Delay, Frame, RgbaImage, codecs::gif::GifEncoder};
use fusee_base::Result;
use fusee_import::{ImageFile, LoadFile, holds_sheet};
use fusee_math::Random;

use super::*;
use crate::support::{Folder, effort};

/// A GIF of one row, with each frame's delay in milliseconds.
fn gif(frames: &[([Pixel; 2], u32)]) -> Vec<u8> {
    let frames = frames.iter().map(|(row, delay)| {
        let pixels = RgbaImage::from_raw(2, 1, row.as_flattened().to_vec()).unwrap();
        Frame::from_parts(pixels, 0, 0, Delay::from_numer_denom_ms(*delay, 1))
    });
    let mut bytes = Vec::new();
    GifEncoder::new(&mut bytes).encode_frames(frames).unwrap();
    bytes
}

#[test]
fn a_gif_has_frames_and_delays() -> Result {
    let (folder, frames) = (Folder::new(), [([RED, GREEN], 200), ([BLUE, BLUE], 0), ([GREEN, RED], 100)]);
    let bytes = gif(&frames);
    let sheet = folder.try_load::<Sheet>("a.gif", &bytes)?;
    assert_eq!(all_frames(&folder.assets, &sheet), frames.map(|(row, _)| row));
    assert_eq!(played(&sheet, Sheet::ALL), [0, 0, 1, 2, 0]);
    folder.write("still.gif", gif(&frames[..1]));
    assert_eq!(["a.gif", "still.gif"].map(|name| holds_sheet(&folder.root.path().join(name))), [true, false]);
    let error = folder.try_load::<Sheet>("cut.gif", &bytes[..bytes.len() - 4]).unwrap_err();
    assert!(error.to_string().contains("cut short"), "{error}");

    let mut random = Random::new(1);
    for _ in 0..effort(300, 20_000) {
        let mut bytes = bytes.clone();
        let place = random.range(10..bytes.len());
        bytes[place] = random.bits() as u8;
        survives(&folder, "b.gif", &bytes);
    }
    Ok(())
}

#[test]
fn a_folder_is_ordered_tagged_trimmed_and_packed() -> Result {
    let folder = Folder::with("hero/notes.txt", "not a picture");
    folder.write("hero/._run_1.png", "hidden");
    let names = ["fall/a1.png", "fall/a02.png", "idle.png", "Jump (1).PNG", "run_2.png", "run_10.png"];
    let dot = |at: usize| Vec::from_iter((0..81).map(|index| if index == at { RED } else { CLEAR }));
    let pictures = [0, 40, 99, 80, 20, 41].map(dot);
    for (name, pixels) in names.iter().zip(&pictures) {
        folder.write(&format!("hero/{name}"), image(9, pixels).to_png()?);
    }
    let sheet = folder.assets.try_get(folder.assets.load::<Sheet>("hero/"))?;
    assert_eq!(Vec::from_iter(sheet.frames().iter().map(|frame| frame.name.as_str())), names);
    assert_eq!(all_frames(&folder.assets, &sheet), pictures);
    let tags = Vec::from_iter(sheet.tags().iter().map(|tag| (tag.name(), tag.frames().to_vec())));
    assert_eq!(tags, [("Jump", vec![3]), ("fall", vec![0, 1]), ("run", vec![4, 5])]);
    assert_eq!(played(&sheet, "idle"), [2, 2]);
    let [a, b] = [sheet.picture("run_2")?, sheet.picture("fall/a02")?];
    assert_eq!((a.trimmed_size, a.sprite), (UVec2::splat(3), b.sprite));
    Ok(())
}

#[test]
fn pictures_that_fill_a_page_go_on_to_the_next() -> Result {
    let (folder, colors) = (Folder::new(), [RED, GREEN, BLUE]);
    let pictures = [9000, 2, 3].into_iter().zip(colors).map(|(width, color)| vec![color; width]);
    let pictures: Vec<_> = pictures.collect();
    for (number, row) in pictures.iter().enumerate() {
        folder.write(&format!("a/{number}.png"), image(row.len() as u32, row).to_png()?);
    }
    assert_eq!(all_frames(&folder.assets, &*folder.assets.try_get(folder.assets.load("a"))?), pictures);
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_folder_reloads_when_a_picture_is_added_changed_or_removed() -> Result {
    let folder = Folder::with("hero/run/2.png", image(1, &[RED]).to_png()?);
    let (assets, run) = (&folder.assets, folder.root.path().join("hero/run"));
    let handle = assets.load::<Sheet>("hero");
    let reloaded = || {
        assets.rebuild_changed();
        assets.swap_rebuilt();
        all_frames(assets, &assets.get(handle)).concat()
    };
    // The folder is made old before each change, so that none depends on the clock's grain.
    let age = || fs::File::open(&run)?.set_modified(SystemTime::UNIX_EPOCH).map(|()| reloaded());
    assert_eq!(age()?, [RED]);
    folder.write("hero/run/1.png", image(1, &[GREEN]).to_png()?);
    assert_eq!(reloaded(), [GREEN, RED]);
    folder.write("hero/run/1.png", image(300, &[BLUE; 300]).to_png()?);
    assert_eq!(reloaded()[0], BLUE);
    age()?;
    fs::remove_file(run.join("1.png"))?;
    assert_eq!(reloaded(), [RED]);
    Ok(())
}

#[test]
fn bad_folders_say_why() {
    let deep = format!("a/{}1.png", "b/".repeat(17));
    for (name, cause) in
        [("a/notes.txt", "no pictures"), ("a/b/1.png", "a: b/1.png: "), (&deep, "limit of 16")]
    {
        let folder = Folder::with(name, "text");
        let error = folder.assets.try_get(folder.assets.load::<Sheet>("a")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
