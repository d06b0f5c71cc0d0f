//! The syntax that OBJ and MTL share: one keyword on each line, `#` comments and `\` continuations.

use fusee_base::{Context, Result};

use crate::common::text::{self, Lines};

/// Calls `read` with each keyword, in lower case, and what follows it. An error gets the line number.
pub fn read_each(text: &str, mut read: impl FnMut(&str, &str) -> Result) -> Result {
    each(&mut Lines::new(text), |line, keyword, rest| read(keyword, rest).about(format_args!("line {line}")))
}

/// Calls `read` with the number of each statement's first line, its keyword in lower case, and what follows that.
pub fn each<E>(lines: &mut Lines, mut read: impl FnMut(usize, &str, &str) -> Result<(), E>) -> Result<(), E> {
    let mut statement = String::new();
    while !lines.rest.is_empty() {
        let first_line = lines.number + 1;
        statement.clear();
        while let Some(line) = lines.next().map(without_comment) {
            let continued = line.strip_suffix('\\');
            statement.push_str(continued.unwrap_or(line));
            if continued.is_none() {
                break;
            }
            statement.push(' ');
            // Empty lines end a statement only if a keyword comes next.
            let mut ahead = lines.clone();
            let next = ahead.by_ref().find_map(|line| without_comment(line).bytes().next());
            if next.is_some_and(|first| !first.is_ascii_alphabetic()) {
                let empty_lines = ahead.number - lines.number - 1;
                lines.by_ref().take(empty_lines).for_each(drop);
            }
        }
        let (keyword, rest) = text::split_word(&statement);
        if !keyword.is_empty() {
            read(first_line, &text::lower_case(keyword), rest)?;
        }
    }
    Ok(())
}

/// Whether a statement is sure to end with this line, whatever comes before and after it.
pub fn ends_statement(line: &[u8]) -> bool {
    !line.contains(&b'\\') && line.trim_ascii_start().first().is_some_and(|&first| first != b'#')
}

/// A `#` within a word or before a digit belongs to a name, as in 3ds Max's "Material #25".
fn without_comment(line: &str) -> &str {
    let line = line.trim_ascii();
    let bytes = line.as_bytes();
    let starts_comment = |&at: &usize| {
        bytes[at] == b'#'
            && (at == 0
                || bytes[at - 1].is_ascii_whitespace() && !bytes.get(at + 1).is_some_and(u8::is_ascii_digit))
    };
    line[..(0..line.len()).find(starts_comment).unwrap_or(line.len())].trim_ascii_end()
}
