//! Keeps the crates' dependencies pointing one way. `docs/architecture.md` explains the layers.

use std::path::Path;

use serde_json::Value;

use crate::{
    cycles,
    shell::{Result, cargo, output},
};

/// From the top down, each with the libraries that it alone may use.
const LAYERS: &[(&str, &[&str])] = &[
    ("fusee-cli", &[]),
    ("fusee", &[]),
    ("fusee-host", &["winit", "gilrs"]),
    ("fusee-online", &["tokio", "wtransport"]),
    ("fusee-render", &["wgpu", "naga"]),
    ("fusee-audio", &["kira"]),
    ("fusee-ui", &[]),
    ("fusee-sim", &[]),
    ("fusee-sound", &[]),
    ("fusee-scene", &[]),
    ("fusee-physics", &["rapier2d", "rapier3d"]),
    ("fusee-draw", &[]),
    ("fusee-animation", &[]),
    ("fusee-text", &["harfrust"]),
    ("fusee-terrain", &[]),
    (
        "fusee-import",
        &[
            "basisu",
            "block_compression",
            "draco-core",
            "exr",
            "image",
            "ktx2",
            "optimesh",
            "opus-pure",
            "png",
            "rawzip",
            "ron",
            "roxmltree",
            "symphonia",
            "texture2ddecoder",
            "tiff",
            "ufbx",
        ],
    ),
    ("fusee-assets", &["bevy_mikktspace", "optimesh"]),
    ("fusee-input", &[]),
    ("fusee-net", &[]),
    ("fusee-console", &[]),
    ("fusee-jobs", &["rayon-core"]),
    ("fusee-math", &["glam"]),
    ("fusee-base", &["wasm-bindgen"]),
];

/// All that a game or an example may depend on.
const FOR_GAMES: [&str; 2] = ["fusee", "serde"];

pub fn check() -> Result {
    let metadata =
        output(&mut cargo("metadata --no-deps --format-version 1")).ok_or("`cargo metadata` failed")?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let text = |value: &Value| value.as_str().unwrap_or_default().replace('\\', "/");
    for package in list(&metadata["packages"]) {
        let folder = text(&package["manifest_path"]).replace(&text(&metadata["workspace_root"]), "");
        let source = Path::new(&text(&package["manifest_path"])).with_file_name("src");
        if source.is_dir()
            && let Some(cycle) = cycles::in_crate(&source)?.first()
        {
            return Err(format!(
                "in {}, these modules import each other in a circle: {cycle}",
                source.display()
            )
            .into());
        }
        for dependency in
            list(&package["dependencies"]).iter().filter(|dependency| dependency["kind"] != "dev")
        {
            let (name, used) = (text(&package["name"]), text(&dependency["name"]));
            if let Some(rule) = broken_rule(&folder, &name, &used) {
                return Err(format!("{name} depends on {used}, but {rule} (see xtask/src/layers.rs)").into());
            }
        }
    }
    Ok(())
}

fn broken_rule(folder: &str, name: &str, used: &str) -> Option<&'static str> {
    let layer = |name| LAYERS.iter().position(|&(layer, _)| layer == name);
    if folder.starts_with("/games/") || folder.starts_with("/examples/") {
        return (!FOR_GAMES.contains(&used)).then_some("a game may use only fusee and serde");
    }
    let mut owners = LAYERS.iter().filter(|(_, libraries)| libraries.contains(&used)).peekable();
    if owners.peek().is_some() && owners.all(|&(owner, _)| owner != name) {
        return Some("that library belongs to another crate");
    }
    match (layer(name), layer(used)) {
        (None, _) if folder.starts_with("/crates/") => Some("it has no layer yet"),
        (Some(own), Some(other)) if other <= own => Some("that crate lies above it"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_is_enforced() {
        assert_eq!(broken_rule("/crates/sim/", "fusee-sim", "fusee-math"), None);
        assert_eq!(broken_rule("/crates/math/", "fusee-math", "fusee-sim"), Some("that crate lies above it"));
        assert_eq!(
            broken_rule("/crates/sim/", "fusee-sim", "wgpu"),
            Some("that library belongs to another crate")
        );
        assert_eq!(broken_rule("/crates/new/", "fusee-new", "serde"), Some("it has no layer yet"));
        assert_eq!(broken_rule("/games/a/", "a", "toml"), Some("a game may use only fusee and serde"));
    }
}
