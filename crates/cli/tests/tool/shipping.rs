//! `fusee new` and `fusee package`, as far as they go without building the engine. `cargo xtask ship` has the rest.

use std::{fs, process::Command};

use fusee::{files::write_atomically, prelude::*};

use crate::fusee;

mod flat_game {
    const _: fn() -> ExitCode = main;
    include!("../../templates/2d.rs");
}

mod solid_game {
    const _: fn() -> ExitCode = main;
    include!("../../templates/3d.rs");
}

#[test]
fn a_new_game_depends_on_this_engine_and_overwrites_nothing() -> Result {
    let root = tempfile::tempdir()?;
    let game = root.path().join("mes jeux é/coins");
    assert_eq!(fusee(root.path(), &["new", "mes jeux é/coins", "--3d"]).0, 0);
    let manifest: fusee::json::Value =
        from_toml("Cargo.toml", &fs::read_to_string(game.join("Cargo.toml"))?)?;
    assert_eq!(manifest["package"]["name"], "coins");
    assert_eq!(manifest["dependencies"]["fusee"]["path"], fusee::SOURCE_FOLDER);
    assert_eq!(Image::decode(&fs::read(game.join("assets/player.png"))?)?.size(), uvec2(64, 64));

    fs::remove_file(game.join("Cargo.toml"))?;
    fs::write(game.join("src/main.rs"), "mine")?;
    let (status, _, errors) = fusee(&game, &["new", "."]);
    assert!(
        status == 1 && errors.contains("is there already") && !game.join("Cargo.toml").exists(),
        "{errors}"
    );
    assert_eq!(fs::read_to_string(game.join("src/main.rs"))?, "mine");
    Ok(())
}

#[test]
fn a_name_that_cannot_be_a_crates_is_explained() -> Result {
    let root = tempfile::tempdir()?;
    for (name, cause) in
        [("my game", "' '"), ("2048", "start with a letter"), ("fn", "a use for"), ("COM1", "a use for")]
    {
        let (status, _, errors) = fusee(root.path(), &["new", name]);
        assert!(status == 1 && errors.contains(cause) && errors.contains("--name"), "{errors}");
    }
    assert_eq!(root.path().read_dir()?.count(), 0);
    assert_eq!(fusee(root.path(), &["new", "my game", "--name", "my-game"]).0, 0);
    Ok(())
}

#[test]
fn a_package_has_the_program_its_assets_and_its_libraries_licences() -> Result {
    let root = tempfile::tempdir()?;
    let (game, out) = (root.path().join("a gâme"), root.path().join("for players"));
    for (file, text) in [
        (
            "Cargo.toml",
            "[package]\nname = 'tiny-game'\nedition = '2024'\n[dependencies]\nwheel.path = 'wheel'\n[workspace]",
        ),
        ("src/main.rs", r#"fn main() { print!("played") }"#),
        ("assets/deep/é.txt", "asset"),
        ("assets/.secret", ""),
        (
            "wheel/Cargo.toml",
            "[package]\nname = 'wheel'\nversion = '1.2.3'\nedition = '2024'\nlicense = 'Zlib'",
        ),
        ("wheel/src/lib.rs", ""),
        ("wheel/LICENSE.md", "Roll freely."),
    ] {
        write_atomically(&game.join(file), text.as_bytes())?;
    }
    write_atomically(&out.join("readme.txt"), b"mine")?;
    for _ in 0..2 {
        let (status, _, errors) = fusee(&game, &["package", "--out", "../for players"]);
        assert_eq!(status, 0, "{errors}");
    }
    assert_eq!(Command::new(out.join("tiny-game")).output()?.stdout, b"played");
    let read = |file| fs::read_to_string(out.join(file)).unwrap_or_default();
    assert_eq!((read("assets/deep/é.txt"), read("readme.txt")), ("asset".into(), "mine".into()));
    assert!(
        ["wheel 1.2.3: Zlib", "Roll freely."]
            .iter()
            .all(|part| read("THIRD-PARTY-NOTICES.txt").contains(part))
    );
    assert!(!out.join("assets/.secret").exists());

    assert!(fusee(&game, &["package", "--out", "assets/out"]).2.contains("which it copies"));
    assert!(fusee(&game, &["package", "--out", "."]).2.contains("is in the way"));
    assert!(fusee(root.path(), &["dev"]).2.contains("not a game's folder"));
    Ok(())
}

#[test]
fn a_package_has_the_results_of_slow_work_on_its_models() -> Result {
    let game = tempfile::tempdir()?;
    // Enough triangles with a normal map for their tangents to be cached.
    let corners = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nvn 0 0 1\n";
    let model = corners.to_owned() + &"f 1/1/1 2/2/1 3/3/1\n".repeat(2000);
    for (file, text) in [
        ("Cargo.toml", "[package]\nname = 'tiny-game'\nedition = '2024'\n[workspace]"),
        ("src/main.rs", "fn main() {}"),
        ("assets/a.obj", &model),
        ("assets/a.mtl", "newmtl a\nnorm a.png"),
    ] {
        write_atomically(&game.path().join(file), text.as_bytes())?;
    }
    Image::from_fn(2, 2, |_, _| Color::srgb(0.5, 0.5, 1.0)).save(game.path().join("assets/a.png"))?;
    for _ in 0..2 {
        let (status, printed, errors) = fusee(game.path(), &["package", "--out", "out"]);
        assert!(status == 0 && printed.contains("Preparing a.obj (1 of 1)"), "{printed}{errors}");
        let shipped = fusee::files::names_in(&game.path().join("out/assets/fusee-cache"));
        assert!(matches!(&shipped[..], [name] if name.starts_with("tangents")), "{shipped:?}");
    }
    Ok(())
}
