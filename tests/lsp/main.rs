//! The built server, driven as editors drive it.

mod board;
mod concurrency;
#[path = "../support/editor.rs"]
mod editor;
mod features;
mod fixes;
#[path = "../support/generate.rs"]
mod generate;
mod lifecycle;
#[path = "../support/property.rs"]
mod property;
mod protocol;
mod renames;
mod text_sync;
mod workspace;

use serde_json::Value;

const URI: &str = "untitled:Untitled-1";
/// A puzzle whose shortest route has 6 moves.
const PUZZLE: &str = "3 6\n321.#.\n.##.#@\n......\n";

/// A puzzle that takes the whole default budget and stays undecided.
const UNDECIDED_PUZZLE: &str = include_str!("../../fixtures/undecided.snake");

/// Applies the LSP text `edits` to the ASCII `text`.
fn apply_text_edits(text: &str, edits: &Value) -> String {
    let to_offset = |position: &Value| {
        let [line, character] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        text.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + character
    };
    let mut edits: Vec<&Value> = edits.as_array().unwrap().iter().collect();
    edits.sort_by_key(|edit| to_offset(&edit["range"]["start"]));
    edits.iter().rfold(text.to_owned(), |mut text, edit| {
        text.replace_range(
            to_offset(&edit["range"]["start"])..to_offset(&edit["range"]["end"]),
            edit["newText"].as_str().unwrap(),
        );
        text
    })
}

/// The action whose title starts with `title`.
#[track_caller]
fn find_action_by_title<'a>(actions: &'a [Value], title: &str) -> &'a Value {
    let action = actions.iter().find(|action| action["title"].as_str().unwrap().starts_with(title));
    action.unwrap_or_else(|| {
        panic!(
            "no `{title}` in {:?}",
            actions.iter().map(|action| &action["title"]).collect::<Vec<_>>()
        )
    })
}
