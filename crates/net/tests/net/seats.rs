use fusee_net::{DisconnectReason, Link, LinkEvent, Mode, PeerId};

use crate::support::{Raw, event, event_at, message, open, pair, wait_for};

const SEAT: PeerId = PeerId(1);

fn seated() -> (Link, Link) {
    let (mut server, mut client) = pair();
    server.keep_seat(SEAT).unwrap();
    server.flush();
    assert_eq!(event(&mut client), message(PeerId::SERVER, ""), "the game is not to see the token");
    (server, client)
}

/// Has the client connect anew and say hello, and gives all that the server hears up to that.
fn come_back(server: &mut Link, client: &mut Link) -> Vec<LinkEvent> {
    client.open(Mode::Client, &server.address().unwrap().to_string()).unwrap();
    wait_for(|| event_at(client, 0.0).filter(|event| *event == LinkEvent::Connected(PeerId::SERVER)));
    client.send(PeerId::SERVER, "hello");
    client.flush();
    let mut heard = Vec::new();
    while !matches!(heard.last(), Some(LinkEvent::Message(_, line)) if line == "hello") {
        heard.push(event(server));
    }
    heard
}

#[test]
fn a_seated_client_comes_back_as_the_same_peer_until_its_seat_is_freed() {
    let (mut server, mut client) = seated();
    for _ in 0..2 {
        let heard = come_back(&mut server, &mut client);
        assert!(matches!(heard[0], LinkEvent::Disconnected(SEAT, _)), "it is never a stranger: {heard:?}");
        assert_eq!(heard[1..], [LinkEvent::Connected(SEAT), message(SEAT, "hello")]);
    }
    server.free_seat(SEAT);
    assert_eq!(come_back(&mut server, &mut client).last(), Some(&message(PeerId(2), "hello")));
}

#[test]
fn a_wrong_token_gets_an_error_and_no_seat() {
    let (mut server, mut client) = seated();
    let mut other = open(Mode::Client, server.address().unwrap());
    assert_eq!(event(&mut other), LinkEvent::Connected(PeerId::SERVER));
    assert_eq!(event(&mut server), LinkEvent::Connected(PeerId(2)));
    for guess in ["", "0", &"0".repeat(32)] {
        other.send(PeerId::SERVER, &format!("link.rejoin {guess}"));
        other.flush();
        assert_eq!(event(&mut server), message(PeerId(2), ""));
        server.flush();
        assert_eq!(event(&mut other), message(PeerId::SERVER, "error no seat is kept for that token"));
    }
    client.send(PeerId::SERVER, "still here");
    client.flush();
    assert_eq!(event(&mut server), message(SEAT, "still here"));
}

#[test]
fn another_server_never_sees_the_token() {
    let ((_first, mut client), mut second) = (seated(), crate::support::server());
    assert_eq!(come_back(&mut second, &mut client), [LinkEvent::Connected(SEAT), message(SEAT, "hello")]);
}

#[test]
fn a_silent_connection_becomes_a_peer_after_two_seconds_and_may_still_claim_a_seat() {
    let mut server = crate::support::server();
    let (mut first, _) = Raw::join(&mut server);
    server.keep_seat(SEAT).unwrap();
    let claim = first.read(|| server.flush()).unwrap().replace("link.seat", "link.rejoin");
    drop(first);
    assert_eq!(event(&mut server), LinkEvent::Disconnected(SEAT, DisconnectReason::Closed));

    // Connections are accepted in order, so the silent one has been accepted once the second is a peer.
    let [mut silent, mut second] = [(); 2].map(|()| Raw::connect(server.address().unwrap()));
    second.send("\0");
    assert_eq!(event(&mut server), LinkEvent::Connected(PeerId(2)));
    assert_eq!(event_at(&mut server, 1.9), None);
    assert_eq!(event_at(&mut server, 2.0), Some(LinkEvent::Connected(PeerId(3))));
    silent.send(format!("{claim}\0"));
    let rejoined = LinkEvent::Disconnected(PeerId(3), DisconnectReason::Rejoined);
    assert_eq!([(); 3].map(|()| event(&mut server))[1..], [rejoined, LinkEvent::Connected(SEAT)]);
}

#[test]
fn an_empty_seat_that_is_given_away_belongs_to_the_newcomer_alone() {
    let (mut server, mut first) = seated();
    let mut newcomer = open(Mode::Client, server.address().unwrap());
    assert_eq!(event(&mut newcomer), LinkEvent::Connected(PeerId::SERVER));
    assert_eq!(event(&mut server), LinkEvent::Connected(PeerId(2)));
    assert!(server.give_seat(SEAT, PeerId(2)).unwrap_err().to_string().contains("not empty"));
    first.open(Mode::None, "").unwrap();
    assert_eq!(event(&mut server), LinkEvent::Disconnected(SEAT, DisconnectReason::Closed));
    assert!(server.give_seat(SEAT, PeerId(9)).is_err());
    assert!(server.give_seat(PeerId::SERVER, PeerId(2)).is_err());

    server.give_seat(SEAT, PeerId(2)).unwrap();
    server.flush();
    let rejoined = LinkEvent::Disconnected(PeerId(2), DisconnectReason::Rejoined);
    assert_eq!([event(&mut server), event(&mut server)], [rejoined, LinkEvent::Connected(SEAT)]);
    assert_eq!(event(&mut newcomer), message(PeerId::SERVER, ""));
    assert_eq!(come_back(&mut server, &mut first).last(), Some(&message(PeerId(3), "hello")));
    assert_eq!(come_back(&mut server, &mut newcomer).last(), Some(&message(SEAT, "hello")));
}
