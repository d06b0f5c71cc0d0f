//! Files that change while a game runs.

use std::fs;

use fusee::prelude::*;

use crate::studio::{Studio, from_the_front};

#[derive(Serialize, Deserialize)]
struct Planted(Handle<Model>);

impl Recipe for Planted {
    type Asset = Scenery;

    fn build(&self, builder: &mut Builder) -> Result<Scenery> {
        let mut scenery = Scenery::default();
        scenery.add_model(&builder.get(self.0), Vec3::ZERO);
        Ok(scenery)
    }
}

#[test]
fn a_changed_model_or_texture_shows_and_a_broken_one_leaves_the_last() -> Result {
    let mut studio = Studio::new(4, 2, false);
    let folder = studio.file("");
    let file = |name| folder.join(name);
    let model = |right: &str| {
        format!(
            "mtllib a.mtl\nusemtl a\nv -2 -1 0\nv {right} -1 0\nv {right} 1 0\nv -2 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n"
        )
    };
    // Each is of another length, so that no change depends on the clock's grain.
    let paint = |side, color| Image::from_fn(side, side, |_, _| color).save(file("a.png"));
    fs::write(file("a.mtl"), "newmtl a\nKd 0 0 0\nKs 0 0 0\nKe 1 1 1\nmap_Ke a.png\n")?;
    fs::write(file("a.obj"), model("0"))?;
    paint(1, Color::RED)?;
    let handle = studio.assets.load("a.obj");
    let planted = studio.assets.generate(Planted(handle));
    let mut halves = || {
        studio.reload();
        let direct = studio.dark_stage(&from_the_front(2.0), |stage| stage.model(handle, Vec3::ZERO));
        assert_eq!(studio.dark_stage(&from_the_front(2.0), |stage| stage.scenery(planted)), direct);
        ([0, 3].map(|x| direct.pixel(x, 0).map(|level| level > 200)), studio.assets.faults().len())
    };
    let [black, red, blue] =
        [[false, false, false, true], [true, false, false, true], [false, false, true, true]];
    assert_eq!(halves(), ([red, black], 0));
    paint(40, Color::BLUE)?;
    assert_eq!(halves(), ([blue, black], 0));
    fs::write(file("a.png"), "half written")?;
    fs::write(file("a.obj"), model("two"))?;
    assert_eq!(halves(), ([blue, black], 2));
    paint(90, Color::RED)?;
    fs::write(file("a.obj"), model("2.00"))?;
    assert_eq!(halves(), ([red, red], 0));
    Ok(())
}
