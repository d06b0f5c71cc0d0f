//! How the computer finds a turn. It knows no rule but through the `Board`.

use fusee::prelude::*;

use crate::rules::{Board, Class, Order, Outcome, Player, Unit};

/// How many turns the stronger player thinks up, and tries against the enemy's answer.
const CANDIDATES: u32 = 24;
/// Each of them strays further from the obvious, by so much health.
const WHIM_STEP: f32 = 0.4;
const CADETS_WHIM: f32 = 15.0;
/// How much the board before that answer counts too. Without it, the safest turn is never to close in.
const BOLDNESS: f32 = 0.3;
/// What a unit is worth beyond its health, in health.
const LIFE: f32 = 4.0;
/// What a step towards the enemy is worth.
const STEP: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strength {
    /// Takes each unit's best blow, give or take.
    Cadet,
    /// Looks at what the enemy can do in return.
    Colonel,
}

/// Finds all the orders of the turn at hand.
#[derive(Serialize, Deserialize)]
pub struct Think {
    pub board: Board,
    pub strength: Strength,
    pub seed: u64,
}

impl Job for Think {
    type Output = Vec<Order>;

    fn run(self, _: &JobContext) -> Vec<Order> {
        self.orders()
    }
}

impl Think {
    pub fn orders(&self) -> Vec<Order> {
        let mut random = Random::new(self.seed);
        if self.strength == Strength::Cadet {
            return play_turn(&mut self.board.clone(), CADETS_WHIM, &mut random);
        }
        let candidates = (0..CANDIDATES).map(|number| {
            let mut board = self.board.clone();
            let orders = play_turn(&mut board, WHIM_STEP * number as f32, &mut random);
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

/// Gives each unit in turn its best orders, with so much `whim` added to their worth.
fn play_turn(board: &mut Board, whim: f32, random: &mut Random) -> Vec<Order> {
    let (player, mut orders) = (board.player, Vec::new());
    let mut army: Vec<_> = board.army(player).copied().collect();
    random.shuffle(&mut army);
    // Guns first, so that tanks can finish what they hit.
    army.sort_by_key(|unit| board.kind_of(unit).class != Class::Artillery);
    for unit in army {
        let (to, target) = best_play(board, &unit, whim, random);
        let wanted = [
            (to != unit.hex).then_some(Order::Move(unit.hex, to)),
            target.map(|target| Order::Attack(to, target)),
        ];
        orders.extend(wanted.into_iter().flatten().filter(|&order| board.apply(player, order).is_ok()));
    }
    orders.extend(board.apply(player, Order::EndTurn).is_ok().then_some(Order::EndTurn));
    orders
}

/// Where a unit should go, and what it should attack from there.
fn best_play(board: &Board, unit: &Unit, whim: f32, random: &mut Random) -> (Hex, Option<Hex>) {
    let (kind, enemies) = (board.kind_of(unit), board.army(unit.player.other()).map(|enemy| enemy.hex));
    let to_enemy = board.steps_from(&enemies.clone().collect::<Vec<_>>(), u32::MAX, &[]);
    let liked_gap = f32::from(kind.range.0.midpoint(kind.range.1));
    let mut best = (f32::MIN, unit.hex, None);
    for (hex, _) in board.reach(unit).iter() {
        let nearest = enemies.clone().map(|enemy| enemy.distance(hex)).min().unwrap_or(0) as f32;
        // Shells fly over what tracks must go round.
        let gap = to_enemy.cost(hex).filter(|_| kind.class == Class::Tank).unwrap_or(nearest);
        let of_place = whim * random.fraction() - STEP * (gap - liked_gap).abs();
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
