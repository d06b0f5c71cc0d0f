// A timer fires an event, whose handler starts a job. All three are saved with the game: try `--sync-test`.

use fusee::prelude::*;

#[derive(Serialize, Deserialize)]
struct Bell;

#[derive(Serialize, Deserialize)]
struct CountPrimes {
    below: u32,
}

impl Job for CountPrimes {
    type Output = usize;

    fn run(self, _: &JobContext) -> usize {
        (2..self.below).filter(|&number| (2..=number.isqrt()).all(|divisor| number % divisor != 0)).count()
    }
}

#[derive(Serialize, Deserialize)]
struct Primes {
    listening: Subscription,
    below: u32,
    found: usize,
}

impl Primes {
    fn on_bell(&mut self, tick: &mut Tick, _: &Bell) {
        self.below += 1000;
        tick.jobs.start(CountPrimes { below: self.below });
    }

    fn on_counted(&mut self, _: &mut Tick, counted: Finished<CountPrimes>) {
        match counted.result {
            Ok(found) => self.found = found,
            Err(error) => log::error!("{error}"),
        }
    }
}

impl Application for Primes {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.input.bind("hush", [Key::Space]);
        setup.timers.every(0.5, Bell);
        setup.on_finished(Self::on_counted);
        Ok(Self { listening: setup.subscribe(Self::on_bell), below: 0, found: 0 })
    }

    fn tick(&mut self, tick: &mut Tick) {
        if tick.input.pressed("hush") {
            tick.events.unsubscribe(self.listening);
        } else if tick.input.released("hush") {
            tick.events.resubscribe(self.listening);
        }
    }

    fn draw(&self, frame: &mut Frame) {
        let text = format_args!("{} primes below {}\nHold space to stop listening", self.found, self.below);
        frame.canvas().text(text, Vec2::ZERO).size(40.0);
    }
}

fn main() -> ExitCode {
    run::<Primes>(Config::new("Events"))
}
