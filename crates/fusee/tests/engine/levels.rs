//! A level's picture and colliders follow each new export together.

use std::fs;

use fusee::{json::json, physics3d::*, prelude::*};

use crate::orchard::Scratch;

#[derive(Serialize, Deserialize)]
struct Yard {
    drawn: Handle<Model>,
    physics: Physics3d,
    colliders: ModelId,
    ball: RigidBodyHandle,
    touched: Vec<String>,
}

impl Application for Yard {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.command("take", "", |yard, _, ()| {
            let coin = yard.physics.collider_of("Coin");
            coin.is_some_and(|coin| yard.physics.remove_collider(coin)).to_string()
        });
        let (level, mut physics) = (setup.assets.load("yard.gltf"), Physics3d::new());
        let colliders = ModelColliders::new(level).convex("Coin*").set_up("Ice*", |ice| ice.friction(0.0));
        Ok(Self {
            drawn: setup.assets.generate(ModelEdit::new(level).hide("Coin*")),
            colliders: physics.add_model(&setup.assets, colliders)?,
            ball: physics
                .add_body(RigidBodyBuilder::dynamic().translation(Vec3::Y * 6.0), ColliderBuilder::ball(0.3)),
            physics,
            touched: Vec::new(),
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.physics.step(tick);
        for collider in self.physics.began_touching(self.ball) {
            self.touched.extend(self.physics.node_of(collider).map(String::from));
        }
    }
}

/// What a ray from above meets every 10 metres along X, apart from sensors and the ball, and at what height.
fn columns(physics: &Physics3d) -> String {
    let column = |x: f32| {
        let ray = Ray3::new(vec3(x, 50.0, 0.1), Vec3::NEG_Y);
        let hit = physics.cast_ray(ray, 99.0, QueryFilter::exclude_dynamic().exclude_sensors());
        hit.map_or("-".into(), |hit| {
            format!("{} {:.0}", physics.node_of(hit.collider).unwrap(), hit.point.y.abs())
        })
    };
    [0.0, 10.0, 20.0, 30.0].map(column).join(", ")
}

/// Writes a level whose nodes are named cubes, each with its x, its y and half its side. `None` makes an empty.
fn export(scratch: &Scratch, nodes: &[(&str, f32, f32, Option<f32>)]) -> Result {
    let cube = Mesh::cube(2.0);
    let corners = cube.indices.iter().flat_map(|&index| cube.vertices[index as usize].position.to_array());
    fs::write(scratch.path("cube.bin"), Vec::from_iter(corners.flat_map(f32::to_le_bytes)))?;
    let nodes = nodes.iter().map(|&(name, x, y, half)| {
        let scale = [half.unwrap_or(1.0); 3];
        json!({"name": name, "translation": [x, y, 0], "scale": scale, "mesh": half.map(|_| 0)})
    });
    let file = json!({
        "asset": {"version": "2.0"},
        "nodes": Vec::from_iter(nodes),
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 432}],
        "buffers": [{"uri": "cube.bin", "byteLength": 432}],
    });
    Ok(fs::write(scratch.path("yard.gltf"), file.to_string())?)
}

fn first_export(scratch: &Scratch) -> Result {
    let nodes = [
        ("Floor-col", 0.0, 0.0, Some(1.0)),
        ("Gate-trigger", 0.0, 3.0, None),
        ("Crate_convcolonly.001", 10.0, 0.0, Some(2.0)),
        ("Bush", 20.0, 0.0, Some(1.0)),
        ("Coin", 30.0, 4.0, Some(1.0)),
    ];
    export(scratch, &nodes)
}

/// The nodes are in another order, the floor is lower and larger, the crate is gone and the ice is new.
fn second_export(scratch: &Scratch) -> Result {
    let nodes = [
        ("Coin", 30.0, 8.0, Some(1.0)),
        ("Ice-convcol", 20.0, 2.0, Some(1.0)),
        ("Floor-col", 0.0, -6.0, Some(2.0)),
    ];
    export(scratch, &nodes)
}

fn yard(scratch: &Scratch) -> Result<Harness<Yard>> {
    Harness::new(Config::new("Yard").assets(scratch.0.path()).arguments(["--sync-test"]))
}

fn ball_height(game: &Harness<Yard>) -> f32 {
    (game.state().physics[game.state().ball].translation().y * 10.0).round() / 10.0
}

#[test]
fn a_new_export_changes_the_picture_and_the_colliders_between_two_ticks() -> Result {
    let scratch = Scratch::new();
    first_export(&scratch)?;
    let mut game = yard(&scratch)?;
    game.run("wait 300")?;
    let physics = &game.state().physics;
    assert_eq!(columns(physics), "Floor 1, Crate.001 2, -, Coin 5");
    assert_eq!((game.state().touched.join(" "), ball_height(&game)), ("Gate Floor".into(), 1.3));
    assert!(physics[game.state().ball].is_sleeping());
    let floor = physics.collider_of("Floor");

    second_export(&scratch)?;
    let assets = game.runner().assets().clone();
    assets.rebuild_changed();
    assets.swap_rebuilt();
    for lines in ["wait 1", "wait 5; rewind 10; wait 1"] {
        game.run(lines)?;
        let Yard { physics, drawn, colliders, .. } = game.state();
        assert_eq!(columns(physics), "Floor 4, -, Ice 3, Coin 9");
        assert_eq!(
            assets.get(*drawn).bounds,
            Aabb { min: vec3(-2.0, -8.0, -2.0), max: vec3(21.0, 3.0, 2.0) }
        );
        let frictions =
            physics.model_colliders(*colliders).map(|(name, own)| (name, physics[own].friction()));
        assert!(frictions.eq([("Coin", 0.5), ("Floor", 0.5), ("Ice", 0.0)]));
        assert_eq!((physics.collider_of("Floor"), physics.rapier().colliders.len()), (floor, 4));
    }
    game.run("wait 150")?;
    assert_eq!((ball_height(&game), game.runner().faults().len()), (-3.7, 0));
    Ok(())
}

#[test]
fn a_save_opens_on_a_new_export_and_what_was_taken_stays_away() -> Result {
    let scratch = Scratch::new();
    first_export(&scratch)?;
    let save = scratch.quoted("a.save");
    assert_eq!(yard(&scratch)?.run(&format!("take; wait 300; save {save}"))?.lines().next(), Some("true"));
    second_export(&scratch)?;
    let mut patched = yard(&scratch)?;
    patched.run(&format!("load {save}; wait 150"))?;
    assert_eq!(
        (columns(&patched.state().physics), ball_height(&patched)),
        ("Floor 4, -, Ice 3, -".into(), -3.7)
    );
    Ok(())
}

#[test]
fn a_model_is_placed_and_removed_and_mistakes_name_its_file() -> Result {
    let scratch = Scratch::new();
    first_export(&scratch)?;
    let (assets, mut physics) = (Assets::new(scratch.0.path(), Default::default()), Physics3d::new());
    let level = || ModelColliders::new(assets.load("yard.gltf"));
    let mut error = |colliders| physics.add_model(&assets, colliders).unwrap_err().to_string();
    assert_eq!(error(level().solid("Bash")), "yard.gltf: unknown node \"Bash\" (did you mean \"Bush\"?)");
    assert!(error(level().without("*")).starts_with("yard.gltf: no mesh collides"));

    let turned =
        Transform::at(vec3(30.0, 1.0, 0.0)).rotation(Quat::from_rotation_y(PI)).scaled(vec3(1.0, 3.0, 1.0));
    let added = physics.add_model(&assets, level().solid("*").without("Crate.001").at(turned))?;
    assert_eq!(columns(&physics), "Coin 16, Bush 4, -, Gate 13");
    assert!(physics.remove_model(added) && !physics.remove_model(added));
    assert_eq!(physics.rapier().colliders.len(), 0);
    Ok(())
}

#[test]
fn a_snapshot_holds_no_triangles() -> Result {
    #[derive(Serialize, Deserialize)]
    struct Dome(bool);

    impl Recipe for Dome {
        type Asset = Model;

        fn build(&self, builder: &mut Builder) -> Result<Model> {
            let mut plan = ModelPlan::default();
            let node = plan.node("Dome-col", None, Transform::IDENTITY);
            let mesh = if self.0 { Mesh::sphere(1.0) } else { Mesh::cube(2.0) };
            plan.piece(node, mesh, builder.add(Material::default()), None);
            plan.build(builder)
        }
    }
    let size = |is_round| -> Result<usize> {
        let (assets, mut physics) = (Assets::default(), Physics3d::new());
        physics.add_model(&assets, ModelColliders::new(assets.generate(Dome(is_round))))?;
        Ok(fusee::Tree::of(&physics)?.to_bytes()?.len())
    };
    assert!(size(true)?.abs_diff(size(false)?) < 100);
    Ok(())
}
