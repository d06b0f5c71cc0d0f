use std::{
    io::{ErrorKind, Read, Write},
    net::{SocketAddr, TcpStream},
    thread,
    time::Duration,
};

use fusee_net::{Link, LinkEvent, Mode, PeerId};

pub const ANY_PORT: &str = "127.0.0.1:0";
pub const TIMEOUT: f64 = 10.0;

/// Repeats `attempt` until it gives a value, for a bounded time.
#[track_caller]
pub fn wait_for<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    for _ in 0..20_000 {
        if let Some(value) = attempt() {
            return value;
        }
        thread::sleep(Duration::from_millis(1));
    }
    panic!("it never happened");
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    wait_for(|| condition().then_some(()));
}

pub fn open(mode: Mode, address: impl ToString) -> Link {
    let mut link = Link::default();
    link.open(mode, &address.to_string()).unwrap();
    link
}

pub fn server() -> Link {
    open(Mode::Server, ANY_PORT)
}

/// A server and its first client, both past their `Connected`.
pub fn pair() -> (Link, Link) {
    let mut server = server();
    let mut client = open(Mode::Client, server.address().unwrap());
    assert_eq!(event(&mut server), LinkEvent::Connected(PeerId(1)));
    assert_eq!(event(&mut client), LinkEvent::Connected(PeerId::SERVER));
    (server, client)
}

/// A server, and a plain socket that is its first peer.
pub fn server_and_raw() -> (Link, Raw, PeerId) {
    let mut server = server();
    let (raw, peer) = Raw::join(&mut server);
    (server, raw, peer)
}

pub fn event_at(link: &mut Link, now: f64) -> Option<LinkEvent> {
    link.next_event().or_else(|| {
        link.poll(now, TIMEOUT);
        link.next_event()
    })
}

/// The next event, while time stands still.
#[track_caller]
pub fn event(link: &mut Link) -> LinkEvent {
    wait_for(|| event_at(link, 0.0))
}

/// The next event, while time stands still. Calls `pump` while it waits.
#[track_caller]
pub fn event_while(link: &mut Link, mut pump: impl FnMut()) -> LinkEvent {
    wait_for(|| {
        pump();
        event_at(link, 0.0)
    })
}

pub fn message(peer: PeerId, line: &str) -> LinkEvent {
    LinkEvent::Message(peer, line.into())
}

/// A plain socket, as a script would have.
pub struct Raw {
    pub stream: TcpStream,
    received: Vec<u8>,
}

impl Raw {
    pub fn connect(address: SocketAddr) -> Self {
        let stream = TcpStream::connect_timeout(&address, Duration::from_secs(20)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_nonblocking(true).unwrap();
        Self { stream, received: Vec::new() }
    }

    pub fn join(server: &mut Link) -> (Self, PeerId) {
        let raw = Self::connect(server.address().unwrap());
        let LinkEvent::Connected(peer) = event(server) else { panic!("expected a connection") };
        (raw, peer)
    }

    /// Writes what the socket takes, and leaves the rest in `bytes`.
    pub fn offer(&mut self, bytes: &mut &[u8]) {
        while let Ok(count @ 1..) = self.stream.write(bytes) {
            *bytes = &bytes[count..];
        }
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        let mut rest = bytes.as_ref();
        wait_until(|| {
            self.offer(&mut rest);
            rest.is_empty()
        });
    }

    /// The next message, or `None` after a clean close. Calls `pump` while it waits.
    #[track_caller]
    pub fn read(&mut self, mut pump: impl FnMut()) -> Option<String> {
        let mut scanned = 0;
        wait_for(|| {
            pump();
            let result = self.stream.read_to_end(&mut self.received);
            if let Some(end) = self.received[scanned..].iter().position(|&byte| byte == 0) {
                let text = String::from_utf8(self.received[..scanned + end].to_vec()).unwrap();
                self.received.drain(..=text.len());
                return Some(Some(text));
            }
            scanned = self.received.len();
            result.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::WouldBlock)).ok().map(|_| None)
        })
    }
}
