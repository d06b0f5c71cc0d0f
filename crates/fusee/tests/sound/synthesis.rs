use std::f32::consts::FRAC_1_SQRT_2;

use fusee::prelude::{Waveform::*, *};

use crate::support::*;

fn frames(synth: Synth) -> Vec<[f32; 2]> {
    synth.render().unwrap().stereo().collect()
}

fn held(waveform: Waveform, hertz: f32, seconds: f32) -> Synth {
    Synth::tone(waveform, hertz, seconds).envelope(0.0, 0.0)
}

#[test]
fn waveforms_have_the_harmonics_of_their_fourier_series() {
    for (waveform, harmonics) in [
        (Sine, [1.0, 0.0, 0.0]),
        (Triangle, [8.0 / (PI * PI), 0.0, 8.0 / (9.0 * PI * PI)]),
        (Square, [4.0 / PI, 0.0, 4.0 / (3.0 * PI)]),
        (Saw, [2.0 / PI, 1.0 / PI, 2.0 / (3.0 * PI)]),
    ] {
        let frames = frames(held(waveform, 200.0, 1.0));
        for (hertz, expected) in [200, 400, 600].into_iter().zip(harmonics) {
            let size = level_at(&frames, hertz) / (0.5 * FRAC_1_SQRT_2);
            assert!((size - expected).abs() < 0.01, "{waveform:?} at {hertz}: {size}");
        }
    }
    // The 13th harmonic of a plain saw would fold back to 2500 Hz, with a level of 0.017.
    assert!(level_at(&frames(held(Saw, 3500.0, 1.0)), 2500) < 0.001);
}

#[test]
fn a_sweep_goes_through_as_many_turns_as_its_integral() {
    let frames = frames(held(Sine, 100.0, 1.0).sweep(800.0));
    let turns = frames.windows(2).filter(|pair| pair[0][0] < 0.0 && pair[1][0] >= 0.0).count();
    assert!((turns as f32 - 700.0 / math::ln(8.0)).abs() < 1.5, "{turns}");
}

#[test]
fn parts_mix_follow_and_go_round() -> Result {
    let row =
        frames(held(Sine, 200.0, 0.5).then(held(Sine, 300.0, 0.5).with(held(Sine, 400.0, 0.5).volume(0.5))));
    let levels = |part| [200, 300, 400].map(|hertz| (level_at(part, hertz) / 0.0884).round());
    assert_eq!((levels(&row[..24_000]), levels(&row[24_000..])), ([4.0, 0.0, 0.0], [0.0, 4.0, 2.0]));

    let tune = frames(Synth::melody("A4 . Bb4+C#5", 0.5, |hertz| held(Sine, hertz, 0.5))?);
    let steps: Vec<_> =
        tune.chunks(24_000).map(|step| [440, 466, 554].map(|hertz| level_at(step, hertz) > 0.3)).collect();
    assert_eq!(steps, [[true, false, false], [false; 3], [false, true, true]]);

    let round = frames(Synth::tone(Sine, 100.0, 1.2).envelope(0.2, 0.2).looped(1.0));
    assert_eq!(round.len(), 48_000);
    round.chunks(4800).for_each(|part| assert_near(level_at(part, 100), 0.5 * FRAC_1_SQRT_2, 0.01));
    Ok(())
}

#[test]
fn bad_numbers_and_names_are_refused() {
    let tone = |hertz| Synth::tone(Sine, hertz, 1.0);
    for (made, cause) in [
        (tone(f32::NAN).render(), "a frequency is NaN"),
        (tone(440.0).sweep(0.0).render(), "a frequency is 0"),
        (tone(440.0).volume(f32::INFINITY).render(), "a volume is inf"),
        (tone(440.0).after(-2.0).render(), "-2 seconds"),
        (Synth::noise(1e9).render(), "from 0 to 600"),
        (Synth::melody(&"A4 ".repeat(4000), 0.0, tone).and_then(|tune| tune.render()), "use fewer"),
        (Synth::melody("A4 Hé", 0.1, tone).and_then(|tune| tune.render()), "\"Hé\" is no note"),
        (Sound::from_fn(0.1, |_| f32::NAN), "a sample is NaN"),
        (Sound::from_samples(0, 1, &[0.0]), "sample rate"),
        (Sound::from_samples(8000, 0, &[0.0]), "1 or 2 channels"),
    ] {
        let error = made.err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(frames(tone(440.0).looped(0.0)).is_empty() && frames(Synth::noise(0.0)).is_empty());
}
