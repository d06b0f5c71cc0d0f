use fusee_input::Key;

/// Bytes that the line may hold.
const LONGEST: usize = 64 << 10;

/// The line being typed.
#[derive(Default)]
pub struct Editor {
    text: String,
    /// In bytes, always between two characters.
    cursor: usize,
}

impl Editor {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn before_cursor(&self) -> &str {
        &self.text[..self.cursor]
    }

    pub fn insert(&mut self, text: &str) {
        self.replace_before_cursor(0, &text.replace(char::is_control, " "));
    }

    pub fn replace_before_cursor(&mut self, bytes: usize, text: &str) {
        if self.text.len() + text.len() <= LONGEST {
            self.text.replace_range(self.cursor - bytes..self.cursor, text);
            self.cursor = self.cursor - bytes + text.len();
        }
    }

    /// Gives what the line held.
    pub fn replace(&mut self, text: String) -> String {
        self.cursor = text.len();
        std::mem::replace(&mut self.text, text)
    }

    /// With the shortcut key down, moves and deletions go by words.
    pub fn press(&mut self, key: Key, shortcut: bool) {
        let (before, after) = self.text.split_at(self.cursor);
        let is_in_word = |c: char| !c.is_whitespace();
        let (left, right) = if shortcut {
            (
                before.trim_end().trim_end_matches(is_in_word).len(),
                self.text.len() - after.trim_start().trim_start_matches(is_in_word).len(),
            )
        } else {
            (
                before.char_indices().next_back().map_or(0, |(at, _)| at),
                self.cursor + after.chars().next().map_or(0, char::len_utf8),
            )
        };
        match (key, shortcut) {
            (Key::Left, _) => self.cursor = left,
            (Key::Right, _) => self.cursor = right,
            (Key::Home, _) | (Key::A, true) => self.cursor = 0,
            (Key::End, _) | (Key::E, true) => self.cursor = self.text.len(),
            (Key::Backspace, _) | (Key::W, true) => self.replace_before_cursor(self.cursor - left, ""),
            (Key::Delete, _) => self.text.replace_range(self.cursor..right, ""),
            (Key::U, true) => self.replace_before_cursor(self.cursor, ""),
            (Key::K, true) => self.text.truncate(self.cursor),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_by_characters_and_by_words() {
        let mut editor = Editor::default();
        editor.insert("say héé wörld");
        for (key, shortcut, expected) in [
            (Key::Left, true, "say héé |wörld"),
            (Key::Left, false, "say héé| wörld"),
            (Key::Backspace, false, "say hé| wörld"),
            (Key::Delete, true, "say hé|"),
            (Key::Right, false, "say hé|"),
            (Key::W, true, "say |"),
            (Key::Home, false, "|say "),
            (Key::Backspace, false, "|say "),
            (Key::Right, true, "say| "),
            (Key::U, true, "| "),
        ] {
            editor.press(key, shortcut);
            assert_eq!(format!("{}|{}", editor.before_cursor(), &editor.text[editor.cursor..]), expected);
        }
    }
}
