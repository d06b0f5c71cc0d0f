//! Work off the main thread: background jobs, and loops that run on several threads.

#![warn(missing_docs)]

mod loops;
mod pool;
mod priority;
mod task;

pub use pool::{Jobs, Workers};
pub use task::{Cancellation, JobError, Task, TaskStage};

/// Locks a mutex whose data stays valid even if a holder panicked.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
