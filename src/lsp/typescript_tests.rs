//! Generates `editors/vscode/src/protocol.ts` from the types of the server's own requests.

use ts_rs::{Config, TS};

use super::handlers::edit::{EditReply, Gesture};
use super::handlers::preview::{BoardDetails, BoardProblem, BoardReply};
use crate::ide::play::{Hint, PlayProgress};
use crate::ide::preview::{
    BoardPreview, IdleWallsPreview, RouteCountPreview, UNDECIDED, UNREACHABLE,
};
use crate::syntax::Edge;

const UPDATE_COMMAND: &str = "SNAKE_UPDATE=1 cargo test protocol_types";

/// The protocol's standard types, which belong to another crate.
const STANDARD_TYPES: &str = "\
export type Position = { line: number, character: number, };

export type Range = { start: Position, end: Position, };

export type TextEdit = { range: Range, newText: string, };
";

const COMPOSED_TYPES: &str = r#"
/** The reply to `snake/board` with `full`. */
export type FullPuzzle = PuzzleAtCursor & Details & { board: Board, };

export type CellPosition = [row: number, col: number];

/** The replies to the requests that only read a puzzle. */
export type Replies = { "snake/heat": Array<number>, "snake/routes": Routes, "snake/idleWalls": IdleWalls, "snake/play": Progress, "snake/hint": Hint, };
"#;

fn declare_type<T: TS>() -> String {
    format!("\nexport {}\n", T::decl(&Config::new().with_large_int("number")))
}

fn generate_module() -> String {
    let declarations = [
        declare_type::<BoardPreview>(),
        declare_type::<BoardReply>(),
        declare_type::<BoardProblem>(),
        declare_type::<BoardDetails>(),
        declare_type::<Edge>(),
        declare_type::<Gesture>(),
        declare_type::<EditReply>(),
        declare_type::<RouteCountPreview>(),
        declare_type::<IdleWallsPreview>(),
        declare_type::<PlayProgress>(),
        declare_type::<Hint>(),
    ];
    let module = format!(
        "// The server's own requests. A cell is its index in reading order.\n\
         // Generated from the Rust types by `{UPDATE_COMMAND}`.\n\n\
         {STANDARD_TYPES}{}{COMPOSED_TYPES}\n\
         /** What `snake/heat` gives for a cell that has no count. */\n\
         export const UNREACHABLE = {UNREACHABLE};\n\
         export const UNDECIDED = {UNDECIDED};\n",
        declarations.concat()
    );
    module.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

#[test]
fn the_protocol_types_of_the_extension_are_current() {
    let directory = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("editors");
    // The published crate has no extension.
    if !directory.exists() {
        return;
    }
    let path = directory.join("vscode/src/protocol.ts");
    if std::env::var_os("SNAKE_UPDATE").is_some() {
        std::fs::write(&path, generate_module()).unwrap();
    }
    let actual = std::fs::read_to_string(path).unwrap().replace('\r', "");
    assert!(actual == generate_module(), "run `{UPDATE_COMMAND}`");
}
