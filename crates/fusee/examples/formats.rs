//! Reads and shows a file of each optional format. What it read is its state, so two systems that read the files
//! alike end with the same hash. `cargo xtask ship formats` supplies the files.

use fusee::{assets::FromFile, prelude::*};

/// The paths of the files.
#[derive(Deserialize)]
struct Files {
    images: Vec<String>,
    panoramas: Vec<String>,
    sounds: Vec<String>,
    sheets: Vec<String>,
    maps: Vec<String>,
    models: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Formats {
    images: Vec<Handle<Image>>,
    sheets: Vec<Handle<Sheet>>,
    models: Vec<Handle<Model>>,
    contents: Vec<String>,
}

/// Loads each file, and adds what `describe` says of it to `contents`.
fn read<T: FromFile>(
    assets: &mut Loader,
    paths: &[String],
    contents: &mut Vec<String>,
    describe: impl Fn(&T, &Loader) -> String,
) -> Result<Vec<Handle<T>>> {
    let handles = Vec::from_iter(paths.iter().map(|path| assets.load(path)));
    for &handle in &handles {
        contents.push(describe(&*assets.try_get(handle)?, assets));
    }
    Ok(handles)
}

impl Application for Formats {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        let assets = &mut setup.assets;
        let files = assets.load::<Data<Files>>("files.ron");
        let files = assets.try_get(files)?;
        let pixels = |image: &Image, _: &Loader| {
            let sum: u64 = image.pixels().as_flattened().iter().map(|&level| u64::from(level)).sum();
            format!("{} {sum}", image.size())
        };
        let meshes = |model: &Model, assets: &Loader| {
            let meshes = model.parts.iter().map(|part| assets.get(part.mesh));
            meshes.map(|mesh| format!("{} {:.2}", mesh.triangles(), mesh.bounds().size())).collect()
        };
        let mut contents = Vec::new();
        read(assets, &files.panoramas, &mut contents, |panorama: &Panorama, _| {
            format!("{:?}", panorama.texels())
        })?;
        // A decoder's tables come from the system's sines, so the last bits of samples may differ.
        read(assets, &files.sounds, &mut contents, |sound: &Sound, _| {
            format!("{} {:.3}", sound.frames(), sound.rms())
        })?;
        read(assets, &files.maps, &mut contents, |map: &TileMap, _| {
            format!("{:?} {}", map.bounds(), map.objects().count())
        })?;
        Ok(Self {
            images: read(assets, &files.images, &mut contents, pixels)?,
            sheets: read(assets, &files.sheets, &mut contents, |sheet: &Sheet, _| {
                format!("{:?}", sheet.tags())
            })?,
            models: read(assets, &files.models, &mut contents, meshes)?,
            contents,
        })
    }

    fn tick(&mut self, _: &mut Tick) {}

    fn draw(&self, frame: &mut Frame) {
        let mut stage = frame.stage(&Camera3d::looking_at(vec3(1.5, 1.5, 4.0), vec3(1.5, 1.0, 0.0)));
        for (place, &model) in self.models.iter().enumerate() {
            stage.model(model, Vec3::X * place as f32);
        }
        let mut canvas = frame.canvas();
        for (place, &image) in self.images.iter().enumerate() {
            canvas.sprite(image, vec2(place as f32 * 90.0 - 300.0, 170.0)).size(Vec2::splat(80.0));
        }
        for (place, &sheet) in self.sheets.iter().enumerate() {
            canvas.sheet(sheet, 0, vec2(place as f32 * 90.0 - 300.0, -170.0));
        }
    }
}

fn main() -> ExitCode {
    run::<Formats>(Config::new("Formats"))
}
