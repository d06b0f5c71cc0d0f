use std::{net::Shutdown, thread};

use fusee_net::{ClientId, MESSAGE_LIMIT, RemoteClient, RemoteServer, generate_token};

use crate::support::*;

const TOKEN: &str = "s3cret";

fn console(token: &str) -> RemoteServer {
    RemoteServer::bind(ANY_PORT, token.into()).unwrap()
}

fn sent(server: &RemoteServer, bytes: impl AsRef<[u8]>) -> Raw {
    let mut raw = Raw::connect(server.address());
    raw.send(bytes);
    raw
}

fn admitted(server: &mut RemoteServer) -> Raw {
    let mut raw = sent(server, format!("auth {TOKEN}\0"));
    assert_eq!(raw.read(|| server.poll(0.0)).unwrap(), "ok");
    raw
}

fn request(server: &mut RemoteServer) -> (ClientId, String) {
    wait_for(|| {
        server.poll(0.0);
        server.next_request()
    })
}

/// Checks for an error and a clean close, with no request getting through.
fn assert_refused(raw: &mut Raw, server: &mut RemoteServer, now: f64) {
    let mut pump = || {
        server.poll(now);
        assert_eq!(server.next_request(), None);
    };
    let reply = raw.read(&mut pump).unwrap();
    assert!(reply.starts_with("error ") && !reply.contains(TOKEN), "{reply}");
    assert_eq!(raw.read(pump), None);
}

#[test]
fn tokens_are_random_and_never_blank() {
    let token = generate_token().unwrap();
    assert!(token.len() == 32 && token.chars().all(|c| c.is_ascii_hexdigit()));
    assert_ne!(token, generate_token().unwrap());
    assert!(["", " \t\n"].iter().all(|&blank| RemoteServer::bind(ANY_PORT, blank.into()).is_err()));
}

#[test]
fn the_token_may_be_bare_quoted_or_raw() {
    let cases = [
        ("abc", "AUTH  abc\n"),
        ("abc==", "auth abc=="),
        ("a \"b", r#"Auth "a \"b""#),
        ("a \"b;#", "auth a \"b;#"),
    ];
    for (token, first) in cases {
        let mut server = console(token);
        assert_eq!(sent(&server, format!("{first}\0")).read(|| server.poll(0.0)).unwrap(), "ok", "{first}");
    }
}

#[test]
fn any_other_first_message_gets_an_error_and_a_close() {
    let mut server = console(TOKEN);
    let long = "x".repeat(20_000);
    let wrong = ["", "quit", "auth", "auth ", "auth \"\"", "auth s3cre", "auth S3CRET", "auth s3crets3cret"];
    let wrong = wrong.into_iter().chain(["echo s3cret", "auth s3cret; quit", &long]).map(str::as_bytes);
    for first in wrong.chain([&b"auth \xff"[..]]) {
        let mut raw = sent(&server, [first, b"\0auth s3cret\0quit\0", long.as_bytes()].concat());
        assert_refused(&mut raw, &mut server, 0.0);
    }
}

#[test]
fn strangers_are_limited_in_number_and_time() {
    let mut server = console(TOKEN);
    let mut idle: Vec<_> = (0..100).map(|_| Raw::connect(server.address())).collect();
    let mut real = admitted(&mut server);
    assert_refused(&mut idle[0], &mut server, 0.0);
    idle[98].send(format!("auth {TOKEN}\0"));
    assert_eq!(idle[98].read(|| server.poll(4.9)).unwrap(), "ok");
    assert_refused(&mut idle[99], &mut server, 5.0);
    real.send("still here\0");
    assert_eq!(request(&mut server).1, "still here");
}

#[test]
fn each_message_gets_one_reply_in_order_even_after_a_half_close() {
    let mut server = console(TOKEN);
    let mut raw = sent(&server, b"auth s3cret\0first\0\xff\0\0last\0");
    raw.stream.shutdown(Shutdown::Write).unwrap();
    let clients = [("first", Ok("a\0b")), ("", Ok("")), ("last", Err("no"))].map(|(expected, answer)| {
        let (client, text) = request(&mut server);
        assert_eq!(text, expected);
        (0..3).for_each(|_| server.poll(0.0));
        assert_eq!(server.next_request(), None);
        assert!(server.is_connected(client));
        server.reply(client, answer);
        client
    });
    let replies: Vec<_> = std::iter::from_fn(|| raw.read(|| server.poll(0.0))).collect();
    assert_eq!(replies, ["ok", r"ok a\0b", &replies[2], "ok", "error no"]);
    assert!(replies[2].starts_with("error ") && !server.is_connected(clients[0]));
}

#[test]
fn an_over_long_request_closes_that_client_alone() {
    let mut server = console(TOKEN);
    let (mut bad, mut good) = (admitted(&mut server), admitted(&mut server));
    bad.send("x".repeat(MESSAGE_LIMIT + 1));
    assert_refused(&mut bad, &mut server, 0.0);
    good.send("x".repeat(MESSAGE_LIMIT) + "\0");
    assert_eq!(request(&mut server).1.len(), MESSAGE_LIMIT);
}

#[test]
fn a_client_that_does_not_read_is_not_served_until_it_does() {
    let mut server = console(TOKEN);
    let mut raw = admitted(&mut server);
    raw.send("big\0next\0");
    let (client, _) = request(&mut server);
    server.reply(client, Ok(&"x".repeat(32 << 20)));
    assert_eq!(server.next_request(), None);
    assert_eq!(raw.read(|| server.flush()).unwrap().len(), 3 + (32 << 20));
    assert_eq!(request(&mut server).1, "next");
}

#[test]
fn the_blocking_client_gets_the_answer_to_quit() {
    let token = "two \"words\"";
    let mut server = console(token);
    let address = server.address().to_string();
    let tool = thread::spawn(move || {
        let refusal = RemoteClient::connect(&address, "guess").err().unwrap().to_string();
        assert!(refusal.contains("wrong token"), "{refusal}");
        let mut client = RemoteClient::connect(&address, token).unwrap();
        assert!(client.request("a\0b").unwrap().is_err());
        assert_eq!(client.request("oops").unwrap(), Err("unknown command".into()));
        assert_eq!(client.request("quit").unwrap(), Ok("good\nbye".into()));
        assert!(client.request("more").is_err());
    });
    for answer in [Err("unknown command"), Ok("good\nbye")] {
        let (client, _) = request(&mut server);
        server.reply(client, answer);
    }
    drop(server);
    wait_until(|| tool.is_finished());
    tool.join().unwrap();
}
