//! A [`Relay`] on a UDP port, served by one thread.

use std::{
    collections::BTreeMap,
    net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs, UdpSocket},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread::JoinHandle,
    time::Duration,
};

use fusee_base::{Context, Result};
use time::OffsetDateTime;
use tokio::{
    io::{AsyncWrite, AsyncWriteExt},
    sync::{Notify, mpsc},
    time::{sleep, timeout},
};
use wtransport::{
    Identity,
    endpoint::IncomingSessionFuture,
    quinn::{
        Endpoint, Incoming, ServerConfig, VarInt,
        crypto::rustls::{HandshakeData, QuicServerConfig},
    },
    tls::server::build_default_tls_config,
};

use super::{
    Internet, Network, Packet,
    quic::{self, Connection, Receiving},
    socket,
};
use crate::{
    address::Address,
    relay::{ConnectionId, Figures, Limits, Output, Relay},
    wire::SNAPSHOT_LIMIT,
};

const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
/// How long a closing connection waits for its last message to get through.
const LINGER: Duration = Duration::from_millis(1500);
/// The most bytes that wait for one connection that does not read, and for all of them.
const BACKLOG_LIMIT: usize = SNAPSHOT_LIMIT + (1 << 20);
const TOTAL_BACKLOG_LIMIT: usize = 256 << 20;
/// With more handshakes than this under way, a newcomer must first prove its address, which costs the relay nothing.
const FEW_HANDSHAKES: usize = 32;
/// Browsers take a pinned certificate only if it lasts at most two weeks. It starts early, since clocks differ.
const VALIDITY: [time::Duration; 2] = [time::Duration::days(1), time::Duration::hours(13 * 24 - 1)];

/// A running relay. Dropping it ends its matches.
pub struct Server {
    address: Address,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

struct Shared {
    hub: Mutex<Hub>,
    backlog: AtomicUsize,
    handshakes: AtomicUsize,
    /// Tells the clock that a match may have opened.
    wake: Notify,
    stop: Notify,
}

struct Hub {
    relay: Relay,
    writers: BTreeMap<ConnectionId, Writer>,
}

struct Writer {
    connection: Arc<Connection>,
    stream: mpsc::UnboundedSender<Vec<u8>>,
    backlog: Arc<AtomicUsize>,
}

impl Server {
    /// How long after its start a relay can still be reached. Its certificate runs out a day later.
    pub const LIFETIME: Duration = Duration::from_secs(12 * 24 * 60 * 60);

    /// Listens at `HOST:PORT`, with a new certificate. Port 0 takes any free one.
    pub fn start(place: &str, limits: Limits) -> Result<Self> {
        Address::check_place(place).about(place)?;
        let wanted = place.to_socket_addrs().about(place)?.min_by_key(SocketAddr::is_ipv6);
        let socket =
            UdpSocket::bind(wanted.ok_or("the name has no address").about(place)?).map_err(|error| {
                format!(
                    "cannot listen at {place} ({error}); choose another port, or an address of this machine"
                )
            })?;
        let mut reached_at = socket.local_addr()?;
        if reached_at.ip().is_unspecified() {
            reached_at.set_ip(outward_address());
        }
        let today = OffsetDateTime::now_utc();
        let identity = Identity::self_signed_builder()
            .subject_alt_names(["fusee"])
            .validity_period(today - VALIDITY[0], today + VALIDITY[1])
            .build()?;
        let certificate = *identity.certificate_chain().as_slice()[0].hash().as_ref();
        let mut tls = build_default_tls_config(identity);
        tls.alpn_protocols.push(quic::PROTOCOL.into());
        let mut config = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
        config.transport_config(quic::transport());
        let runtime = quic::runtime()?;
        let endpoint = runtime.block_on(async { socket::endpoint(socket, Some(config)) })?;

        let relay = Relay::new(limits)?;
        let address = Address { place: reached_at.to_string(), certificate, secret: relay.key() };
        let shared = Arc::new(Shared {
            hub: Mutex::new(Hub { relay, writers: BTreeMap::new() }),
            backlog: AtomicUsize::new(0),
            handshakes: AtomicUsize::new(0),
            wake: Notify::new(),
            stop: Notify::new(),
        });
        let own = shared.clone();
        let serve = move || runtime.block_on(serve(&endpoint, &own, limits));
        let thread = std::thread::Builder::new().name("relay".into()).spawn(serve)?;
        Ok(Self { address, shared, thread: Some(thread) })
    }

    /// What opens a match here.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// The relay's counts so far.
    pub fn figures(&self) -> Figures {
        self.shared.hub().relay.figures()
    }

    /// Refuses new matches from now on. Those under way go on, and can still be joined.
    pub fn drain(&self) {
        self.shared.hub().relay.is_draining = true;
    }

    /// Whether its thread is running.
    pub fn is_alive(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.is_finished())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.shared.stop.notify_one();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// The address from which this machine reaches others. Connecting a UDP socket only looks up the route.
fn outward_address() -> IpAddr {
    let look_up = || {
        let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
        socket.connect((Ipv4Addr::new(192, 0, 2, 1), 9))?;
        socket.local_addr()
    };
    look_up().map_or(Ipv4Addr::LOCALHOST.into(), |own| own.ip())
}

impl Shared {
    fn hub(&self) -> MutexGuard<'_, Hub> {
        self.hub.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets the relay act, and sends what it then has to say.
    fn with_relay<T>(&self, act: impl FnOnce(&mut Relay) -> T) -> T {
        let Hub { relay, writers } = &mut *self.hub();
        let result = act(relay);
        for (id, output) in relay.outputs.drain(..) {
            let Some(writer) = writers.get(&id) else { continue };
            match output {
                Output::Packet(Packet::Datagram(bytes)) => writer.connection.send_datagram(bytes),
                Output::Packet(Packet::Stream(bytes)) => {
                    let own = writer.backlog.fetch_add(bytes.len(), Relaxed);
                    let all = self.backlog.fetch_add(bytes.len(), Relaxed);
                    _ = writer.stream.send(bytes);
                    if own > if all > TOTAL_BACKLOG_LIMIT { 64 << 10 } else { BACKLOG_LIMIT } {
                        writer.connection.quic.close(VarInt::from_u32(1), b"too slow");
                    }
                }
                Output::Close => drop(writers.remove(&id)),
            }
        }
        result
    }
}

async fn serve(endpoint: &Endpoint, shared: &Arc<Shared>, limits: Limits) {
    let keep_time = async {
        loop {
            let next = shared.with_relay(|relay| relay.update(Internet.now()));
            let wait = Duration::from_secs_f64((next - Internet.now()).max(0.0));
            _ = timeout(wait, shared.wake.notified()).await;
        }
    };
    let accept = async {
        while let Some(incoming) = endpoint.accept().await {
            if shared.handshakes.load(Relaxed) > FEW_HANDSHAKES && !incoming.remote_address_validated() {
                _ = incoming.retry();
            } else if endpoint.open_connections() >= limits.connections {
                incoming.refuse();
            } else {
                tokio::spawn(serve_one(incoming, shared.clone()));
            }
        }
    };
    tokio::select! { () = keep_time => {}, () = accept => {}, () = shared.stop.notified() => {} }
    shared.with_relay(|relay| relay.end_all("the host has ended the match"));
    let all_have_gone = async {
        while Arc::strong_count(shared) > 2 + shared.handshakes.load(Relaxed) {
            sleep(Duration::from_millis(2)).await;
        }
    };
    _ = timeout(LINGER, all_have_gone).await;
}

async fn open(incoming: Incoming) -> Option<(Connection, Box<dyn AsyncWrite + Send + Unpin>, Receiving)> {
    let mut connecting = incoming.accept().ok()?;
    let hello = connecting.handshake_data().await.ok()?.downcast::<HandshakeData>().ok()?;
    if hello.protocol.as_deref() == Some(quic::PROTOCOL) {
        let quic = connecting.await.ok()?;
        let (sending, receiving) = quic.accept_bi().await.ok()?;
        return Some((Connection { quic, web: None }, Box::new(sending), Box::new(receiving)));
    }
    let session = IncomingSessionFuture::with_quic_connecting(connecting).await.ok()?.accept().await.ok()?;
    let (sending, receiving) = session.accept_bi().await.ok()?;
    let connection = Connection { quic: session.quic_connection().clone(), web: Some(session) };
    Some((connection, Box::new(sending), Box::new(receiving)))
}

async fn serve_one(incoming: Incoming, shared: Arc<Shared>) {
    shared.handshakes.fetch_add(1, Relaxed);
    let opened = timeout(HANDSHAKE_LIMIT, open(incoming)).await;
    shared.handshakes.fetch_sub(1, Relaxed);
    let Ok(Some((connection, mut sending, receiving))) = opened else { return };

    let connection = Arc::new(connection);
    let ((stream, mut outgoing), backlog) = (mpsc::unbounded_channel(), Arc::new(AtomicUsize::new(0)));
    let id = shared.hub().relay.connect(Internet.now());
    shared
        .hub()
        .writers
        .insert(id, Writer { connection: connection.clone(), stream, backlog: backlog.clone() });
    let write = async {
        while let Some(bytes) = outgoing.recv().await {
            if sending.write_all(&bytes).await.is_err() {
                return;
            }
            backlog.fetch_sub(bytes.len(), Relaxed);
            shared.backlog.fetch_sub(bytes.len(), Relaxed);
        }
        // The member closes the connection once it has read to the end.
        _ = timeout(LINGER, async { (sending.shutdown().await, connection.quic.closed().await) }).await;
    };
    let read = async {
        let (mut reader, mut is_first) = (quic::Reader::new(&connection, receiving), true);
        while let Ok(packet) = reader.next().await {
            shared.with_relay(|relay| relay.receive(id, &packet, Internet.now()));
            if std::mem::take(&mut is_first) {
                shared.wake.notify_one();
            }
            // One busy connection must not keep the others, or the clock, from their turn.
            tokio::task::consume_budget().await;
        }
    };
    tokio::select! { () = write => {}, () = read => {} }
    connection.quic.close(VarInt::from_u32(0), b"");
    shared.hub().writers.remove(&id);
    shared.with_relay(|relay| relay.disconnect(id));
    shared.backlog.fetch_sub(backlog.load(Relaxed), Relaxed);
}
