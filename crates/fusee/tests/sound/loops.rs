//! Loop points, from files and from the game.

use std::{fs, ops::Range};

use fusee::prelude::*;

use crate::support::*;

/// The frame of a sound with this loop that is heard after so many frames.
fn looped(part: Range<usize>) -> impl Fn(usize) -> usize {
    move |frame| if frame < part.end { frame } else { part.start + (frame - part.start) % part.len() }
}

#[test]
fn tags_give_loop_points_in_every_spelling() -> Result {
    let folder = tempfile::tempdir()?;
    let mut names = vec!["a.ogg", "a.flac", "a.mp3", "a.aiff"];
    names.extend(cfg!(feature = "opus").then_some("a.opus"));
    for name in names {
        for (tags, expected) in [
            ("title=none", None),
            ("LOOPSTART=1001 LOOPLENGTH=2000", Some(1001..3001)),
            ("loopstart=1001 LoopEnd=4000", Some(1001..4000)),
            ("LOOP_START=0:00.25 loop_end=0.5", Some(12_000..24_000)),
            ("LOOPSTART=7 LOOPLENGTH=0", Some(7..48_000)),
            ("LOOPEND=99999", Some(0..48_000)),
            ("LOOPSTART=48000", None),
            ("LOOPSTART=soon", None),
        ] {
            let tags: String = tags.split(' ').map(|tag| format!(" -metadata {tag}")).collect();
            let id3 = if name == "a.aiff" { "-write_id3v2 1" } else { "" };
            let path = encode(folder.path(), name, "sine=r=48000:d=1", &format!("-y {id3} {tags}"));
            assert_eq!(load(&path)?.loop_points(), expected, "{name}:{tags}");
        }
    }
    Ok(())
}

#[test]
fn a_sampler_chunk_names_the_last_frame_of_its_loop() -> Result {
    let folder = tempfile::tempdir()?;
    let path = encode(folder.path(), "a.wav", "sine=d=1", "-bitexact");
    let whole = fs::read(&path)?;
    for (loops, last, expected) in
        [(1, 2999, Some(100..3000)), (1, 44_100, Some(100..44_100)), (0, 2999, None)]
    {
        let fields = [60, 0, 0, 22_675, 60, 0, 0, 0, loops, 0, 0, 0, 100, last, 0, 0].map(u32::to_le_bytes);
        for place in [36, whole.len()] {
            fs::write(&path, [&whole[..place], b"smpl", fields.as_flattened(), &whole[place..]].concat())?;
            let sound = load(&path)?;
            assert_eq!((sound.loop_points(), sound.frames()), (expected.clone(), 44_100));
        }
    }
    Ok(())
}

#[test]
fn an_aiff_sustain_loop_lies_between_two_markers() -> Result {
    let folder = tempfile::tempdir()?;
    let path = encode(folder.path(), "a.aiff", "sine=d=1", "-bitexact");
    let whole = fs::read(&path)?;
    let markers = b"MARK\0\0\0\x1e\0\x03\0\x09\0\0\0\x05\x02ab\0\0\x02\0\0\x10\0\x03end\0\x01\0\0\x01\0\0\0";
    for (mode, expected) in [(1, Some(256..4096)), (0, None)] {
        let instrument = [60, 0, 0, 127, 1, 127, 0, 0, 0, mode, 0, 1, 0, 2, 0, 0, 0, 0, 0, 0];
        fs::write(&path, [&whole[..], markers, b"INST\0\0\0\x14", &instrument].concat())?;
        let sound = load(&path)?;
        assert_eq!((sound.loop_points(), sound.frames()), (expected, 44_100));
    }
    Ok(())
}

#[test]
fn the_intro_plays_once_and_the_loop_repeats_to_the_sample() -> Result {
    let folder = tempfile::tempdir()?;
    let mut files = vec![("short.ogg", 1), ("long.ogg", 11), ("long.flac", 11), ("long.mp3", 11)];
    files.extend(cfg!(feature = "opus").then_some(("long.opus", 11)));
    for (name, seconds) in files {
        for length in [37, 40_003] {
            let tags = format!("-y -metadata LOOPSTART=5003 -metadata LOOPLENGTH={length}");
            let path = encode(folder.path(), name, &format!("{WARBLE}:s=48000:d={seconds}"), &tags);
            let sound = load(&path)?;
            let mut game = game(move |tick, _| _ = tick.sound.music(tick.assets.load::<Sound>(&path)));
            assert_plays(&game.listen("wait 120")?, 1600..95_000, &sound, looped(5003..5003 + length));
        }
    }
    Ok(())
}

#[test]
fn a_game_gives_loop_points_in_seconds_or_in_frames() -> Result {
    let mix = game(|tick, _| _ = tick.sound.music(Hiss).loop_between(0.25, SoundTime::Frame(20_001)))
        .listen("wait 60")?;
    assert_plays(&mix, 1600..47_000, &Hiss::sound(), looped(12_000..20_001));
    let mix = game(|tick, _| _ = tick.sound.music(Hiss).loop_from(0.75)).listen("wait 120")?;
    assert_plays(&mix, 1600..95_000, &Hiss::sound(), looped(36_000..48_000));
    let mix =
        game(|tick, _| _ = tick.sound.music(Hiss).loop_between(0.1, 0.2).pitch(3.0)).listen("wait 60")?;
    assert_plays(&mix, 1600..47_000, &Hiss::sound(), |frame| looped(4800..9600)(3 * frame));
    Ok(())
}

#[test]
fn the_seam_is_smooth_at_any_speed() -> Result {
    for pitch in [0.37, 1.09, 2.5] {
        // The loop holds three whole waves, so it must sound like the unbroken tone.
        let [whole, looped] = [(0.0, 1.0), (0.0125, 0.0425)].map(|(start, end)| {
            game(move |tick, _| _ = tick.sound.music(Tone(100)).loop_between(start, end).pitch(pitch))
                .listen("wait 20")
        });
        let difference = largest_difference(whole?.frames, &looped?.frames);
        assert!(difference < 1e-4, "{pitch}: {difference}");
    }
    Ok(())
}

#[test]
fn once_lets_a_loop_run_on_to_the_end() -> Result {
    let mut game = game(|tick, now| {
        let music = tick.sound.music(Hiss).loop_between(0.1, 0.5);
        if now > 40 {
            music.once();
        }
    });
    let mix = game.listen("wait 100")?;
    assert_plays(&mix, 24_000..67_200, &Hiss::sound(), |frame| frame - 19_200);
    assert_eq!(largest_step(&mix.frames[68_000..]), 0.0);
    Ok(())
}

#[test]
fn an_empty_loop_is_an_error_that_names_the_call() -> Result {
    let mut game = game(|tick, _| _ = tick.sound.music(Hiss).loop_from(1.5));
    assert_plays(&game.listen("wait 90")?, 1600..70_000, &Hiss::sound(), looped(0..48_000));
    let faults = game.runner().assets().faults();
    assert!(
        faults.len() == 1 && faults[0].contains("loops.rs") && faults[0].contains("is empty"),
        "{faults:?}"
    );
    assert!(Hiss::sound().with_loop_points(10..48_001).is_err());
    Ok(())
}
