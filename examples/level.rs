// A third-person game in a level from Blender. Run by WASD, and gather the coins that open the door. F1 shows the
// colliders. Name a rigged character with `--hero FILE`.

use std::collections::BTreeMap;

use fusee::{physics3d::*, prelude::*};

const HEIGHT: f32 = 1.8;
const RUN_SPEED: f32 = 5.0;
const CAMERA_OFFSET: Vec3 = vec3(0.0, 2.0, 6.0);

// The custom properties of the level's scene and objects.

#[derive(Serialize, Deserialize)]
struct Settings {
    title: String,
}

#[derive(Serialize, Deserialize)]
struct Coin {
    value: u32,
}

#[derive(Serialize, Deserialize)]
struct Door {
    price: u32,
    seconds: f32,
}

/// What the game reads from the level's file, at the start and after each new export.
#[derive(Serialize, Deserialize)]
struct Layout {
    settings: Settings,
    coins: BTreeMap<String, (Vec3, Coin)>,
    door: Door,
    hinge: Transform,
}

impl Layout {
    fn read(level: &Model) -> Result<Self> {
        let coins = level.objects_named::<Coin>("Coin*")?.into_iter();
        let door = level.object::<Door>("Door")?;
        Ok(Self {
            settings: level.scene_properties()?,
            coins: coins.map(|coin| (coin.name, (coin.place.position, coin.properties))).collect(),
            door: door.properties,
            hinge: door.place,
        })
    }

    fn door_place(&self, openness: f32) -> Transform {
        self.hinge.rotation(self.hinge.rotation * Quat::from_rotation_y(openness * PI / 2.0))
    }
}

#[derive(Serialize, Deserialize)]
struct Rigged {
    animator: Animator,
    idle: String,
    run: String,
    scale: f32,
}

impl Rigged {
    fn from_flags(setup: &mut Setup<Courtyard>) -> Result<Option<Self>> {
        let Some(file) = setup.flags.get::<String>("hero")? else { return Ok(None) };
        let file = setup.assets.load(std::path::absolute(file)?);
        let hidden = setup.flags.all::<String>("hide")?;
        let handle =
            setup.assets.generate(hidden.iter().fold(ModelEdit::new(file), |edit, node| edit.hide(node)));
        let model = setup.assets.try_get(file)?;
        let idle = setup.flags.get::<String>("idle")?.unwrap_or("Idle".into());
        let run = setup.flags.get::<String>("run")?.unwrap_or("Running_A".into());
        model.clip(&idle).and(model.clip(&run))?;
        Ok(Some(Self { animator: Animator::new(handle), idle, run, scale: HEIGHT / model.bounds.max.y }))
    }
}

#[derive(Serialize, Deserialize)]
struct Art {
    scenery: Handle<Model>,
    door: Handle<Model>,
    coin: Handle<Model>,
    capsule: Handle<Mesh>,
    paint: Handle<Material>,
}

#[derive(Serialize, Deserialize)]
struct Courtyard {
    level: Handle<Model>,
    layout: Layout,
    art: Art,
    physics: Physics3d,
    hero: RigidBodyHandle,
    rigged: Option<Rigged>,
    speed: f32,
    facing: Smooth<Quat>,
    camera: Smooth<Follow>,
    purse: u32,
    openness: Smooth<f32>,
    has_won: bool,
    shows_colliders: bool,
}

impl Application for Courtyard {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind_axes("move", Axes::wasd_or_left_stick());
        setup.subscribe(|game, tick, change: &AssetChanged| {
            if change.is(game.level) {
                match Layout::read(&tick.assets.get(game.level)) {
                    Ok(layout) => game.layout = layout,
                    Err(error) => log::error!("{error}"),
                }
            }
        });
        let level = setup.assets.load("courtyard.glb");
        let model = setup.assets.try_get(level)?;
        let mut physics = Physics3d::new();
        physics.add_model(&setup.assets, ModelColliders::new(level).trigger("Coin*"))?;
        let start = model.place("Start")?;
        let middle = start.position + Vec3::Y * HEIGHT / 2.0;
        let art = Art {
            scenery: setup
                .assets
                .generate(ModelEdit::new(level).hide("Coin*").hide("Door").light_shadows("Lamp*")),
            door: setup.assets.generate(ModelEdit::new(level).alone("Door")),
            coin: setup.assets.generate(ModelEdit::new(level).alone("Coin")),
            capsule: setup.assets.add(Mesh::capsule(0.4, HEIGHT)),
            paint: setup.assets.add(Material::new(Color::ORANGE)),
        };
        Ok(Self {
            level,
            layout: Layout::read(&model)?,
            art,
            hero: physics.add_character(middle, ColliderBuilder::capsule_y(HEIGHT / 2.0 - 0.4, 0.4)),
            physics,
            rigged: Rigged::from_flags(setup)?,
            speed: 0.0,
            facing: Smooth::new(start.rotation),
            camera: Smooth::new(Follow::new(Transform::at(middle), CAMERA_OFFSET).aim(Vec3::Y * 0.6)),
            purse: 0,
            openness: Smooth::new(0.0),
            has_won: false,
            shows_colliders: false,
        })
    }

    fn tick(&mut self, tick: &mut Tick) {
        self.shows_colliders ^= tick.input.pressed(Key::F1);
        self.run(tick);
        self.swing_door(tick);
        self.physics.step(tick);
        for touched in self.physics.began_touching(self.hero) {
            let name = self.physics.node_of(touched).unwrap_or_default();
            self.has_won |= name == "Exit";
            if let Some((_, coin)) = self.layout.coins.get(name) {
                self.purse += coin.value;
                self.physics.remove_collider(touched);
            }
        }
        self.follow_hero(tick);
    }

    fn draw(&self, frame: &mut Frame) {
        frame.background = Color::hex(0x9cc4ec);
        self.draw_world(frame);
        if self.shows_colliders {
            self.physics.draw_colliders(frame);
        }
        let (Layout { settings, door, .. }, mut overlay) = (&self.layout, frame.overlay());
        let corner = overlay.bounds().grown(-16.0).at(Anchor::TOP_LEFT);
        overlay
            .text(format_args!("{}   Coins {}/{}", settings.title, self.purse, door.price), corner)
            .anchor(Anchor::TOP_LEFT);
        if self.has_won {
            overlay.text("You made it!", overlay.bounds().at(vec2(0.5, 0.75))).size(64.0).bold();
        }
    }
}

impl Courtyard {
    fn run(&mut self, tick: &Tick) {
        let stick = tick.input.axes("move");
        let velocity = vec3(stick.x, 0.0, -stick.y) * RUN_SPEED;
        self.physics.edit_character(self.hero, |hero| hero.velocity = velocity.with_y(hero.velocity.y));
        if velocity != Vec3::ZERO {
            let wanted = Transform::IDENTITY.looking_at(velocity).rotation;
            *self.facing.edit(tick) = self.facing.rotate_towards(wanted, 12.0 * tick.dt);
        }
        self.speed += (velocity.length() - self.speed).clamp(-30.0 * tick.dt, 30.0 * tick.dt);
        if let Some(Rigged { animator, idle, run, .. }) = &mut self.rigged {
            animator.blend(tick, &[(0.0, &**idle), (RUN_SPEED, &**run)], self.speed);
            animator.advance(tick);
        }
    }

    fn swing_door(&mut self, tick: &Tick) {
        if self.purse >= self.layout.door.price
            && let Some(door) = self.physics.collider_of("Door")
        {
            *self.openness.edit(tick) = (*self.openness + tick.dt / self.layout.door.seconds).min(1.0);
            let pose = self.layout.door_place(*self.openness).into_pose();
            if *self.physics[door].position() != pose {
                self.physics.edit_collider(door, |door| door.set_position(pose));
            }
        }
    }

    /// Moves the camera after the hero, and in front of any wall that is between them.
    fn follow_hero(&mut self, tick: &Tick) {
        let (hero, reach) = (self.physics[self.hero].translation(), CAMERA_OFFSET.length());
        let walls = QueryFilter::only_fixed().exclude_sensors();
        let hit = self.physics.cast_ray(Ray3::new(hero, CAMERA_OFFSET.normalize()), reach, walls);
        let camera = self.camera.edit(tick);
        camera.offset = CAMERA_OFFSET.clamp_length_max(hit.map_or(reach, |hit| hit.distance * 0.9));
        camera.chase(Transform::at(hero), tick.dt);
    }

    fn draw_world(&self, frame: &mut Frame) {
        let Self { physics, layout, art, .. } = self;
        let (moment, spin) = (frame.moment, Quat::from_rotation_y(frame.seconds as f32 * 3.0));
        let mut stage = frame.stage(&frame.blend(&self.camera).camera());
        stage.model(art.scenery, Transform::IDENTITY);
        stage.model(art.door, layout.door_place(moment.blend(&self.openness)));
        for (_, (position, _)) in layout.coins.iter().filter(|(name, _)| physics.collider_of(name).is_some())
        {
            stage.model(art.coin, Transform::at(*position).rotation(spin));
        }
        let middle = physics.place(self.hero, moment).position;
        match &self.rigged {
            Some(Rigged { animator, scale, .. }) => {
                // A character from a file stands on its origin and faces +Z, but forward is −Z.
                let turned = moment.blend(&self.facing) * Quat::from_rotation_y(PI);
                stage.animated(
                    animator,
                    Transform::at(middle - Vec3::Y * HEIGHT / 2.0).rotation(turned).scaled(*scale),
                );
            }
            None => stage.mesh(art.capsule, art.paint, middle),
        }
    }
}

fn config() -> Config {
    Config::new("Courtyard")
        .flag(Flag::value("hero", "FILE", "A rigged character [default: a capsule]"))
        .flag(Flag::value("hide", "NODE", "A node of the character to hide, such as a spare sword"))
        .flag(Flag::value("idle", "CLIP", "The character's clip for standing [default: Idle]"))
        .flag(Flag::value("run", "CLIP", "The character's clip for running [default: Running_A]"))
}

fn main() -> ExitCode {
    run::<Courtyard>(config())
}
