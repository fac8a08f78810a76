//! The parts of the editor's notifications that the server reads.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::analysis::FileKind;
use crate::lsp::file::ContentChange;
use crate::lsp::uri::Uri;

const MARKDOWN_LANGUAGE: &str = "markdown";
const ANSWER_LANGUAGE: &str = "snake-answer";

#[derive(Deserialize)]
pub struct UriParams {
    pub uri: Uri,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentParams<T = UriParams> {
    pub text_document: T,
}

pub type DidOpenParams = DocumentParams<TextDocumentItem>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextDocumentItem {
    pub uri: Uri,
    pub language_id: String,
    pub version: i32,
    pub text: String,
}

impl TextDocumentItem {
    pub fn new(uri: Uri, kind: FileKind, version: i32, text: String) -> Self {
        let language_id = if kind == FileKind::Markdown { MARKDOWN_LANGUAGE } else { "snake" };
        Self { uri, language_id: language_id.to_owned(), version, text }
    }

    /// Returns whether `language_id` marks an answer file, with or without a test.
    pub fn has_answer_language_id(&self) -> bool {
        self.language_id == ANSWER_LANGUAGE
    }

    pub fn detect_kind(&self) -> FileKind {
        if self.language_id == MARKDOWN_LANGUAGE {
            FileKind::Markdown
        } else {
            FileKind::from_path(self.uri.file_name())
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidChangeParams {
    pub text_document: VersionedDocumentId,
    pub content_changes: Vec<ContentChange>,
}

#[derive(Deserialize)]
pub struct VersionedDocumentId {
    pub uri: Uri,
    pub version: i32,
}

#[derive(Deserialize)]
pub struct FileEventParams {
    pub changes: Vec<UriParams>,
}

#[derive(Deserialize)]
pub struct FolderChangeParams {
    pub event: FolderChanges,
}

#[derive(Deserialize)]
pub struct FolderChanges {
    pub added: Vec<UriParams>,
    pub removed: Vec<UriParams>,
}

pub fn uris_to_file_paths(folders: &[UriParams]) -> Vec<PathBuf> {
    folders.iter().filter_map(|folder| folder.uri.to_file_path()).collect()
}

pub fn parse_initial_folders(initialize_params: &Value) -> Vec<PathBuf> {
    let mut folders = uris_to_file_paths(
        &Vec::deserialize(&initialize_params["workspaceFolders"]).unwrap_or_default(),
    );
    folders.extend(
        initialize_params["rootUri"].as_str().and_then(|root| Uri::from(root).to_file_path()),
    );
    folders
}

/// Returns the URI of the document that the `params` of a request or notification refer to.
pub fn find_document_uri(params: &Value) -> Option<Uri> {
    let candidates = [&params["textDocument"]["uri"], &params["data"], &params["arguments"][0]];
    candidates.into_iter().find_map(|uri| uri.as_str()).map(Uri::from)
}
