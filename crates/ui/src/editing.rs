//! Editing a line of text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::item::WidgetId;

const JOINER: char = '\u{200d}';

/// A place in the text, from the caret.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Before,
    After,
    WordBefore,
    WordAfter,
    /// A byte, or the end if it is past that.
    At(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    Insert(String),
    /// Erases the selection or, if there is none, up to this place.
    Erase(Place),
    Go(Place),
    Select(Place),
}

/// The caret of the field that has the focus.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Editing {
    pub field: Option<WidgetId>,
    /// Bytes from the start. The selection lies between the two.
    pub caret: usize,
    pub mark: usize,
    pub slide: f32,
    /// Seconds since the last edit, for the blinking.
    pub age: f32,
}

impl Editing {
    /// Turns to a field, with the caret at its end if it is another than before.
    pub fn attend(&mut self, field: WidgetId, text: &str) {
        if self.field != Some(field) {
            *self = Self { field: Some(field), caret: text.len(), mark: text.len(), ..Self::default() };
        }
        // The game may have changed the text.
        (self.caret, self.mark) = (text.floor_char_boundary(self.caret), text.floor_char_boundary(self.mark));
    }

    /// Edits `text`, which does not grow beyond `limit` characters.
    pub fn apply(&mut self, edit: &Edit, text: &mut String, limit: usize) {
        self.age = 0.0;
        let selection = self.selection();
        match *edit {
            Edit::Insert(ref typed) => {
                let room = limit.saturating_sub(text.chars().count() - text[selection].chars().count());
                let typed: String = typed.chars().filter(|typed| !typed.is_control()).take(room).collect();
                self.replace_selection(text, &typed);
            }
            Edit::Erase(place) => {
                if selection.is_empty() {
                    self.caret = self.find(place, text);
                }
                self.replace_selection(text, "");
            }
            Edit::Go(Place::Before) if !selection.is_empty() => self.go(selection.start),
            Edit::Go(Place::After) if !selection.is_empty() => self.go(selection.end),
            Edit::Go(place) => self.go(self.find(place, text)),
            Edit::Select(place) => self.caret = self.find(place, text),
        }
    }

    fn selection(&self) -> Range<usize> {
        self.caret.min(self.mark)..self.caret.max(self.mark)
    }

    fn go(&mut self, index: usize) {
        (self.caret, self.mark) = (index, index);
    }

    fn replace_selection(&mut self, text: &mut String, typed: &str) {
        text.replace_range(self.selection(), typed);
        self.go(self.selection().start + typed.len());
    }

    fn find(&self, place: Place, text: &str) -> usize {
        let (before, after) = text.split_at(self.caret);
        let is_stop = |index: &usize| is_stop(text, *index);
        let in_word = |character: char| !character.is_whitespace();
        match place {
            Place::Before => (0..self.caret).rev().find(is_stop).unwrap_or(0),
            Place::After => (self.caret + 1..text.len()).find(is_stop).unwrap_or(text.len()),
            Place::WordBefore => before.trim_end().trim_end_matches(in_word).len(),
            Place::WordAfter => text.len() - after.trim_start().trim_start_matches(in_word).len(),
            Place::At(index) => text.floor_char_boundary(index),
        }
    }
}

/// Whether the caret may stand here: not between a letter and its accent, nor within a joined emoji.
fn is_stop(text: &str, index: usize) -> bool {
    let clings = |next| matches!(next, '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}' | JOINER);
    text.split_at_checked(index)
        .is_some_and(|(before, after)| !before.ends_with(JOINER) && !after.starts_with(clings))
}
