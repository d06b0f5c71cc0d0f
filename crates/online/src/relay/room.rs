//! One match on a relay: its members, its clock, and the input that waits for each tick.

use std::collections::VecDeque;

use fusee_base::Result;

use super::{
    Figures,
    attendance::Attendance,
    checks::Checks,
    peer::{ConnectionId, Output, Outputs, Peer},
    seats::Seats,
    transfers::Transfers,
};
use crate::{
    address::Secret,
    packet::Packet,
    wire::{Attendee, Down, Hello, INPUT_LIMIT, NAME_LIMIT, Opening, Up, Welcome, printable},
};

const MOST_TICK_RATE: u32 = 240;
/// Input for a tick that is more than this many seconds ahead is dropped.
const HORIZON: u64 = 2;
/// The most input messages that wait for one player.
const QUEUE_LIMIT: usize = 1024;
/// After the relay itself has stalled, no more than this many seconds of ticks are made up.
const LONGEST_CATCH_UP: f64 = 0.25;
/// The seconds between two lists of attendees.
const LIST_INTERVAL: f64 = 2.0;
/// The most seconds between two repairs of one member's state.
const LONGEST_PAUSE: f64 = 30.0;

pub struct Room {
    secret: Secret,
    identity: Vec<(String, String)>,
    tick_rate: u32,
    least: u8,
    /// In the order in which they joined.
    members: Vec<Attendance>,
    seats: Seats,
    has_started: bool,
    /// The last tick that has closed.
    tick: u64,
    next_tick_at: f64,
    next_list_at: f64,
    checks: Checks,
    transfers: Transfers,
}

impl Room {
    pub fn open(secret: Secret, opening: &Opening, hello: &Hello, now: f64) -> Result<Self> {
        let &Opening { tick, tick_rate, least, most } = opening;
        if !(1..=MOST_TICK_RATE).contains(&tick_rate) {
            return Err(
                format!("a match has at most {MOST_TICK_RATE} ticks a second; lower `tick_rate`").into()
            );
        }
        if least > most {
            let way_out = "lower `online.players`, or raise `online.seats`";
            return Err(
                format!("the match would wait for {least} players, but takes {most}; {way_out}").into()
            );
        }
        if hello.watches || most == 0 || tick > u64::MAX / 2 {
            return Err("that is no match that can be played".into());
        }
        Ok(Self {
            secret,
            identity: hello.identity.clone(),
            tick_rate,
            least,
            members: Vec::new(),
            seats: Seats::new(most),
            has_started: false,
            tick,
            next_tick_at: now,
            next_list_at: now,
            checks: Checks::default(),
            transfers: Transfers::default(),
        })
    }

    pub fn member_count(&self) -> usize {
        self.members.len()
    }

    /// Whether no player is left who has the state.
    pub fn is_deserted(&self) -> bool {
        !self.members.iter().any(Attendance::is_playing)
    }

    /// Decides whether a newcomer may come in, and as which player.
    pub fn seat_for(
        &mut self,
        hello: &Hello,
        most: usize,
        outputs: &mut Outputs,
    ) -> Result<Option<(u8, Secret)>> {
        for (fact, own) in &hello.identity {
            if let Some((_, wanted)) =
                self.identity.iter().find(|(known, value)| known == fact && value != own)
            {
                let difference = format!("the {fact} is {own} here, but {wanted} in the match");
                return Err(format!("{difference}; all players need the same build of the game").into());
            }
        }
        let returning = hello.token.filter(|_| !hello.watches).and_then(|token| self.seats.holder_of(token));
        // The connection that a returning player had may not have timed out yet.
        let old = self.members.iter().position(|it| returning.is_some() && it.attendee.player == returning);
        if let Some(index) = old {
            self.members.remove(index).peer.end("this player has connected again from elsewhere", outputs);
            self.keep_a_donor();
        } else if self.members.len() >= most {
            return Err(format!("the match has {most} members, which is the relay's limit").into());
        }
        (!hello.watches).then(|| self.seats.take(returning)).transpose()
    }

    pub fn admit(
        &mut self,
        mut peer: Peer,
        hello: &Hello,
        seat: Option<(u8, Secret)>,
        now: f64,
        outputs: &mut Outputs,
    ) {
        let welcome = Welcome { secret: self.secret, seat, tick: self.tick, least: self.least };
        peer.pace = (f64::from(self.tick_rate) / 60.0).max(1.0);
        peer.channel.post_on_stream(&Down::Welcome(welcome));
        peer.flush_stream(outputs);
        let name = printable(&hello.name, NAME_LIMIT);
        self.members.push(Attendance {
            peer,
            attendee: Attendee { player: seat.map(|(player, _)| player), name, ping_ms: 0 },
            is_ready: false,
            needs_state: hello.opening.is_none(),
            state_from: self.tick,
            healed: (now, 0.0),
            inputs: VecDeque::new(),
            ping: None,
        });
        if hello.opening.is_some() {
            self.make_ready(self.members.len() - 1);
        }
        self.next_list_at = now;
    }

    /// Takes a member out. The seat of one who has dropped is kept for them.
    pub fn remove(&mut self, id: ConnectionId, has_dropped: bool) -> Option<Peer> {
        let member = self.members.remove(self.index_of(id)?);
        if let Some(player) = member.attendee.player {
            self.seats.vacate(player, has_dropped);
        }
        self.keep_a_donor();
        self.next_list_at = 0.0;
        Some(member.peer)
    }

    /// If all who are left wait for a state that nobody has any more, the senior player's own counts.
    fn keep_a_donor(&mut self) {
        if !self.members.iter().any(Attendance::can_vouch)
            && let Some(senior) = self.members.iter_mut().find(|it| it.is_playing())
        {
            senior.needs_state = false;
            senior.peer.channel.post_on_stream(&Down::Expect { transfer: 0 });
            self.transfers.call_off();
        }
    }

    pub fn end(&mut self, reason: &str, outputs: &mut Outputs) {
        self.members.drain(..).for_each(|member| member.peer.end(reason, outputs));
    }

    pub fn receive(
        &mut self,
        id: ConnectionId,
        packet: &Packet,
        now: f64,
        figures: &mut Figures,
        outputs: &mut Outputs,
    ) {
        let Some(index) = self.index_of(id) else { return };
        let messages = match self.members[index].peer.receive(packet, now) {
            Ok(messages) => messages,
            Err(cause) => {
                figures.expelled += 1;
                let reason = format!("the relay has expelled this machine, since {cause}");
                return self.remove(id, false).into_iter().for_each(|peer| peer.end(&reason, outputs));
            }
        };
        for message in messages {
            let Some(index) = self.index_of(id) else { return };
            let member = &mut self.members[index];
            match message {
                Up::Input { tick, bytes } => {
                    let is_in_reach = tick <= self.tick + HORIZON * u64::from(self.tick_rate);
                    let fits = bytes.len() <= INPUT_LIMIT && member.inputs.len() < QUEUE_LIMIT;
                    if member.is_playing() && is_in_reach && fits {
                        member.inputs.push_back((tick, bytes));
                    } else {
                        figures.inputs_dropped += 1;
                    }
                }
                Up::Ready if !member.is_ready && !member.needs_state => self.make_ready(index),
                Up::Check { tick, hash } if member.is_ready => {
                    self.checks.report(id, (tick, hash), self.tick, now)
                }
                Up::Chunk(chunk) => self.transfers.forward((id, chunk), &mut self.members, now, outputs),
                Up::Ping { sent_at, ping_ms } => {
                    (member.ping, member.attendee.ping_ms) = (Some((sent_at, now)), ping_ms)
                }
                Up::CannotSend { transfer, reason } => {
                    for receiver in self.transfers.fail(id, transfer) {
                        self.remove(receiver, false).into_iter().for_each(|peer| peer.end(&reason, outputs));
                    }
                }
                Up::Leave => {
                    self.remove(id, false);
                    return outputs.push((id, Output::Close));
                }
                Up::Ready | Up::Check { .. } | Up::Hello(..) => {}
            }
        }
    }

    /// Closes the ticks that are due, and returns when the next one is.
    pub fn update(&mut self, now: f64, figures: &mut Figures, outputs: &mut Outputs) -> f64 {
        if now < self.next_tick_at {
            return self.next_tick_at;
        }
        self.next_tick_at = self.next_tick_at.max(now - LONGEST_CATCH_UP);
        self.has_started |= self.seats.playing() >= self.least.into();
        while self.next_tick_at <= now {
            if self.has_started {
                self.close_tick(now, figures);
            }
            self.next_tick_at += 1.0 / f64::from(self.tick_rate);
        }
        self.find_desyncs(now, figures);
        self.transfers.update(&mut self.members, self.tick, now);
        if now >= self.next_list_at {
            self.next_list_at = now + LIST_INTERVAL;
            let list = Down::Attendees(self.members.iter().map(|it| it.attendee.clone()).collect());
            self.members.iter_mut().for_each(|member| member.peer.channel.send_aside(&list));
        }
        for member in &mut self.members {
            if let Some((sent_at, arrived_at)) = member.ping.take() {
                member.peer.channel.note(&Down::Pong { sent_at, held_ms: ((now - arrived_at) * 1e3) as u16 });
            }
            member.peer.flush(now, outputs);
        }
        self.next_tick_at
    }

    /// Nobody is waited for. Input that comes too late for its tick goes into the next.
    fn close_tick(&mut self, now: f64, figures: &mut Figures) {
        self.tick += 1;
        let mut inputs = Vec::new();
        for member in &mut self.members {
            let Some(player) = member.attendee.player else { continue };
            // Even an empty message takes up room.
            let mut room = INPUT_LIMIT + 4;
            while let Some((_, bytes)) =
                member.inputs.pop_front_if(|it| it.0 <= self.tick && it.1.len() + 4 <= room)
            {
                room -= bytes.len() + 4;
                inputs.push((player, bytes));
            }
        }
        for message in self.seats.changes.drain(..).chain([Down::Tick(inputs)]) {
            self.members.iter_mut().for_each(|member| member.peer.channel.post(&message, now));
        }
        let lateness = now - self.next_tick_at;
        (figures.ticks, figures.lateness) = (figures.ticks + 1, figures.lateness + lateness);
        for (count, bound) in figures.ticks_within.iter_mut().zip(Figures::LATENESS) {
            *count += u64::from(lateness <= bound);
        }
    }

    fn find_desyncs(&mut self, now: f64, figures: &mut Figures) {
        let voters = |tick| {
            let voters = self.members.iter().filter(|it| it.can_vouch() && it.state_from < tick);
            voters.map(|it| it.peer.id).collect()
        };
        for (id, tick) in self.checks.judge(now, voters) {
            let has_donor = self.members.iter().any(|it| it.peer.id != id && it.can_vouch());
            let member = self.members.iter_mut().find(|it| it.peer.id == id);
            if let Some(member) = member.filter(|it| has_donor && !it.needs_state && it.state_from < tick) {
                // One that diverges again and again must not keep a donor busy.
                let (healed_at, pause) = member.healed;
                if now < healed_at + pause {
                    continue;
                }
                let is_relapse = now < healed_at + pause + LONGEST_PAUSE;
                member.healed = (now, if is_relapse { (2.0 * pause).clamp(1.0, LONGEST_PAUSE) } else { 1.0 });
                member.needs_state = true;
                figures.desyncs += 1;
            }
        }
    }

    fn make_ready(&mut self, index: usize) {
        let member = &mut self.members[index];
        member.is_ready = true;
        if let Some(player) = member.attendee.player {
            self.seats.enter(player, &member.attendee.name);
        }
    }

    fn index_of(&self, id: ConnectionId) -> Option<usize> {
        self.members.iter().position(|member| member.peer.id == id)
    }
}
