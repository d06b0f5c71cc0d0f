use fusee_net::{DisconnectReason, Link, LinkEvent, Mode, PeerId};

use crate::support::{event, event_at, message, open, pair, wait_for};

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
    for stranger in [PeerId(2), PeerId(3)] {
        let heard = come_back(&mut server, &mut client);
        let rejoined = LinkEvent::Disconnected(stranger, DisconnectReason::Rejoined);
        assert_eq!(heard[heard.len() - 3..], [rejoined, LinkEvent::Connected(SEAT), message(SEAT, "hello")]);
    }
    server.free_seat(SEAT);
    assert_eq!(come_back(&mut server, &mut client).last(), Some(&message(PeerId(4), "hello")));
}

#[test]
fn a_wrong_token_gets_an_error_and_no_seat() {
    let (mut server, mut client) = seated();
    let mut other = open(Mode::Client, server.address().unwrap());
    assert_eq!(
        (event(&mut other), event(&mut server)),
        (LinkEvent::Connected(PeerId::SERVER), LinkEvent::Connected(PeerId(2)))
    );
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
