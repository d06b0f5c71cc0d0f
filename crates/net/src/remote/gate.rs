//! Holds new connections until they show the token.

use std::collections::VecDeque;

use super::token::{EXPECTED, Token};
use crate::{MESSAGE_LIMIT, closing::Closing, connection::Connection, inbox::Frame, listener::Listener};

/// Beyond this many strangers the oldest goes, so that idle ones cannot lock a real client out.
const STRANGER_LIMIT: usize = 64;
/// Well under the limit, so that a newcomer gets several polls before a crowd can push it out.
const ACCEPTS_PER_POLL: usize = 16;
/// Seconds to authenticate in.
const PATIENCE: f64 = 5.0;

pub struct Gate {
    pub listener: Listener,
    token: Token,
    /// Oldest first, each with its deadline.
    strangers: VecDeque<(Connection, f64)>,
}

impl Gate {
    pub fn new(listener: Listener, token: Token) -> Self {
        Self { listener, token, strangers: VecDeque::new() }
    }

    /// The connections that have just authenticated, not yet answered. The refused go to `closing`.
    pub fn poll(&mut self, now: f64, closing: &mut Closing) -> Vec<Connection> {
        let newcomers = (0..ACCEPTS_PER_POLL).map_while(|_| self.listener.accept(self.token.message_limit()));
        self.strangers.extend(newcomers.map(|(connection, _)| (connection, now + PATIENCE)));
        let mut admitted = Vec::new();
        for (mut connection, deadline) in std::mem::take(&mut self.strangers) {
            connection.receive();
            let verdict = connection.inbox.take().map(|frame| match frame {
                Frame::Text(message) => self.token.check(message),
                Frame::NotUtf8 | Frame::TooLong => Err(EXPECTED),
            });
            match verdict {
                Some(Ok(())) => {
                    connection.inbox.limit = MESSAGE_LIMIT;
                    admitted.push(connection);
                }
                Some(Err(reason)) => closing.refuse(connection, reason),
                None if connection.input_ended() => closing.refuse(connection, EXPECTED),
                None if now >= deadline => {
                    closing
                        .refuse(connection, &format!("no token came within {PATIENCE} seconds; {EXPECTED}"));
                }
                None => self.strangers.push_back((connection, deadline)),
            }
        }
        for (connection, _) in self.strangers.drain(..self.strangers.len().saturating_sub(STRANGER_LIMIT)) {
            closing
                .refuse(connection, "too many connections have not authenticated; send `auth TOKEN` at once");
        }
        admitted
    }
}
