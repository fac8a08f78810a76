//! JSON that is safe to print in a terminal or a CI log.

use serde::Serialize;

use crate::diagnostic::replace_control_characters;

/// Serializes `value` on one line, and escapes the characters that JSON allows but a terminal or a
/// CI log would interpret.
pub fn to_json_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).unwrap_or_default();
    let sanitized = replace_control_characters(&json);
    if sanitized == json {
        return json;
    }
    let escape_if_unsafe = |(original, replacement): (char, char)| {
        if original == replacement {
            original.to_string()
        } else {
            format!("\\u{:04x}", original as u32)
        }
    };
    json.chars().zip(sanitized.chars()).map(escape_if_unsafe).collect()
}
