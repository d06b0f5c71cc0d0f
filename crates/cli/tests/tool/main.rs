mod ldtk;
mod relay;
mod sheets;
mod shipping;

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use fusee::{json, prelude::*};

const LANTERN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/assets/lantern.gltf");

fn tool(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fusee"));
    command.current_dir(folder).env("XDG_RUNTIME_DIR", folder).env("FUSEE_CONSOLE_TOKEN", "sesame");
    command
}

/// The exit status, the output, and the tool's own lines on standard error.
fn fusee(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let output = tool(folder).args(arguments).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

fn inspect(folder: &Path, file: &str) -> Result<json::Value> {
    Ok(json::from_str(&fusee(folder, &["inspect", "--json", file]).1)?)
}

/// Views a file, checks that it does not reach the picture's edge, and counts the pixels that it covers.
fn covered(folder: &Path, file: &str, flags: &str) -> Result<usize> {
    let fixed = [
        "view",
        file,
        "--headless",
        "--transparent",
        "--screenshot",
        "shot.png",
        "--set=render.global_illumination=off",
    ];
    let (status, _, errors) = fusee(folder, &Vec::from_iter(fixed.into_iter().chain(flags.split(' '))));
    assert_eq!(status, 0, "{errors}");
    let picture = Image::decode(&fs::read(folder.join("shot.png"))?)?;
    let last = picture.size() - 1;
    let mut rim = (0..=last.max_element()).flat_map(|at| [(at, 0), (at, last.y), (0, at), (last.x, at)]);
    assert!(rim.all(|(x, y)| picture.pixel(x, y)[3] == 0), "{file} {flags}: it is cut off");
    Ok(picture.pixels().iter().filter(|pixel| pixel[3] > 0).count())
}

#[test]
fn inspect_reports_models_and_images() -> Result {
    let folder = tempfile::tempdir()?;
    Image::from_fn(7, 3, |_, _| Color::RED).save(folder.path().join("a.png"))?;
    assert_eq!(
        fusee(folder.path(), &["inspect", "a.png", "--json"]).1,
        "{\"kind\":\"image\",\"width\":7,\"height\":3}\n"
    );
    let bounds = json::json!({ "min": [-0.5, 0.0, -0.5], "max": [0.5, 1.5, 0.5] });
    let expected = json::json!({ "kind": "model", "triangles": 84, "bounds": bounds, "materials": 2, "joints": 0, "clips": [] });
    assert_eq!(inspect(folder.path(), LANTERN)?, expected);
    let summary = fusee(folder.path(), &["inspect", LANTERN]).1;
    assert!(summary.starts_with("model of 84 triangles, 1.00 × 1.50 × 1.00 m"));
    Ok(())
}

#[test]
fn inspect_lists_nodes_and_their_properties() -> Result {
    let level = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/assets/courtyard.glb");
    let text = fusee(tempfile::tempdir()?.path(), &["inspect", level]).1;
    for lines in [
        "\nscene      title = \"The courtyard\"\n",
        "\n  \"Door-convcol\"  mesh\n      price = 5\n",
        "\n  \"Walls-convcol\"\n    \"Wall\"  mesh\n",
        "\n  \"Ramp-colonly\"  mesh, hidden\n",
    ] {
        assert!(text.contains(lines), "{lines} is not in {text}");
    }
    Ok(())
}

#[test]
fn inspect_lists_what_is_missing_and_then_fails() -> Result {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("red.mtl"), "newmtl red")?;
    let buffer = r#"{"asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": 4}]}"#;
    let map = r#"<map width="1" height="1" tilewidth="8" tileheight="8"><imagelayer><image source="sky.png"/></imagelayer></map>"#;
    for (name, contents, missing, field, count) in [
        ("a.obj", "mtllib red.mtl\nusemtl blue\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "blue", "triangles", 1),
        ("a.gltf", buffer, "a.bin", "triangles", 0),
        ("a.tmx", map, "sky.png", "layers", 1),
    ] {
        fs::write(folder.path().join(name), contents)?;
        let (status, output, errors) = fusee(folder.path(), &["inspect", name, "--json"]);
        let facts: json::Value = json::from_str(&output)?;
        assert!(facts["missing"] == json::json!([missing]) && facts[field] == count, "{facts}");
        assert!(status == 1 && errors.contains(missing), "{status}: {errors}");
    }
    Ok(())
}

#[test]
fn a_sound_is_inspected_drawn_and_played() -> Result {
    let folder = tempfile::tempdir()?;
    let mut file = fusee::audio::WavFile::create(&folder.path().join("a.wav"))?;
    file.write(&[[0.5, 0.0], [0.5, 0.0], [-0.5, 0.0], [-0.5, 0.0]].repeat(6000))?;
    file.finish()?;
    let expected = json::json!({ "kind": "sound", "sample_rate": 48000, "channels": 2, "frames": 24000, "rms": 0.35355338, "loop": null });
    assert_eq!(inspect(folder.path(), "a.wav")?, expected);

    let view =
        "view a.wav --headless --ticks 60 --size 200x100 --transparent --screenshot a.png --audio-out b.wav";
    assert_eq!(fusee(folder.path(), &view.split(' ').collect::<Vec<_>>()).0, 0);
    let played = inspect(folder.path(), "b.wav")?;
    assert!(played["frames"] == 48000 && (played["rms"].as_f64().unwrap() - 0.25).abs() < 0.005, "{played}");
    let assets = Assets::new(folder.path(), Default::default());
    let picture = assets.get::<Image>(assets.load("a.png"));
    assert!(picture.pixel(100, 27)[3] > 128 && picture.pixel(100, 63)[3] == 0, "only the left side is loud");
    Ok(())
}

#[test]
fn each_bad_file_gets_one_message_and_status_1() -> Result {
    let folder = tempfile::tempdir()?;
    let lantern = fs::read_to_string(LANTERN)?;
    let with = |addition: &str| lantern.replacen('{', &format!("{{{addition},"), 1);
    let textured = with(r#""images": [{"uri": "skin.png"}], "textures": [{"source": 0}]"#).replacen(
        r#""baseColorFactor""#,
        r#""baseColorTexture": {"index": 0}, "baseColorFactor""#,
        1,
    );
    for (name, contents, cause) in [
        ("cut.gltf", &lantern[..lantern.len() / 2], "cut short"),
        ("text.png", "hello", "PNG"),
        ("text.mp3", "hello", "no sound file"),
        ("empty.wav", "", "empty"),
        ("notes.txt", "hello", "not a kind of file"),
        ("future.gltf", &with(r#""extensionsRequired": ["ACME_holograms"]"#), "ACME_holograms"),
        ("bare.gltf", &textured, "\"skin.png\" not found"),
    ] {
        fs::write(folder.path().join(name), contents)?;
        for arguments in [&["inspect", name][..], &["view", name, "--headless", "--ticks", "1"]] {
            let (status, _, errors) = fusee(folder.path(), arguments);
            assert!(status == 1 && errors.lines().count() == 1, "{arguments:?}: {status}, {errors}");
            assert!(errors.contains(name) && errors.contains(cause), "{arguments:?}: {errors}");
        }
    }
    for arguments in [&["inspect"][..], &["view"], &["view", LANTERN, "--size", "big"], &["veiw"]] {
        assert_eq!(fusee(folder.path(), arguments).0, 2, "{arguments:?}");
    }
    Ok(())
}

fn models_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let is_model =
        |path: &PathBuf| path.extension().is_some_and(|extension| extension == "gltf" || extension == "glb");
    let files = paths.into_iter().flat_map(|path| if path.is_dir() { models_in(&path) } else { vec![path] });
    files.filter(is_model).collect()
}

#[test]
fn real_models_are_framed_and_drawn() -> Result {
    let Some(data) = std::env::var_os("FUSEE_TEST_DATA").map(PathBuf::from) else {
        eprintln!("left out: FUSEE_TEST_DATA is not set");
        return Ok(());
    };
    let (folder, models) =
        (tempfile::tempdir()?, [models_in(&data.join("gltf")), models_in(&data.join("kits"))].concat());
    assert!(!models.is_empty());
    for model in models.iter().step_by(if std::env::var_os("FUSEE_FULL_TESTS").is_some() { 1 } else { 7 }) {
        let file = model.to_str().ok_or("odd path")?;
        let covered_after = |ticks| covered(folder.path(), file, &format!("--size 96x96 --ticks {ticks}"));
        // The frame has room for the whole clip, and some models start theirs small.
        assert!(covered_after("1")? > 200 || covered_after("120")? > 200, "{} is small", model.display());
    }
    Ok(())
}

#[test]
fn a_running_game_picks_up_a_changed_file() -> Result {
    let folder = tempfile::tempdir()?;
    let [shown, shot] = ["shown.png", "shot.png"].map(|name| folder.path().join(name));
    Image::from_fn(4, 4, |_, _| Color::RED).save(&shown)?;
    // A socket keeps it to real time, and only then are files watched.
    let flags = "view shown.png --headless --transparent --size 4x4 --console 127.0.0.1:0 --ticks 3600 --screenshot shot.png";
    let mut viewer =
        tool(folder.path()).args(flags.split(' ')).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let mut log =
        BufReader::new(viewer.stderr.take().ok_or("no output")?).lines().map_while(|line| line.ok());
    let address = log.next().ok_or("no notice")?.replace("remote console on ", "");
    let ask = |line| tool(folder.path()).args(["console", &address, "-c", line]).status();
    ask("screenshot shot.png")?;
    Image::from_fn(4, 4, |x, _| if x < 2 { Color::BLUE } else { Color::WHITE }).save(&shown)?;
    assert!(log.any(|line| line.contains("reloaded")));
    ask("quit")?;
    assert!(viewer.wait()?.success());
    assert_eq!(Image::decode(&fs::read(shot)?)?.pixel(0, 0), Color::BLUE.to_srgb8());
    Ok(())
}

#[test]
fn the_console_drives_a_running_game() -> Result {
    let folder = tempfile::tempdir()?;
    let flags = ["view", LANTERN, "--headless", "--ticks", "3600", "--console", "127.0.0.1:0"];
    let mut game = tool(folder.path()).args(flags).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let notice =
        BufReader::new(game.stderr.as_mut().ok_or("no output")?).lines().next().ok_or("no notice")??;
    let address = notice.trim_start_matches("remote console on ");
    let ask = |token: &str, lines: &[&str]| {
        let mut console = tool(folder.path());
        console.args(["console", address]).env("FUSEE_CONSOLE_TOKEN", token);
        let ended = console.args(lines.iter().flat_map(|line| ["-c", line])).output().unwrap();
        (ended.status.code().unwrap(), String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap())
    };
    assert_eq!(ask("guess", &["quit"]).0, 1);
    let (status, text) = ask("sesame", &["echo one", "wait x", "quit"]);
    assert!(status == 1 && text.starts_with("one\nerror: wait: ticks takes"), "{text}");
    assert_eq!(ask("sesame", &["get tick_rate; quit"]), (0, "60\n".into()));
    assert!(game.wait()?.success());
    Ok(())
}

#[test]
fn inspect_reports_heightmaps_and_flags_say_how_to_read_a_file() -> Result {
    let folder = tempfile::tempdir()?;
    let run = |line: &str| fusee(folder.path(), &line.split(' ').collect::<Vec<_>>());
    let inspect = |flags: &str| json::from_str::<json::Value>(&run(&format!("inspect --json {flags}")).1);
    fs::write(folder.path().join("a.r16"), [5, 0, 0, 1, 9, 0])?;
    let expected = json::json!({
        "kind": "heightmap", "width": 3, "height": 1, "min": 5.0, "max": 256.0, "voids": 0, "spacing": null
    });
    assert_eq!(inspect("a.r16 --width 3")?, expected);
    Image::from_fn(4, 2, |x, _| Color::hex(0x101010 * x)).save(folder.path().join("grey.png"))?;
    assert_eq!(inspect("grey.png")?["kind"], "image");
    assert_eq!(inspect("grey.png --as heightmap")?["max"], 48.0);

    Image::from_fn(4, 2, |_, _| Color::RED).save(folder.path().join("red.png"))?;
    fs::write(folder.path().join("N42E001.hgt"), [0; 1000])?;
    for (flags, cause) in
        [("a.r16", "--width"), ("red.png --as heightmap", "colour picture"), ("N42E001.hgt", "1000 bytes")]
    {
        for line in [format!("inspect {flags}"), format!("view {flags} --headless --ticks 1")] {
            let (status, _, errors) = run(&line);
            assert!(status == 1 && errors.lines().count() == 1 && errors.contains(cause), "{line}: {errors}");
        }
    }
    for flags in ["--as sound", "--spacing 0", "--height-scale nan", "--width wide"] {
        assert_eq!(run(&format!("view grey.png --headless --ticks 1 {flags}")).0, 2, "{flags}");
    }
    Ok(())
}

#[test]
fn a_heightmap_is_framed_whatever_its_size_and_relief() -> Result {
    let folder = tempfile::tempdir()?;
    for (side, peak, flags) in [(100, 65_000.0, ""), (40, 30.0, " --spacing 2")] {
        let height = |index: u32| {
            let place = uvec2(index % side, index / side).as_vec2() / side as f32;
            (peak * math::sin(PI * place.x) * math::sin(PI * place.y)) as u16
        };
        let bytes: Vec<u8> = (0..side * side).flat_map(|index| height(index).to_le_bytes()).collect();
        fs::write(folder.path().join("a.raw"), bytes)?;
        let pixels = covered(folder.path(), "a.raw", &format!("--ticks 1 --size 96x54{flags}"))?;
        assert!(pixels > 96 * 54 / 7, "{side}, {peak}: only {pixels} pixels");
    }
    Ok(())
}

/// The figures are GDAL's. The assets crate's tests compare each sample with the file's bytes.
#[test]
fn real_heightmaps_are_inspected_and_their_ground_has_the_files_heights() -> Result {
    let Some(data) = std::env::var_os("FUSEE_TEST_DATA").map(PathBuf::from) else {
        eprintln!("left out: FUSEE_TEST_DATA is not set");
        return Ok(());
    };
    let (folder, assets) = (tempfile::tempdir()?, Assets::default());
    let stride = if std::env::var_os("FUSEE_FULL_TESTS").is_some() { 1 } else { 7 };
    for (name, figures) in [
        ("N42E001.hgt", [1201.0, 1201.0, 349.0, 3100.0, 7652.0]),
        ("S29W072.hgt.zip", [1201.0, 1201.0, -5.0, 1899.0, 21.0]),
        ("N55W003.hgt.zip", [1201.0, 1201.0, -22.0, 816.0, 0.0]),
        ("N44W072_metres.png", [1201.0, 1201.0, 115.0, 1908.0, 0.0]),
        ("ETOPO1_1deg.tif", [361.0, 181.0, -9200.0, 5855.0, 0.0]),
    ] {
        let path = data.join("heightmaps").join(name);
        let facts = inspect(folder.path(), &path.to_string_lossy())?;
        assert_eq!(
            ["width", "height", "min", "max", "voids"].map(|key| facts[key].as_f64()),
            figures.map(Some)
        );
        let handle = assets.load::<Heightmap>(path);
        let (heightmap, ground) = (assets.try_get(handle)?, Terrain::new(handle).ground(&assets));
        let (size, spacing) = (heightmap.size(), heightmap.spacing().unwrap_or(Vec2::ONE));
        for at in
            (0..size.element_product()).step_by(stride).map(|index| uvec2(index % size.x, index / size.x))
        {
            assert_eq!(ground.height(at.as_vec2() * spacing), heightmap.sample(at), "{name} at {at}");
        }
    }
    Ok(())
}
