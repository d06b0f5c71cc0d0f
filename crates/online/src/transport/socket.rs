//! The UDP socket under a QUIC endpoint.

use std::{
    io::{self, IoSliceMut},
    net::{SocketAddr, UdpSocket},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use tokio::io::ReadBuf;
use wtransport::quinn::{
    AsyncUdpSocket, Endpoint, Runtime, ServerConfig, TokioRuntime, UdpPoller,
    udp::{RecvMeta, Transmit},
};

/// It must be called within the runtime.
pub fn endpoint(socket: UdpSocket, server: Option<ServerConfig>) -> io::Result<Endpoint> {
    let socket = match TokioRuntime.wrap_udp_socket(socket.try_clone()?) {
        Ok(socket) => socket,
        // Wine refuses options that quinn's own socket insists on.
        Err(_) => Arc::new(Plain::new(socket)?),
    };
    Endpoint::new_with_abstract_socket(Default::default(), server, socket, Arc::new(TokioRuntime))
}

/// A socket with no options, which sends and receives one datagram at a time.
#[derive(Debug)]
struct Plain {
    sending: UdpSocket,
    receiving: tokio::net::UdpSocket,
}

impl Plain {
    fn new(socket: UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        let sending = socket.try_clone()?;
        sending.set_nonblocking(true)?;
        Ok(Self { sending, receiving: socket.try_into()? })
    }
}

impl AsyncUdpSocket for Plain {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(NeverWaits)
    }

    // A datagram that cannot be sent counts as lost, since an error would end the endpoint.
    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        _ = self.sending.send_to(transmit.contents, transmit.destination);
        Ok(())
    }

    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut],
        meta: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let mut buffer = ReadBuf::new(&mut buffers[0]);
        let addr = ready!(self.receiving.poll_recv_from(context, &mut buffer))?;
        let len = buffer.filled().len();
        meta[0] = RecvMeta { addr, len, stride: len, ..RecvMeta::default() };
        Poll::Ready(Ok(1))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.sending.local_addr()
    }
}

#[derive(Debug)]
struct NeverWaits;

impl UdpPoller for NeverWaits {
    fn poll_writable(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
