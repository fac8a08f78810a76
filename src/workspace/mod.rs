//! Files on disk, with their settings and answers. [`load_file`] and [`write_file_if_unmodified`]
//! are the only functions that read or write the content of a user's file.

mod detection;
mod discovery;
mod file_id;
mod includes;
mod input;
mod interrupt;
mod listing;
mod load;
mod markers;
mod pairing;
mod pairing_cache;
mod record;
mod settings;
mod test_set;
mod walk;
mod write;

pub use detection::{is_autodetectable_test_input_path, would_directory_scan_include_file};
pub use discovery::{Discovery, discover_tests};
pub use file_id::{FileId, FileState};
pub use input::{InputFile, Origin, RelatedReport};
pub use interrupt::{defer_signals_during_writes, drain_and_block_writes};
pub use listing::get_file_name;
pub use load::{LoadedFile, load_file, load_stdin, read_content_fingerprint};
pub use markers::{has_any_answer_file_extension, has_input_filename_marker};
pub use pairing::{build_default_answer_name, is_answer_like_path};
pub use pairing_cache::PairingCache;
pub use record::{ComputedAnswers, PlanRequest, WritePlan};
pub use settings::{ConfigError, Overrides, SETTINGS_FILE, SettingsFinder};
pub use test_set::TestFile;
pub use walk::TestDetection;
pub use write::{create_files_with_rollback, write_file_if_unmodified};
