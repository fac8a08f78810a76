//! Summary statistics, and their formatting in Markdown tables.

use std::time::Duration;

pub fn compute_percentile(mut times: Vec<Duration>, percent: usize) -> Duration {
    times.sort_unstable();
    times[times.len() * percent / 100]
}

pub fn format_duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 0.001 => format!("{:.0} µs", seconds * 1e6),
        seconds if seconds < 1.0 => format!("{:.1} ms", seconds * 1e3),
        seconds => format!("{seconds:.2} s"),
    }
}

/// Formats `time` as a multiple of `reference`.
pub fn format_ratio(time: Duration, reference: Duration) -> String {
    let ratio = time.div_duration_f64(reference);
    if ratio < 100.0 { format!("{ratio:.2}x") } else { format!("{ratio:.0}x") }
}

pub fn format_memory(mib: Option<f64>) -> String {
    mib.map_or("-".to_owned(), |mib| format!("{mib:.0} MiB"))
}

pub fn print_table_header(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
