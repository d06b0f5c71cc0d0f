//! Chromium, driven by its DevTools protocol over a pipe, on a page that is served on loopback.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    path::{Path, PathBuf},
    process::Stdio,
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{Running, Sandbox};
use crate::shell::{Result, ensure};

pub const WEBGPU: &str =
    "--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader";
const USUAL: &str = "--headless --no-sandbox --remote-debugging-pipe --disable-background-networking --no-first-run --window-size=800,600";
const TIMEOUT: Duration = Duration::from_secs(180);

pub struct Browser {
    process: Running,
    messages: Receiver<Value>,
    /// The messages that have arrived and were not asked for yet.
    events: Vec<Value>,
    session: Value,
    calls: u64,
    address: String,
}

impl Browser {
    pub fn open(sandbox: &Sandbox, folder: &Path, flags: &str) -> Result<Self> {
        let mut command = sandbox.command("sh", &sandbox.folder);
        // The protocol comes in on descriptor 3, and goes out on 4.
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"]);
        let server = TcpListener::bind("127.0.0.1:0")?;
        let profile = sandbox.folder.join(format!("chromium {}", server.local_addr()?.port()));
        command
            .args(USUAL.split(' ').chain(flags.split_whitespace()))
            .arg(format!("--user-data-dir={}", profile.display()));
        let mut process = Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
        let (sender, messages) = mpsc::channel();
        let pipe = BufReader::new(process.0.stdout.take().ok_or("no pipe")?);
        let mut replies = pipe.split(0).map_while(|reply| serde_json::from_slice(&reply.ok()?).ok());
        thread::spawn(move || replies.try_for_each(|reply| sender.send(reply)));
        let (address, folder) = (format!("http://{}/index.html", server.local_addr()?), folder.to_owned());
        thread::spawn(move || server.incoming().flatten().for_each(|client| serve(client, folder.clone())));

        let mut browser =
            Self { process, messages, events: Vec::new(), session: Value::Null, calls: 0, address };
        let page = browser.call("Target.createTarget", json!({ "url": "about:blank" }))?;
        browser.session = browser.call("Target.attachToTarget", json!({ "targetId": page["targetId"], "flatten": true }))?["sessionId"].take();
        browser.call("Runtime.enable", json!({}))?;
        browser.call("WebAudio.enable", json!({}))?;
        browser.load()?;
        Ok(browser)
    }

    pub fn load(&mut self) -> Result {
        self.events.clear();
        self.call("Page.navigate", json!({ "url": self.address })).map(drop)
    }

    /// Waits for the next line of the game's output that begins with `start`.
    pub fn line(&mut self, start: &str) -> Result<String> {
        let text =
            |event: &Value| event["params"]["args"][1]["value"].as_str().unwrap_or_default().to_owned();
        let starts = [start, "error", "panicked"];
        let line = text(&self.take(|event| starts.iter().any(|start| text(event).starts_with(start)))?);
        if line.starts_with(start) { Ok(line) } else { Err(line.into()) }
    }

    /// Whether the page has started any sound.
    pub fn plays_sound(&self) -> bool {
        self.events.iter().any(|event| event["params"]["context"]["contextState"] == "running")
    }

    /// Presses or releases a key. `code` is as in a `KeyboardEvent`.
    pub fn key(&mut self, code: &str, is_down: bool) -> Result {
        let kind = if is_down { "keyDown" } else { "keyUp" };
        self.call("Input.dispatchKeyEvent", json!({ "type": kind, "code": code, "key": code })).map(drop)
    }

    pub fn evaluate(&mut self, expression: &str) -> Result<Value> {
        Ok(self.call("Runtime.evaluate", json!({ "expression": expression }))?["result"]["value"].take())
    }

    /// Saves a screenshot, and returns the size of the PNG.
    pub fn screenshot(&mut self, file: &Path) -> Result<usize> {
        let png = BASE64_STANDARD
            .decode(self.call("Page.captureScreenshot", json!({}))?["data"].as_str().unwrap_or_default())?;
        fs::write(file, &png)?;
        Ok(png.len())
    }

    fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.calls += 1;
        let (id, mut message) = (self.calls, json!({ "id": self.calls, "method": method, "params": params }));
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        self.process.0.stdin.as_mut().ok_or("no pipe")?.write_all(format!("{message}\0").as_bytes())?;
        let mut reply = self.take(|reply| reply["id"] == id)?;
        ensure(reply["error"].is_null(), format!("{method}: {}", reply["error"]))?;
        Ok(reply["result"].take())
    }

    fn take(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Result<Value> {
        loop {
            if let Some(index) = self.events.iter().position(&is_wanted) {
                return Ok(self.events.remove(index));
            }
            let latest = &self.events[self.events.len().saturating_sub(5)..];
            let silence = |_| format!("Chromium fell silent after {}", Value::from(latest));
            let message = self.messages.recv_timeout(TIMEOUT).map_err(silence)?;
            self.events.push(message);
        }
    }
}

/// Answers one HTTP request on a thread of its own, since a browser also opens connections that it never
/// uses.
fn serve(mut client: TcpStream, folder: PathBuf) {
    thread::spawn(move || {
        let head: Vec<_> = BufReader::new(&client)
            .lines()
            .map_while(|line| line.ok().filter(|line| !line.is_empty()))
            .collect();
        let url = head.first()?.split(' ').nth(1)?;
        let path = url.split('?').next()?.strip_prefix('/')?;
        if path.contains("..") || path.starts_with('/') {
            return None;
        }
        let (body, kind) =
            (fs::read(folder.join(path)).ok()?, if path.ends_with(".js") { "javascript" } else { "html" });
        write!(client, "HTTP/1.0 200 OK\r\nContent-Type: text/{kind}\r\n\r\n")
            .and_then(|()| client.write_all(&body))
            .ok()
    });
}
