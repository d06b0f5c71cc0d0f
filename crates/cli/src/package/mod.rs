//! `fusee package`: a folder to hand to players.

mod assets;
mod cached;
mod notices;
mod output;
mod platform;
mod web;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use fusee::{Context, Result, files::print_line};

use self::output::Content;
pub use self::platform::Platform;
use crate::project::Project;

/// A package's files, by their paths in the folder, with `/` between the parts.
type Files = BTreeMap<String, Content>;

pub fn run(project: &Project, platform: Platform, out: Option<&PathBuf>, flags: &[&String]) -> Result {
    if platform != Platform::Web && !flags.is_empty() {
        return Err("only a web page holds flags; elsewhere, give them with `Config::arguments`".into());
    }
    let out = out.cloned().unwrap_or_else(|| project.folder.join("dist").join(platform.name()));
    let mut files = assets::list(&project.folder.join("assets"), &out)?;
    // All that can fail early does so before the long build.
    output::check(&out, &files)?;
    let libraries = notices::libraries(project, platform.triple())?;
    if platform == Platform::Web {
        web::check_bindgen(&libraries)?;
    }
    cached::add(project, &mut files)?;
    let target = platform.triple().map(|triple| format!("--target={triple}"));
    let mut build_flags = vec!["--release"];
    build_flags.extend(target.as_deref());
    if platform == Platform::Web {
        // wasm-bindgen reads sections that stripping removes, and drops the names itself.
        build_flags.push(r#"--config=profile.release.strip="debuginfo""#);
    }
    let program = project.build(&build_flags)?;
    let program = program
        .ok_or_else(|| platform.missing_tools().unwrap_or("the build failed; cargo says why above".into()))?;
    let name = program.file_name().unwrap_or_default().to_string_lossy().into_owned();
    match platform {
        Platform::Web => web::add_page(project, &program, flags, &mut files)?,
        Platform::Windows => {
            files.insert(name, Content::Bytes(without_console(&program).about(program.display())?));
        }
        Platform::Linux | Platform::Mac => _ = files.insert(name, Content::File(program)),
    }
    files.insert("THIRD-PARTY-NOTICES.txt".into(), Content::Bytes(notices::text(&libraries)?.into()));
    output::write(&out, &files)?;
    print_line(&format!("Packaged {} for {} in {}", project.name, platform.name(), out.display()))
}

/// Sets a Windows program's subsystem to GUI, so that no console opens beside it, whichever linker made it.
fn without_console(program: &Path) -> Result<Vec<u8>> {
    const HEADER_POINTER: usize = 0x3c;
    /// The subsystem field's offset: after the signature and the file header, and 68 bytes into the optional
    /// header.
    const SUBSYSTEM: usize = 4 + 20 + 68;
    const GRAPHICAL: u8 = 2;
    let mut bytes = std::fs::read(program)?;
    let pointer = bytes.get(HEADER_POINTER..).and_then(|rest| rest.first_chunk());
    let start = pointer.map(|&start| u32::from_le_bytes(start));
    let header = start
        .and_then(|start| bytes.get_mut(start as usize..))
        .filter(|header| header.starts_with(b"PE\0\0"));
    *header.and_then(|header| header.get_mut(SUBSYSTEM)).ok_or("this is not a Windows program")? = GRAPHICAL;
    Ok(bytes)
}
