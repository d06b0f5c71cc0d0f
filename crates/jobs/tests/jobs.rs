use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use fusee_jobs::{JobError, Jobs, Task, TaskStage, Workers};

/// Occupies a worker until it is cancelled.
fn block_a_worker(jobs: &Jobs, ended: Arc<AtomicUsize>) -> Task<()> {
    let (started, has_started) = mpsc::channel();
    let task = jobs.spawn(move |cancellation| {
        started.send(()).unwrap();
        while !cancellation.is_requested() {
            thread::sleep(Duration::from_millis(1));
        }
        thread::sleep(Duration::from_millis(20));
        ended.fetch_add(1, Ordering::SeqCst);
    });
    has_started.recv().unwrap();
    task
}

#[test]
fn a_job_passes_through_its_stages() {
    let workers = Workers::start(1).unwrap();
    let blocker = block_a_worker(workers.jobs(), Arc::default());
    let task = workers.jobs().spawn(|_| 42);
    assert_eq!((blocker.stage(), task.stage()), (TaskStage::Executing, TaskStage::Queued));
    blocker.cancel();
    while task.stage() != TaskStage::Completed {
        thread::yield_now();
    }
    assert_eq!((task.retrieve(), task.stage()), (Ok(42), TaskStage::Retrieved));
    assert_eq!((blocker.retrieve(), blocker.stage()), (Err(JobError::Cancelled), TaskStage::Cancelled));
}

#[test]
fn a_panic_comes_back_as_an_error_and_the_worker_lives_on() {
    let workers = Workers::start(1).unwrap();
    let broken = workers.jobs().spawn(|_| -> u8 { panic!("no path") });
    let next = workers.jobs().spawn(|_| thread::current().name().map(str::to_owned));
    while next.stage() != TaskStage::Completed {
        thread::yield_now();
    }
    assert_eq!(broken.retrieve(), Err(JobError::Panicked("no path".into())));
    assert_eq!(next.retrieve(), Ok(Some("job 0".into())));
}

#[test]
fn stopping_with_a_thousand_jobs_queued_cancels_them_and_joins_the_workers() {
    let workers = Workers::start(3).unwrap();
    let (ended, ran) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    (0..3).for_each(|_| drop(block_a_worker(workers.jobs(), ended.clone())));
    let count = |ran: Arc<AtomicUsize>| workers.jobs().spawn(move |_| ran.fetch_add(1, Ordering::SeqCst));
    let tasks: Vec<_> = (0..1000).map(|_| count(ran.clone())).collect();
    drop(workers);
    assert_eq!((ended.load(Ordering::SeqCst), ran.load(Ordering::SeqCst)), (3, 0));
    assert!(tasks.iter().all(|task| task.stage() == TaskStage::Cancelled));
}

#[test]
fn loops_keep_index_order_and_do_not_wait_for_jobs() {
    let items: Vec<u32> = (0..1003).collect();
    for count in [0, 1, 7] {
        let workers = Workers::start(count).unwrap();
        (0..count).for_each(|_| drop(block_a_worker(workers.jobs(), Arc::default())));
        let squares = workers.jobs().map(&items, |item| item * item);
        assert!(squares.into_iter().eq(items.iter().map(|item| item * item)));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn workers_run_below_the_main_thread() {
    let niceness = || {
        let status = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
        status.rsplit_once(") ").unwrap().1.split(' ').nth(16).unwrap().parse::<i32>().unwrap()
    };
    let before = niceness();
    let workers = Workers::start(1).unwrap();
    let (sender, receiver) = mpsc::channel();
    workers.jobs().spawn(move |_| sender.send(niceness()));
    assert_eq!((receiver.recv().unwrap(), niceness()), ((before + 10).min(19), before));
}
