use fusee::prelude::*;

fn main() -> ExitCode {
    run::<vaporum::Vaporum>(vaporum::config())
}
