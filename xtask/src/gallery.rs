//! Draws `examples/README.md` and its pictures anew.

use std::{fmt::Write, fs, process::Command};

use crate::shell::{Result, cargo, command, root, run, target_folder};

const USUAL: &str = "wait 90";
/// Scripts for the examples that show little until they are played.
const SCRIPTS: &[(&str, &str)] = &[
    ("character", "axis move 1 0; wait 40"),
    ("chat", "type Hello; key enter; wait 2; type Anyone; wait 2"),
    ("commands", "spawn 40; wait 60"),
    ("craters", "wait 60; click; wait 60"),
    ("input", "type Hello; pointer 400 240; click; wait 2; pointer 840 480; click; wait 2"),
    ("ripples", "pointer 640 400; click; wait 50"),
    ("time_travel", "axis move 1 0.4; wait 60"),
];
/// These examples have nothing to show by themselves.
const UNSEEN: [&str; 2] = ["own_loop", "squares"];
/// The flags with which ffmpeg makes a screenshot small.
const SHRINK: [&str; 4] = ["-vf", "scale=400:-1", "-q:v", "4"];
const COLUMNS: usize = 3;

pub fn draw() -> Result {
    run(&mut cargo("build --workspace --all-features --examples"))?;
    let (examples, shot) = (root().join("examples"), target_folder().join("gallery.png"));
    let files =
        fs::read_dir(&examples)?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    let mut names: Vec<_> = files.filter_map(|file| Some(file.strip_suffix(".rs")?.to_owned())).collect();
    names.sort_by_key(|name| (name != "hello", UNSEEN.contains(&&**name), name.clone()));
    fs::create_dir_all(examples.join("pictures"))?;
    let mut cells = Vec::new();
    for name in &names {
        let source = fs::read_to_string(examples.join(name).with_extension("rs"))?;
        let about: Vec<_> = source.lines().map_while(|line| line.strip_prefix("// ")).collect();
        let mut cell = format!("[**{name}**]({name}.rs): {}", about.join(" "));
        if !UNSEEN.contains(&&**name) {
            let script = SCRIPTS.iter().find(|(own, _)| own == name).map_or(USUAL, |(_, script)| script);
            let mut example = Command::new(target_folder().join("debug/examples").join(name));
            run(example
                .args(["--headless", "--size", "1280x720", "-c", &format!("{script}; quit"), "--screenshot"])
                .arg(&shot))?;
            let small = examples.join(format!("pictures/{name}.jpg"));
            run(command("ffmpeg -loglevel error -y -i").arg(&shot).args(SHRINK).arg(small))?;
            cell.insert_str(0, &format!("![](pictures/{name}.jpg)<br>"));
        }
        cells.push(cell);
    }
    let mut page =
        "# Examples\n\nEach shows one idea. Run one with `cargo run --example NAME`.\n\n".to_owned();
    writeln!(page, "{}|\n{}|", "| ".repeat(COLUMNS), "| --- ".repeat(COLUMNS))?;
    cells.chunks(COLUMNS).try_for_each(|row| writeln!(page, "| {} |", row.join(" | ")))?;
    Ok(fs::write(examples.join("README.md"), page)?)
}
