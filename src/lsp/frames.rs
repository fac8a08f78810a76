//! Reads and writes JSON-RPC messages with `Content-Length` framing.

use std::io::{self, BufRead, Read, Write};

use serde_json::Value;

const LENGTH_HEADER: &str = "content-length:";
/// Large enough for the largest file with every character escaped.
const MAX_FRAME_BYTES: u64 = 512 << 20;

/// Returns the next message, `Some(Err(_))` for invalid JSON, and `None` at the end of `input`.
pub fn read_message(input: &mut impl BufRead) -> Option<serde_json::Result<Value>> {
    let mut length = None;
    let mut bytes = Vec::new();
    let length = loop {
        bytes.clear();
        input
            .take(1 << 16)
            .read_until(b'\n', &mut bytes)
            .ok()
            .filter(|&byte_count| byte_count > 0)?;
        let line = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
        // The remainder of a frame with a wrong length may precede the next header.
        match (line.rsplit_once(LENGTH_HEADER), length) {
            (Some((_, number)), _) => {
                length = number.trim().parse().ok().filter(|&length| length <= MAX_FRAME_BYTES)
            }
            (None, Some(length)) if line.trim().is_empty() => break length,
            _ => {}
        }
    };
    bytes.clear();
    input.take(length).read_to_end(&mut bytes).ok()?;
    Some(serde_json::from_slice(&bytes).or_else(|_| {
        serde_json::from_str(&replace_lone_surrogates(&String::from_utf8_lossy(&bytes)))
    }))
}

/// Replaces each escaped unpaired surrogate in `json` with U+FFFD.
fn replace_lone_surrogates(mut json: &str) -> String {
    let parse_code_unit =
        |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut replaced = String::with_capacity(json.len());
    while let Some(backslash) = json.find('\\') {
        let (before, escape) = json.split_at(backslash);
        let (len, is_lone_surrogate) =
            match (parse_code_unit(escape), escape.get(6..).and_then(parse_code_unit)) {
                (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, false),
                (Some(0xd800..=0xdfff), _) => (6, true),
                _ => (escape.ceil_char_boundary(2), false),
            };
        replaced.extend([before, if is_lone_surrogate { "\u{fffd}" } else { &escape[..len] }]);
        json = &escape[len..];
    }
    replaced + json
}

/// Writes one message, whose JSON text is the concatenation of `parts`.
pub fn write_message(output: &mut impl Write, parts: &[&str]) -> io::Result<()> {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    write!(output, "Content-Length: {length}\r\n\r\n")?;
    parts.iter().try_for_each(|part| output.write_all(part.as_bytes()))
}
