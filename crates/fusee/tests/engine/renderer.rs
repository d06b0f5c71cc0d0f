use fusee::{
    prelude::*,
    render::{RawWork, RenderOptions, Renderer, wgpu},
};

use crate::studio::Studio;

#[test]
fn grey_reaches_an_output_of_any_format_unchanged() {
    use wgpu::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
    for (format, msaa) in [Rgba8UnormSrgb, Bgra8UnormSrgb, Rgba8Unorm, Bgra8Unorm]
        .into_iter()
        .flat_map(|format| [(format, false), (format, true)])
    {
        let Studio { mut renderer, assets, mut frame, .. } = Studio::new(3, 1, msaa);
        let grey = Color::hex(0x808080);
        frame.background = grey;
        frame.canvas().rect(Rect::centered(Vec2::ZERO, Vec2::ONE)).color(grey);
        frame.canvas().sprite(assets.add(Image::from_fn(1, 1, |_, _| grey)), Vec2::X);
        let texture = renderer.device().create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 3, height: 1, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        renderer.draw_to(&frame, &texture).unwrap();
        assert_eq!(renderer.read(&texture).unwrap().pixels(), [[0x80, 0x80, 0x80, 255]; 3], "{format:?}");
    }
}

#[test]
fn a_lost_device_is_rebuilt_from_the_assets() {
    let mut studio = Studio::new(64, 64, true);
    let image = studio.assets.add(Image::from_fn(8, 8, |x, y| Color::hsv((x * y) as f32 * 7.0, 1.0, 1.0)));
    let mut scenery = Scenery::default();
    scenery.add(
        studio.assets.add(Mesh::cube(1.0)),
        studio.assets.add(Material::textured(image)),
        Vec3::NEG_Z * 2.0,
    );
    let scenery = studio.assets.add(scenery);
    let draw = |frame: &mut Frame| {
        frame.stage(&Camera3d::default()).scenery(scenery);
        frame.canvas().text("A", vec2(-20.0, 20.0)).glow(2.0);
        frame.canvas().sprite(image, vec2(24.0, -24.0));
    };
    let before = studio.picture(draw);
    let lost = studio.renderer.device().clone();
    lost.destroy();
    studio.renderer.draw_offscreen(&studio.frame).unwrap();
    assert!(studio.picture(draw) == before && *studio.renderer.device() != lost);
    assert_ne!(before.pixel(32, 32), [0, 0, 0, 255]);
}

#[test]
#[should_panic = "a fault of the game's"]
fn a_panic_in_a_frame_is_still_a_panic_while_the_device_is_sound() {
    Studio::new(8, 8, false).picture(|frame| frame.raw_work(|_, _| panic!("a fault of the game's")));
}

#[test]
fn raw_work_that_panics_over_a_lost_device_runs_again_on_the_next() {
    use wgpu::util::{BufferInitDescriptor, DeviceExt};
    let mut studio = Studio::new(8, 8, false);
    let first = studio.renderer.device().clone();
    let picture = studio.picture(|frame| {
        frame.background = Color::RED;
        frame.raw_work(move |raw, _| {
            if *raw.device == first {
                first.destroy();
                first.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            }
            let usage = wgpu::BufferUsages::VERTEX;
            _ = raw.device.create_buffer_init(&BufferInitDescriptor {
                label: None,
                contents: &[0; 4],
                usage,
            });
        });
    });
    assert_eq!(picture.pixel(4, 4), [255, 0, 0, 255]);
}

#[test]
fn a_missing_asset_is_a_visible_placeholder_and_one_error() {
    let mut studio = Studio::new(64, 64, false);
    studio.assets = Assets::new("", studio.frame.jobs.clone());
    studio.frame.assets = studio.assets.clone();
    for _ in 0..2 {
        let image = studio.assets.load::<Image>("no/such.png");
        assert_eq!(
            studio.picture(|frame| _ = frame.canvas().sprite(image, Vec2::ZERO)).pixel(3, 3),
            [255, 0, 255, 255]
        );
    }
    let model = studio.assets.load("no/such.glb");
    let picture = studio.picture(|frame| frame.stage(&Camera3d::default()).model(model, Vec3::NEG_Z * 2.0));
    assert!(picture.pixels().iter().any(|pixel| pixel[0] > 200 && pixel[1] < 60 && pixel[2] > 200));
    assert_eq!(studio.assets.faults(), ["no/such.png: not found", "no/such.glb: not found"]);
}

#[test]
fn what_does_not_change_goes_to_the_gpu_once() {
    let mut studio = Studio::new(8, 8, false);
    let (cube, white) = (studio.assets.add(Mesh::cube(1.0)), studio.assets.add(Material::default()));
    let bytes = [1, 50, 1].map(|copies| {
        studio.picture(|frame| {
            (0..copies).for_each(|_| frame.stage(&Camera3d::default()).mesh(cube, white, Vec3::NEG_Z))
        });
        studio.renderer.counts().resident_bytes
    });
    // Its vertices, its indices, and seven units that describe it.
    assert_eq!(bytes, [24 * 48 + 36 * 4 + 7 * 16; 3]);
}

#[test]
fn sizes_and_adapters_that_cannot_be_had_are_errors() {
    let Studio { mut renderer, mut frame, .. } = Studio::new(0, 10, false);
    assert!(renderer.picture(&frame).unwrap_err().to_string().contains("0x10"));
    frame.view = View::new(1 << 20, 1);
    assert!(renderer.picture(&frame).unwrap_err().to_string().contains("1048576x1"));
    let error =
        Renderer::new(RenderOptions { adapter: "abacus".into(), ..RenderOptions::default() }).err().unwrap();
    assert!(error.to_string().contains(&renderer.adapter().name), "{error}");
}

#[test]
fn compiled_pipelines_are_kept_in_the_cache_where_the_driver_offers_them() {
    let (folder, mut studio) = (tempfile::tempdir().unwrap(), Studio::new(8, 8, false));
    let assets = Assets::with_cache(folder.path(), Default::default(), Some(folder.path().join("cache")));
    studio.frame.assets = assets.clone();
    let draw = |frame: &mut Frame| {
        frame.stage(&Camera3d::default()).mesh(
            assets.add(Mesh::cube(1.0)),
            assets.add(Material::default()),
            Vec3::NEG_Z * 2.0,
        )
    };
    let first = studio.picture(draw);
    let is_offered =
        studio.renderer.device().features().contains(fusee::render::wgpu::Features::PIPELINE_CACHE);
    studio.renderer = Renderer::new(RenderOptions { msaa: false, ..crate::studio::options() }).unwrap();
    assert_eq!(fusee::files::names_in(&folder.path().join("cache")).len(), usize::from(is_offered));
    assert!(studio.picture(draw) == first);
}
