//! Whatever is done to a good file, it gives a sound model or a message, never a panic.

use fusee_math::Random;
use image::ImageFormat;
use serde_json::{Value, json};

use crate::{
    gltf_animation::{animate, furnish},
    gltf_geometry::skinned,
    support::*,
};

/// A model that exercises most of the importer.
fn rich_file() -> Gltf {
    let mut gltf = skinned();
    gltf.attribute("TEXCOORD_0", "VEC2", F32, &[[0.0_f32, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    gltf.attribute("COLOR_0", "VEC4", U8, &[[9_u8; 4]; 3]);
    gltf.primitive()["indices"] = json!(gltf.accessor("SCALAR", U16, &[0_u16, 1, 2, 0, 2, 1]));
    gltf.primitive()["mode"] = json!(5);
    let sparse = gltf.sparse(&[0, 2], &TRIANGLE[1..]);
    let offsets =
        gltf.push("accessors", json!({"type": "VEC3", "componentType": F32, "count": 3, "sparse": sparse}));
    gltf.primitive()["targets"] = json!([{"POSITION": offsets, "NORMAL": offsets}]);
    gltf.json["meshes"][0]["weights"] = json!([0.25]);
    gltf.json["bufferViews"][0]["byteStride"] = json!(12);
    gltf.json["meshes"][0]["extras"] = json!({"targetNames": ["dent"]});
    let places = gltf.accessor("VEC3", F32, &[[1.0_f32; 3]; 6]);
    let turns = gltf.accessor("VEC4", F32, &[[0.5_f32; 4]; 2]);
    let weights = gltf.accessor("SCALAR", U8, &[0_u8, 1]);
    animate(&mut gltf, 1, "translation", "CUBICSPLINE", places);
    animate(&mut gltf, 3, "rotation", "LINEAR", turns);
    animate(&mut gltf, 0, "weights", "STEP", weights);
    furnish(&mut gltf);
    gltf.json["images"] = json!(
        [ImageFormat::Png, ImageFormat::Jpeg]
            .map(|format| json!({"bufferView": gltf.view(&picture(format))}))
    );
    gltf.json["textures"] = json!([{"source": 0, "sampler": 0}, {"source": 1}]);
    gltf.json["samplers"] = json!([{}]);
    gltf.set_material(json!({"normalTexture": {"index": 0, "texCoord": 0}, "emissiveTexture": {"index": 1}}));
    gltf
}

/// Replaces or removes one value somewhere inside.
pub fn mutate(value: &mut Value, random: &mut Random) {
    match value {
        Value::Array(items) if !items.is_empty() => {
            let index = random.range(0..items.len());
            if random.chance(0.05) { _ = items.remove(index) } else { mutate(&mut items[index], random) }
        }
        Value::Object(fields) if !fields.is_empty() => {
            let name = fields.keys().nth(random.range(0..fields.len())).unwrap().clone();
            if random.chance(0.1) { _ = fields.remove(&name) } else { mutate(&mut fields[&name], random) }
        }
        _ if random.chance(0.6) => *value = json!(random.range(0..14_u32)),
        _ => {
            let odd = json!([-1, 1e38, 1e39, u32::MAX, u64::MAX, null, "SCALAR", "MAT4", I8, U16, U32, F32]);
            *value = random.pick(odd.as_array().unwrap()).unwrap().clone();
        }
    }
}

#[test]
fn no_mutation_panics() {
    let (good, folder, mut random) = (rich_file(), Folder::new(), Random::new(1));
    good.open();
    let (rounds, mut accepted) = (effort(3000, 200_000), 0);
    for round in 0..rounds {
        let mut gltf = good.clone();
        (0..random.range(0..3)).for_each(|_: u32| mutate(&mut gltf.json, &mut random));
        for _ in 0..random.range(0..6_u32) {
            // Most changes are near the start, where the geometry is.
            let reach = random.range(1..=gltf.buffer.len());
            gltf.buffer[random.range(0..reach)] = *random.pick(&[0, 1, 0x7f, 0x80, 0xff]).unwrap();
        }
        let mut bytes = gltf.glb();
        let place = random.range(0..bytes.len());
        match round % 10 {
            0 => bytes.truncate(place),
            1 => bytes[place] = random.bits() as u8,
            2 => bytes[place % 20] = random.bits() as u8,
            _ => {}
        }
        folder.write("mutant.glb", bytes);
        let opened = folder.open_mutant("mutant.glb", format_args!("round {round}: {}", gltf.json));
        for clip in 0..opened.model.clips.len() {
            let pose = opened.pose(clip, random.range(-1.0..3.0));
            pose.bounds(&opened.model);
            (0..opened.model.parts.len()).for_each(|piece| _ = opened.posed(&pose, piece));
        }
        accepted += usize::from(opened.assets.faults().is_empty());
    }
    assert!(accepted > rounds / 20, "only {accepted} got through, so little was tested");
}
