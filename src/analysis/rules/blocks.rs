//! Diagnostics for Markdown code blocks that are not read, not closed, or absent.

use crate::analysis::source::LocatedSection;
use crate::diagnostic::{Code, Diagnostic, Edit, Fix, Span, truncate_and_quote_text};
use crate::syntax::markdown::{Unclosed, Unread, UnreadCause, find_untagged_puzzle_block};

/// Returns `unread-block` if `located` stands for a block that is not read.
pub fn diagnose_skipped_markdown_block(located: LocatedSection) -> Option<Diagnostic> {
    let Unread { span, cause } = located.fence?.unread?;
    let create_diagnostic = |reason: &str| {
        Diagnostic::new(Code::UnreadBlock, span, format!("this block is not read, as {reason}"))
    };
    Some(match cause {
        UnreadCause::MisspeltTag => create_diagnostic("its tag is not `snake`")
            .with_fix(Fix::new("Change the tag to `snake`", [Edit::new(span, "snake")])),
        UnreadCause::TagOnNextLine => create_diagnostic("its tag is on the line below its fence")
            .with_help("move `snake` to the end of the opening fence"),
        UnreadCause::WrongMarks => create_diagnostic("its fence is not three backticks or tildes")
            .with_help("put the puzzle between a line ```snake and a line ```"),
        UnreadCause::TextBeforeFence => create_diagnostic("its fence does not start the line")
            .with_help("put the fence on a line of its own"),
        UnreadCause::BacktickAfterTag => create_diagnostic("a backtick follows its tag")
            .with_help("remove the backticks after the tag, and close the block below the puzzle"),
        UnreadCause::Indented => create_diagnostic("its fence is indented too far")
            .with_help("align the fence with the text above it, or remove its indentation"),
        UnreadCause::InsideCodeBlock { outer_fence } => {
            create_diagnostic("it lies inside another code block")
                .with_labels([outer_fence], "that block starts here")
                .with_help("a fence above is missing, or there is one too many")
        }
        UnreadCause::InsideDirective { outer_fence } => {
            create_diagnostic("it lies inside a directive that is fenced as code")
                .with_labels([outer_fence], "that directive starts here")
                .with_help("fence the directive with colons, as in `:::{note}`")
        }
        UnreadCause::InsideHtml { first_line, ends_at_blank_line: true } => {
            create_diagnostic("no blank line separates it from the HTML above")
                .with_labels([first_line], "the HTML starts here")
                .with_help("add a blank line above the fence")
        }
        UnreadCause::InsideHtml { first_line, ends_at_blank_line: false } => {
            create_diagnostic("it lies inside an HTML element or comment that is still open")
                .with_labels([first_line], "the HTML starts here")
                .with_help("close it above the fence")
        }
        UnreadCause::InsideFrontMatter => create_diagnostic("it lies inside the front matter")
            .with_help("move the block below the front matter"),
    })
}

/// Returns `unclosed-block` if `located` is the last section of a block with no closing fence.
pub fn diagnose_unclosed_markdown_fence(located: LocatedSection) -> Option<Diagnostic> {
    let unclosed = located.fence.filter(|_| located.is_last)?.unclosed.as_ref()?;
    let create_diagnostic = |opening: Span, block_end: &str| {
        let message = format!("this `snake` block is not closed before {block_end}");
        Diagnostic::new(Code::UnclosedBlock, opening, message)
            .with_help("add a closing fence below its last puzzle")
    };
    Some(match *unclosed {
        Unclosed::MistypedFence { span, replaced, ref correction } => {
            let message = "this fence does not close the `snake` block above";
            Diagnostic::new(Code::UnclosedBlock, span, message)
                .with_note("a closing fence has its own line, and the marks and indentation of the opening fence")
                .with_fix(Fix::new("Correct the closing fence", [Edit::new(replaced, correction)]))
        }
        Unclosed::NextBlock { opening, next_fence } => {
            create_diagnostic(opening, "the next code block")
                .with_labels([next_fence], "the next block starts here")
        }
        Unclosed::EndOfContainer { opening } => {
            create_diagnostic(opening, "the end of its list item, quote or admonition").with_note(
                "each line of the block needs the indentation or the `>` of its opening fence",
            )
        }
        Unclosed::EndOfFile { opening } => create_diagnostic(opening, "the end of the file"),
    })
}

/// Returns `empty-file` for the Markdown `text`, which has no `snake` block.
pub fn diagnose_markdown_without_snake_blocks(text: &str) -> Diagnostic {
    let message = "this Markdown file has no code block that is tagged `snake`";
    let Some(block) = find_untagged_puzzle_block(text) else {
        return Diagnostic::new(Code::EmptyFile, Span::empty_at(0), message)
            .with_help("put each puzzle between a line ```snake and a line ```");
    };
    let help = if block.info.is_empty() {
        "add `snake` to the end of this fence".to_owned()
    } else {
        format!("change {} to `snake`", truncate_and_quote_text(block.info.slice_text(text)))
    };
    Diagnostic::new(Code::EmptyFile, block.fence, format!("{message}, but this block has a puzzle"))
        .with_help(help)
        .with_fix(Fix::new("Tag this block `snake`", [Edit::new(block.info, "snake")]))
}
