//! The REST calls of the Agones SDK, by which a relay is one game server of a fleet.

use std::time::Duration;

use fusee::{
    Context, Result,
    json::{self, Value, json},
    online::{Address, Figures},
};
use minreq::Method;

const PORT: &str = "AGONES_SDK_HTTP_PORT";
/// The sidecar may start after the relay. It is tried so many times, with a pause between.
const TRIES: u32 = 120;
const PAUSE: Duration = Duration::from_millis(250);
const HEALTH_INTERVAL: Duration = Duration::from_secs(1);
/// An allocated relay goes back to the fleet after so long without a match.
const IDLE_LIMIT: Duration = Duration::from_secs(60);

pub struct Agones {
    port: u16,
    /// Both count from the relay's start.
    next_health: Duration,
    idle_since: Duration,
    is_allocated: bool,
}

impl Agones {
    /// Waits for the sidecar, if the environment names one.
    pub fn from_environment() -> Result<Option<Self>> {
        let Ok(port) = std::env::var(PORT) else { return Ok(None) };
        let port = port.trim().parse().map_err(|_| format!("{PORT} is {port:?}, which is no port"))?;
        let agones =
            Self { port, next_health: Duration::ZERO, idle_since: Duration::ZERO, is_allocated: false };
        for _ in 1..TRIES {
            if agones.post("/health").is_ok() {
                break;
            }
            std::thread::sleep(PAUSE);
        }
        agones.post("/health").map(|()| Some(agones))
    }

    /// The node's address and the port that Agones has assigned.
    pub fn public_place(&self) -> Option<String> {
        let status = &self.call(Method::Get, "/gameserver", None).ok()?["status"];
        let (host, port) = (status["address"].as_str()?, status["ports"][0]["port"].as_u64()?);
        let place = if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") };
        Address::check_place(&place).is_ok().then_some(place)
    }

    /// Publishes the address as the annotation `agones.dev/sdk-address`, and offers the relay to the fleet.
    pub fn announce(&self, address: &Address) -> Result {
        let annotation = json!({ "key": "address", "value": address.to_string() });
        self.call(Method::Put, "/metadata/annotation", Some(annotation))?;
        self.post("/ready")
    }

    /// Reports health, and stays allocated while there are matches, so that the fleet is not scaled down under them.
    /// Returns whether Agones is shutting the relay down.
    pub fn follow(&mut self, figures: Figures, time: Duration) -> bool {
        let is_busy = figures.matches > 0;
        if is_busy || !self.is_allocated {
            self.idle_since = time;
        }
        let is_due = time >= self.next_health;
        if is_due {
            self.next_health = time + HEALTH_INTERVAL;
            self.try_post("/health");
        }
        if is_busy && !self.is_allocated {
            self.is_allocated = self.try_post("/allocate");
        } else if is_due && time > self.idle_since + IDLE_LIMIT {
            self.is_allocated = !self.try_post("/ready");
            self.idle_since = time;
        }
        let Some(Ok(server)) = is_due.then(|| self.call(Method::Get, "/gameserver", None)) else {
            return false;
        };
        self.is_allocated |= server["status"]["state"] == "Allocated";
        server["status"]["state"] == "Shutdown"
    }

    pub fn shut_down(self) -> Result {
        self.post("/shutdown")
    }

    /// A sidecar that fails must not end the matches.
    fn try_post(&self, path: &str) -> bool {
        self.post(path).inspect_err(|error| eprintln!("warning: {error}")).is_ok()
    }

    fn post(&self, path: &str) -> Result {
        self.call(Method::Post, path, Some(json!({}))).map(drop)
    }

    fn call(&self, method: Method, path: &str, body: Option<Value>) -> Result<Value> {
        let mut request =
            minreq::Request::new(method, format!("http://127.0.0.1:{}{path}", self.port)).with_timeout(2);
        if let Some(body) = body {
            request = request.with_header("Content-Type", "application/json").with_body(body.to_string());
        }
        let what = || format!("the Agones sidecar on port {}, {path}", self.port);
        let response = request.send().about(what())?;
        if response.status_code != 200 {
            return Err(format!("{}: it answers with status {}", what(), response.status_code).into());
        }
        Ok(json::from_slice(response.as_bytes()).unwrap_or_default())
    }
}
