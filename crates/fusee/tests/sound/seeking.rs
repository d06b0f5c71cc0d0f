//! Starting a sound at a time, and moving one that plays.

use fusee::prelude::*;

use crate::support::*;

#[test]
fn a_seek_in_a_stream_gives_the_frames_of_decoding_from_the_start() -> Result {
    let (folder, mut random) = (tempfile::tempdir()?, Random::new(3));
    let mut files = vec![
        ("a.wav", "", 0.0),
        ("ms.wav", "-c:a adpcm_ms", 0.0),
        ("a.aiff", "", 0.0),
        ("a.flac", "", 0.0),
        ("a.ogg", "", 0.0),
        ("a.mp2", "", 1e-6),
        ("a.mp3", "-q:a 4", 1e-6),
        ("thin.mp3", "-b:a 32k", 1e-6),
    ];
    if cfg!(feature = "opus") {
        // The speech codec predicts a steady tone from its own past, so it settles slowly.
        files.extend([("music.opus", "", 1e-3), ("speech.opus", "-b:a 16k -ac 1 -application voip", 0.05)]);
    }
    files.extend(cfg!(feature = "aac").then_some(("a.m4a", "-aac_pns 0", 1e-6)));
    for (name, options, tolerance) in files {
        let sound = load(&encode(folder.path(), name, &format!("{WARBLE}:s=48000:d=11"), options))?;
        let (all, mut frames): (Vec<_>, _) = (sound.stereo().collect(), sound.stereo());
        let anywhere: Vec<usize> = (0..40).map(|_| random.range(0..all.len())).collect();
        for start in anywhere.into_iter().chain([all.len() - 1, 0, all.len(), 1, all.len() - 2000]) {
            frames.seek(start as u64);
            let found: Vec<_> = frames.by_ref().take(3000).collect();
            assert_eq!(found.len(), 3000.min(all.len() - start));
            let difference = largest_difference(found, &all[start..]);
            assert!(difference <= tolerance, "{name} at {start}: {difference}");
        }
    }
    Ok(())
}

#[test]
fn a_sound_starts_at_a_time() -> Result {
    let mut one_shot = game(|tick, now| {
        if now == 1 {
            tick.sound.play(Hiss).start_at(SoundTime::Frame(30_001));
            tick.sound.play(Hiss).start_at(99.0);
        }
    });
    assert_plays(&one_shot.listen("wait 30")?, 200..17_999, &Hiss::sound(), |frame| frame + 30_001);
    // Only the first tick's time counts, and it lies in the third pass of the loop.
    let mut music = game(|tick, now| _ = tick.sound.music(Hiss).loop_from(0.5).start_at(0.6 + now as f64));
    assert_plays(&music.listen("wait 30")?, 1600..19_200, &Hiss::sound(), |frame| frame + 28_800);
    Ok(())
}

#[test]
fn a_seek_moves_a_playing_sound_and_restarts_one_that_has_ended() -> Result {
    let mut game = game(|tick, now| {
        let speech = tick.sound.keep("speech", Hiss).once();
        match now {
            11 => _ = speech.seek(0.75),
            41 => _ = speech.seek(SoundTime::Frame(11)),
            _ => {}
        }
    });
    let mix = game.listen("wait 60")?;
    assert_plays(&mix, 200..8000, &Hiss::sound(), |frame| frame);
    assert_plays(&mix, 8800..20_000, &Hiss::sound(), |frame| frame - 8000 + 36_000);
    assert_eq!(largest_step(&mix.frames[21_000..32_000]), 0.0);
    assert_plays(&mix, 32_200..47_000, &Hiss::sound(), |frame| frame - 32_000 + 11);
    Ok(())
}

#[test]
fn a_seek_neither_clicks_nor_disturbs_a_fade_in() -> Result {
    let mut game = game(|tick, now| {
        let music = tick.sound.music(Tone(100)).fade_in(1.0);
        if now == 31 {
            music.seek(0.1025);
        }
    });
    let mix = game.listen("wait 70")?;
    assert!(largest_step(&mix.frames) < 0.0034, "{}", largest_step(&mix.frames));
    assert_near(level_at(&mix.frames[33_600..38_400], 100), 0.75 * LEVEL, 0.02);
    Ok(())
}
