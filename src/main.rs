// Sections are made on one thread and dropped on another, for which glibc's allocator takes a lock.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    snake_lsp::run()
}
