use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Condvar, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use crate::lock;

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskStage {
    /// Waiting for a worker.
    Queued,
    /// Running.
    Executing,
    /// Finished, with its result not yet taken.
    Completed,
    /// Its result was taken.
    Retrieved,
    /// It will give no result.
    Cancelled,
}

/// Why a job gave no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum JobError {
    /// It was cancelled, or its result was taken before.
    Cancelled,
    /// It panicked, with this message.
    Panicked(String),
}

impl fmt::Display for JobError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cancelled => write!(formatter, "the job was cancelled"),
            Self::Panicked(message) => write!(formatter, "the job panicked: {message}"),
        }
    }
}

impl std::error::Error for JobError {}

/// Tells a running job that nobody wants its result any more.
#[derive(Default)]
pub struct Cancellation(AtomicBool);

impl Cancellation {
    /// A long job should look now and then, and return anything once this is true.
    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

type Work<T> = Box<dyn FnOnce(&Cancellation) -> T + Send>;

enum State<T> {
    Queued(Work<T>),
    Executing,
    Completed(Result<T, JobError>),
    Retrieved,
    Cancelled,
}

struct Shared<T> {
    state: Mutex<State<T>>,
    changed: Condvar,
    cancellation: Cancellation,
}

/// A job as the queue sees it, whatever it returns.
pub(crate) trait Runnable: Send + Sync {
    /// Does nothing unless the job is still queued.
    fn run(&self);
    fn cancel(&self);
}

impl<T: Send> Runnable for Shared<T> {
    fn run(&self) {
        let mut state = lock(&self.state);
        let work = match std::mem::replace(&mut *state, State::Executing) {
            State::Queued(work) => work,
            other => return *state = other,
        };
        drop(state);
        let result = catch_unwind(AssertUnwindSafe(|| work(&self.cancellation))).map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            JobError::Panicked(text.unwrap_or("no message").to_owned())
        });
        let mut state = lock(&self.state);
        if matches!(*state, State::Executing) {
            *state = State::Completed(result);
        }
        self.changed.notify_all();
    }

    fn cancel(&self) {
        self.cancellation.0.store(true, Ordering::Relaxed);
        let mut state = lock(&self.state);
        if matches!(*state, State::Queued(_) | State::Executing) {
            *state = State::Cancelled;
        }
        self.changed.notify_all();
    }
}

/// A job that was started. Dropping this lets the job run on unwatched.
pub struct Task<T>(Arc<Shared<T>>);

impl<T: Send + 'static> Task<T> {
    pub(crate) fn new(work: Work<T>) -> (Self, Arc<dyn Runnable>) {
        let state = Mutex::new(State::Queued(work));
        let shared =
            Arc::new(Shared { state, changed: Condvar::new(), cancellation: Cancellation::default() });
        (Self(shared.clone()), shared)
    }

    /// How far it has come.
    pub fn stage(&self) -> TaskStage {
        match *lock(&self.0.state) {
            State::Queued(_) => TaskStage::Queued,
            State::Executing => TaskStage::Executing,
            State::Completed(_) => TaskStage::Completed,
            State::Retrieved => TaskStage::Retrieved,
            State::Cancelled => TaskStage::Cancelled,
        }
    }

    /// A queued job never starts; a running one is asked to stop, and its result is dropped.
    pub fn cancel(&self) {
        self.0.cancel();
    }

    /// Takes the result, waiting for it. A job that is still queued runs on this thread.
    pub fn retrieve(&self) -> Result<T, JobError> {
        self.0.run();
        let settled =
            self.0.changed.wait_while(lock(&self.0.state), |state| matches!(state, State::Executing));
        let mut state = settled.unwrap_or_else(PoisonError::into_inner);
        match std::mem::replace(&mut *state, State::Retrieved) {
            State::Completed(result) => result,
            other => {
                *state = other;
                Err(JobError::Cancelled)
            }
        }
    }
}
