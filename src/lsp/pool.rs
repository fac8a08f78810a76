//! The thread pool. Each task queue has its own threads, so that no job waits for a slower kind.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tokio::sync::mpsc::UnboundedSender;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskQueue {
    /// Loading, parsing and checking open files, and requests that need no long search.
    Text,
    /// Hovers and actions that search a large puzzle.
    Interactive,
    /// The searches for the puzzles of open files.
    Search,
    /// Walking the workspace, and checking the files that are not open.
    Scan,
    /// The long searches of those files.
    Background,
}

/// The thread count of each [`TaskQueue`]. A search may use 256 MiB, so few run at once.
const THREAD_COUNTS: [usize; 5] = [4, 2, 2, 1, 1];
pub const MAX_THREADS: usize = 10;

type Job<T> = Box<dyn FnOnce() -> Option<T> + Send>;

/// Sent when a job ends. `result` is `None` if the job returned none or panicked.
pub struct JobCompletion<T> {
    pub queue: TaskQueue,
    pub result: Option<T>,
}

/// Only the event loop accesses it, so it needs no lock.
pub struct Pool<T> {
    running_counts: [usize; 5],
    waiting_jobs: [VecDeque<Job<T>>; 5],
    completions: UnboundedSender<JobCompletion<T>>,
}

impl<T: Send + 'static> Pool<T> {
    pub fn new(completions: UnboundedSender<JobCompletion<T>>) -> Self {
        Self { running_counts: Default::default(), waiting_jobs: Default::default(), completions }
    }

    /// Appends `job` to `queue`.
    pub fn submit_job(
        &mut self,
        queue: TaskQueue,
        job: impl FnOnce() -> Option<T> + Send + 'static,
    ) {
        self.waiting_jobs[queue as usize].push_back(Box::new(job));
        self.start_waiting_jobs(queue);
    }

    /// Inserts `job` at the front of `queue`.
    pub fn submit_priority_job(
        &mut self,
        queue: TaskQueue,
        job: impl FnOnce() -> Option<T> + Send + 'static,
    ) {
        self.waiting_jobs[queue as usize].push_front(Box::new(job));
        self.start_waiting_jobs(queue);
    }

    /// Releases a thread of `queue`. Must be called once for each [`JobCompletion`].
    pub fn release_thread(&mut self, queue: TaskQueue) {
        self.running_counts[queue as usize] -= 1;
        self.start_waiting_jobs(queue);
    }

    /// Counts the running and waiting jobs of `queue`.
    pub fn count_jobs(&self, queue: TaskQueue) -> usize {
        self.running_counts[queue as usize] + self.waiting_jobs[queue as usize].len()
    }

    fn start_waiting_jobs(&mut self, queue: TaskQueue) {
        let index = queue as usize;
        while self.running_counts[index] < THREAD_COUNTS[index]
            && let Some(job) = self.waiting_jobs[index].pop_front()
        {
            self.running_counts[index] += 1;
            let completions = self.completions.clone();
            tokio::task::spawn_blocking(move || {
                // The panic hook has printed any panic, and the server keeps running.
                let result = catch_unwind(AssertUnwindSafe(job)).ok().flatten();
                let _server_has_ended = completions.send(JobCompletion { queue, result });
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tokio::sync::mpsc;

    use super::*;

    const JOB_TIMEOUT: Duration = Duration::from_secs(30);

    #[test]
    fn a_job_that_panics_releases_its_thread_and_later_jobs_run() {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        runtime.block_on(async {
            let (sender, mut completions) = mpsc::unbounded_channel();
            let mut pool = Pool::new(sender);
            // More panics than threads, so that the last job needs a released thread.
            let panic_count = THREAD_COUNTS[TaskQueue::Search as usize] + 1;
            for _ in 0..panic_count {
                pool.submit_job(TaskQueue::Search, || panic!("deliberate panic in a job"));
            }
            pool.submit_job(TaskQueue::Search, || Some(7));

            let mut results = Vec::new();
            for _ in 0..=panic_count {
                let completion = tokio::time::timeout(JOB_TIMEOUT, completions.recv()).await;
                let JobCompletion { queue, result } = completion.unwrap().unwrap();
                pool.release_thread(queue);
                results.extend(result);
            }
            assert_eq!(results, [7]);
            assert_eq!(pool.count_jobs(TaskQueue::Search), 0);
        });
    }
}
