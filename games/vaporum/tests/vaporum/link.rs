//! Matches over the link, and peers that do not play by the rules.

use std::{
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    time::Duration,
};

use fusee::{
    prelude::*,
    sim::{Checksum, Parcel},
};
use vaporum::rules::{Board, Order, Player};

use crate::support::{Game, MAPS, assert_refused, board, click_button, game, until};

/// A peer that says whatever it likes.
struct Rogue(BufReader<TcpStream>);

impl Rogue {
    fn new(stream: TcpStream) -> Result<Self> {
        stream.set_read_timeout(Some(Duration::from_millis(2)))?;
        Ok(Self(BufReader::new(stream)))
    }

    /// Sends a line, and gives the first message from the game after it that starts with `answer`.
    fn say(&mut self, game: &mut Game, line: &[u8], answer: &str) -> Result<String> {
        self.0.get_mut().write_all(&[line, b"\0"].concat())?;
        let mut message = Vec::new();
        until(|| {
            game.tick()?;
            let is_whole = self.0.read_until(0, &mut message).is_ok();
            if is_whole && !message.starts_with(answer.as_bytes()) {
                message.clear();
            }
            Ok(is_whole && !message.is_empty())
        });
        Ok(String::from_utf8(message)?)
    }

    #[track_caller]
    fn assert_refused(&mut self, game: &mut Game, line: impl AsRef<[u8]>, words: &str) {
        let before = game.state().board.clone();
        assert_refused::<()>(Err(self.say(game, line.as_ref(), "error").unwrap().into()), words);
        assert_eq!(game.state().board, before);
    }
}

fn server() -> Result<(Game, String)> {
    let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
    Ok((
        game(&["--map", "reef", "--set", "net.mode=server", "--set", &format!("net.address={address}")])?,
        address,
    ))
}

fn take_board(board: &Board) -> Result<String> {
    Ok(format!("board board={}", fusee::json::to_value(Parcel::of(board)?)?))
}

#[test]
fn a_client_that_breaks_the_rules_changes_nothing_and_gets_an_error() -> Result {
    let (mut server, address) = server()?;
    let mut rogue = Rogue::new(TcpStream::connect(&address)?)?;
    rogue.assert_refused(&mut server, "endturn", "no match");
    server.run("ready")?;
    rogue.say(&mut server, b"ready", "board")?;
    rogue.assert_refused(&mut server, "move q=3 r=0 to_q=3 to_r=1", "turn of player 1");
    server.run("endturn")?;
    assert_refused(server.run("endturn"), "turn of player 2");
    for (line, words) in [
        ("move q=-1 r=3 to_q=0 to_r=3", "belongs to player 1"),
        ("move q=3 r=0 to_q=99 to_r=-2147483648", "off the map"),
        ("move q=3 r=0 to_q=x", "to_q"),
        ("attack q=3 r=0 to_q=1 to_r=3", "out of range"),
        ("ready", "under way"),
        ("seat given=on resumed=on", "only the server"),
        (&take_board(&board("B2 B1"))?, "no board was asked for"),
        ("check turn=2 hash=0", "boards differ"),
        ("autoplay on", "not a command that peers may run"),
        ("quit", "not a command that peers may run"),
        ("dance", "not a command that peers may run"),
        ("\"unclosed", "error"),
    ] {
        rogue.assert_refused(&mut server, line, words);
    }
    rogue.assert_refused(&mut server, b"\xff\xfe", "UTF-8");

    let mut third = Rogue::new(TcpStream::connect(&address)?)?;
    for line in ["endturn", "resign", "ready", "resend", "move q=3 r=0 to_q=3 to_r=1"] {
        third.assert_refused(&mut server, line, "no seat");
    }
    // Not even while the seat is empty.
    drop(rogue);
    let mut fourth = Rogue::new(TcpStream::connect(&address)?)?;
    for line in ["link.rejoin 0123456789abcdef0123456789abcdef", "endturn"] {
        fourth.assert_refused(&mut server, line, "no seat");
        third.assert_refused(&mut server, line, "no seat");
    }
    assert_eq!(server.status()?["mode"], "playing");
    Ok(())
}

#[test]
fn a_client_checks_its_server_and_asks_for_the_board_when_hashes_differ() -> Result {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let mut client =
        game(&["--set", "net.mode=client", "--set", &format!("net.address={}", listener.local_addr()?)])?;
    let (mut rogue, reef) = (Rogue::new(listener.accept()?.0)?, board(MAPS[1]));
    client.run("wait 1; ready")?;
    rogue.say(&mut client, b"seat given=on resumed=off", "ready")?;
    let mut unsound = reef.clone();
    unsound.units[0].kind = 9;
    rogue.assert_refused(&mut client, take_board(&unsound)?, "breaks the rules");
    rogue.assert_refused(&mut client, "board board=zz", "cannot be opened");
    rogue.say(&mut client, format!("{}; dance", take_board(&reef)?).as_bytes(), "error")?;
    assert_eq!(client.state().board, reef);
    rogue.assert_refused(&mut client, "move q=3 r=0 to_q=3 to_r=1", "belongs to player 2");
    rogue.assert_refused(&mut client, take_board(&board("B1 B2"))?, "no board was asked for");

    rogue.say(&mut client, b"endturn", "check")?;
    rogue.say(&mut client, b"check turn=2 hash=1234", "resend")?;
    assert_refused(client.run("endturn"), "yet to arrive");
    rogue.say(&mut client, format!("{}; dance", take_board(&reef)?).as_bytes(), "error \"dance")?;
    assert_eq!(client.state().board, reef);

    // Both resign at once, and the server's result counts.
    let mut servers = reef.clone();
    servers.apply(Player::One, Order::Resign)?;
    client.run("resign")?;
    rogue.assert_refused(&mut client, "resign", "the match is over");
    rogue.say(
        &mut client,
        format!("check turn=1 hash={}", fusee::json::to_value(Checksum::of(&servers)?)?).as_bytes(),
        "resend",
    )?;
    rogue.say(&mut client, format!("{}; dance", take_board(&servers)?).as_bytes(), "error \"dance")?;
    assert_eq!(client.status()?["winner"], 2);
    Ok(())
}

#[test]
fn two_games_meet_in_the_lobby_play_on_the_servers_map_and_play_again() -> Result {
    let (mut server, mut client) = (game(&["--map", "reef", "--sync-test"])?, game(&["--sync-test"])?);
    server.link(&mut client)?;
    for resigner in [2, 1] {
        let both_are = |mode: &str, server: &mut Game, client: &mut Game| {
            until(|| {
                Ok(server.tick().and(client.tick()).is_ok()
                    && server.status()?["mode"] == mode
                    && client.status()?["mode"] == mode)
            });
        };
        client.run("ready; wait 5")?;
        assert_eq!(client.status()?["mode"], "lobby");
        server.run("ready")?;
        both_are("playing", &mut server, &mut client);
        server.run("move q=-1 r=3 to_q=0 to_r=1; undo; move q=-1 r=3 to_q=0 to_r=3; endturn")?;
        until(|| client.tick().map(|()| client.state().board.turn == 2));
        if resigner == 1 { &mut server } else { &mut client }.run("resign; wait 1")?;
        both_are("over", &mut server, &mut client);
        assert_eq!(server.state().board, client.state().board);
        assert_eq!(client.status()?["winner"], 3 - resigner);
    }
    Ok(())
}

#[test]
fn the_lobby_hosts_and_joins_by_address_and_walking_away_gives_up() -> Result {
    let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
    let (mut server, mut client) = (game(&[])?, game(&[])?);
    for (game, way) in [(&mut server, "Host"), (&mut client, "Join")] {
        ["Over the network", "Address"].into_iter().try_for_each(|label| click_button(game, label))?;
        game.run(&format!(
            "key end; wait 2; {} type {address}; wait 2",
            "key backspace; wait 2;".repeat(15)
        ))?;
        [way, "Ready"].into_iter().try_for_each(|label| click_button(game, label))?;
    }
    until(|| server.tick().and(client.tick()).map(|()| client.state().is_in_match()));
    ["Menu", "Title screen"].into_iter().try_for_each(|label| click_button(&mut client, label))?;
    until(|| Ok(server.tick().is_ok() && server.status()?["winner"] == 1));
    assert!(client.status()?["mode"] == "title" && client.status()?["net"] == "off");
    Ok(())
}
