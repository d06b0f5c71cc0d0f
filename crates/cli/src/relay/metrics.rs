//! A relay's figures, in the text format of Prometheus.

use std::sync::Arc;

use fusee::{
    Result,
    online::{Figures, Server},
};
use tiny_http::{Header, Response};

/// Serves `/metrics` until it is dropped.
pub struct Metrics(Arc<tiny_http::Server>);

impl Metrics {
    pub fn serve(place: &str, relay: &Arc<Server>) -> Result<Self> {
        let http = tiny_http::Server::http(place)
            .map_err(|error| format!("--metrics {place}: cannot listen ({error})"))?;
        eprintln!("metrics on http://{}/metrics", http.server_addr());
        let (http, relay) = (Arc::new(http), Arc::downgrade(relay));
        let own = http.clone();
        let kind: Header = "Content-Type: text/plain; version=0.0.4".parse().map_err(|()| "a bad header")?;
        std::thread::Builder::new().name("metrics".into()).spawn(move || {
            for request in own.incoming_requests() {
                let figures = relay.upgrade().map(|relay| relay.figures());
                let response = match figures.filter(|_| request.url().split('?').next() == Some("/metrics")) {
                    Some(figures) => Response::from_string(text_of(&figures)).with_header(kind.clone()),
                    None => Response::from_string("see /metrics\n").with_status_code(404),
                };
                _ = request.respond(response);
            }
        })?;
        Ok(Self(http))
    }
}

impl Drop for Metrics {
    fn drop(&mut self) {
        self.0.unblock();
    }
}

fn text_of(figures: &Figures) -> String {
    let head =
        |name, kind, help| format!("# HELP fusee_relay_{name} {help}\n# TYPE fusee_relay_{name} {kind}\n");
    let mut text = String::new();
    for (name, value, help) in [
        ("matches", figures.matches as u64, "Matches that are open."),
        ("members", figures.members as u64, "Players and spectators in them."),
        ("matches_opened_total", figures.matches_opened, "Matches that were opened."),
        ("refused_total", figures.refused, "Connections that were not let into a match."),
        ("expelled_total", figures.expelled, "Connections that were closed for a bad message or a flood."),
        ("inputs_dropped_total", figures.inputs_dropped, "Input messages that were dropped."),
        ("desyncs_total", figures.desyncs, "Times that a member's state differed from its match's."),
        ("received_bytes_total", figures.received_bytes, "Bytes of messages received."),
        ("sent_bytes_total", figures.sent_bytes, "Bytes of messages sent."),
    ] {
        text += &head(name, if name.ends_with("_total") { "counter" } else { "gauge" }, help);
        text += &format!("fusee_relay_{name} {value}\n");
    }
    let name = "tick_lateness_seconds";
    text += &head(name, "histogram", "How long after it was due each tick was closed.");
    let bounds = Figures::LATENESS.map(|bound| bound.to_string());
    for (bound, count) in bounds.into_iter().zip(figures.ticks_within).chain([("+Inf".into(), figures.ticks)])
    {
        text += &format!("fusee_relay_{name}_bucket{{le=\"{bound}\"}} {count}\n");
    }
    text + &format!(
        "fusee_relay_{name}_sum {}\nfusee_relay_{name}_count {}\n",
        figures.lateness, figures.ticks
    )
}
