//! The names of bones and clips, without what exporters add to them.

use std::collections::{BTreeMap, BTreeSet};

use fusee_assets::Model;

/// Strips namespaces, such as `mixamorig:`, `mixamorig1_` and `Armature|`.
pub fn without_namespace(name: &str) -> &str {
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    let after = |prefix: &str| {
        let (start, rest) = name.split_at_checked(prefix.len())?;
        let rest = rest.trim_start_matches(|letter: char| !letter.is_alphabetic());
        (start.eq_ignore_ascii_case(prefix) && !rest.is_empty()).then_some(rest)
    };
    after("mixamorig").or_else(|| after("armature_")).unwrap_or(name)
}

/// Returns a name without its namespace, letter case and separators.
fn plain(name: &str) -> String {
    without_namespace(name)
        .chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Splits a name into lower-case words at separators, digits and capitals: `LeftHandIK_02` gives `left`, `hand`, `ik`.
pub fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for run in without_namespace(name).split(|letter: char| !letter.is_alphabetic()) {
        let letters: Vec<_> = run.chars().collect();
        for (index, letter) in letters.iter().enumerate() {
            let is_lower = |index: usize| letters.get(index).is_some_and(|letter| letter.is_lowercase());
            let is_start =
                index == 0 || letter.is_uppercase() && (is_lower(index - 1) || is_lower(index + 1));
            match words.last_mut() {
                Some(word) if !is_start => word.extend(letter.to_lowercase()),
                _ => words.push(letter.to_lowercase().collect()),
            }
        }
    }
    words
}

/// Finds a node by its exact name, or else by its plain one.
pub fn find(model: &Model, name: &str) -> Option<usize> {
    matches(model.rig.nodes().iter().map(|node| &*node.name), [name].into_iter())[0]
}

/// For each of `own`, finds the one of `theirs` with the same name, or else with the same plain name. Those that share
/// a name are paired in their order. Empty names match nothing.
pub fn matches<'a>(
    theirs: impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator + Clone,
    own: impl ExactSizeIterator<Item = &'a str> + Clone,
) -> Vec<Option<usize>> {
    let mut found = vec![None; own.len()];
    let spellings: [fn(&str) -> String; 2] = [str::to_owned, plain];
    for spell in spellings {
        let taken: BTreeSet<usize> = found.iter().copied().flatten().collect();
        let mut free: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, name) in theirs.clone().enumerate().rev().filter(|(index, _)| !taken.contains(index)) {
            free.entry(spell(name)).or_default().push(index);
        }
        free.remove("");
        for (found, name) in found.iter_mut().zip(own.clone()).filter(|(found, _)| found.is_none()) {
            *found = free.get_mut(&spell(name)).and_then(Vec::pop);
        }
    }
    found
}

/// Returns whether a clip has a name that an exporter gives to every clip.
pub fn is_default_clip_name(name: &str) -> bool {
    name.split('|').all(|part| {
        let part = plain(part);
        let defaults = [
            "",
            "mixamocom",
            "take",
            "unrealtake",
            "animstack",
            "layer",
            "baselayer",
            "armature",
            "animation",
        ];
        defaults.contains(&part.trim_end_matches(|letter: char| letter.is_ascii_digit()))
    }) || name.contains("mixamo.com")
}

/// Names a file's clips. Default names give way to the file's stem, Blender's `Armature|` is left out, and a name that
/// is taken gets a number.
pub fn of_clips<'a>(names: impl Iterator<Item = &'a str>, stem: &str) -> Vec<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let renamed = names.map(|name| {
        let own = name.rsplit('|').find(|part| !is_default_clip_name(part));
        let name = own.filter(|_| !is_default_clip_name(name)).unwrap_or(stem);
        match *counts.entry(name).and_modify(|count| *count += 1).or_insert(1) {
            1 => name.to_owned(),
            count => format!("{name} {count}"),
        }
    });
    renamed.collect()
}
