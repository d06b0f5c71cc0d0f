//! Compiles shaders and pipelines on threads of its own, so that a frame need not wait for them.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    sync::{Arc, LazyLock, Mutex},
    thread::{self, JoinHandle},
};

use fusee_jobs::lock;

const MOST_THREADS: usize = 4;

/// A value that a compiler's thread is making, or else whoever first needs it.
pub struct Later<T>(Arc<LazyLock<T, Box<dyn FnOnce() -> T + Send>>>);

impl<T> Clone for Later<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Later<T> {
    pub fn done(value: T) -> Self
    where
        T: Send + 'static,
    {
        let later = Self::of(|| value);
        later.force();
        later
    }

    fn of(make: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(make))))
    }

    /// For use on a compiler's thread. A frame asks the [`Compiler`], which counts its waits.
    pub fn force(&self) -> &T {
        &self.0
    }
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Box<dyn FnOnce() + Send>>,
    threads: usize,
}

#[derive(Default)]
pub struct Compiler {
    /// Whether this frame waits for all that it draws.
    pub waits: Cell<bool>,
    /// How often this frame had to wait.
    pub stalls: Cell<usize>,
    queue: Arc<Mutex<Queue>>,
    threads: RefCell<Vec<JoinHandle<()>>>,
}

impl Compiler {
    pub fn start<T: Send + Sync + 'static>(&self, make: impl FnOnce() -> T + Send + 'static) -> Later<T> {
        let later = Later::of(make);
        let (mut queue, shared) = (lock(&self.queue), later.clone());

        if queue.threads < thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS) {
            let (for_thread, mut threads) = (self.queue.clone(), self.threads.borrow_mut());
            let spawned = thread::Builder::new().name("shaders".into()).spawn(move || work_off(&for_thread));
            queue.threads += usize::from(spawned.is_ok());
            threads.retain(|thread| !thread.is_finished());
            threads.extend(spawned);
        }
        if queue.threads > 0 {
            queue.waiting.push_back(Box::new(move || _ = shared.force()));
        }
        later
    }

    /// For what a frame cannot do without.
    pub fn wait<'a, T>(&self, later: &'a Later<T>) -> &'a T {
        LazyLock::get(&later.0).unwrap_or_else(|| {
            self.stalls.update(|stalls| stalls + 1);
            later.force()
        })
    }

    /// For what has a stand-in: `None` while it is being made, unless this frame waits.
    pub fn ready<'a, T>(&self, later: &'a Later<T>) -> Option<&'a T> {
        LazyLock::get(&later.0).or_else(|| (self.waits.get() || !self.is_busy()).then(|| self.wait(later)))
    }

    pub fn is_busy(&self) -> bool {
        lock(&self.queue).threads > 0
    }
}

fn work_off(queue: &Mutex<Queue>) {
    loop {
        let mut locked = lock(queue);
        let Some(work) = locked.waiting.pop_front() else { return locked.threads -= 1 };
        drop(locked);
        work();
    }
}

// A driver can crash if the process ends while it compiles.
impl Drop for Compiler {
    fn drop(&mut self) {
        lock(&self.queue).waiting.clear();
        self.threads.take().into_iter().for_each(|thread| _ = thread.join());
    }
}
