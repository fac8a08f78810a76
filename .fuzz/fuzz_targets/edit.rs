#![no_main]

// A text, then edits after each `~`: the offset, the number of bytes to remove, and the text to insert.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut parts = input.split('~');
    let text = parts.next().unwrap_or_default();
    snake_lsp::invariants::assert_edits_match_full_parse(text, |text| {
        let mut edit = parts.next()?.chars();
        let offset = edit.next()? as usize;
        let removed_len = edit.next()? as usize % 16;
        let start = text.floor_char_boundary(offset % (text.len() + 1));
        Some((start..text.ceil_char_boundary(start + removed_len), edit.as_str()))
    });
});
