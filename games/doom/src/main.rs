use fusee::prelude::*;

fn main() -> ExitCode {
    run::<doom::Doom>(doom::config())
}
