//! `snake-lsp fmt`.

use super::CommandResult;
use crate::analysis::document::{LineColumn, PositionCursor, PositionEncoding};
use crate::analysis::{FileKind, RuleSet, SourceFile, rewrite};
use crate::cli::args::{PathArgs, StrictArgs};
use crate::cli::console::Console;
use crate::cli::pipeline::{Pipeline, RenderedReport, process_parallel_consume_ordered};
use crate::cli::rewrite::{ensure_lossless_decoding, overwrite_input_file};
use crate::diagnostic::{Edit, format_count_with_noun};
use crate::render::diagnostics::{DiagnosticFormat, sanitize_file_name_for_terminal};
use crate::workspace::{InputFile, LoadedFile, Overrides, TestDetection, TestFile};

#[derive(clap::Args)]
pub struct FmtArgs {
    #[command(flatten)]
    inputs: PathArgs,
    #[command(flatten)]
    strictness: StrictArgs,
    /// Change nothing; exit with 1 if a file would change
    #[arg(long)]
    pub check: bool,
}

#[derive(Default)]
struct FormattedFile {
    rendered: RenderedReport,
    /// Why `strict` formatting was refused.
    refusal: Option<String>,
    is_changed: bool,
    /// The bytes for standard output, if they came from standard input.
    output: Vec<u8>,
}

pub fn run_fmt(args: FmtArgs, console: &mut Console) -> CommandResult {
    let overrides = Overrides {
        strict: args.strictness.to_optional_strict_flag(),
        ..args.inputs.filter.to_overrides()
    };
    let pipeline = Pipeline::new(RuleSet::Text, DiagnosticFormat::Concise);
    let paths = args.inputs.get_paths_or_current_directory();
    let mut discovery = pipeline.discover_tests(&paths, overrides, TestDetection::Off, console);
    discovery.deduplicate_tests();
    let tests = &discovery.tests;

    let mut changed_count = 0;
    let print_file = |test: &TestFile, formatted: FormattedFile| {
        changed_count += usize::from(formatted.is_changed);
        pipeline.print_report(&formatted.rendered, console);
        if let Some(refusal) = formatted.refusal {
            console.report_error(refusal);
        }
        if args.check && formatted.is_changed {
            console.report.error_count += 1;
            console.print_stdout(format!(
                "Would reformat {}\n",
                sanitize_file_name_for_terminal(&test.file.display_name())
            ));
        }
        console.print_stdout(formatted.output);
    };
    process_parallel_consume_ordered(
        tests,
        |test| format_file(&pipeline, test, args.check),
        print_file,
    );
    pipeline.finish_or_report_no_puzzles(console);

    if !tests.is_empty() && !tests.iter().any(|test| test.file.is_stdin()) {
        let changed = format_count_with_noun(changed_count, "file");
        let verb = if args.check { "would be reformatted" } else { "reformatted" };
        let unchanged_count = tests.len() - changed_count;
        let pronoun = if unchanged_count == 1 { "it was" } else { "they were" };
        console.print_stdout(format!("{changed} {verb}, {unchanged_count} left as {pronoun}.\n"));
    }
    Ok(())
}

fn format_file(pipeline: &Pipeline, test: &TestFile, is_dry_run: bool) -> FormattedFile {
    let input = &test.file;
    let file = match pipeline.load_input(input) {
        Ok(file) => file,
        Err(rendered) => return FormattedFile { rendered: *rendered, ..FormattedFile::default() },
    };
    let text = file.decode_text().text;
    let rendered =
        pipeline.analyze_text(input, &text, test.build_analysis_context(&file), |_, _| (), drop);
    let mut formatted = FormattedFile { rendered, ..FormattedFile::default() };

    let mut new_bytes = None;
    if formatted.rendered.report.puzzle_count > 0 {
        match ensure_lossless_decoding(input, &file)
            .map(|()| format_source_to_bytes(input, &file, &text))
        {
            Ok(Ok(bytes)) => new_bytes = Some(bytes).filter(|bytes| bytes != file.bytes()),
            Ok(Err(refusal)) => formatted.refusal = Some(refusal),
            Err(failure) => formatted.rendered.report.failures.push(failure),
        }
    }
    formatted.is_changed = new_bytes.is_some();
    if is_dry_run {
        return formatted;
    }
    if input.is_stdin() {
        formatted.output = new_bytes.unwrap_or_else(|| file.bytes().to_vec());
    } else if let Some(Err(failure)) =
        new_bytes.map(|bytes| overwrite_input_file(input, &file, &bytes))
    {
        formatted.is_changed = false;
        formatted.rendered.report.failures.push(failure);
    }
    formatted
}

/// The formatted content of `file`, which decodes to `text`. Fails if `strict` would drop text.
fn format_source_to_bytes(
    input: &InputFile,
    file: &LoadedFile,
    text: &str,
) -> Result<Vec<u8>, String> {
    let options = &input.settings.options;
    let source = SourceFile::new(text, input.kind());
    let is_exact = options.strict && options.requires_exact_contest_layout();
    if is_exact
        && let Some((violation, span)) = rewrite::find_unfixable_layout_violation(&source, options)
    {
        let mut cursor =
            PositionCursor::new(text, LineColumn::default(), PositionEncoding::Characters);
        let LineColumn { line, column } = cursor.seek_to_offset(span.start as usize);
        let location = format!("{}:{}:{}", input.display_name(), line + 1, column + 1);
        let cause = violation.get_message();
        return Err(format!("{location}: not formatted: {cause}, and `fmt` drops no text"));
    }
    let formatted =
        Edit::apply_all(text, &rewrite::compute_formatting_edits(&source, options, is_exact));
    Ok(match source.kind {
        FileKind::Markdown => file.encode_with_original_encoding(&formatted),
        FileKind::Puzzles => formatted.into_bytes(),
    })
}
