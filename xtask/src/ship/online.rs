//! One Starship match among Linux, Wine and Chromium.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use super::{
    Running, Sandbox,
    browser::{Browser, WEBGPU},
    editing::Desktop,
    systems::{compare, install_wasm_bindgen, last_line, package, start_wine, write_project},
    web::set_flags,
};
use crate::shell::{Result, cargo, ensure, run, target_folder};

/// Each guest flies a little, says how far it has come, and stays until the other has too.
const SCRIPT: &str =
    "wait 60; press fire; press left; wait 120; press thrust; wait 900; online; hash; wait 600; quit";

pub fn across_systems(sandbox: &Sandbox) -> Result {
    install_wasm_bindgen()?;
    let project = sandbox.kept.join("online");
    write_project(&project, &[("starship", "games/starship/src/main.rs".into())], "")?;
    let (page, folder) =
        (package(sandbox, &project, "starship", "web")?, package(sandbox, &project, "starship", "windows")?);
    run(&mut cargo("build --workspace --all-features --bin starship"))?;
    let linux = || {
        let mut command = sandbox.command(target_folder().join("debug/starship"), &sandbox.folder);
        command.arg("--headless");
        command
    };
    let flags = [
        "--host=127.0.0.1:0",
        "--set=online.players=3",
        "--record=match.replay",
        "-c",
        "online; press fire; press right",
    ];
    let mut host = Running(linux().args(flags).stdout(Stdio::piped()).spawn()?);
    let mut printed = BufReader::new(host.0.stdout.take().ok_or("no pipe")?).lines();
    let figures: serde_json::Value =
        serde_json::from_str(&printed.next().ok_or("the host prints nothing")??)?;
    let join = format!("--join={}", figures["invitation"].as_str().ok_or("there is no invitation")?);

    let desktop = Desktop::start()?;
    let mut wine = start_wine(sandbox, &desktop)?(&folder.join("starship.exe"));
    let mut wine = Running(wine.args(["--headless", &join, "-c", SCRIPT]).stdout(Stdio::piped()).spawn()?);
    set_flags(
        &page,
        &[
            &join,
            "--set=render.msaa=off",
            "--set=render.bloom=off",
            "--set=window.frame_cap=10",
            "-c",
            SCRIPT,
        ],
    )?;
    let mut browser = Browser::open(sandbox, &page, WEBGPU)?;
    let in_browser = [browser.line("{")?, browser.line("tick=")?];
    browser.screenshot(&sandbox.kept.join("starship-online.png"))?;
    let mut lines =
        BufReader::new(wine.0.stdout.take().ok_or("no pipe")?).lines().map_while(|line| line.ok());
    let in_wine = [(); 2].map(|()| lines.next().unwrap_or_default());
    // The host's recording is written once a second.
    std::thread::sleep(std::time::Duration::from_secs(3));
    drop(host);

    for ([figures, hash], place) in [(in_wine, "under Wine"), (in_browser, "in Chromium")] {
        println!("{place}: {}", figures.split_once("\"player\"").map_or(&*figures, |(_, rest)| rest));
        ensure(
            figures.contains(r#""desyncs":0"#) && figures.contains(r#""state":"playing""#),
            format!("it fails {place}"),
        )?;
        let tick = hash.trim_start_matches("tick=").split(' ').next().unwrap_or_default();
        let on_linux = last_line(linux().args(["--replay=match.replay", "--ticks", tick]))?;
        compare("the match", &on_linux, hash.trim(), place)?;
    }
    Ok(())
}
