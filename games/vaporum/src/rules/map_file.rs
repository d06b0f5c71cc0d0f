//! Maps as text: a line for each row, and a word for each hex.

use fusee::prelude::*;

use super::{Board, LONGEST_SIDE, MOST_UNITS, Player, Roster, Unit};

const WORDS: &str =
    "write . for open ground, # for a blocked hex, or a unit's first letter and its player, as in B1";

impl Board {
    /// Parses a map into the board at the start of a match. `name` is the file's name, for errors.
    pub fn parse(name: &str, text: &str, roster: &Roster) -> Result<Self> {
        let mut board = Self { roster: roster.clone(), turn: 1, ..Self::default() };
        let lines = text.lines().flat_map(|line| line.split('\r'));
        for (line, number) in lines.zip(1..) {
            let row = line.split("//").next().unwrap_or_default();
            board.add_row(row).about(format_args!("{name}:{number}"))?;
        }
        match [Player::One, Player::Two].into_iter().find(|&player| board.army(player).next().is_none()) {
            Some(player) => Err(format!("{name}: {player} has no unit; {WORDS}").into()),
            None => Ok(board),
        }
    }

    fn add_row(&mut self, line: &str) -> Result {
        let (count, size) = (line.split_whitespace().count() as u32, self.size);
        if count == 0 {
            return Ok(());
        } else if count.max(size.y + 1) > LONGEST_SIDE {
            return Err(format!("a map has at most {LONGEST_SIDE} hexes a side").into());
        }
        for (word, column) in line.split_whitespace().zip(0..) {
            let hex = Hex::from_shifted_rows(ivec2(column, size.y as i32));
            match word {
                "." => {}
                "#" => self.blocked.push(hex),
                _ => self.add_unit(word, hex)?,
            }
        }
        if size.y > 0 && count != size.x {
            let above = size.x;
            let fault =
                format!("this row has {count} hexes, and those above it have {above}; make them as long");
            return Err(fault.into());
        }
        self.size = uvec2(count, size.y + 1);
        Ok(())
    }

    fn add_unit(&mut self, word: &str, hex: Hex) -> Result {
        let unknown = || {
            format!("{:?} is no hex; {WORDS}, with spaces between", word.chars().take(20).collect::<String>())
        };
        let (start, player) = match (word.strip_suffix('1'), word.strip_suffix('2')) {
            (Some(start), _) if !start.is_empty() => (start.to_lowercase(), Player::One),
            (_, Some(start)) if !start.is_empty() => (start.to_lowercase(), Player::Two),
            _ => return Err(unknown().into()),
        };
        let kinds = self.roster.kinds.iter().enumerate();
        let mut fitting = kinds.filter(|(_, kind)| kind.name.to_lowercase().starts_with(&start));
        let (kind, health) =
            fitting.next().map(|(index, kind)| (index, kind.health.get().into())).ok_or_else(unknown)?;
        if fitting.next().is_some() {
            return Err(format!("{word:?} fits several units; write more of its name").into());
        } else if self.units.len() == MOST_UNITS {
            return Err(format!("a map has at most {MOST_UNITS} units").into());
        }
        let id = self.units.len();
        self.units.push(Unit { id, player, kind, hex, health, moved_from: None, has_attacked: false });
        Ok(())
    }
}
