//! Orders and groups frames by names such as `run_01.png`.

use std::collections::BTreeMap;

use fusee_assets::SheetFrame;

/// Returns a key that sorts `run_2` before `Run_10`.
pub fn natural_key(name: &str) -> impl Ord + use<> {
    let lower = SheetFrame::stem(name).to_lowercase();
    let runs = lower.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    // Of two numbers without leading zeros the longer is the greater, and text comes after both.
    let parts = runs.map(|run| match run[0].is_ascii_digit() {
        true => {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            (digits.len(), digits.to_vec())
        }
        false => (usize::MAX, run.to_vec()),
    });
    (parts.collect::<Vec<_>>(), name.to_owned())
}

/// Lists a tag for each folder, and one for each numbered run of names that is not all of a folder.
pub fn tags_of<'a>(names: impl IntoIterator<Item = &'a str>) -> BTreeMap<&'a str, Vec<usize>> {
    let mut names: Vec<_> = names.into_iter().enumerate().collect();
    names.sort_by_cached_key(|(_, name)| natural_key(name));
    let (mut folders, mut runs) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for (number, name) in names {
        if let Some(folder) = folder_of(name) {
            folders.entry(folder).or_default().push(number);
        }
        if let Some(run) = run_of(name) {
            runs.entry(run).or_default().push(number);
        }
    }
    runs.retain(|run, frames| folder_of(run).and_then(|folder| folders.get(folder)) != Some(&*frames));
    runs.extend(folders);
    runs
}

fn folder_of(name: &str) -> Option<&str> {
    name.rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty())
}

/// Returns `run` for `run_01.png`, `run1` or `run (1).png`.
fn run_of(name: &str) -> Option<&str> {
    let numbered = SheetFrame::stem(name).trim_end_matches(')');
    let start = numbered.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let run = start.trim_end_matches(['_', '-', '.', ' ', '(']);
    (start.len() < numbered.len() && !run.is_empty() && !run.ends_with('/')).then_some(run)
}
