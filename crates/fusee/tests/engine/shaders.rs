//! A game's own materials and effects.

use fusee::{prelude::*, scene::ImageData};

use crate::studio::{Studio, assert_near, chalk, from_the_front, grey, orthographic, unlit};

fn painted(studio: &mut Studio, shader: Handle<Shader>, params: &impl Serialize) -> [u8; 4] {
    let material = studio.assets.add(unlit(Material::shaded(shader)));
    let quad = studio.assets.add(Mesh::quad(Vec2::splat(9.0)));
    let picture = studio.dark_stage(&from_the_front(1.0), |stage| {
        stage.params(material, params);
        stage.mesh(quad, material, Vec3::ZERO);
    });
    picture.pixel(0, 0)
}

fn coloring(declarations: &str, color: &str) -> String {
    format!(
        "{declarations}\nfn surface(f: Fragment, given: Surface) -> Surface {{\n    var s = given;\n    s.color = {color};\n    return s;\n}}\n"
    )
}

#[test]
fn parameters_of_every_type_reach_the_shader_by_name() {
    #[derive(Serialize)]
    struct Lamp {
        on: bool,
        tint: Color,
    }
    #[derive(Serialize)]
    struct Params {
        lights: Vec<Lamp>,
        turn: math::Mat3,
        steps: [Vec3; 2],
        count: i32,
        gain: f64,
        picture: Handle<Image>,
        heights: ImageData,
    }
    let mut studio = Studio::new(1, 1, false);
    // The engine's own shader has `lights` too.
    let declarations = "\u{feff}struct Lamp { on: u32, tint: vec3f }\r
        struct Params { count: i32, turn: mat3x3f, steps: array<vec3f, 2> }\r
        var<uniform> params: Params; var<uniform> gain: f32; var<storage> lights: array<Lamp>;
        var picture: texture_2d<f32>; @group(7) @binding(9) var heights: texture_2d<f32>;";
    let color = "vec3f((params.turn * params.steps[1]).x * gain, lights[arrayLength(&lights) - 1u].tint.g * f32(lights[1].on) / f32(-params.count),
        textureSample(heights, smooth_sampler, f.uv).r - textureSample(picture, repeating_sampler, f.uv).r)";
    let shader = studio.shader("all.wgsl", &coloring(declarations, color));
    let image = studio.assets.add(Image::from_fn(1, 1, |_, _| Color::hex(0x808080)));
    let params = Params {
        lights: vec![Lamp { on: false, tint: Color::RED }, Lamp { on: true, tint: grey(0.9) }],
        turn: math::Mat3::from_cols(Vec3::Y, Vec3::Z, Vec3::X),
        steps: [Vec3::ZERO, vec3(1.0, 2.0, 3.0)],
        count: -2,
        gain: 0.25,
        picture: image,
        heights: ImageData { numbers: image },
    };
    assert_near(
        painted(&mut studio, shader, &params),
        Color::linear(0.75, 0.45, 128.0 / 255.0 - Color::hex(0x808080).r),
        1,
    );
    assert_eq!(studio.faults(), [""; 0]);
}

#[test]
fn a_parameter_that_does_not_match_is_named() {
    #[derive(Serialize)]
    struct Params {
        sped: f32,
        tint: Vec2,
        count: f32,
        picture: u32,
    }
    let mut studio = Studio::new(1, 1, false);
    let declarations = "var<uniform> speed: f32; var<uniform> tint: vec3f; struct P { count: u32 } var<uniform> p: P; var picture: texture_2d<f32>;";
    let shader = studio.shader("a.wgsl", &coloring(declarations, "tint + speed + 1.0"));
    for count in [1.0, 2.0] {
        assert_eq!(
            painted(&mut studio, shader, &Params { sped: 1.0, tint: Vec2::ONE, count, picture: 3 }),
            [255; 4]
        );
    }
    let expected = [
        r#"a.wgsl: unknown parameter "sped" (did you mean "speed"?): the shader declares none of that name"#,
        "a.wgsl: the parameter `speed` is not given",
        "a.wgsl: the parameter `tint` must be 3 numbers, not a vector or list of this length",
        "a.wgsl: the parameter `p.count` must be a u32, not a float",
        "a.wgsl: the parameter `picture` must be the handle of an image, not an integer of this size",
    ];
    assert_eq!(studio.faults(), expected);
}

#[test]
fn an_error_names_the_file_the_line_and_the_cause_and_the_last_good_shader_stays() {
    let mut studio = Studio::new(1, 1, false);
    let mut edit = |source: &str| {
        let shader = studio.shader("a.wgsl", source);
        (painted(&mut studio, shader, &()), studio.faults().join("\n"))
    };
    assert_eq!(edit("fn surface(").0, [255, 0, 255, 255], "none was ever good");
    assert_eq!(edit(&coloring("", "vec3f(0, 1, 0)")), ([0, 255, 0, 255], String::new()));
    let many_textures: String = (0..33).map(|index| format!("var map_{index}: texture_2d<f32>;")).collect();
    for (source, start, cause) in [
        (coloring("", "grene"), "a.wgsl:4:15: ", "`grene`"),
        (coloring("", "vec3f(1) +"), "a.wgsl:4:25: ", "expected expression"),
        (coloring("fn half() -> f32 { if true { return 0.5; } }", "vec3f(half())"), "a.wgsl:1:", "return"),
        (coloring("\n\nvar own: sampler;", "vec3f()"), "a.wgsl:3:", "use smooth_sampler"),
        (coloring("var<storage, read_write> log: u32;", "vec3f()"), "a.wgsl:1:", "only a compute shader"),
        (coloring(&many_textures, "vec3f()"), "a.wgsl: the GPU refuses it", "SampledTextures"),
        (
            "fn vertex(v: Vertex) -> Vertex { _ = textureLoad(color_map, vec2u(), 0); return v; }".into(),
            "a.wgsl: the GPU refuses it",
            "VERTEX",
        ),
        ("fn surface(s: Surface) -> Surface { return s; }".into(), "a.wgsl:1: ", "signatures"),
        ("fn surface() {\n".into(), "a.wgsl:2:1: ", "expected"),
        ("// fn surface".into(), "a.wgsl: ", "needs `fn vertex"),
        (" ".into(), "a.wgsl: ", "empty"),
    ] {
        let (pixel, fault) = edit(&source);
        assert!(
            pixel == [0, 255, 0, 255] && fault.starts_with(start) && fault.contains(cause),
            "{pixel:?}, {fault}"
        );
    }
    assert_eq!(edit(&coloring("", "vec3f(0, 0, 1)")), ([0, 0, 255, 255], String::new()));
}

#[test]
fn what_a_shader_moves_and_cuts_away_is_so_in_its_shadow_too() {
    let mut studio = Studio::new(64, 64, false);
    let source = "fn vertex(given: Vertex) -> Vertex { var v = given; v.position.x += 30.0; return v; }
        fn surface(f: Fragment, s: Surface) -> Surface { if f.position.x > 0.0 { discard; } return s; }";
    let shader = studio.shader("moved.wgsl", source);
    let roof = Material { raster: Raster { reach: 30.0, ..Raster::USUAL }, ..Material::shaded(shader) };
    assert_eq!(studio.sunlit_under(roof, vec3(-30.0, 9.0, 0.0), [-2.5, -1.0, 1.0]), [true, false, true]);
}

#[test]
fn a_material_can_read_how_far_the_solid_things_behind_it_are() {
    let mut studio = Studio::new(1, 1, false);
    let shader = studio.shader("depth.wgsl", &coloring("", "vec3f(solid_distance(f.pixel) - f.distance)"));
    let (quad, black) = (studio.assets.add(Mesh::quad(Vec2::ONE)), studio.unlit(Color::BLACK));
    let water = studio.assets.add(unlit(Material::shaded(shader)));
    let picture = studio.dark_stage(&Camera3d::default(), |stage| {
        stage.mesh(quad, water, Vec3::NEG_Z * 5.0);
        stage.mesh(quad, black, Vec3::NEG_Z * 5.25);
    });
    assert_near(picture.pixel(0, 0), grey(0.25), 1);
}

#[test]
fn effects_run_in_order_over_the_canvas_and_the_stage_but_under_the_overlay() {
    #[derive(Serialize)]
    struct Shift {
        shift: f32,
    }
    let mut studio = Studio::new(4, 1, false);
    let shift = studio.shader(
        "shift.wgsl",
        "var<uniform> shift: f32; fn effect(uv: vec2f) -> vec4f { return picture_at(uv - vec2f(shift / view.size.x, 0.0)); }",
    );
    let depth = studio.shader(
        "depth.wgsl",
        "fn effect(uv: vec2f) -> vec4f { return vec4f(picture_at(uv).rg, f32(distance_at(uv) == 8.0), 1.0); }",
    );
    let broken = studio.shader("broken.wgsl", "fn efect() {}");
    let (quad, green) =
        (studio.assets.add(Mesh::quad(Vec2::ONE)), studio.unlit(Color::linear(0.0, 1.0, 0.0)));
    for msaa in [false, true] {
        studio
            .renderer
            .set_options(fusee::render::RenderOptions { msaa, taa: Some(false), ..Default::default() })
            .unwrap();
        let picture = studio.picture(|frame| {
            frame.look.tone_map = ToneMap::None;
            let camera = orthographic(Camera3d::default(), 1.0, 16.0);
            frame.stage(&camera).mesh(quad, green, vec3(-0.5, 0.0, -8.0));
            frame.canvas().rect(Rect::new(-2.0, -1.0, 1.0, 2.0)).color(Color::linear(1.0, 0.0, 0.0));
            frame.overlay().rect(Rect::new(-2.0, -1.0, 1.0, 2.0));
            frame.effect(depth, &());
            frame.effect(broken, &());
            frame.effect(shift, &Shift { shift: 1.0 });
        });
        assert_eq!(picture.pixels(), [[255; 4], [255, 0, 0, 255], [0, 255, 255, 255], [0, 0, 0, 255]]);
    }
    assert_eq!(studio.faults(), ["broken.wgsl: an effect needs `fn effect(uv: vec2f) -> vec4f`"]);
}

#[test]
fn light_and_shadow_are_found_at_a_changed_position() {
    let mut studio = Studio::new(64, 64, false);
    let [floor, roof] = [12.0, 2.0].map(|side| studio.assets.add(Mesh::plane(Vec2::splat(side))));
    let camera = Camera3d::looking_at(vec3(0.0, 12.0, 1.0), Vec3::ZERO);
    let clay = studio.assets.add(chalk(1.0));
    for (name, light) in [("share.wgsl", "vec3f(sunlit_share(moved))"), ("lit.wgsl", "lit(moved, s)")] {
        let source = format!(
            "var<uniform> shift: vec3f;
            fn surface(f: Fragment, given: Surface) -> Surface {{
                var s = given;
                var moved = f;
                moved.position += shift;
                s.color = {light};
                s.unlit = true;
                return s;
            }}"
        );
        let shader = Some(studio.shader(name, &source));
        let material = studio.assets.add(Material { shader, ..chalk(1.0) });
        let mut shoot = |shift: Vec3| {
            #[derive(Serialize)]
            struct Params {
                shift: Vec3,
            }
            let picture = studio.dark_stage(&camera, |stage| {
                // The roof's shadow lies around (0, 0, -3), and the lamp's light around (0, 0, 3).
                stage.sun(Sun { lux: 1500.0, ..Sun::along(vec3(0.0, -1.0, -1.0)) });
                stage.light(Light::point(vec3(0.0, 1.0, 3.0), 2.0));
                stage.params(material, &Params { shift });
                stage.mesh(floor, material, Vec3::ZERO);
                stage.mesh(roof, clay, Vec3::Y * 3.0);
            });
            [-3.0, 3.0].map(|z| [0.0, -4.0].map(|x| studio.pixel_at(&picture, &camera, vec3(x, 0.0, z))[0]))
        };
        let ([[shade, sun], [lamp, _]], moved) = (shoot(Vec3::ZERO), shoot(Vec3::X * 4.0));
        assert!(
            shade == 0 && sun > 100 && (name == "share.wgsl" || lamp.saturating_sub(sun) > 20),
            "{shade} {sun} {lamp}"
        );
        let expected = [sun, shade, sun, lamp];
        let are_alike = moved.as_flattened().iter().zip(expected).all(|(found, it)| found.abs_diff(it) <= 4);
        assert!(are_alike, "{name}: {moved:?} is not {expected:?}");
    }
}

#[test]
fn a_materials_shader_keeps_the_textures_of_its_layers() {
    let mut studio = Studio::new(8, 8, false);
    let shader = studio.shader("a.wgsl", "fn surface(f: Fragment, given: Surface) -> Surface { var s = given; s.color = s.sheen; s.unlit = true; return s; }");
    let mut material = Material { sheen: Sheen::new(Color::WHITE, 0.5), ..Material::shaded(shader) };
    material.sheen.color_texture = Some(studio.assets.add(Image::from_fn(1, 1, |_, _| Color::ORANGE)).into());
    let (cube, material) = (studio.assets.add(Mesh::cube(4.0)), studio.assets.add(material));
    let picture = studio.dark_stage(&from_the_front(2.0), |stage| stage.mesh(cube, material, Vec3::ZERO));
    assert_near(picture.pixel(4, 4), Color::ORANGE, 1);
}

#[test]
fn what_needs_a_new_pipeline_is_in_its_first_frame() {
    let mut studio = Studio::new(32, 32, false);
    let shader = studio.shader("a.wgsl", "fn surface(f: Fragment, given: Surface) -> Surface { var s = given; s.emissive = vec3f(0.0, 2.0, 0.0); return s; }");
    let (assets, lines) = (studio.assets.clone(), Raster { fill: Fill::Lines, ..Raster::USUAL });
    let (cube, floor) = (assets.add(Mesh::cube(1.0)), assets.add(Material::default()));
    assets.get(shader);
    for material in [
        Material::shaded(shader),
        Material { raster: lines, ..Material::new(Color::RED) },
        Material { alpha: Alpha::Multiply, ..Material::new(Color::RED) },
    ] {
        let material = assets.add(material);
        let [first, settled] = [false, true].map(|waits| {
            studio.frame.waits_for_assets = waits;
            studio.picture(|frame| {
                let mut stage = frame.stage(&Camera3d::looking_at(vec3(1.0, 3.0, 2.0), Vec3::ZERO));
                stage.fog(Fog::new(Color::SKY, 50.0));
                stage.mesh(cube, floor, Transform::at(Vec3::NEG_Y).scaled(vec3(3.0, 0.1, 3.0)));
                stage.mesh(cube, material, Vec3::ZERO);
            })
        });
        crate::studio::assert_alike(&first, &settled, 1);
    }
}
