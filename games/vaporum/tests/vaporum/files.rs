use std::fs;

use fusee::prelude::*;
use vaporum::rules::{Board, Roster};

use crate::support::{MAPS, assert_refused, board, game};

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    let clean = board("B1 # .\n. . O2");
    assert_eq!(clean.size, uvec2(3, 2));
    assert_eq!(clean.blocked, [Hex::new(1, 0)]);
    assert_eq!(clean.units[1].hex, Hex::new(2, 1));
    let untidy = "\u{feff}// Two rows.\r\n\r\n  b1\t#  . \r\n \r\n . . octopus2 // Red.\r\n\r\n";
    assert_eq!(board(&fusee::files::text_of(untidy.as_bytes()).unwrap()), clean);
    assert_eq!(board("b1 # .\r. . o2\r"), clean);
    assert_eq!(MAPS.map(|map| board(map).size.to_array()), [[8, 8], [4, 4], [12, 12]]);
}

#[test]
fn a_broken_map_names_its_line_and_none_panics() -> Result {
    let (roster, mut random) = (Roster::usual()?, Random::new(3));
    for (text, words) in [
        ("B1 .\n\n. X2", "a.txt:3: \"X2\" is no hex"),
        ("B1 .\nB3 .", "a.txt:2: \"B3\" is no hex"),
        ("B1 .\n. . B2", "a.txt:2: this row has 3 hexes"),
        ("B1 .", "player 2 has no unit"),
        ("", "player 1 has no unit"),
        (&". .\n".repeat(99), "a.txt:25: a map has at most 24"),
        (&format!("{0}\n{0}", "B1 ".repeat(24)), "a.txt:2: a map has at most 40 units"),
    ] {
        assert_refused(Board::parse("a.txt", text, &roster), words);
    }
    let pieces = [". ", "# ", "B1 ", "g2 ", "\n", "\n", "é", "1", "//"];
    let mut text = || (0..random.range(0..9)).map(|_| *random.pick(&pieces).unwrap()).collect::<String>();
    let read: Vec<_> = (0..5000).filter_map(|_| Board::parse("a.txt", &text(), &roster).ok()).collect();
    assert!(read.len() > 50 && read.iter().all(|board| board.check().is_ok()));
    Ok(())
}

#[test]
fn the_flags_name_a_map_and_units_and_a_broken_unit_names_its_line() -> Result {
    let folder = tempfile::tempdir()?;
    let [map, units] = ["duel.txt", "units.toml"].map(|name| folder.path().join(name).display().to_string());
    let (flags, usual) = (["--map", &map, "--units", &units], include_str!("../../units.toml"));
    fs::write(&map, "B1 . . .\n. . . G2")?;
    fs::write(&units, usual.replacen("health = 8", "health = 3", 1))?;
    let status = game(&flags)?.status()?;
    assert_eq!(
        status["units"][0],
        fusee::json::json!({ "player": 1, "type": "bison", "q": 0, "r": 0, "health": 3 })
    );
    let typed = usual.replace("\"tank\"", "\"TANK\"").replace("\"light\"", "\"Light\"");
    fs::write(&units, typed.replacen("health = 8", "health = 3", 1))?;
    assert_eq!(game(&flags)?.status()?, status);
    for (good, bad, line) in [
        ("defence = 40", "defence = 0", 9),
        ("range = [1, 1]", "range = [3, 2]", 7),
        ("\"tank\"", "\"boat\"", 5),
    ] {
        fs::write(&units, usual.replacen(good, bad, 1))?;
        assert_refused(game(&flags), &format!("units.toml:{line}"));
    }
    assert_refused(game(&["--map", "nowhere.txt"]), "nowhere.txt");
    Ok(())
}
