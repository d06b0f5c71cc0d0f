use fusee::prelude::*;

fn main() -> ExitCode {
    run::<gaia::Gaia>(gaia::config())
}
