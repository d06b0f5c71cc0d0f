use std::collections::{BTreeSet, VecDeque};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::packed::Packed;

/// Anything that serde can save is an event. Its type decides which handlers get it.
pub trait Event: Serialize + DeserializeOwned + 'static {}

impl<T: Serialize + DeserializeOwned + 'static> Event for T {}

/// What a handler says of an event. A handler that returns nothing passes it on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Later handlers get it too.
    Pass,
    /// No later handler gets it, and the engine does not act on it.
    Consume,
}

impl From<()> for Flow {
    fn from((): ()) -> Self {
        Self::Pass
    }
}

/// Names one handler's subscription to one type of event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Subscription(pub(crate) u64);

/// Fires events, and turns subscriptions off and on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Events {
    pub(crate) queue: VecDeque<Packed>,
    unsubscribed: BTreeSet<Subscription>,
}

impl Events {
    /// Hands an event to its handlers, once the running tick, command or handler returns.
    pub fn fire(&mut self, event: impl Event) {
        self.queue.push_back(Packed::new(&event));
    }

    /// The handler gets no more events.
    pub fn unsubscribe(&mut self, subscription: Subscription) {
        self.unsubscribed.insert(subscription);
    }

    /// The handler gets events again, in its old place among the others.
    pub fn resubscribe(&mut self, subscription: Subscription) {
        self.unsubscribed.remove(&subscription);
    }

    /// Whether the handler gets events.
    pub fn is_subscribed(&self, subscription: Subscription) -> bool {
        !self.unsubscribed.contains(&subscription)
    }
}
