//! Files are compared with what ffmpeg makes of them.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use fusee::{assets::Asset, prelude::*};

use crate::support::*;

/// ffmpeg loses the last 128 frames of an Ogg file that has all its sound in one page. ffprobe counts them.
fn frames_lost_by_ffmpeg(path: &Path, decoded: usize) -> Result<usize> {
    if path.extension() != Some("ogg".as_ref()) {
        return Ok(0);
    }
    let query = ["-v", "error", "-show_entries", "stream=duration_ts", "-of", "default=nw=1:nk=1"];
    let declared = String::from_utf8(Command::new("ffprobe").args(query).arg(path).output()?.stdout)?;
    Ok(if declared.trim().parse() == Ok(decoded + 128) { 128 } else { 0 })
}

fn assert_like_ffmpeg(path: &Path) -> Result {
    let sound = load(path)?;
    let samples = decoded_by_ffmpeg(path, &[]);
    let lost = frames_lost_by_ffmpeg(path, samples.len() / sound.channels())?;
    assert_eq!((sound.frames() as usize - lost) * sound.channels(), samples.len(), "{path:?}");
    let squares: f64 = samples.iter().map(|&sample| f64::from(sample * sample)).sum();
    assert_near(
        sound.rms(),
        (squares / samples.len() as f64).sqrt() as f32,
        if lost == 0 { 0.001 } else { 0.01 },
    );
    assert_eq!(sound.stereo().count() as u64, sound.frames());
    if sound.channels() <= 2 {
        let pairs = sound.stereo().zip(samples.chunks(sound.channels()));
        let off =
            pairs.filter(|(own, theirs)| own.iter().zip(*theirs).any(|(a, b)| (a - b).abs() > 1e-3)).count();
        assert_eq!(off, 0, "{path:?}");
    }
    Ok(())
}

#[test]
fn every_sample_file_decodes_as_in_ffmpeg() -> Result {
    let Some(data) = std::env::var_os("FUSEE_TEST_DATA").map(PathBuf::from) else {
        println!("left out: FUSEE_TEST_DATA does not name the folder of sample files");
        return Ok(());
    };
    let folders = data.join("audio").read_dir()?.flatten();
    let files =
        folders.flat_map(|folder| folder.path().read_dir()).flatten().flatten().map(|file| file.path());
    let is_sound = |path: &PathBuf| {
        ["wav", "ogg", "flac", "mp3"].iter().any(|kind| path.extension() == Some(kind.as_ref()))
    };
    let sounds: Vec<_> = files.filter(is_sound).collect();
    assert!(!sounds.is_empty());
    sounds.iter().try_for_each(|path| assert_like_ffmpeg(path))
}

#[test]
fn every_encoding_decodes_as_in_ffmpeg() -> Result {
    let folder = tempfile::tempdir()?;
    for (name, options) in [
        ("u8.wav", "-c:a pcm_u8 -ar 8000 -ac 1"),
        ("s24.wav", "-c:a pcm_s24le -ar 96000"),
        ("f32.wav", "-c:a pcm_f32le -ac 6"),
        ("f64.wav", "-c:a pcm_f64le"),
        ("mulaw.wav", "-c:a pcm_mulaw"),
        ("ms.wav", "-c:a adpcm_ms"),
        ("ima.wav", "-c:a adpcm_ima_wav"),
        ("rf64.wav", "-rf64 always"),
        ("piped.wav", "-seekable 0"),
        ("s8.aiff", "-c:a pcm_s8 -ac 1 -ar 11025"),
        ("s16.aiff", "-metadata title=é -write_id3v2 1"),
        ("s24.aiff", "-c:a pcm_s24be -ac 6"),
        ("sowt.aifc", "-c:a pcm_s16le"),
        ("f32.aifc", "-c:a pcm_f32be"),
        ("alaw.aifc", "-c:a pcm_alaw"),
        ("s24.flac", "-sample_fmt s32 -ac 8"),
        ("piped.flac", "-seekable 0"),
        ("stereo.ogg", ""),
        ("surround.ogg", "-ac 6"),
        ("tagged.mp3", "-metadata title=é -write_id3v1 1"),
        ("mono.mp3", "-ac 1 -ar 22050"),
        ("bare.mp3", "-q:a 4 -write_xing 0 -id3v2_version 0"),
    ] {
        assert_like_ffmpeg(&encode(folder.path(), name, &format!("{WARBLE}:d=1.3"), options))?;
    }
    Ok(())
}

#[test]
fn a_wav_file_with_sloppy_lengths_is_read() -> Result {
    let folder = tempfile::tempdir()?;
    let path = encode(folder.path(), "a.wav", "sine=d=1", "-bitexact");
    let whole = fs::read(&path)?;
    for (offset, length) in [(4, 0), (4, 88_200), (40, 0), (40, 88_244), (40, 0x7fff_ffff_u32)] {
        fs::write(&path, [&whole[..offset], &length.to_le_bytes(), &whole[offset + 4..]].concat())?;
        assert_eq!(load(&path)?.frames(), 44_100);
    }
    Ok(())
}

#[test]
fn odd_chunks_end_tags_and_joints_lose_no_sound() -> Result {
    let folder = tempfile::tempdir()?;
    let [wav, flac, mp3] = ["a.wav", "a.flac", "a.mp3"]
        .map(|name| fs::read(encode(folder.path(), name, "sine=d=1", "-bitexact")).unwrap());
    let ape_footer = [b"APETAGEX", &[0xd0, 7, 0, 0, 32][..], &[0; 19]].concat();
    for (parts, frames) in [
        ([&wav[..36], b"LIST\x03\0\0\0abc", &wav[36..]], 44_100..44_101),
        ([&wav[..36], b"LIST\x03\0\0\0abc\0", &wav[36..]], 44_100..44_101),
        ([&flac, b"TAG", &[b' '; 125]], 44_100..44_101),
        ([&flac, &ape_footer, b""], 44_100..44_101),
        ([&mp3, &mp3, b""], 88_200..92_000),
    ] {
        fs::write(folder.path().join("odd"), parts.concat())?;
        let found = load(&folder.path().join("odd"))?.frames();
        assert!(frames.contains(&found), "{found}");
    }
    Ok(())
}

#[test]
fn surround_sound_keeps_its_sides() -> Result {
    let folder = tempfile::tempdir()?;
    let source = "aevalsrc=0|0|0.1|0|0.4|0:c=5.1:d=0.1";
    let frame = load(&encode(folder.path(), "rear.flac", source, ""))?.stereo().next().unwrap();
    assert_near(frame[0], 0.5 * 0.707, 0.01);
    assert_near(frame[1], 0.1 * 0.707, 0.01);
    Ok(())
}

/// The memory for a streamed file: its packets as ffprobe lists them, and 16 bytes of index for each.
fn bytes_of_packets(path: &Path) -> Result<usize> {
    let query = ["-v", "error", "-show_entries", "packet=size", "-of", "default=nw=1:nk=1"];
    let sizes = String::from_utf8(Command::new("ffprobe").args(query).arg(path).output()?.stdout)?;
    Ok(sizes.lines().flat_map(str::parse::<usize>).map(|size| size + 16).sum())
}

#[test]
fn long_music_is_streamed_and_loops_without_a_gap() -> Result {
    let folder = tempfile::tempdir()?;
    for name in ["long.ogg", "long.flac", "long.mp3"] {
        let path = encode(folder.path(), name, "aevalsrc=0.25*sin(2*PI*100*t):d=12", "");
        assert_eq!(load(&path)?.frames(), 12 * 44_100);
        assert_eq!(load(&path)?.bytes(), bytes_of_packets(&path)?, "{name}");
        let mut game = game(move |tick, _| _ = tick.sound.music(tick.assets.load::<Sound>(&path)));
        game.listen("wait 690")?;
        let seam = game.listen("wait 60")?;
        assert_near(level_at(&seam.frames, 100), LEVEL, 0.06);
        assert!(largest_step(&seam.frames) < 0.02, "{name}: {}", largest_step(&seam.frames));
    }
    Ok(())
}

#[test]
fn a_broken_file_names_itself_and_the_cause() -> Result {
    let folder = tempfile::tempdir()?;
    let made =
        |name, options| fs::read(encode(folder.path(), name, &format!("{WARBLE}:d=5"), options)).unwrap();
    let cut = |name| made(name, "").split_last_chunk::<9000>().unwrap().0.to_vec();
    let mut not_finite = made("f.wav", "-c:a pcm_f32le");
    not_finite[1000..1008].fill(0xff);
    for (name, bytes, cause) in [
        ("empty.ogg", Vec::new(), "empty"),
        ("text.wav", b"no sound at all".to_vec(), "no sound file"),
        ("cut.wav", cut("a.wav"), "cut short"),
        ("cut.flac", cut("a.flac"), "cut short"),
        ("cut.mp3", cut("a.mp3"), "cut short"),
        ("cut.ogg", cut("a.ogg"), "cut short"),
        ("cut.aiff", cut("a.aiff"), "cut short"),
        ("loose.opus", made("a.opus", "-mapping_family 255"), "unusual layout"),
        ("nan.wav", not_finite, "a sample is NaN"),
    ] {
        fs::write(folder.path().join(name), bytes)?;
        let error = load(&folder.path().join(name)).err().expect(name).to_string();
        assert!(error.split_once(name).is_some_and(|(_, rest)| rest.contains(cause)), "{error}");
    }
    let mut game = game(|tick, _| _ = tick.sound.music(tick.assets.load::<Sound>("missing.ogg")));
    assert_eq!((game.listen("wait 5")?.peak(), game.runner().assets().faults().len()), (0.0, 1));
    Ok(())
}

#[test]
fn damaged_files_never_panic() -> Result {
    let (folder, mut random) = (tempfile::tempdir()?, Random::new(1));
    for name in ["a.wav", "a.ogg", "a.flac", "a.mp3", "a.aiff", "a.opus", "a.m4a"] {
        let path = encode(folder.path(), name, &format!("{WARBLE}:d=0.1"), "");
        let whole = fs::read(&path)?;
        for _ in 0..300 {
            let mut bytes = whole.clone();
            for reach in [64, 256, whole.len()] {
                bytes[random.range(0..reach)] = *random.pick(&[0, 1, 0x7f, 0x80, 0xff]).unwrap();
            }
            bytes.truncate(random.range(0..2 * whole.len()));
            fs::write(&path, bytes)?;
            match load(&path) {
                Ok(sound) => assert_eq!(sound.stereo().count() as u64, sound.frames()),
                Err(error) => assert!(!error.to_string().contains("panicked"), "{error}"),
            }
        }
    }
    Ok(())
}
