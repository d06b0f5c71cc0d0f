//! Handles to the parts of a file that an artist exports again, and the memory that assets take.

use std::{
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use fusee::{assets::Asset, jobs::Jobs, json::json, prelude::*};

use crate::{
    pointers::{square, unlit, write_gltf},
    studio::Studio,
};

/// Writes a model with a square for each name, in this order. The length of the name is its material's red.
fn export(folder: &Path, names: &[&str]) -> Result {
    let nodes = names.iter().zip(0..).map(|(name, mesh)| json!({"name": name, "mesh": mesh}));
    let materials =
        names.iter().map(|name| unlit(&format!("{name} paint"), [name.len() as f32 / 8.0, 0.0, 0.0, 1.0]));
    let meshes = Vec::from_iter((0..names.len()).map(square));
    let json =
        json!({"nodes": Vec::from_iter(nodes), "meshes": meshes, "materials": Vec::from_iter(materials)});
    write_gltf(&folder.join("hero.gltf"), json, &[])
}

#[derive(Serialize, Deserialize)]
struct Wardrobe {
    hero: Handle<Model>,
    worn: Option<(Handle<Mesh>, Handle<Material>)>,
}

impl Application for Wardrobe {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        Ok(Self { hero: setup.assets.load("hero.gltf"), worn: None })
    }

    fn tick(&mut self, tick: &mut Tick) {
        let part = tick.assets.get(self.hero).parts[1];
        self.worn.get_or_insert((part.mesh, part.material));
    }
}

#[test]
fn a_save_means_the_same_parts_after_they_are_reordered_and_names_one_that_is_gone() -> Result {
    let folder = tempfile::tempdir()?;
    let start = || Harness::<Wardrobe>::new(Config::new("").assets(folder.path()));
    let saves = tempfile::tempdir()?;
    let save = quote(&saves.path().join("a.save").to_string_lossy()).to_string();
    export(folder.path(), &["Hat", "Cape", "Boots"])?;
    let mut first = start()?;
    first.run(&format!("wait 1; save {save}"))?;
    let shown = r#"{"hero":"hero.gltf","worn":["hero.gltf#Cape","hero.gltf#Cape paint"]}"#;
    assert_eq!(first.run("state")?.trim(), shown);
    assert_eq!(
        format!("{:?}", first.state().worn),
        "Some((Handle(hero.gltf#Cape), Handle(hero.gltf#Cape paint)))"
    );

    export(folder.path(), &["Sandals", "Boots", "Hat", "Cape"])?;
    let mut second = start()?;
    second.run(&format!("load {save}"))?;
    let (assets, game) = (second.runner().assets(), second.state());
    let cape = assets.get(game.hero).parts[3];
    assert_eq!(game.worn, Some((cape.mesh, cape.material)));
    assert_eq!(assets.get(cape.material).color.r, 0.5);
    assert_eq!(assets.part::<Material>(game.hero, "Cape paint"), cape.material);

    export(folder.path(), &["Hat", "Capes"])?;
    let mut third = start()?;
    third.run(&format!("load {save}"))?;
    let assets = third.runner().assets();
    assets.get(third.state().worn.ok_or("nothing is worn")?.0);
    let [fault] = &assets.faults()[..] else { panic!("{:?}", assets.faults()) };
    assert!(fault.contains(r#"hero.gltf: unknown Mesh "Cape" (did you mean "Capes"?)"#), "{fault}");
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct FirstPart(Handle<Model>);

impl Recipe for FirstPart {
    type Asset = Material;

    fn build(&self, builder: &mut Builder) -> Result<Material> {
        Ok(Material::clone(&builder.get(builder.get(self.0).parts[0].material)))
    }
}

#[test]
fn all_that_is_built_from_a_file_changes_with_it_in_one_step() -> Result {
    let studio = Studio::new(1, 1, false);
    let assets = &studio.assets;
    export(&studio.file(""), &["Hat", "Cape"])?;
    let mut model = assets.load("hero.gltf");
    // Sources are visited in the order of their hashes, so a long chain has every order in it.
    for _ in 0..8 {
        model = assets.generate(ModelEdit::new(model));
    }
    let paint = assets.generate(FirstPart(model));
    assert_eq!(assets.get(paint).color.r, 3.0 / 8.0);
    export(&studio.file(""), &["Boots", "Hat", "Cape"])?;
    assets.rebuild_changed();
    assert_eq!(assets.get(paint).color.r, 3.0 / 8.0);
    assert_eq!(assets.swap_rebuilt(), 10);
    assert_eq!(assets.get(paint).color.r, 5.0 / 8.0);
    Ok(())
}

/// How many exist, and how many were ever built, for each of the tests below.
static COUNTS: [[AtomicUsize; 2]; 2] = [const { [const { AtomicUsize::new(0) }; 2] }; 2];

/// A recipe for an asset that counts for a mebibyte: its test's number, and its own.
#[derive(Serialize, Deserialize)]
struct Large(usize, u32);

struct Counted(usize);

impl Drop for Counted {
    fn drop(&mut self) {
        COUNTS[self.0][0].fetch_sub(1, Relaxed);
    }
}

impl Asset for Counted {
    fn placeholder(_: &mut Builder) -> Self {
        unreachable!()
    }

    fn bytes(&self) -> usize {
        1 << 20
    }
}

impl Recipe for Large {
    type Asset = Counted;

    fn build(&self, _: &mut Builder) -> Result<Counted> {
        COUNTS[self.0].iter().for_each(|count| _ = count.fetch_add(1, Relaxed));
        Ok(Counted(self.0))
    }
}

#[test]
fn a_burst_of_loads_stays_within_the_budget_and_keeps_what_is_in_use() {
    let assets = Assets::new("", Jobs::default());
    assets.trim(10 << 20);
    assets.get_to_draw(assets.generate(Large(0, 1000)), true);
    for number in 1..=100 {
        assets.get(assets.generate(Large(0, number)));
        assets.get(assets.generate(Large(0, 0)));
        assert!(COUNTS[0][0].load(Relaxed) <= 10);
    }
    assets.get(assets.generate(Large(0, 1000)));
    assert_eq!(COUNTS[0][1].load(Relaxed), 102);
}

#[test]
fn a_game_that_needs_more_than_its_budget_loads_nothing_over_and_over() {
    let assets = Assets::new("", Jobs::default());
    for _ in 0..10 {
        assets.trim(10 << 20);
        (0..60 * 30).for_each(|step| drop(assets.get(assets.generate(Large(1, step % 30)))));
    }
    assert!(COUNTS[1][1].load(Relaxed) <= 2 * 30);
}

#[test]
fn the_gpu_drops_pictures_that_are_no_longer_drawn_to_keep_to_the_budget() {
    let mut studio = Studio::new(4, 4, false);
    studio.assets.trim(4 << 20);
    for number in 0..40 {
        let image =
            studio.assets.add(Image::from_fn(256, 256, |_, _| Color::from_srgb8([number, 0, 0, 255])));
        let picture = studio.picture(|frame| _ = frame.overlay().sprite(image, Vec2::ZERO));
        assert_eq!(picture.pixel(1, 1), [number, 0, 0, 255]);
        assert!(studio.renderer.counts().resident_bytes <= 3 << 20);
    }
}
