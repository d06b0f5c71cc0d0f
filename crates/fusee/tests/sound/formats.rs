//! Opus and AAC, whose encoders add frames at both ends, and AIFF as other programs than ffmpeg write it.

use std::fs;

use fusee::prelude::*;

use crate::support::*;

/// The largest difference between a mono or stereo sound and interleaved samples.
fn difference(sound: &Sound, samples: &[f32]) -> f32 {
    let frames: Vec<_> =
        samples.chunks(sound.channels()).map(|frame| [frame[0], frame[frame.len() - 1]]).collect();
    largest_difference(sound.stereo(), &frames)
}

#[test]
fn an_aiff_file_is_read_with_its_chunks_in_any_order_and_its_samples_aligned() -> Result {
    let folder = tempfile::tempdir()?;
    let path = encode(folder.path(), "a.aiff", "sine=d=1", "-bitexact");
    let (whole, expected) = (fs::read(&path)?, decoded_by_ffmpeg(&path, &[]));
    let (common, samples) = (&whole[12..38], &whole[54..]);
    let aligned =
        [b"SSND", &88_212_u32.to_be_bytes()[..], &[0, 0, 0, 4, 0, 0, 16, 0, 9, 9, 9, 9], samples].concat();
    let twelve_bits = [&common[..15], &[12], &common[16..]].concat();
    let piped = [b"SSND", &[0; 12][..], samples].concat();
    for chunks in [[&aligned[..], common], [&twelve_bits[..], &whole[38..]], [common, &piped[..]]] {
        fs::write(&path, [&whole[..12], chunks[0], chunks[1]].concat())?;
        let sound = load(&path)?;
        assert_eq!((sound.frames(), difference(&sound, &expected)), (44_100, 0.0));
    }
    Ok(())
}

#[cfg(feature = "opus")]
mod opus {
    use super::*;

    const LIBOPUS: [&str; 4] = ["-c:a", "libopus", "-request_sample_fmt", "flt"];

    #[test]
    fn speech_and_music_decode_as_in_libopus() -> Result {
        let folder = tempfile::tempdir()?;
        for (options, seconds) in [
            ("-b:a 8k -ac 1 -application voip", 1.3),
            ("-b:a 16k -ac 1 -application voip -frame_duration 60", 1.3),
            ("-b:a 32k -application voip", 1.3),
            ("-b:a 48k -frame_duration 120", 1.3),
            ("-b:a 96k", 1.3),
            ("-b:a 96k", 0.1),
            ("-b:a 96k", 11.0),
            ("-b:a 256k -frame_duration 2.5", 1.3),
        ] {
            let source = format!("{WARBLE}:s=48000:d={seconds}");
            let path = encode(folder.path(), "a.opus", &source, &format!("-y -c:a libopus {options}"));
            let (sound, expected) = (load(&path)?, decoded_by_ffmpeg(&path, &LIBOPUS));
            assert_eq!(sound.frames(), (seconds * 48_000.0_f64).round() as u64, "{options}");
            assert_eq!(sound.frames() as usize * sound.channels(), expected.len(), "{options}");
            assert!(difference(&sound, &expected) < 1e-3, "{options}: {}", difference(&sound, &expected));
        }
        Ok(())
    }

    #[test]
    fn the_header_gives_the_gain_and_the_pre_skip() -> Result {
        let folder = tempfile::tempdir()?;
        let path = encode(folder.path(), "a.opus", "sine=r=48000:d=2", "");
        let (plain, mut bytes) = (load(&path)?, fs::read(&path)?);
        bytes[38..40].copy_from_slice(&(312 + 2000_u16).to_le_bytes());
        bytes[44..46].copy_from_slice(&(-20 * 256_i16).to_le_bytes());
        bytes[22..26].fill(0);
        let step = |crc: u32, _| crc << 1 ^ ((crc >> 31) * 0x04c1_1db7);
        let crc = bytes[..47].iter().fold(0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte) << 24, step));
        bytes[22..26].copy_from_slice(&crc.to_le_bytes());
        fs::write(&path, bytes)?;
        let expected: Vec<_> = plain.stereo().skip(2000).map(|frame| frame[0] * 0.1).collect();
        let sound = load(&path)?;
        assert!(sound.frames() == 94_000 && difference(&sound, &expected) < 1e-5);
        Ok(())
    }

    #[test]
    fn each_surround_channel_keeps_its_side() -> Result {
        let folder = tempfile::tempdir()?;
        let half = std::f32::consts::FRAC_1_SQRT_2;
        for (channels, gains) in [
            ("T|0|0|0|0|0:c=5.1", [1.0, 0.0]),
            ("0|0|T|0|0|0:c=5.1", [half, half]),
            ("0|0|0|0|0|T:c=5.1", [0.0, half]),
            ("0|0|0|0|0|0|T|0:c=7.1", [half, 0.0]),
            ("0|T|0|0:c=quad", [0.0, 1.0]),
        ] {
            let source = format!("aevalsrc={}:s=48000:d=1", channels.replace('T', "0.25*sin(2*PI*400*t)"));
            let sound = load(&encode(folder.path(), "a.opus", &source, "-y"))?;
            let mix = fusee::audio::Mix { frames: sound.stereo().collect() };
            let off = vec2(mix.left(), mix.right()) / LEVEL - Vec2::from(gains);
            assert!(sound.frames() == 48_000 && off.length() < 0.03, "{channels}: {off}");
        }
        Ok(())
    }

    #[test]
    fn chained_streams_are_each_trimmed_and_a_cut_file_is_refused() -> Result {
        let folder = tempfile::tempdir()?;
        let [one, other] =
            ["a.opus", "b.opus"].map(|name| encode(folder.path(), name, &format!("{WARBLE}:d=6"), ""));
        let (part, bytes) = (load(&one)?, [fs::read(&one)?, fs::read(&other)?].concat());
        fs::write(&one, &bytes)?;
        let whole: Vec<_> = load(&one)?.stereo().collect();
        assert_eq!(whole, part.stereo().chain(part.stereo()).collect::<Vec<_>>());
        fs::write(&one, &bytes[..20_000])?;
        assert!(load(&one).is_err_and(|error| error.to_string().contains("cut short")));
        Ok(())
    }
}

#[cfg(feature = "aac")]
mod aac {
    use super::*;

    fn position_of(name: &[u8; 4], bytes: &[u8]) -> usize {
        bytes.windows(4).position(|window| window == name).unwrap()
    }

    #[test]
    fn a_file_has_the_length_of_its_source_and_the_samples_of_ffmpeg() -> Result {
        let folder = tempfile::tempdir()?;
        for (options, frames) in [
            ("", 57_331),
            ("-ac 1 -b:a 48k", 57_331),
            ("-movflags faststart", 2_049),
            ("-b:a 192k", 510_001),
            ("-f mov", 57_331),
        ] {
            let source = format!("{WARBLE},atrim=end_sample={frames}");
            let path = encode(folder.path(), "a.m4a", &source, &format!("-y -aac_pns 0 {options}"));
            let (sound, expected) = (load(&path)?, decoded_by_ffmpeg(&path, &[]));
            assert_eq!((sound.frames(), sound.stereo().count() as u64), (frames, frames), "{options}");
            assert!(difference(&sound, &expected) < 1e-3, "{options}: {}", difference(&sound, &expected));
        }
        Ok(())
    }

    #[test]
    fn an_edit_list_or_the_tag_of_itunes_trims_both_ends() -> Result {
        let folder = tempfile::tempdir()?;
        let path = encode(folder.path(), "a.m4a", &format!("{WARBLE}:d=1"), "");
        let (whole, mut bytes) = (load(&path)?.stereo().collect::<Vec<_>>(), fs::read(&path)?);
        let edit = position_of(b"elst", &bytes) + 12;
        bytes[edit..edit + 8].copy_from_slice([500_u32, 2112].map(u32::to_be_bytes).as_flattened());
        fs::write(&path, &bytes)?;
        assert_eq!(load(&path)?.stereo().collect::<Vec<_>>(), whole[1088..][..22_050]);

        let wrap =
            |name: &[u8; 4], body: &[u8]| [&(body.len() as u32 + 8).to_be_bytes()[..], name, body].concat();
        let tag = [
            wrap(b"mean", b"\0\0\0\0com.apple.iTunes"),
            wrap(b"name", b"\0\0\0\0iTunSMPB"),
            wrap(b"data", b"\0\0\0\x01\0\0\0\0 00000000 00000840 00000123 0000000000009C41 00000000"),
        ];
        let list = wrap(b"ilst", &wrap(b"----", &tag.concat()));
        let user_data = wrap(b"udta", &wrap(b"meta", &[&[0; 4][..], &list].concat()));
        let [movie, edits, old_data] = [b"moov", b"edts", b"udta"].map(|name| position_of(name, &bytes));
        bytes[edits..edits + 4].copy_from_slice(b"free");
        let body = [&bytes[movie + 4..old_data - 4], &user_data].concat();
        fs::write(&path, [&bytes[..movie - 4], &wrap(b"moov", &body)].concat())?;
        assert_eq!(load(&path)?.stereo().collect::<Vec<_>>(), whole[1088..][..40_001]);
        Ok(())
    }

    #[test]
    fn what_cannot_be_read_says_why() -> Result {
        let folder = tempfile::tempdir()?;
        for (options, cut, cause) in [
            ("", 9000, "cut short"),
            ("-movflags faststart", 9000, "cut short"),
            ("-ac 6", 0, "mono or stereo"),
            ("-c:a alac", 0, "AAC-LC in M4A"),
        ] {
            let path = encode(folder.path(), "a.m4a", &format!("{WARBLE}:d=3"), &format!("-y {options}"));
            let bytes = fs::read(&path)?;
            fs::write(&path, &bytes[..bytes.len() - cut])?;
            let error = load(&path).err().expect(options).to_string();
            assert!(error.contains(cause), "{options}: {error}");
        }
        Ok(())
    }
}
