//! The dependency rules of `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

/// Each layer may import only those before it.
const LAYERS: [&str; 13] = [
    "puzzle",
    "solver",
    "diagnostic",
    "syntax",
    "mistakes",
    "generate",
    "analysis",
    "render",
    "ide",
    "workspace",
    "stress",
    "lsp",
    "cli",
];

/// The path and the text, without its test module, of each product file below `directory`.
fn read_sources(directory: &Path) -> Vec<(PathBuf, String)> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.file_stem().unwrap().to_string_lossy().ends_with("tests") {
            continue;
        } else if path.is_dir() {
            sources.extend(read_sources(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap().replace('\r', "");
            let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            sources.push((path, product.to_owned()));
        }
    }
    sources
}

fn get_source_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The files of `layer` that contain one of the `patterns`.
fn find_matches(layer: &str, patterns: &[impl AsRef<str>]) -> Vec<PathBuf> {
    let sources = read_sources(&get_source_root().join(layer));
    assert!(!sources.is_empty(), "{layer}");
    let has_match = |text: &str| patterns.iter().any(|pattern| text.contains(pattern.as_ref()));
    sources.into_iter().filter(|(_, text)| has_match(text)).map(|(path, _)| path).collect()
}

#[test]
fn every_directory_is_a_layer() {
    for entry in fs::read_dir(get_source_root()).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(!path.is_dir() || name == "testing" || LAYERS.contains(&name), "{name}");
    }
}

#[test]
fn no_layer_imports_a_later_one() {
    for (index, layer) in LAYERS.iter().enumerate() {
        let later_layers = LAYERS[index + 1..].iter().map(|later| format!("crate::{later}"));
        // A grouped import would hide the layer's name from this search.
        let patterns: Vec<String> = later_layers.chain(["crate::{".to_owned()]).collect();
        assert_eq!(find_matches(layer, &patterns), [] as [PathBuf; 0]);
    }
    assert_eq!(find_matches("cli", &["crate::ide"]), [] as [PathBuf; 0]);
}

#[test]
fn only_the_workspace_layer_reads_or_writes_files() {
    // `stress` gives the tested program its input through a temporary file.
    for layer in LAYERS.into_iter().filter(|&layer| layer != "workspace" && layer != "stress") {
        assert_eq!(find_matches(layer, &["std::fs", "tempfile"]), [] as [PathBuf; 0]);
    }
    let analysis_layers = LAYERS.into_iter().take_while(|&layer| layer != "workspace");
    for layer in analysis_layers {
        assert_eq!(find_matches(layer, &["std::io", "println!"]), [] as [PathBuf; 0]);
    }
}
