//! A relay and its network in one process, on a clock that the owner moves.

use std::{
    cell::RefCell,
    collections::{BTreeMap, VecDeque},
    rc::Rc,
};

use fusee_base::Result;

use super::{Link, Network, Packet};
use crate::{
    address::Address,
    relay::{ConnectionId, Limits, Output, Relay},
};

/// One machine's view of a simulated network with one relay on it, for tests. Packets arrive at once.
#[derive(Clone)]
pub struct Simulated {
    hub: Rc<RefCell<Hub>>,
    machine: usize,
}

struct Hub {
    relay: Relay,
    now: f64,
    machines: Vec<Machine>,
    inboxes: BTreeMap<ConnectionId, Inbox>,
}

struct Machine {
    clock: f64,
    speed: f64,
    /// Whether its packets vanish.
    is_cut_off: bool,
}

struct Inbox {
    machine: usize,
    packets: VecDeque<Packet>,
    is_closed: bool,
}

impl Hub {
    fn deliver(&mut self) {
        for (id, output) in self.relay.outputs.drain(..) {
            match (self.inboxes.get_mut(&id), output) {
                (Some(inbox), Output::Packet(packet)) => inbox.packets.push_back(packet),
                (Some(inbox), Output::Close) => inbox.is_closed = true,
                (None, _) => {}
            }
        }
    }
}

impl Simulated {
    /// Starts a relay, and returns the view of a first machine.
    pub fn new() -> Result<Self> {
        let relay = Relay::new(Limits::default())?;
        let hub = Hub { relay, now: 0.0, machines: Vec::new(), inboxes: BTreeMap::new() };
        Ok(Self { hub: Rc::new(RefCell::new(hub)), machine: 0 }.add_machine())
    }

    /// Returns the view of a further machine.
    pub fn add_machine(&self) -> Self {
        let machines = &mut self.hub.borrow_mut().machines;
        machines.push(Machine { clock: 0.0, speed: 1.0, is_cut_off: false });
        Self { hub: self.hub.clone(), machine: machines.len() - 1 }
    }

    /// The relay's address.
    pub fn address(&self) -> Address {
        Address { place: "simulated:1".into(), certificate: [0; 32], secret: self.hub.borrow().relay.key() }
    }

    /// Lets time pass for the relay and all machines.
    pub fn advance(&self, seconds: f64) {
        let hub = &mut *self.hub.borrow_mut();
        hub.now += seconds;
        hub.machines.iter_mut().for_each(|machine| machine.clock += seconds * machine.speed);
        hub.relay.update(hub.now);
        hub.deliver();
    }

    /// Makes this machine's clock run so many times as fast as the relay's.
    pub fn set_clock_speed(&self, speed: f64) {
        self.hub.borrow_mut().machines[self.machine].speed = speed;
    }

    /// Breaks this machine's connections, and lets it make none until this is called with false.
    pub fn cut_off(&self, is_cut_off: bool) {
        let hub = &mut *self.hub.borrow_mut();
        hub.machines[self.machine].is_cut_off = is_cut_off;
        for (&id, inbox) in &mut hub.inboxes {
            if is_cut_off && inbox.machine == self.machine {
                inbox.is_closed = true;
                hub.relay.disconnect(id);
            }
        }
    }
}

impl Network for Simulated {
    fn now(&self) -> f64 {
        self.hub.borrow().machines[self.machine].clock
    }

    fn connect(&self, _: &Address) -> Box<dyn Link> {
        let hub = &mut *self.hub.borrow_mut();
        let (id, is_closed) = (hub.relay.connect(hub.now), hub.machines[self.machine].is_cut_off);
        hub.inboxes.insert(id, Inbox { machine: self.machine, packets: VecDeque::new(), is_closed });
        Box::new(SimulatedLink { hub: self.hub.clone(), id })
    }
}

struct SimulatedLink {
    hub: Rc<RefCell<Hub>>,
    id: ConnectionId,
}

impl Link for SimulatedLink {
    fn send(&mut self, packet: Packet) {
        let hub = &mut *self.hub.borrow_mut();
        if hub.inboxes.get(&self.id).is_some_and(|inbox| !inbox.is_closed) {
            hub.relay.receive(self.id, &packet, hub.now);
            hub.deliver();
        }
    }

    fn receive(&mut self) -> Result<Option<Packet>, String> {
        let hub = &mut *self.hub.borrow_mut();
        match hub.inboxes.get_mut(&self.id).map(|inbox| (inbox.packets.pop_front(), inbox.is_closed)) {
            Some((None, true)) | None => Err("the connection broke".into()),
            Some((packet, _)) => Ok(packet),
        }
    }
}

impl Drop for SimulatedLink {
    fn drop(&mut self) {
        let hub = &mut *self.hub.borrow_mut();
        hub.inboxes.remove(&self.id);
        hub.relay.disconnect(self.id);
    }
}
