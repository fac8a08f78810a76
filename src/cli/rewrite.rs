//! Saves the new content of a puzzle file, for `fmt` and `check --fix`.

use crate::workspace::{InputFile, LoadedFile, write_file_if_unmodified};

/// Replaces `old`, which was read from `input`, with `new`. The error is a whole message.
pub fn overwrite_input_file(input: &InputFile, old: &LoadedFile, new: &[u8]) -> Result<(), String> {
    ensure_lossless_decoding(input, old)?;
    write_file_if_unmodified(&input.path, old.compute_content_fingerprint(), new)
        .map_err(|error| format!("cannot write {}: {error}", input.display_name()))
}

/// Fails if `file` has bytes that its decoded text does not keep.
pub fn ensure_lossless_decoding(input: &InputFile, file: &LoadedFile) -> Result<(), String> {
    if !file.decode_text().is_lossy {
        return Ok(());
    }
    let name = input.display_name();
    Err(format!("{name} is left as it is: it has bytes that are not UTF-8, which would be lost"))
}
