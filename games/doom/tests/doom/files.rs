//! Broken files, and the program as it is run.

use std::{fs, path::Path, process::Command};

use doom::{
    level::Level,
    wad::{Name, Wad},
};
use fusee::prelude::*;

use crate::support::*;

fn headless() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_doom"));
    command.arg("--headless");
    command
}

/// Gives the exit status, the output and the errors of a headless run in `folder`.
fn doom(folder: &Path, flags: &[&str]) -> Result<(i32, String, String)> {
    let ended = headless().args(flags).current_dir(folder).output()?;
    let [output, errors] = [ended.stdout, ended.stderr].map(String::from_utf8);
    Ok((ended.status.code().ok_or("killed")?, output?, errors?))
}

fn lumps() -> Vec<Lump> {
    Plan::new([Room::new([0, 0], [256, 256]), Room::new([256, 0], [512, 256])], [[64, 64, 0, 1]])
        .lumps("MAP01")
}

fn changed(change: impl FnOnce(&mut Vec<Lump>)) -> Vec<u8> {
    let mut lumps = lumps();
    change(&mut lumps);
    wad(&lumps)
}

#[test]
fn each_fault_has_one_message_that_names_the_file() -> Result {
    let (folder, whole) = (tempfile::tempdir()?, wad(&lumps()));
    let mut outside = whole.clone();
    outside[whole.len() - 14] = 1;
    let table = [
        (whole[..whole.len() - 5].to_vec(), "bad.wad: it is truncated"),
        (whole[..7].to_vec(), "bad.wad: it is truncated"),
        (Vec::new(), "bad.wad: this is not a WAD file"),
        (b"PK\x03\x04".to_vec(), "bad.wad: this is a zip archive"),
        (outside, "bad.wad: the lump SECTORS points outside the file"),
        (
            changed(|it| it.push(("BEHAVIOR".into(), vec![0; 16]))),
            "bad.wad: map MAP01: it is in the Hexen format",
        ),
        (changed(|it| it[1].0 = "TEXTMAP".into()), "bad.wad: map MAP01: it is in the UDMF format"),
        (changed(|it| drop(it.remove(4))), "bad.wad: map MAP01: it has no VERTEXES lump"),
        (changed(|it| it[2].1[0] = 99), "bad.wad: map MAP01: line 0 has vertex 99, but there are 14"),
        (changed(|it| it[5].1.truncate(26)), "bad.wad: map MAP01: line 0 has sector 1, but there are 1"),
        (changed(|it| it[1].1.clear()), "bad.wad: map MAP01: it has no place for a player"),
    ];
    for (bytes, cause) in table {
        fs::write(folder.path().join("bad.wad"), bytes)?;
        let (status, _, errors) =
            doom(folder.path(), &["--wad", "bad.wad", "--map", "MAP01", "--ticks", "2"])?;
        assert_eq!(status, 1, "{cause}: {errors}");
        assert!(errors.contains(cause), "{cause}: {errors}");
        assert_eq!(errors.matches("error: ").count(), 1, "{cause}: {errors}");
    }
    for (flags, expected, cause) in [
        (["--wad", "none.wad"], 1, "none.wad: not found"),
        (["--map", "E7M1"], 1, "there is no map E7M1; choose one of: E1M1 E1M2"),
        (["-c", "map MAP77"], 1, "there is no map MAP77"),
        (["-c", "map e1m1; warp x=9e9 y=0"], 1, "outside the level"),
        (["-c", "god"], 1, "no map is being played"),
        (["--skill", "6"], 2, "--skill 6: give a number from 1 to 5"),
        (["--players", "0"], 2, "--players 0"),
    ] {
        let (status, _, errors) = doom(folder.path(), &[&flags[..], &["--ticks", "1"]].concat())?;
        assert!(status == expected && errors.contains(cause), "{flags:?}: {status}, {errors}");
    }
    let ended = headless().env("DOOMWADDIR", folder.path()).output()?;
    assert_eq!(ended.status.code(), Some(1));
    assert!(String::from_utf8(ended.stderr)?.contains("apt install freedoom"));
    Ok(())
}

#[test]
fn an_open_sector_in_lower_case_is_played_recorded_and_replayed() -> Result {
    let folder = tempfile::tempdir()?;
    let bytes = changed(|lumps| {
        lumps[2].1.drain(14..28);
        lumps.iter_mut().for_each(|(name, _)| name.make_ascii_lowercase());
    });
    fs::write(folder.path().join("my map.wad"), bytes)?;
    let script = "press forward; press fire; wait 200; status";
    let flags = ["--wad", "my map.wad", "--map", "map01", "--ticks", "220", "--record", "run", "-c", script];
    let (status, output, errors) = doom(folder.path(), &flags)?;
    assert_eq!(status, 0, "{output}{errors}");
    assert!(output.contains(r#""x":495.9"#), "{output}{errors}");
    assert!(errors.contains("sector 0 is not closed"), "{output}{errors}");
    let (status, replayed, errors) = doom(folder.path(), &["--replay", "run"])?;
    assert_eq!((status, replayed.lines().last()), (0, output.lines().last()), "{errors}");
    Ok(())
}

#[test]
fn no_damage_to_a_file_makes_reading_it_panic() {
    let (whole, mut random, mut levels) =
        (wad(&[lumps(), crate::looks::own_art()].concat()), Random::new(4), 0);
    for _ in 0..if is_full() { 20_000 } else { 2000 } {
        let mut bytes = whole.clone();
        for _ in 0..random.range(1..12) {
            // The map is at the start, and the directory at the end.
            let at = [random.range(0..600), random.range(0..bytes.len()), bytes.len() - random.range(1..400)]
                [random.range(0..3)];
            bytes[at] = [0, 255, 128, random.bits() as u8][random.range(0..4)];
        }
        let Ok(wad) = Wad::new([("damaged.wad".into(), bytes)]) else { continue };
        for name in wad.loose_names().chain(wad.sprite_names()).chain(["OWNWALL", "OWNFLAT"].map(Name::new)) {
            _ = (wad.texture(name), wad.flat(name), wad.sprite(name));
        }
        if let Ok(level) = wad.map(Name::new("MAP01")).and_then(Level::new) {
            levels += usize::from(level.sector_at(vec2(64.0, 64.0)).is_some());
        }
    }
    assert!(levels > 100, "only {levels} could be read");
}
