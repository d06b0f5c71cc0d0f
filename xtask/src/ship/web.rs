//! Packaged games in Chromium.

use std::{fs, path::Path, thread, time::Duration};

use serde_json::{Value, json};

use super::{
    Sandbox,
    browser::{Browser, WEBGPU},
};
use crate::shell::{Result, ensure};

/// A PNG of a blank page has fewer bytes than this.
const LEAST_PICTURE: usize = 10_000;

/// Replays a recording in Chromium, and returns the line with its last hash.
pub fn replay(sandbox: &Sandbox, folder: &Path, recording: &Path) -> Result<String> {
    let size = fs::copy(recording, folder.join("run.replay"))?;
    change_plan(folder, |plan| plan["files"]["run.replay"] = size.into())?;
    set_flags(folder, &["--headless", "--replay", "run.replay"])?;
    Browser::open(sandbox, folder, "")?.line("tick=")
}

pub fn play_starship(sandbox: &Sandbox, folder: &Path) -> Result {
    let title = "<b>Star</b> & ship";
    let script = "wait 30; status; save data/run.save; ".repeat(400);
    set_flags(folder, &["--seed=1", "--set", &format!("window.title={title}"), "-c", &script])?;
    let mut browser = Browser::open(sandbox, folder, WEBGPU)?;
    let status = |browser: &mut Browser| -> Result<Value> { Ok(serde_json::from_str(&browser.line("{")?)?) };
    ensure(status(&mut browser)?["mode"] == "title", "it did not start at the title")?;
    ensure(!browser.plays_sound(), "it did not start silent")?;
    ensure(browser.evaluate("document.title")? == title, "the tab is not named as the window is")?;
    for (key, is_down) in [("Enter", true), ("Enter", false), ("Space", true), ("ArrowLeft", true)] {
        browser.key(key, is_down)?;
        status(&mut browser)?;
    }
    let scores = (0..100)
        .map(|_| status(&mut browser))
        .find(|status| status.as_ref().map_or(true, |status| status["score"] != 0));
    let scored = scores.ok_or("the keys scored nothing")??;
    ensure(browser.plays_sound(), "there is no sound after a key")?;
    ensure(browser.screenshot(&sandbox.kept.join("starship-web.png"))? > LEAST_PICTURE, "the page is blank")?;

    set_flags(folder, &["-c", "load data/run.save; echo loaded; status; set net.mode client"])?;
    browser.load()?;
    browser.line("loaded")?;
    ensure(
        status(&mut browser)?["score"].as_u64() >= scored["score"].as_u64(),
        "the save did not outlast the page",
    )?;
    ensure(browser.line("error")?.contains("TCP is unavailable"), "TCP is not reported as unavailable")?;

    let mut without = Browser::open(sandbox, folder, "")?;
    let is_told = (0..100).any(|_| {
        thread::sleep(Duration::from_millis(100));
        without
            .evaluate("document.body.innerText")
            .is_ok_and(|text| text.to_string().contains("needs WebGPU"))
    });
    without.screenshot(&sandbox.kept.join("no-webgpu.png"))?;
    ensure(is_told, "a browser without WebGPU is not told")
}

pub fn show(sandbox: &Sandbox, folder: &Path, game: &str) -> Result {
    set_flags(folder, &["--set=render.shadow_size=512", "-c", "wait 120; echo shown"])?;
    let mut browser = Browser::open(sandbox, folder, WEBGPU)?;
    browser.line("shown")?;
    let size = browser.screenshot(&sandbox.kept.join(format!("{game}-web.png")))?;
    ensure(size > LEAST_PICTURE && browser.evaluate("cover.hidden")? == true, format!("{game} does not show"))
}

pub fn set_flags(folder: &Path, flags: &[&str]) -> Result {
    change_plan(folder, |plan| plan["flags"] = json!(flags))
}

fn change_plan(folder: &Path, change: impl FnOnce(&mut Value)) -> Result {
    const START: &str = r#"id="plan">"#;
    let page = fs::read_to_string(folder.join("index.html"))?;
    let (before, rest) = page.split_once(START).ok_or("the page has no plan")?;
    let (plan, after) = rest.split_once("</script>").ok_or("the plan has no end")?;
    let mut plan = serde_json::from_str(plan)?;
    change(&mut plan);
    Ok(fs::write(folder.join("index.html"), format!("{before}{START}{plan}</script>{after}"))?)
}
