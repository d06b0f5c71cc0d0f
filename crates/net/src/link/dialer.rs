//! A client's attempts to reach its server.

use std::net::SocketAddr;

use super::{blocking_call::BlockingCall, keepalive::Keepalive};
use crate::{MESSAGE_LIMIT, address::connect, connection::Connection};

/// Seconds before the first retry. Each later retry waits twice as long.
const SHORTEST_DELAY: f64 = 0.1;
const LONGEST_DELAY: f64 = 2.0;

#[derive(Default)]
pub struct Dialer {
    pub address: String,
    keepalive: Keepalive,
    attempt: Option<BlockingCall<(Connection, SocketAddr)>>,
    retry_at: Option<f64>,
    delay: f64,
    connected_at: Option<f64>,
    pub has_connected: bool,
    /// Only the first failure in a row is logged: the rest would fill the log.
    is_failing: bool,
}

impl Dialer {
    /// Starts the first attempt at once. `greeting` is the connection's first message, and `None` postpones
    /// the attempt.
    pub fn new(address: &str, keepalive: Keepalive, greeting: Option<String>) -> Self {
        let mut dialer =
            Self { address: address.into(), keepalive, delay: SHORTEST_DELAY, ..Self::default() };
        dialer.dial(greeting);
        dialer
    }

    /// Connects on a thread. The thread also sends the greeting, since a game that is starting may not poll
    /// for seconds.
    fn dial(&mut self, greeting: Option<String>) {
        let Some(greeting) = greeting else { return };
        let keepalive = self.keepalive.clone();
        self.attempt = Some(BlockingCall::start(&self.address, move |address| {
            let stream = connect(address)?;
            let address = stream.peer_addr()?;
            let mut connection = Connection::new(stream, MESSAGE_LIMIT)?;
            connection.queue(&greeting);
            connection.flush();
            keepalive.add(&connection);
            Ok((connection, address))
        }));
    }

    /// Advances the attempts, and is to be called while there is no connection. `greeting` gets the server's
    /// address.
    pub fn poll(
        &mut self,
        now: f64,
        greeting: impl FnOnce(&str) -> Option<String>,
    ) -> Option<(Connection, SocketAddr)> {
        // A server that hangs up at once has refused us, so the backoff keeps growing, as for a server that
        // is down.
        if self.connected_at.take().is_some_and(|time| now - time >= LONGEST_DELAY) {
            self.delay = SHORTEST_DELAY;
        }
        let Some(attempt) = &self.attempt else {
            if now >= *self.retry_at.get_or_insert(now + self.delay) {
                self.dial(greeting(&self.address));
                self.retry_at = None;
                self.delay = (self.delay * 2.0).min(LONGEST_DELAY);
            }
            return None;
        };
        let outcome = attempt.outcome()?;
        self.attempt = None;
        match &outcome {
            Ok(_) => {
                self.has_connected = true;
                self.connected_at = Some(now);
            }
            Err(error) if !self.is_failing => {
                tracing::info!("cannot reach {} yet: {error}; trying again until it answers", self.address);
            }
            Err(_) => {}
        }
        self.is_failing = outcome.is_err();
        outcome.ok()
    }
}
