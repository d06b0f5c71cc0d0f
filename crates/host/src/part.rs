use std::ops::{Deref, DerefMut};

/// One of the engine's parts, which logs its start and its stop.
///
/// Parts stop by being dropped, so a start that fails halfway stops those before it, in reverse.
pub struct Part<T> {
    value: T,
    _stopped: Stopped,
}

struct Stopped(&'static str);

impl<T> Part<T> {
    pub fn started(name: &'static str, value: T) -> Self {
        tracing::debug!("started {name}");
        Self { value, _stopped: Stopped(name) }
    }
}

impl Drop for Stopped {
    fn drop(&mut self) {
        tracing::debug!("stopped {}", self.0);
    }
}

impl<T> Deref for Part<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Part<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
