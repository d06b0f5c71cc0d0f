use fusee::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// `size` is its index in the rules' list of asteroids, which starts with the smallest.
    Asteroid {
        size: usize,
    },
    Beetle,
    Wasp,
}

/// The tuning values of `rules.toml`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub world: Vec2,
    pub lives: u32,
    pub lives_for_a_friend: u32,
    pub wave_delay: f32,
    pub ship: ShipRules,
    pub bullet: BulletRules,
    pub asteroids: [EnemyRules; 3],
    pub beetle: EnemyRules,
    pub wasp: EnemyRules,
    pub waves: Vec<Wave>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShipRules {
    pub radius: f32,
    pub acceleration: f32,
    pub turn_degrees: f32,
    pub drag: f32,
    pub respawn_delay: f32,
    pub cover: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BulletRules {
    pub speed: f32,
    pub life: f32,
    pub radius: f32,
    pub reload: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EnemyRules {
    pub radius: f32,
    pub health: u32,
    pub speed: f32,
    #[serde(default)]
    pub acceleration: f32,
    pub score: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wave {
    pub asteroids: usize,
    pub beetles: usize,
    pub wasps: usize,
}

impl Rules {
    pub fn checked() -> Self {
        Self::load().expect("`new` has read the same text")
    }

    pub fn load() -> Result<Self> {
        from_toml("rules.toml", include_str!("../rules.toml"))
    }

    pub fn arena(&self) -> Rect {
        Rect::centered(Vec2::ZERO, self.world)
    }

    pub fn of(&self, kind: Kind) -> &EnemyRules {
        match kind {
            Kind::Asteroid { size } => &self.asteroids[size],
            Kind::Beetle => &self.beetle,
            Kind::Wasp => &self.wasp,
        }
    }
}
