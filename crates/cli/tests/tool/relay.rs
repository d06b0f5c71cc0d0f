//! `fusee relay`, with real games on loopback and a stand-in for the Agones sidecar.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use fusee::{json, prelude::*};

use crate::tool;

#[derive(Serialize, Deserialize)]
struct Counter(u32);

impl Application for Counter {
    fn new(setup: &mut Setup<Self>) -> Result<Self> {
        setup.command("add", "", |game, _, ()| game.0 += 1).open_to_players();
        Ok(Self(0))
    }
}

struct Relay {
    process: Child,
    address: String,
}

impl Relay {
    fn run(command: &mut Command) -> Result<Self> {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let address =
            BufReader::new(process.stdout.take().ok_or("no pipe")?).lines().next().ok_or("no address")??;
        Ok(Self { process, address })
    }

    /// Asks it to stop, and waits until it says that it drains.
    #[cfg(unix)]
    fn drain(&mut self) -> Result {
        Command::new("sh").args(["-c", &format!("kill {}", self.process.id())]).status()?;
        self.log_line("the relay takes no new matches").map(drop)
    }

    fn log_line(&mut self, start: &str) -> Result<String> {
        let lines = BufReader::new(self.process.stderr.as_mut().ok_or("no pipe")?).lines();
        Ok(lines
            .map_while(Result::ok)
            .find_map(|line| Some(line.strip_prefix(start)?.to_owned()))
            .ok_or("no such line")?)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn enter(flag: &str, address: &str) -> Result<Harness<Counter>> {
    Harness::new(Config::new("Counter").set("online.seats", 8).arguments([format!("--{flag}={address}")]))
}

fn invitation_of(game: &mut Harness<Counter>) -> Result<String> {
    Ok(json::from_str::<json::Value>(&game.run("online")?)?["invitation"].as_str().ok_or("none")?.to_owned())
}

fn until_all_count(games: &mut [&mut Harness<Counter>], count: u32) -> Result {
    for _ in 0..3000 {
        games.iter_mut().try_for_each(|game| game.tick())?;
        if games
            .iter()
            .all(|game| game.state().0 == count && game.runner().players().iter().len() == games.len())
        {
            return Ok(());
        }
        thread::sleep(Duration::from_millis(10));
    }
    Err(format!("they do not come to {count}").into())
}

#[test]
fn a_relay_keeps_to_its_limits_outlasts_the_first_player_and_reports_its_figures() -> Result {
    let mut relay = Relay::run(tool(&std::env::temp_dir()).args([
        "relay",
        "--listen=127.0.0.1:0",
        "--matches=1",
        "--members=2",
        "--metrics=127.0.0.1:0",
    ]))?;
    let metrics = relay.log_line("metrics on ")?;
    let mut first = enter("host-at", &relay.address)?;
    let invitation = invitation_of(&mut first)?;
    let mut second = enter("join", &invitation)?;
    second.run("add")?;
    until_all_count(&mut [&mut first, &mut second], 1)?;
    for (flag, address, expected) in
        [("host-at", &relay.address, "no more matches"), ("watch", &invitation, "limit")]
    {
        assert!(enter(flag, address).is_err_and(|error| error.to_string().contains(expected)), "{flag}");
    }

    drop(first);
    until_all_count(&mut [&mut second], 1)?;
    let mut third = enter("join", &invitation)?;
    third.run("add")?;
    until_all_count(&mut [&mut second, &mut third], 2)?;
    let response = minreq::get(metrics).send()?;
    let text = response.as_str()?;
    for line in ["fusee_relay_matches 1", "fusee_relay_members 2", "fusee_relay_refused_total 2"] {
        assert!(text.lines().any(|own| own == line), "{text}");
    }
    assert!(
        text.contains("# TYPE fusee_relay_tick_lateness_seconds histogram") && text.contains("le=\"+Inf\"")
    );
    Ok(())
}

#[cfg(unix)]
#[test]
fn under_agones_it_publishes_its_address_is_allocated_while_busy_and_drains_before_it_stops() -> Result {
    let sidecar = tiny_http::Server::http("127.0.0.1:0").map_err(|error| error.to_string())?;
    let port = sidecar.server_addr().to_ip().ok_or("no port")?.port();
    let (sender, calls) = mpsc::channel();
    thread::spawn(move || {
        for mut request in sidecar.incoming_requests() {
            let (call, body) = (
                format!("{} {}", request.method(), request.url()),
                std::io::read_to_string(request.as_reader()),
            );
            let status = json::json!({ "status": { "state": "Ready", "address": "node.example", "ports": [{ "name": "default", "port": 7654 }] } });
            let reply = if call == "GET /gameserver" { status.to_string() } else { "{}".into() };
            _ = sender.send((call, body.unwrap_or_default()));
            _ = request.respond(tiny_http::Response::from_string(reply));
        }
    });
    let next_change = || {
        let mut calls = std::iter::from_fn(|| calls.recv_timeout(Duration::from_secs(30)).ok()).take(60);
        calls.find(|(call, _)| call != "POST /health" && call != "GET /gameserver").unwrap_or_default()
    };
    let free = std::net::UdpSocket::bind("127.0.0.1:0")?.local_addr()?.to_string();
    let mut command = tool(&std::env::temp_dir());
    command.args(["relay", "--listen", &free]).env("AGONES_SDK_HTTP_PORT", port.to_string());
    let mut relay = Relay::run(&mut command)?;
    assert_eq!(calls.recv()?, ("POST /health".into(), "{}".into()));
    assert!(relay.address.starts_with("node.example:7654/"));
    let (call, body) = next_change();
    assert_eq!(call, "PUT /metadata/annotation");
    assert_eq!(
        json::from_str::<json::Value>(&body)?,
        json::json!({ "key": "address", "value": relay.address })
    );
    assert_eq!(next_change().0, "POST /ready");

    // As with a forwarded port, the address stays valid when its first part is changed.
    let address = relay.address.replace("node.example:7654", &free);
    let mut first = enter("host-at", &address)?;
    assert_eq!(next_change().0, "POST /allocate");
    relay.drain()?;
    assert!(enter("host-at", &address).is_err_and(|error| error.to_string().contains("no more matches")));
    let mut second = enter("join", &invitation_of(&mut first)?)?;
    second.run("add")?;
    until_all_count(&mut [&mut first, &mut second], 1)?;
    drop((first, second));
    assert_eq!(next_change().0, "POST /shutdown");
    assert!(relay.process.wait()?.success());
    Ok(())
}
