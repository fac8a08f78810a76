//! The rules that need a verdict, the whole file or its directory. Syntax errors are in `syntax`.

mod answer_fixes;
pub mod blocks;
pub mod design;
pub mod duplicates;
pub mod limits;
pub mod mirrors;
pub mod mixed_dialects;
pub mod recorded_answers;
pub mod routes;
pub mod structure;
pub mod verdict;
