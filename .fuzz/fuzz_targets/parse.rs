#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    snake_lsp::invariants::assert_section_invariants(text);
    snake_lsp::invariants::assert_format_invariants(text);
    snake_lsp::invariants::assert_ide_invariants(text, text.len() / 2);
});
