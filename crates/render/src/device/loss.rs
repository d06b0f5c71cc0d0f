//! Outliving a device. wgpu panics if the driver is reset during `Device::poll`, and at some uses of a device that
//! is lost already. All that belongs to that device is about to be dropped, so such a panic does no harm.

use std::{
    cell::RefCell,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Once,
        atomic::{AtomicBool, Ordering},
    },
};

thread_local! {
    /// Of the device that this thread is using inside [`Loss::survive`].
    static IN_USE: RefCell<Option<Loss>> = const { RefCell::new(None) };
}

/// Tells whether a device is lost.
#[derive(Clone)]
pub struct Loss(Arc<AtomicBool>);

impl Loss {
    pub fn of(device: &wgpu::Device) -> Self {
        let is_lost = Arc::new(AtomicBool::new(false));
        let loss = Self(is_lost.clone());
        // wgpu calls this as soon as the driver tells it, which is before it panics.
        device.set_device_lost_callback(move |_, _| is_lost.store(true, Ordering::Relaxed));
        if cfg!(panic = "unwind") {
            static HOOK: Once = Once::new();
            HOOK.call_once(silence_survived_panics);
        }
        loss
    }

    pub fn has_happened(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Gives `None` if the device is lost by the end of `work`, which may then have panicked.
    pub fn survive<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let outer = IN_USE.replace(Some(self.clone()));
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        IN_USE.set(outer);
        match outcome {
            _ if self.has_happened() => None,
            Ok(value) => Some(value),
            Err(payload) => panic::resume_unwind(payload),
        }
    }
}

/// Keeps them from standard error and from the game's own panic hook, since they are no crashes.
fn silence_survived_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let is_survived = IN_USE.try_with(|loss| loss.borrow().as_ref().is_some_and(Loss::has_happened));
        if is_survived != Ok(true) {
            report(info);
        }
    }));
}
