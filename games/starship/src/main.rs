use fusee::prelude::*;

fn main() -> ExitCode {
    run::<starship::Starship>(starship::config())
}
