use std::{thread, time::Duration};

use fusee_sim::Timing;

use crate::{
    Session,
    pacing::{TickPacer, now},
    run::Interrupt,
};

/// Ticks flat out while the run has an end, and then at the tick rate.
pub fn drive(session: &mut Session, interrupt: &Interrupt) {
    let goes_on = |session: &Session| !session.is_over() && !interrupt.has_come();
    while goes_on(session) && session.has_an_end() {
        session.tick();
    }
    session.timing = Timing::WhenDone;
    let mut pacer = TickPacer::new(now());
    while goes_on(session) {
        let rate = session.runner.tick_rate().into();
        thread::sleep(Duration::from_secs_f64((pacer.next_tick(rate) - now()).max(0.0)));
        pacer.advance(now(), rate, now, || {
            session.tick();
            !session.is_over()
        });
    }
}
