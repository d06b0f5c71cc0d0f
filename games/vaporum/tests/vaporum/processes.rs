//! Whole matches between two real processes.

use std::{
    fs,
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use fusee::{json::Value, net::RemoteClient, prelude::*};

use crate::support::until;

fn vaporum(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vaporum"));
    command
        .arg("--headless")
        .current_dir(folder)
        .env("XDG_DATA_HOME", folder)
        .env("FUSEE_CONSOLE_TOKEN", "secret");
    command
}

/// One side, which records its match and does not outlive its test.
struct Side {
    process: Child,
    folder: PathBuf,
    mode: &'static str,
}

impl Side {
    fn start(folder: &Path, mode: &'static str, address: &str) -> Result<Self> {
        let settings = [format!("--set=net.mode={mode}"), format!("--set=net.address={address}")];
        let flags = ["--console", "127.0.0.1:0", "--record", mode, "-c", "autoplay on; timescale 3"];
        let log = fs::File::create(folder.join(format!("{mode}.log")))?;
        let process =
            vaporum(folder).args(settings).args(flags).stdout(Stdio::piped()).stderr(log).spawn()?;
        Ok(Self { process, folder: folder.into(), mode })
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.join(format!("{}.log", self.mode))).unwrap_or_default()
    }

    /// The address that its log gives after these words.
    fn address(&self, words: &str) -> String {
        let find = || Some(self.log().split_once(words)?.1.split_once('\n')?.0.to_owned());
        until(|| Ok(find().is_some()));
        find().unwrap_or_default()
    }

    fn ask(&self, lines: &str) -> Result<String> {
        Ok(RemoteClient::connect(&self.address("remote console on "), "secret")?.request(lines)??)
    }

    fn result(&self) -> Result<[Value; 3]> {
        let status = || -> Result<Value> { Ok(fusee::json::from_str(&self.ask("wait 20; status")?)?) };
        until(|| Ok(status()?["mode"] == "over"));
        let status = status()?;
        Ok(["winner", "turn", "units"].map(|field| status[field].clone()))
    }

    fn assert_replays_alone(mut self) -> Result {
        self.ask("quit")?;
        let mut output = String::new();
        self.process.stdout.take().ok_or("no output")?.read_to_string(&mut output)?;
        let replay = vaporum(&self.folder).args(["--replay", self.mode]).output()?;
        assert!(self.process.wait()?.success() && replay.status.success() && output.contains("hash="));
        assert_eq!(String::from_utf8(replay.stdout)?.lines().last(), output.lines().last());
        Ok(())
    }
}

impl Drop for Side {
    fn drop(&mut self) {
        _ = (self.process.kill(), self.process.wait());
    }
}

/// Passes bytes on in random pieces, late. A connection is cut when `left` runs out.
fn pump(mut from: TcpStream, mut to: TcpStream, seed: u64, left: &AtomicUsize) -> Option<()> {
    let (mut random, mut piece) = (Random::new(seed), [0; 60]);
    to.set_nodelay(true).ok()?;
    loop {
        let length = from.read(&mut piece[..random.range(1..=60)]).ok().filter(|&length| length > 0)?;
        thread::sleep(Duration::from_millis(random.range(0..8)));
        left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(length)).ok()?;
        to.write_all(&piece[..length]).ok()?;
    }
}

/// Gives its address. Each connection is cut after so many bytes.
fn proxy(server: String, cuts: Vec<usize>) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?.to_string();
    thread::spawn(move || -> Result<(), std::io::Error> {
        for (client, bytes) in listener.incoming().zip(cuts.into_iter().chain([usize::MAX])) {
            let (ends, left) =
                (Arc::new([client?, TcpStream::connect(&server)?]), Arc::new(AtomicUsize::new(bytes)));
            for way in 0..2 {
                let (from, to, ends, left) =
                    (ends[way].try_clone()?, ends[1 - way].try_clone()?, ends.clone(), left.clone());
                thread::spawn(move || {
                    pump(from, to, way as u64, &left);
                    ends.iter().for_each(|end| _ = end.shutdown(Shutdown::Both));
                });
            }
        }
        Ok(())
    });
    Ok(address)
}

/// Gives how often the client went back to its seat in mid-match.
fn play(route: impl FnOnce(String) -> Result<String>) -> Result<usize> {
    let folder = tempfile::tempdir()?;
    let server = Side::start(folder.path(), "server", "127.0.0.1:0")?;
    let client = Side::start(folder.path(), "client", &route(server.address("listening on "))?)?;
    let (result, log) = (client.result()?, server.log());
    assert!(result == server.result()? && result[1].as_u64() > Some(4), "{result:?}");
    assert!(!(server.log() + &client.log()).contains("refused"), "{}{}", server.log(), client.log());
    client.assert_replays_alone()?;
    server.assert_replays_alone()?;
    Ok(log.matches("went back to its seat").count())
}

#[test]
fn they_agree_directly() -> Result {
    assert_eq!(play(Ok)?, 0);
    Ok(())
}

#[test]
fn they_agree_through_a_proxy_that_cuts_and_delays() -> Result {
    assert_eq!(play(|server| proxy(server, Vec::new()))?, 0);
    Ok(())
}

#[test]
fn they_agree_when_the_client_drops_in_mid_match() -> Result {
    // A board and a few turns; a board cut short; and a board and a few more orders.
    let board =
        fusee::json::to_string(&fusee::sim::Parcel::of(&crate::support::board(crate::support::MAPS[0]))?)?
            .len();
    assert_eq!(play(|server| proxy(server, vec![board + 700, board / 2, board + 350]))?, 3);
    Ok(())
}
