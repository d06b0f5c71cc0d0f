//! A member's end of a QUIC connection. `browser.rs` has the same for a web page.

use std::{
    net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket},
    sync::{Arc, LazyLock, OnceLock, mpsc as blocking},
    time::Duration,
};

use tokio::{runtime::Handle, sync::mpsc, time::timeout};
use wtransport::{
    quinn::{self, VarInt, crypto::rustls::QuicClientConfig},
    tls::{
        Sha256Digest,
        client::{ServerHashVerification, build_default_tls_config},
        rustls::RootCertStore,
    },
};

use super::{
    Link, Packet,
    quic::{self, Connection},
    socket,
};
use crate::address::Address;

/// How long a closing link waits for its last message to get through.
const LINGER: Duration = Duration::from_millis(400);
/// The bytes of an IPv4 header and a UDP header.
const HEADERS: u64 = 28;

/// One thread serves all links of the process.
static RUNTIME: LazyLock<Result<Handle, String>> = LazyLock::new(|| {
    let runtime = quic::runtime().map_err(|error| error.to_string())?;
    let handle = runtime.handle().clone();
    let thread = std::thread::Builder::new().name("online".into());
    thread
        .spawn(move || runtime.block_on(std::future::pending::<()>()))
        .map_err(|error| error.to_string())?;
    Ok(handle)
});

type Incoming = Result<Packet, String>;

pub struct Client {
    connection: Arc<OnceLock<Connection>>,
    stream: Option<mpsc::UnboundedSender<Vec<u8>>>,
    incoming: mpsc::Receiver<Incoming>,
    /// Closes when the task has ended.
    ended: blocking::Receiver<()>,
}

impl Client {
    pub fn connect(address: &Address) -> Self {
        let ((stream, outgoing), (arrivals, incoming)) = (mpsc::unbounded_channel(), mpsc::channel(4096));
        let (connection, (alive, ended)) = (Arc::new(OnceLock::new()), blocking::channel());
        match &*RUNTIME {
            Ok(runtime) => {
                let (address, connection) = (address.clone(), connection.clone());
                runtime.spawn(async move {
                    let outcome = run(&address, &connection, outgoing, &arrivals).await;
                    drop(alive);
                    if let Err(reason) = outcome {
                        _ = arrivals.send(Err(reason)).await;
                    }
                });
            }
            Err(reason) => _ = arrivals.try_send(Err(reason.clone())),
        }
        Self { connection, stream: Some(stream), incoming, ended }
    }
}

async fn run(
    address: &Address,
    slot: &OnceLock<Connection>,
    mut outgoing: mpsc::UnboundedReceiver<Vec<u8>>,
    arrivals: &mpsc::Sender<Incoming>,
) -> Result<(), String> {
    let quic = open(address).await?;
    let connection = slot.get_or_init(|| Connection { quic, web: None });
    let (mut sending, receiving) = connection.quic.open_bi().await.map_err(|error| error.to_string())?;
    let write = async {
        while let Some(bytes) = outgoing.recv().await {
            if sending.write_all(&bytes).await.is_err() {
                // The reader ends the connection, once it has what the relay said last.
                std::future::pending::<()>().await;
            }
        }
        _ = sending.finish();
        _ = timeout(LINGER, sending.stopped()).await;
    };
    let read = async {
        let mut reader = quic::Reader::new(connection, Box::new(receiving));
        loop {
            match reader.next().await {
                Ok(packet) => _ = arrivals.send(Ok(packet)).await,
                Err(reason) => return reason,
            }
        }
    };
    let outcome = tokio::select! { () = write => Ok(()), reason = read => Err(reason) };
    connection.quic.close(VarInt::from_u32(0), b"");
    // The connection's own task needs a turn to send that.
    tokio::time::sleep(Duration::from_millis(1)).await;
    outcome
}

async fn open(address: &Address) -> Result<quinn::Connection, String> {
    let found = tokio::net::lookup_host(&address.place).await;
    let found = found.map_err(|error| format!("the host's name is not known ({error})"))?;
    let remote = found.min_by_key(SocketAddr::is_ipv6).ok_or("the host's name has no address")?;
    let own: SocketAddr =
        if remote.is_ipv4() { (Ipv4Addr::UNSPECIFIED, 0).into() } else { (Ipv6Addr::UNSPECIFIED, 0).into() };
    let pinned = Arc::new(ServerHashVerification::new([Sha256Digest::new(address.certificate)]));
    let mut tls = build_default_tls_config(Arc::new(RootCertStore::empty()), Some(pinned));
    tls.alpn_protocols = vec![quic::PROTOCOL.into()];
    let tls = QuicClientConfig::try_from(tls).map_err(|error| error.to_string())?;
    let mut config = quinn::ClientConfig::new(Arc::new(tls));
    config.transport_config(quic::transport());
    let endpoint = UdpSocket::bind(own).and_then(|socket| socket::endpoint(socket, None));
    let endpoint = endpoint.map_err(|error| format!("no socket can be opened ({error})"))?;
    let connecting = endpoint.connect_with(config, remote, "fusee").map_err(|error| error.to_string())?;
    connecting.await.map_err(|error| match error.to_string() {
        cause if cause.contains("timed out") => "nothing answers; check the address, and that its UDP port is open".into(),
        cause if cause.contains("certificate") => {
            format!("it is not the host that the code names ({cause}); ask for a new one, and check this machine's date")
        }
        cause => cause,
    })
}

impl Link for Client {
    fn send(&mut self, packet: Packet) {
        match (packet, &self.stream, self.connection.get()) {
            (Packet::Stream(bytes), Some(stream), _) => _ = stream.send(bytes),
            (Packet::Datagram(bytes), _, Some(connection)) => connection.send_datagram(bytes),
            _ => {}
        }
    }

    fn receive(&mut self) -> Result<Option<Packet>, String> {
        match self.incoming.try_recv() {
            Ok(arrival) => arrival.map(Some),
            Err(mpsc::error::TryRecvError::Empty) => Ok(None),
            Err(mpsc::error::TryRecvError::Disconnected) => Err("the connection was lost".into()),
        }
    }

    fn traffic(&self) -> Option<[u64; 2]> {
        let stats = self.connection.get()?.quic.stats();
        Some([stats.udp_tx, stats.udp_rx].map(|way| way.bytes + HEADERS * way.datagrams))
    }
}

impl Drop for Client {
    // The process may end next, and the relay should hear that this member has left and not dropped.
    fn drop(&mut self) {
        self.stream = None;
        self.incoming.close();
        if self.connection.get().is_some() {
            _ = self.ended.recv_timeout(LINGER);
        }
    }
}
