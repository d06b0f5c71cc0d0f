//! The computer's AI, which plans a whole turn. It knows the rules only through the `Board`.

use fusee::prelude::*;

use crate::rules::{Board, Class, Outcome, Player, PlayerOrder, Unit};

/// The number of candidate turns that the stronger AI tries against the enemy's reply.
const CANDIDATES: u32 = 24;
/// Each candidate adds this much more noise to its scores than the one before, in points of health.
const NOISE_STEP: f32 = 0.4;
const CADET_NOISE: f32 = 15.0;
/// The weight of the board before the enemy's reply. Without it, the safest turn is never to close in.
const BOLDNESS: f32 = 0.3;
/// What a unit is worth beyond its health, in health.
const LIFE: f32 = 4.0;
/// What a step towards the enemy is worth.
const STEP: f32 = 0.15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strength {
    /// Picks each unit's best attack greedily, with some noise.
    #[default]
    Cadet,
    /// Looks at what the enemy can do in return.
    Colonel,
}

/// The job that plans all the orders of the current turn.
#[derive(Serialize, Deserialize)]
pub struct Think {
    pub board: Board,
    pub strength: Strength,
    pub seed: u64,
}

impl Job for Think {
    type Output = Vec<PlayerOrder>;

    fn run(self, _: &JobContext) -> Vec<PlayerOrder> {
        self.orders()
    }
}

impl Think {
    pub fn orders(&self) -> Vec<PlayerOrder> {
        let mut random = Random::new(self.seed);
        if self.strength == Strength::Cadet {
            return play_turn(&mut self.board.clone(), CADET_NOISE, &mut random);
        }
        let candidates = (0..CANDIDATES).map(|number| {
            let mut board = self.board.clone();
            let orders = play_turn(&mut board, NOISE_STEP * number as f32, &mut random);
            let before_answer = advantage(&board, self.board.player);
            play_turn(&mut board, 0.0, &mut random);
            (advantage(&board, self.board.player) + BOLDNESS * before_answer, orders)
        });
        candidates.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, orders)| orders).unwrap_or_default()
    }
}

fn advantage(board: &Board, player: Player) -> f32 {
    let strength = |player| board.army(player).map(|unit| unit.health as f32 + LIFE).sum::<f32>();
    let gap = |unit: &Unit| board.army(player.other()).map(|enemy| enemy.hex.distance(unit.hex)).min();
    match board.outcome {
        Some(Outcome::Won(winner)) if winner == player => 1e3,
        Some(Outcome::Won(_)) => -1e3,
        Some(Outcome::Draw) => -10.0,
        None => {
            strength(player)
                - strength(player.other())
                - STEP / 2.0 * board.army(player).filter_map(gap).sum::<u32>() as f32
        }
    }
}

/// Plays a turn greedily, one unit at a time, with up to `noise` added to each score at random.
fn play_turn(board: &mut Board, noise: f32, random: &mut Random) -> Vec<PlayerOrder> {
    let (player, mut orders) = (board.player, Vec::new());
    let mut army: Vec<_> = board.army(player).copied().collect();
    random.shuffle(&mut army);
    // Guns first, so that tanks can finish what they hit.
    army.sort_by_key(|unit| board.kind_of(unit).class != Class::Artillery);
    for unit in army {
        let (to, target) = best_play(board, &unit, noise, random);
        let wanted = [
            (to != unit.hex).then_some(PlayerOrder::Move(unit.hex, to)),
            target.map(|target| PlayerOrder::Attack(to, target)),
        ];
        orders.extend(wanted.into_iter().flatten().filter(|&order| board.apply(player, order).is_ok()));
    }
    if board.apply(player, PlayerOrder::EndTurn).is_ok() {
        orders.push(PlayerOrder::EndTurn);
    }
    orders
}

/// Where a unit should go, and what it should attack from there.
fn best_play(board: &Board, unit: &Unit, noise: f32, random: &mut Random) -> (Hex, Option<Hex>) {
    let (kind, enemies) = (board.kind_of(unit), board.army(unit.player.other()).map(|enemy| enemy.hex));
    let to_enemy = board.steps_from(&enemies.clone().collect::<Vec<_>>(), u32::MAX, &[]);
    let liked_gap = f32::from(kind.range.0.midpoint(kind.range.1));
    let mut best = (f32::MIN, unit.hex, None);
    for (hex, _) in board.reach(unit).iter() {
        let nearest = enemies.clone().map(|enemy| enemy.distance(hex)).min().unwrap_or(0) as f32;
        // Artillery fires over obstacles, while tanks must drive around them.
        let gap = to_enemy.cost(hex).filter(|_| kind.class == Class::Tank).unwrap_or(nearest);
        let of_place = noise * random.fraction() - STEP * (gap - liked_gap).abs();
        let there =
            Unit { hex, moved_from: unit.moved_from.or((hex != unit.hex).then_some(unit.hex)), ..*unit };
        let blows =
            board.targets(&there).map(|enemy| (worth_of_attack(board, &there, enemy), Some(enemy.hex)));
        for (worth, target) in blows.chain([(0.0, None)]) {
            if of_place + worth > best.0 {
                best = (of_place + worth, hex, target);
            }
        }
    }
    (best.1, best.2)
}

fn worth_of_attack(board: &Board, unit: &Unit, enemy: &Unit) -> f32 {
    let loss = |unit: &Unit, damage: u32| {
        if damage < unit.health { damage as f32 } else { unit.health as f32 + LIFE }
    };
    let (dealt, taken) = board.forecast(unit, enemy);
    // A wounded enemy is nearer to being out of the fight.
    loss(enemy, dealt) - loss(unit, taken.unwrap_or(0)) + 2.0 / enemy.health as f32
}
