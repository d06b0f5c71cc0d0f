use fusee_math::Random;
use fusee_net::{DisconnectReason, LINE_LIMIT, LinkEvent, MESSAGE_LIMIT, PeerId};

use crate::support::*;

#[test]
fn any_chunking_gives_the_same_messages() {
    let alphabet: Vec<char> = "a \"\n;é€🚀".chars().collect();
    let mut random = Random::new(3);
    let (mut server, mut raw, peer) = server_and_raw();
    for round in 0..200 {
        let text = |_| (0..random.range(0..12)).map(|_| *random.pick(&alphabet).unwrap()).collect();
        let lines: Vec<String> = (0..10).map(text).collect();
        let stream = lines.join("\0") + "\0";
        let (mut rest, mut events) = (stream.as_bytes(), Vec::new());
        while !rest.is_empty() {
            let size: usize = random.range(1..round + 2);
            raw.send(rest.split_off(..size.min(rest.len())).unwrap());
            events.extend(std::iter::from_fn(|| event_at(&mut server, 0.0)));
        }
        let expected: Vec<_> =
            lines.iter().filter(|line| !line.is_empty()).map(|line| message(peer, line)).collect();
        while events.len() < expected.len() {
            events.push(event(&mut server));
        }
        assert_eq!(events, expected);
    }
}

#[test]
fn partial_sends_lose_nothing_even_across_a_close() {
    let (mut server, mut client) = pair();
    // This is more than a socket takes at once, and less than the queue holds.
    let line = |number| format!("n {number:020}");
    (0..340_000).for_each(|number| client.send(PeerId::SERVER, &line(number)));
    client.disconnect(PeerId::SERVER);
    server.send(PeerId(1), "unread input must not reset the connection");
    for number in 0..340_000 {
        let next = server.next_event().unwrap_or_else(|| event_while(&mut server, || client.flush()));
        assert_eq!(next, message(PeerId(1), &line(number)));
    }
    assert_eq!(event(&mut server), LinkEvent::Disconnected(PeerId(1), DisconnectReason::Closed));
}

#[test]
fn dropping_a_link_sends_what_is_queued() {
    let (mut server, mut client) = pair();
    client.broadcast("bye");
    drop(client);
    assert_eq!(event(&mut server), message(PeerId(1), "bye"));
}

#[test]
fn a_peer_that_never_reads_is_too_slow() {
    let (mut server, _raw, peer) = server_and_raw();
    let line = "x".repeat(1000);
    (0..64_000).for_each(|_| server.send(peer, &line));
    assert_eq!(server.next_event(), Some(LinkEvent::Disconnected(peer, DisconnectReason::TooSlow)));
    assert_eq!(server.next_event(), None);
}

#[test]
fn long_lines_are_split_and_joined() {
    let (mut server, mut client) = pair();
    let lines = [
        "x".repeat(MESSAGE_LIMIT),
        "x".repeat(MESSAGE_LIMIT + 1),
        "🚀\"\\n\r\n; #é=".repeat(30_000),
        "\"".repeat(LINE_LIMIT),
        "part last lookalike".into(),
        "after".into(),
    ];
    lines.iter().for_each(|line| server.broadcast(line));
    for line in &lines {
        let next = event_while(&mut client, || server.flush());
        assert!(next == message(PeerId::SERVER, line), "the line of {} bytes changed", line.len());
    }
}

#[test]
fn a_line_that_cannot_go_is_left_out_whole() {
    let (mut server, mut raw, peer) = server_and_raw();
    server.send(peer, "say a\0quit");
    server.send(peer, &"x".repeat(LINE_LIMIT + 1));
    server.send(PeerId(99), "to nobody");
    server.send(peer, "next");
    assert_eq!(raw.read(|| server.flush()).unwrap(), "next");
}

#[test]
fn a_million_messages_in_bursts_arrive_in_order() {
    let (mut server, mut client) = pair();
    let line = |number| format!("move {number} 1.5 2.5");
    let (mut unsent, mut received) = (0..1_000_000, 0);
    wait_until(|| {
        unsent.by_ref().take(10_000).for_each(|number| client.send(PeerId::SERVER, &line(number)));
        client.flush();
        server.poll(0.0, TIMEOUT);
        while let Some(next) = server.next_event() {
            assert_eq!(next, message(PeerId(1), &line(received)));
            received += 1;
        }
        received == unsent.end
    });
}
