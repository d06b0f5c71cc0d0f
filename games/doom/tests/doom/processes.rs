//! Separate processes play over real UDP, through a proxy that delays and loses packets.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader},
    net::{SocketAddr, UdpSocket},
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use fusee::{json, net::RemoteClient, prelude::*};

/// Forwards one client's packets, 40 rounds late, and loses one in twenty. It ends once both ends are silent.
fn proxy(server: SocketAddr, seed: u64) -> Result<SocketAddr> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    socket.set_nonblocking(true)?;
    let address = socket.local_addr()?;
    thread::spawn(move || {
        let (mut random, mut held, mut client, mut heard_at) =
            (Random::new(seed), VecDeque::new(), server, 0);
        for round in 0.. {
            let mut buffer = [0; 2048];
            while let Ok((length, from)) = socket.recv_from(&mut buffer) {
                (client, heard_at) = (if from == server { client } else { from }, round);
                if !random.chance(0.05) {
                    held.push_back((
                        round + 40,
                        if from == server { client } else { server },
                        buffer[..length].to_vec(),
                    ));
                }
            }
            while let Some((_, to, bytes)) = held.pop_front_if(|(due, ..)| *due <= round) {
                _ = socket.send_to(&bytes, to);
            }
            if round > heard_at + 60_000 {
                break;
            }
            thread::sleep(Duration::from_millis(1));
        }
    });
    Ok(address)
}

fn doom(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_doom"));
    command.arg("--headless").current_dir(home).env("TMPDIR", home).env("XDG_DATA_HOME", home);
    command.env("FUSEE_CONSOLE_TOKEN", "sesame");
    command
}

struct Machine {
    process: Child,
    console: RemoteClient,
}

impl Machine {
    fn start(home: &Path, flags: &[&str]) -> Result<Self> {
        let mut command = doom(home);
        let mut process = command
            .args(flags)
            .arg("--console=127.0.0.1:0")
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()?;
        let mut log = BufReader::new(process.stderr.take().ok_or("no pipe")?).lines().map_while(Result::ok);
        let address = log
            .find_map(|line| Some(line.strip_prefix("remote console on ")?.to_owned()))
            .ok_or("no console")?;
        thread::spawn(move || log.for_each(|line| eprintln!("{line}")));
        Ok(Self { process, console: RemoteClient::connect(&address, "sesame")? })
    }

    fn ask(&mut self, lines: &str) -> Result<json::Value> {
        Ok(json::from_str(&self.console.request(lines)??).unwrap_or_default())
    }

    fn until(&mut self, line: &str, is_done: impl Fn(&json::Value) -> bool) -> Result {
        for _ in 0..200 {
            if is_done(&self.ask(&format!("wait 15; {line}"))?) {
                return Ok(());
            }
        }
        Err(format!("it stays at {}", self.ask(line)?).into())
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn processes_finish_a_map_together_with_a_late_joiner_and_a_restart() -> Result {
    let home = tempfile::tempdir()?;
    let flags =
        ["--map=E1M1", "--skill=1", "--host=127.0.0.1:0", "--set=online.players=2", "--record=1.replay"];
    let mut host = Machine::start(home.path(), &flags)?;
    let invitation = host.ask("online")?["invitation"].as_str().ok_or("no invitation")?.to_owned();
    let (place, code) = invitation.split_once('/').ok_or("no code")?;
    let join = |number: u64| {
        let through = proxy(place.parse()?, number)?;
        Machine::start(
            home.path(),
            &[&format!("--join={through}/{code}"), &format!("--record={number}.replay")],
        )
    };
    let mut second = join(2)?;
    second.ask("press forward; press fire; wait 90; release forward; press left")?;
    let mut late = join(3)?;
    late.until("online", |online| online["player"] == 3 && online["players"] == 3)?;
    late.ask("press back; wait 30; release back")?;

    // It is killed with no goodbye, and its seat has not timed out when it is back.
    drop(second);
    let mut second = join(4)?;
    second.until("online", |online| online["player"] == 2 && online["state"] == "playing")?;
    host.ask("warp x=-360 y=1280 angle=180 player=2; wait 30")?;
    second.ask("wait 60; press use; wait 30; release use")?;
    late.until("status", |status| status["mode"] == "tally")?;
    late.ask("wait 40; press use")?;
    let mut machines = [second, late, host];
    for machine in &mut machines {
        machine.until("status", |status| {
            status["map"] == "E1M2" && status["players"].as_array().is_some_and(|all| all.len() == 3)
        })?;
    }
    let tick = machines[2].ask("wait 30; online")?["confirmed"].as_u64().ok_or("no tick")?;
    for machine in &mut machines {
        machine.until("online", |online| online["confirmed"].as_u64() > Some(tick))?;
        assert_eq!(machine.ask("online")?["desyncs"], 0);
        machine.ask("quit")?;
        assert!(machine.process.wait()?.success());
    }
    let hashes = [1, 3, 4].map(|number| {
        let replayed =
            doom(home.path()).args([format!("--replay={number}.replay"), format!("--ticks={tick}")]).output();
        String::from_utf8(replayed.unwrap().stdout).unwrap()
    });
    assert!(
        hashes[0].starts_with(&format!("tick={tick} ")) && hashes.iter().all(|hash| *hash == hashes[0]),
        "{hashes:?}"
    );
    Ok(())
}
