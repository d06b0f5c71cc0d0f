use std::collections::BTreeMap;

use fusee_assets::Assets;
use fusee_jobs::{Cancellation, JobError, Jobs};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::packed::Packed;

/// Work that runs off the main thread. It is saved with the game, and starts again after a restore.
pub trait Job: Serialize + DeserializeOwned + 'static {
    /// What it gives.
    type Output: Send + 'static;

    /// Must give the same output for the same job.
    fn run(self, context: &JobContext) -> Self::Output;
}

/// What a running [`Job`] can reach.
pub struct JobContext<'a> {
    /// For reading large inputs by handle, instead of copying them into the job.
    pub assets: &'a Assets,
    pub(crate) cancellation: &'a Cancellation,
}

impl JobContext<'_> {
    /// Whether the output is no longer wanted. A long job should look now and then, and return early.
    pub fn is_cancelled(&self) -> bool {
        self.cancellation.is_requested()
    }
}

/// Names a job that was started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JobId(u64);

/// What a job's handler gets.
pub struct Finished<J: Job> {
    /// What `start` returned.
    pub id: JobId,
    /// The output, or the message of a panic.
    pub result: Result<J::Output, JobError>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct JobState {
    started: u64,
    pub unfinished: BTreeMap<JobId, Packed>,
}

/// Starts and cancels jobs, and runs parallel loops.
pub struct TickJobs<'a> {
    pub(crate) state: &'a mut JobState,
    pub(crate) threads: &'a Jobs,
}

impl TickJobs<'_> {
    /// Starts a job. Its handler, given to `setup.on_finished`, runs in some later tick.
    pub fn start(&mut self, job: impl Job) -> JobId {
        self.state.started += 1;
        self.state.unfinished.insert(JobId(self.state.started), Packed::new(&job));
        JobId(self.state.started)
    }

    /// The job stops as soon as it can, and its handler is not called.
    pub fn cancel(&mut self, id: JobId) {
        self.state.unfinished.remove(&id);
    }

    /// The jobs whose handlers are still to be called, oldest first.
    pub fn unfinished(&self) -> impl ExactSizeIterator<Item = JobId> {
        self.state.unfinished.keys().copied()
    }

    /// Calls `body` with each index and item, on several threads, and returns when all are done.
    pub fn for_each<T: Send>(&self, items: &mut [T], body: impl Fn(usize, &mut T) + Sync) {
        self.threads.for_each(items, body);
    }

    /// What `body` makes of each item, on several threads, in the items' order.
    pub fn map<T: Sync, U: Send>(&self, items: &[T], body: impl Fn(&T) -> U + Sync) -> Vec<U> {
        self.threads.map(items, body)
    }
}
