//! The language server. No other layer names a protocol type.
//!
//! `adapter` turns messages into `event`s. One task, in `event_loop`, owns all state and handles
//! them in order. A request is a plain function of a `snapshot`, in `handlers`. Cheap ones run at
//! once; the others, and all disk access, go to the `pool`.

mod adapter;
mod capabilities;
mod convert;
mod diagnostics;
mod disk;
mod event;
mod event_loop;
mod file;
mod frames;
mod handlers;
mod outbox;
mod pool;
mod progress;
mod scan;
mod snapshot;
#[cfg(test)]
mod typescript_tests;
mod uri;
mod watch;

/// Serves one editor on standard input and output. Exits the process when the editor disconnects,
/// or when the process `editor_process_id` exits.
pub fn run_language_server(editor_process_id: Option<u32>) -> std::io::Result<()> {
    if let Some(process_id) = editor_process_id {
        adapter::exit_when_editor_process_exits(process_id);
    }
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_time().max_blocking_threads(pool::MAX_THREADS).build()?;
    let was_shut_down = runtime.block_on(adapter::serve_stdio());
    let _guard = crate::workspace::drain_and_block_writes();
    // Exit without joining threads: searches and the reader of standard input may still be running.
    std::process::exit(i32::from(!was_shut_down))
}
