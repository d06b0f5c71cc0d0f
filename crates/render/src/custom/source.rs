//! What can be told of WGSL without compiling it.

use std::collections::BTreeSet;

/// The names in a source, outside its comments.
#[derive(Default)]
pub struct Words {
    all: BTreeSet<String>,
    declared: BTreeSet<String>,
    /// How many of its variables are textures.
    pub textures: usize,
}

impl Words {
    pub fn of(source: &str) -> Self {
        let mut words = Self::default();
        let (mut braces, mut angles, mut expects_name) = (0, 0, false);
        let mut is_variable = false;
        for token in tokens(source) {
            is_variable = token == "var" || is_variable && token != ";";
            words.textures += usize::from(is_variable && token == "texture_2d");
            match token {
                "{" => braces += 1,
                "}" => braces -= 1,
                "<" if expects_name => angles += 1,
                ">" if expects_name => angles -= 1,
                "fn" | "struct" | "const" | "override" | "alias" | "var" => expects_name = braces == 0,
                _ if token.starts_with(is_in_word) => {
                    if expects_name && angles == 0 {
                        expects_name = false;
                        words.declared.insert(token.into());
                    }
                    words.all.insert(token.into());
                }
                _ => {}
            }
        }
        words
    }

    pub fn has(&self, word: &str) -> bool {
        self.all.contains(word)
    }

    /// Whether it is a function, type, constant or variable of the module.
    pub fn declares(&self, name: &str) -> bool {
        self.declared.contains(name)
    }

    /// The engine's source with another name for each thing that these words declare too, but for the `fixed` ones.
    ///
    /// So a game need not know the engine's own names, and a new one breaks no game.
    pub fn make_way(&self, engine: &str, fixed: &[&str]) -> String {
        let own = Self::of(engine);
        let clashes = |token: &str| self.declares(token) && own.declares(token) && !fixed.contains(&token);
        tokens(engine).flat_map(|token| [token, if clashes(token) { "_of_the_engine" } else { "" }]).collect()
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Words and single other characters, with a space for each comment.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let comment = comment_length(rest);
        let word = rest.find(|character| !is_in_word(character)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(comment.max(word).max(first.len_utf8()));
        rest = after;
        Some(if comment > 0 { " " } else { token })
    })
}

/// Of the comment that the text starts with, or 0. Block comments nest.
fn comment_length(text: &str) -> usize {
    if text.starts_with("//") {
        return text.find(['\n', '\r']).unwrap_or(text.len());
    }
    let (mut depth, mut at) = (0, 0);
    while at < text.len() {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            _ if depth == 0 => break,
            [b'*', b'/', ..] if depth == 1 => return at + 2,
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_module_declares_counts_and_comments_do_not() {
        let words = Words::of(
            "var<storage, read_write> größe: array<f32>; // fn vertex\n/* /* fn a */ fn b */ fn surface() { var x = 1; }",
        );
        assert_eq!(Vec::from_iter(&words.declared), ["größe", "surface"]);
        assert!(words.has("x") && !words.has("vertex") && !words.has("b"));
    }

    #[test]
    fn the_engine_gives_up_the_names_that_a_game_takes() {
        let engine = "var lights: u32; var view: u32; fn f() { let heights = lights + view + lights2; }";
        let renamed =
            Words::of("var lights: f32; var heights: f32; var view: f32;").make_way(engine, &["view"]);
        assert_eq!(
            renamed,
            engine.replace("lights:", "lights_of_the_engine:").replace("lights ", "lights_of_the_engine ")
        );
    }
}
