//! The client's capabilities as named flags, and the server's capabilities.
//!
//! The client's capabilities are read as plain JSON, so that a value from a later version of the
//! protocol does no harm.

use serde_json::{Value, json};

use crate::analysis::document::PositionEncoding;

/// Takes a URI and a position.
pub const SHOW_SOLUTION: &str = "snake.showSolution";
/// Takes a URI, and whether to replace other answers.
pub const RECORD_ANSWERS: &str = "snake.recordAnswers";
/// Takes a URI, a version and a workspace edit, for clients whose code actions can only be commands.
pub const APPLY_EDIT: &str = "snake.applyEdit";
/// Takes a URI. The client implements it if it has [`ClientSupport::line_ends`].
pub const USE_LINE_FEEDS: &str = "snake.useLineFeeds";

pub const QUICK_FIX: &str = "quickfix";
pub const REWRITE: &str = "refactor.rewrite";
pub const FIX_ALL: &str = "source.fixAll";

/// Standard types, so that every theme has a colour for them. In the order of the token kinds in
/// `ide`.
const TOKEN_TYPES: [&str; 7] =
    ["comment", "namespace", "number", "keyword", "function", "type", "string"];
const ENCODINGS: [(&str, PositionEncoding); 3] = [
    ("utf-8", PositionEncoding::Utf8),
    ("utf-16", PositionEncoding::Utf16),
    ("utf-32", PositionEncoding::Characters),
];
const CLASS_SYMBOL: u32 = 5;
const OBJECT_SYMBOL: u32 = 19;

#[derive(Clone, Copy, Default)]
pub struct ClientSupport {
    pub encoding: PositionEncoding,
    pub markdown: bool,
    pub lenses: bool,
    pub refreshes_lenses: bool,
    pub refreshes_hints: bool,
    pub refreshes_tokens: bool,
    pub related_information: bool,
    pub versioned_edits: bool,
    pub action_literals: bool,
    pub applies_edits: bool,
    pub nested_symbols: bool,
    pub symbol_kind: u32,
    pub progress: bool,
    pub watches_files: bool,
    /// The client has a board preview, and subscribes to `snake/didSolve`.
    pub preview: bool,
    /// The client can change a document's line endings, which no text edit does.
    pub line_ends: bool,
}

impl ClientSupport {
    pub fn from_capabilities(capabilities: &Value) -> Self {
        let is_enabled = |pointer| {
            capabilities.pointer(pointer).is_some_and(|value| !value.is_null() && *value != false)
        };
        let iter_array =
            |pointer| capabilities.pointer(pointer).and_then(Value::as_array).into_iter().flatten();
        // The client lists its preferred encoding first.
        let encoding = iter_array("/general/positionEncodings")
            .find_map(|name| ENCODINGS.iter().find(|(supported_name, _)| name == supported_name));
        let supports_object_symbols =
            iter_array("/textDocument/documentSymbol/symbolKind/valueSet")
                .any(|kind| kind == OBJECT_SYMBOL);
        Self {
            encoding: encoding.map(|&(_, encoding)| encoding).unwrap_or_default(),
            markdown: iter_array("/textDocument/hover/contentFormat")
                .any(|format| format == "markdown"),
            lenses: is_enabled("/textDocument/codeLens"),
            refreshes_lenses: is_enabled("/workspace/codeLens/refreshSupport"),
            refreshes_hints: is_enabled("/workspace/inlayHint/refreshSupport"),
            refreshes_tokens: is_enabled("/workspace/semanticTokens/refreshSupport"),
            related_information: is_enabled("/textDocument/publishDiagnostics/relatedInformation"),
            versioned_edits: is_enabled("/workspace/workspaceEdit/documentChanges"),
            action_literals: is_enabled("/textDocument/codeAction/codeActionLiteralSupport"),
            applies_edits: is_enabled("/workspace/applyEdit"),
            nested_symbols: is_enabled(
                "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport",
            ),
            symbol_kind: if supports_object_symbols { OBJECT_SYMBOL } else { CLASS_SYMBOL },
            progress: is_enabled("/window/workDoneProgress"),
            watches_files: is_enabled("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            preview: is_enabled("/experimental/snakePreview"),
            line_ends: is_enabled("/experimental/snakeLineEnds"),
        }
    }

    pub fn build_server_capabilities(self) -> Value {
        let encoding = ENCODINGS.iter().find(|(_, encoding)| *encoding == self.encoding);
        let kinds = json!({ "codeActionKinds": [QUICK_FIX, REWRITE, FIX_ALL] });
        let legend = json!({ "tokenTypes": TOKEN_TYPES, "tokenModifiers": [] });
        json!({
            "positionEncoding": encoding.map(|(name, _)| name),
            "textDocumentSync": { "openClose": true, "change": 2, "save": true },
            "hoverProvider": true,
            "codeLensProvider": { "resolveProvider": true },
            "inlayHintProvider": true,
            "codeActionProvider": if self.action_literals { kinds } else { json!(true) },
            "documentFormattingProvider": true,
            "documentHighlightProvider": true,
            "documentSymbolProvider": true,
            "foldingRangeProvider": true,
            "semanticTokensProvider": { "legend": legend, "range": true, "full": { "delta": true } },
            "completionProvider": {},
            "executeCommandProvider": { "commands": [SHOW_SOLUTION, RECORD_ANSWERS, APPLY_EDIT] },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        })
    }
}
