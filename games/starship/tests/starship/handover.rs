//! What `fusee dev` asks of a game: to hand over when its input closes, and to go on from there.

use std::process::Stdio;

use fusee::prelude::*;

use crate::process::{Guarded, finish, starship};

#[test]
fn a_second_process_ends_as_one_that_was_never_stopped() -> Result {
    let home = tempfile::tempdir()?;
    let flags = ["--headless", "-c", "autoplay; press start", "--seed", "4"];
    let build = |more: &[&str]| {
        let mut command = starship(home.path(), &[&flags, more].concat());
        command.env("FUSEE_HANDOVER", home.path());
        command
    };
    let (mut first, mut printed) =
        Guarded::reading(build(&["-c", "wait 500; echo there"]).stdin(Stdio::piped()));
    assert_eq!(printed.next().unwrap()?, "there");
    assert!(first.0.wait()?.success() && !home.path().join("ended").exists());

    let (open, _kept) = std::io::pipe()?;
    let second = finish(build(&["--ticks", "3000"]).stdin(open));
    assert!(second.errors.contains("carrying on from tick"), "{}", second.errors);
    assert!(home.path().join("ended").exists(), "{}", second.errors);
    assert_eq!(second.output, finish(starship(home.path(), &flags).args(["--ticks", "3000"])).output);
    Ok(())
}
