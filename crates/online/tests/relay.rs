//! The relay against members that do not keep to the protocol.

use fusee_math::Random;
use fusee_online::{
    Address, Limits, Link, Network, Packet, Server, Simulated,
    channel::Channel,
    wire::{Chunk, Down, Hello, Opening, Secret, Up, VERSION},
};
use wtransport::{ClientConfig, Endpoint};

/// A member that sends whatever it is told to.
struct Raw {
    network: Simulated,
    link: Box<dyn Link>,
    channel: Channel<Down>,
    heard: Vec<Down>,
}

impl Raw {
    fn new(network: &Simulated, secret: Secret, opening: Option<Opening>) -> Self {
        let (link, channel) = (network.connect(&network.address()), Channel::new(1 << 20));
        let mut raw = Self { network: network.clone(), link, channel, heard: Vec::new() };
        let hello =
            Hello { secret, opening, identity: Vec::new(), name: String::new(), watches: false, token: None };
        raw.send(Up::Hello(VERSION, Box::new(hello)));
        raw
    }

    fn send(&mut self, message: Up) {
        self.channel.post_on_stream(&message);
        self.exchange();
    }

    fn exchange(&mut self) {
        self.channel.flush(self.network.now(), |packet| self.link.send(packet));
        while let Ok(Some(packet)) = self.link.receive() {
            self.channel.receive(&packet, &mut self.heard).unwrap();
        }
    }

    fn ticks(&self) -> usize {
        self.heard.iter().filter(|message| matches!(message, Down::Tick(_))).count()
    }

    fn inputs(&self) -> Vec<(u8, Vec<u8>)> {
        self.heard
            .iter()
            .flat_map(|it| if let Down::Tick(inputs) = it { inputs.clone() } else { Vec::new() })
            .collect()
    }

    fn ending(&self) -> &str {
        self.heard
            .iter()
            .find_map(|it| if let Down::End(reason) = it { Some(&**reason) } else { None })
            .unwrap_or("")
    }
}

fn wait(ticks: u32, members: &mut [&mut Raw]) {
    for _ in 0..ticks {
        members[0].network.advance(1.0 / 60.0);
        members.iter_mut().for_each(|member| member.exchange());
    }
}

/// An honest first player, and a second who is let in.
fn pair() -> (Raw, Raw) {
    let network = Simulated::new().unwrap();
    let opening = Opening { tick: 0, tick_rate: 60, least: 1, most: 4 };
    let mut first = Raw::new(&network, network.address().secret, Some(opening));
    let Some(Down::Welcome(welcome)) = first.heard.first() else { panic!("{:?}", first.heard) };
    let mut second = Raw::new(&network, welcome.secret, None);
    wait(2, &mut [&mut first, &mut second]);
    first.send(Up::Chunk(Chunk { transfer: 1, bytes: vec![1], is_last: true }));
    second.send(Up::Ready);
    (first, second)
}

#[test]
fn input_for_the_far_future_or_too_large_is_dropped_and_late_input_is_not() {
    let (mut first, mut second) = pair();
    for (tick, bytes) in
        [(u64::MAX, vec![1]), (500, vec![2]), (0, vec![3; 2000]), (0, vec![4]), (30, vec![5])]
    {
        second.send(Up::Input { tick, bytes });
    }
    wait(10, &mut [&mut first, &mut second]);
    assert_eq!(first.inputs(), [(2, vec![4])]);
    wait(600, &mut [&mut first, &mut second]);
    assert_eq!(first.inputs(), [(2, vec![4]), (2, vec![5])]);
}

#[test]
fn a_flood_or_a_bad_message_expels_its_sender_and_the_match_goes_on() {
    type Misdeed = fn(&mut Raw);
    let misdeeds: [(Misdeed, &str); 4] = [
        (|raw| (0..20_000).for_each(|_| raw.send(Up::Input { tick: 0, bytes: vec![0] })), "limit"),
        (
            |raw| {
                (0..100).for_each(|_| {
                    raw.send(Up::Chunk(Chunk { transfer: 1, bytes: vec![0; 8000], is_last: false }))
                })
            },
            "limit",
        ),
        (|raw| raw.link.send(Packet::Stream(vec![0xff; 4])), "bad message"),
        (|raw| raw.link.send(Packet::Datagram(vec![0, 0, 0, 99])), "bad message"),
    ];
    for (misdeed, expected) in misdeeds {
        let (mut first, mut second) = pair();
        wait(2, &mut [&mut first, &mut second]);
        misdeed(&mut second);
        wait(60, &mut [&mut first, &mut second]);
        assert!(second.ending().contains(expected), "{:?}", second.ending());
        assert!(first.ticks() >= 63 && first.inputs().is_empty() && first.heard.contains(&Down::Left(2)));
    }
}

#[test]
fn a_connection_that_says_nothing_or_speaks_another_version_is_closed() {
    let (mut first, _second) = pair();
    let network = first.network.clone();
    let raw = |link| Raw { network: network.clone(), link, channel: Channel::new(999), heard: Vec::new() };
    let [mut silent, mut newer] = [(); 2].map(|()| raw(network.connect(&network.address())));
    newer.channel.post_on_stream(&(0_u8, VERSION + 1, "anything"));
    wait(700, &mut [&mut first, &mut silent, &mut newer]);
    assert!(silent.ending().contains("too long") && newer.ending().contains("another version"));
}

#[test]
fn no_row_of_messages_stops_the_clock_or_speaks_for_another_player() {
    for seed in 0..40 {
        let ((mut first, mut second), mut random) = (pair(), Random::new(seed));
        for step in 0..300 {
            let mut number = || [0, step, step / 30 * 30, u64::MAX, random.bits()][random.range(0..5)];
            let (tick, hash, transfer) = (number(), number(), number() as u32 % 3);
            let bytes: Vec<_> = (0..random.range(0..40)).map(|_| random.bits() as u8).collect();
            let messages = [
                Up::Ready,
                Up::Input { tick, bytes: bytes.clone() },
                Up::Check { tick, hash },
                Up::Chunk(Chunk { transfer, bytes, is_last: random.chance(0.5) }),
                Up::Ping { sent_at: hash as u32, ping_ms: hash as u16 },
            ];
            second.send(messages[random.range(0..messages.len())].clone());
            first.send(Up::Check { tick: step / 30 * 30, hash: 7 });
            wait(1, &mut [&mut first, &mut second]);
        }
        assert!(first.ticks() >= 300 && first.ending().is_empty());
        assert!(first.inputs().iter().all(|&(player, _)| player == 2) && !first.inputs().is_empty());
        assert!(
            !first.heard.iter().any(|it| matches!(it, Down::Expect { .. } | Down::Chunk(_))),
            "it was overruled"
        );
    }
}

#[test]
fn a_browser_opens_a_match_through_webtransport() -> fusee_base::Result {
    let server = Server::start("127.0.0.1:0", Limits::default())?;
    let Address { place, certificate, secret } = server.address().clone();
    let opening = Some(Opening { tick: 0, tick_rate: 60, least: 1, most: 1 });
    let (identity, name) = Default::default();
    let (mut channel, mut packets) = (Channel::<Down>::new(1 << 20), Vec::new());
    channel.post_on_stream(&Up::Hello(
        VERSION,
        Box::new(Hello { secret, opening, identity, name, watches: false, token: None }),
    ));
    channel.flush_stream(|packet| packets.push(packet));
    let browser = async {
        let config = ClientConfig::builder().with_bind_address(([127, 0, 0, 1], 0).into());
        let endpoint = Endpoint::client(config.with_server_certificate_hashes([certificate.into()]).build())?;
        let session = endpoint.connect(format!("https://{place}/")).await?;
        let (mut sending, mut receiving) = session.open_bi().await?.await?;
        let [Packet::Stream(hello)] = &packets[..] else { panic!("{packets:?}") };
        sending.write_all(hello).await?;
        let (mut bytes, mut heard) = ([0; 1024], Vec::new());
        let count = receiving.read(&mut bytes).await?.ok_or("the stream has ended")?;
        channel.receive(&Packet::Stream(bytes[..count].to_vec()), &mut heard)?;
        assert!(matches!(heard[..], [Down::Welcome(_), ..]));
        Ok(())
    };
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(browser)
}
