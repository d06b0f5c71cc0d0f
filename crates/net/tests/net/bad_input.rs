use fusee_net::{DisconnectReason::BadMessage, LINE_LIMIT, LinkEvent::Disconnected, MESSAGE_LIMIT};

use crate::support::*;

#[test]
fn an_over_long_or_malformed_message_closes_that_connection_alone() {
    let (mut server, mut good, good_id) = server_and_raw();
    let longest = "x".repeat(MESSAGE_LIMIT);
    let endless_parts = format!("part more {}\0", "x".repeat(60_000)).repeat(LINE_LIMIT / 60_000 + 1);
    for bytes in [format!("{longest}x"), format!("{longest}x\0"), endless_parts, "part last \"\0".into()] {
        let (mut bad, bad_id) = Raw::join(&mut server);
        let mut rest = bytes.as_bytes();
        assert_eq!(event_while(&mut server, || bad.offer(&mut rest)), Disconnected(bad_id, BadMessage));
        good.send("fine\0");
        assert_eq!(event(&mut server), message(good_id, "fine"));
    }
}

#[test]
fn invalid_utf8_is_answered_and_skipped() {
    let (mut server, mut raw, peer) = server_and_raw();
    raw.send(b"say \xff\0next\0");
    assert_eq!(event(&mut server), message(peer, "next"));
    assert!(raw.read(|| server.flush()).unwrap().starts_with("error "));
}

#[test]
fn a_flood_starves_nobody() {
    for unit in [&b"spam\0"[..], b"\0", b"\xff\0"] {
        let (mut server, mut flooder, _) = server_and_raw();
        let (mut quiet, quiet_id) = Raw::join(&mut server);
        let flood = unit.repeat(1 << 20);
        quiet.send("hello\0");
        wait_until(|| {
            flooder.offer(&mut &flood[..]);
            server.poll(0.0, TIMEOUT);
            (0..2).any(|_| server.next_event() == Some(message(quiet_id, "hello")))
        });
    }
}
