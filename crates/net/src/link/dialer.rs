//! A client's attempts to reach its server.

use std::net::{SocketAddr, TcpStream};

use super::errand::Errand;
use crate::{MESSAGE_LIMIT, address::connect, connection::Connection};

/// Seconds before the first retry. Each one after waits twice as long.
const SHORTEST_DELAY: f64 = 0.1;
const LONGEST_DELAY: f64 = 2.0;

pub struct Dialer {
    pub address: String,
    attempt: Option<Errand<TcpStream>>,
    retry_at: Option<f64>,
    delay: f64,
    pub has_connected: bool,
}

impl Dialer {
    /// Starts the first attempt at once.
    pub fn new(address: &str) -> Self {
        Self {
            address: address.into(),
            attempt: Some(Errand::start(address, connect)),
            retry_at: None,
            delay: SHORTEST_DELAY,
            has_connected: false,
        }
    }

    /// To be called while there is no connection.
    pub fn poll(&mut self, now: f64) -> Option<(Connection, SocketAddr)> {
        let Some(attempt) = &self.attempt else {
            if now >= *self.retry_at.get_or_insert(now + self.delay) {
                self.attempt = Some(Errand::start(&self.address, connect));
                self.retry_at = None;
                self.delay = (self.delay * 2.0).min(LONGEST_DELAY);
            }
            return None;
        };
        let outcome = attempt.outcome()?.and_then(|stream| {
            let address = stream.peer_addr()?;
            Ok((Connection::new(stream, MESSAGE_LIMIT)?, address))
        });
        self.attempt = None;
        match &outcome {
            Ok(_) => (self.has_connected, self.delay) = (true, SHORTEST_DELAY),
            // Only the first failure: the rest would fill the log.
            Err(error) if self.delay == SHORTEST_DELAY => {
                tracing::info!("cannot reach {} yet: {error}; trying again until it answers", self.address);
            }
            Err(_) => {}
        }
        outcome.ok()
    }
}
