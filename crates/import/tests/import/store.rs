use std::sync::Arc;

use fusee_assets::{Assets, Builder, Image, Mesh, Model, Recipe};
use fusee_base::Result;
use fusee_import::LoadFile;
use fusee_jobs::Workers;
use image::ImageFormat;
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Serialize, Deserialize)]
struct Crate {
    side: f32,
}

impl Recipe for Crate {
    type Asset = Mesh;

    fn build(&self, _: &mut Builder) -> Result<Mesh> {
        if self.side > 0.0 { Ok(Mesh::cube(self.side)) } else { Err("the side must be positive".into()) }
    }
}

#[test]
fn a_file_is_loaded_once_however_many_ask() {
    let (folder, workers) = (Folder::new(), Workers::start(2).unwrap());
    folder.write("a.png", picture(ImageFormat::Png));
    let assets = Assets::new(folder.root.path(), workers.jobs().clone());
    let [first, second] = std::thread::scope(|scope| {
        let assets = &assets;
        let readers =
            ["a.png", "./a.png"].map(|name| scope.spawn(move || assets.get(assets.load::<Image>(name))));
        readers.map(|reader| reader.join().unwrap())
    });
    assert!(Arc::ptr_eq(&first, &second) && assets.faults().is_empty());
}

#[test]
fn a_missing_file_is_a_placeholder_and_one_fault_even_when_rebuilt() {
    let folder = Folder::new();
    for _ in 0..2 {
        assert_eq!(Opened::new(&folder.assets, "gone.glb").mesh(0).triangles(), 12);
        (0..3).for_each(|_| _ = folder.assets.trim(0));
    }
    assert_one_fault(&folder.assets, "gone.glb: not found");
}

#[test]
fn equal_recipes_share_a_handle_and_a_failed_one_is_named() {
    let assets = Assets::default();
    let [one, same, other, bad] = [2.0, 2.0, 3.0, -1.0].map(|side| assets.generate(Crate { side }));
    assert!(one == same && one != other);
    assert_eq!((&*assets.get(other), &*assets.get(bad)), (&Mesh::cube(3.0), &Mesh::cube(1.0)));
    assert_one_fault(&assets, "Crate: the side must be positive");
}

#[test]
fn with_no_workers_loading_waits_to_be_run() {
    let jobs = fusee_jobs::Jobs::default();
    let assets = Assets::new("", jobs.clone());
    let handle = assets.generate(Crate { side: 1.0 });
    assert!(assets.get_to_draw(handle, false).is_none());
    jobs.run_if_no_workers();
    assert!(assets.get_to_draw(handle, false).is_some());
}

#[test]
fn trimming_drops_what_is_idle_and_a_part_brings_its_model_back() {
    let folder = Folder::new();
    let assets = &folder.assets;
    let opened = folder.open("idle.glb", Gltf::of(&TRIANGLE).glb());
    let (busy, added) = (assets.generate(Crate { side: 1.0 }), assets.add(Mesh::cube(2.0)));
    let before = [opened.model.parts[0].mesh, busy, added].map(|mesh| (mesh, assets.get(mesh)));
    let sizes = [0; 3].map(|budget| {
        assets.get(busy);
        assets.trim(budget)
    });
    assert!(sizes[0] == sizes[1] && sizes[2] < sizes[1], "{sizes:?}");
    assets.set_budget(usize::MAX);
    assert!(assets.get_to_draw(assets.load::<Model>("idle.glb"), false).is_none());
    assert!(before.iter().all(|(handle, mesh)| assets.get(*handle) == *mesh));
    assert_eq!(before.map(|(handle, mesh)| Arc::ptr_eq(&assets.get(handle), &mesh)), [false, true, true]);
    assert_eq!((assets.trim(usize::MAX), assets.faults().len()), (sizes[0], 0));
}

#[test]
fn a_handle_from_another_store_is_a_placeholder_and_one_fault() {
    let (assets, foreign) = (Assets::default(), Assets::default().add(Mesh::sphere(1.0)));
    (0..2).for_each(|_| assert_eq!(*assets.get(foreign), Mesh::cube(1.0)));
    assert_one_fault(&assets, "no such Mesh");
}

#[cfg(not(feature = "fbx"))]
#[test]
fn an_fbx_file_names_the_feature_that_it_needs() {
    assert_one_fault(&Folder::new().open("hero.fbx", "").assets, "cargo feature \"fbx\"");
}
