use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use fusee::{json, net::RemoteClient, prelude::*};

use crate::process::{Finished, Guarded, finish, headless, starship};

/// Starts a game with a remote console, and gives its address and its token.
pub fn serve(command: &mut Command) -> (Guarded, String, String) {
    command.args(["--console", "127.0.0.1:0"]);
    let mut game = Guarded::start(command.stdout(Stdio::null()).stderr(Stdio::piped()));
    let mut errors = BufReader::new(game.0.stderr.as_mut().unwrap()).lines().map_while(Result::ok);
    let notice = errors.find_map(|line| Some(line.strip_prefix("remote console on ")?.to_owned())).unwrap();
    let (address, token) = notice.split_once(", with FUSEE_CONSOLE_TOKEN=").unwrap_or((&notice, ""));
    (game, address.to_owned(), token.to_owned())
}

/// All that the game says before it closes the connection.
fn converse(address: &str, messages: &str) -> Result<Vec<String>> {
    let (mut socket, mut replies) = (TcpStream::connect(address)?, String::new());
    socket.set_read_timeout(Some(Duration::from_secs(30)))?;
    socket.write_all(messages.as_bytes())?;
    socket.read_to_string(&mut replies)?;
    Ok(replies.split_terminator('\0').map(str::to_owned).collect())
}

#[test]
fn it_takes_a_generated_token_and_answers_each_message_once_in_order() -> Result {
    let home = tempfile::tempdir()?;
    let (mut game, address, token) =
        serve(starship(home.path(), &["--headless"]).env("FUSEE_CONSOLE_TOKEN", ""));
    assert_eq!(token.len(), 32);
    for intrusion in ["quit\0", "auth\0quit\0", "auth \"\"\0quit\0", "auth password\0quit\0"] {
        assert!(
            matches!(&converse(&address, intrusion)?[..], [reply] if reply.starts_with("error ")),
            "{intrusion}"
        );
    }
    let replies = converse(
        &address,
        &format!("auth {token}\0echo a; wait 5; echo \"b\\0\"\0\0press fire\0echo c; nope; quit\0quit\0"),
    )?;
    assert_eq!(replies[..4], ["ok", "ok a\nb\\0", "ok", "ok"]);
    assert!(replies[4].starts_with("error unknown command \"nope\""), "{replies:?}");
    assert_eq!(replies[5..], ["ok"], "{replies:?}");
    assert_eq!(game.0.wait()?.code(), Some(0));
    Ok(())
}

#[test]
fn one_clients_wait_holds_up_no_other() -> Result {
    let home = tempfile::tempdir()?;
    let (_game, address, shown) = serve(&mut starship(home.path(), &["--headless"]));
    assert_eq!(shown, "", "a token that was given is never printed");
    let mut sleeper = TcpStream::connect(&address)?;
    sleeper.write_all(b"auth sesame\0wait 1000000\0")?;
    assert_eq!(
        RemoteClient::connect(&address, "sesame")?.request("wait 2; get net.mode")?,
        Ok("none".into())
    );
    Ok(())
}

#[cfg(target_os = "linux")]
#[test]
fn no_socket_is_open_unless_it_is_asked_for() -> Result {
    let home = tempfile::tempdir()?;
    let sockets = |flags: &[&str]| -> Result<usize> {
        let mut command = starship(home.path(), &["--headless", "-c", "echo up"]);
        let (game, mut printed) =
            Guarded::reading(command.args(flags).stdin(Stdio::null()).stderr(Stdio::null()));
        printed.next();
        let files =
            fs::read_dir(format!("/proc/{}/fd", game.0.id()))?.flat_map(|entry| fs::read_link(entry?.path()));
        Ok(files.filter(|file| file.to_string_lossy().starts_with("socket:")).count())
    };
    assert_eq!((sockets(&[])?, sockets(&["--console", "127.0.0.1:0"])?), (0, 1));
    Ok(())
}

#[test]
fn the_python_script_in_the_manual_plays() -> Result {
    let (home, docs) = (tempfile::tempdir()?, Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs"));
    assert!(
        fs::read_to_string(docs.join("console.md"))?.contains(&fs::read_to_string(docs.join("drive.py"))?)
    );
    let (mut game, address, token) =
        serve(starship(home.path(), &["--headless"]).env_remove("FUSEE_CONSOLE_TOKEN"));
    let run = finish(
        Command::new("python3").arg(docs.join("drive.py")).arg(address).env("FUSEE_CONSOLE_TOKEN", token),
    );
    let score: u32 = run.output.trim().strip_prefix("playing ").ok_or(run.errors)?.parse()?;
    assert!(score > 0 && game.0.wait()?.success());
    Ok(())
}

#[test]
fn a_trace_holds_a_span_for_each_tick() -> Result {
    let home = tempfile::tempdir()?;
    headless(home.path(), &["--ticks", "25", "--trace", "trace.json"]);
    let trace: json::Value = json::from_slice(&fs::read(home.path().join("trace.json"))?)?;
    let is_tick =
        |span: &&json::Value| span["name"] == "tick" && span["ph"] == "X" && span["dur"].as_f64() > Some(0.0);
    assert_eq!(trace["traceEvents"].as_array().ok_or("no events")?.iter().filter(is_tick).count(), 25);
    Ok(())
}

#[test]
fn nothing_that_a_client_left_behind_keeps_the_next_from_pausing_or_resuming() -> Result {
    let home = tempfile::tempdir()?;
    let (_game, address, _) = serve(&mut starship(home.path(), &["--headless"]));
    let leave = |lines: &str| {
        let mut socket = TcpStream::connect(&address)?;
        socket.write_all(format!("auth sesame\0{lines}\0").as_bytes())?;
        socket.read_exact(&mut [0; 3])
    };
    leave("step 1000000000")?;
    let mut client = RemoteClient::connect(&address, "sesame")?;
    let paused_at = client.request("wait 100; pause; hash")??;
    (0..300).try_for_each(|_| leave("wait 1"))?;
    assert_eq!(RemoteClient::connect(&address, "sesame")?.request("hash; resume")??, paused_at);
    Ok(())
}

#[test]
fn a_key_that_presses_itself_is_named_once_and_the_game_goes_on() -> Result {
    let home = tempfile::tempdir()?;
    let lines = "bind f6 \"key f6; key f6\"; key f6; wait 10; quit";
    let Finished { status, output, errors } = headless(home.path(), &["-c", lines]);
    assert_eq!(errors.matches("`key f6` starts lines that keep starting more").count(), 1, "{errors}");
    assert!(status == 0 && output.starts_with("tick=10 "), "{output}");
    Ok(())
}

#[test]
fn a_long_message_holds_up_no_other_client_even_while_paused() -> Result {
    let home = tempfile::tempdir()?;
    let flags = ["--headless", "--size", "320x200", "-c", "pause"];
    let (_game, address, _) = serve(&mut starship(home.path(), &flags));
    let mut busy = TcpStream::connect(&address)?;
    let lines = "screenshot a.png;".repeat(3000);
    busy.write_all(format!("auth sesame\0{lines} screenshot last.png\0").as_bytes())?;
    let mut client = RemoteClient::connect(&address, "sesame")?;
    while !home.path().join("a.png").exists() {
        client.request("echo")??;
    }
    assert_eq!(client.request("echo here")??, "here");
    assert!(!home.path().join("last.png").exists());
    Ok(())
}
