//! The contests' limits.

use crate::diagnostic::{Code, Diagnostic, format_count_with_noun};
use crate::syntax::Section;

pub fn check_contest_limits(section: &Section) -> impl Iterator<Item = Diagnostic> {
    let limits = section.dialect.limits();
    let contest = section.dialect.contest_name();
    let size = section.setup.as_ref().map(|setup| setup.size());
    let size_diagnostic = size.filter(|&size| !limits.allows_board_size(size)).map(|size| {
        let message = format!(
            "the board is {size}, but {contest} allows {} at most",
            limits.max_board_size()
        );
        Diagnostic::new(Code::BoardSize, section.get_header_span(), message)
    });
    let length = section.setup.as_ref().map(|setup| setup.snake().len());
    let length_diagnostic =
        length.filter(|&length| !limits.allows_snake_length(length)).map(|length| {
            let allowed = format!("{} to {}", limits.min_snake_length(), limits.max_snake_length());
            let message = format!(
                "the snake has {}, but {contest} allows {allowed}",
                format_count_with_noun(length, "segment")
            );
            Diagnostic::new(Code::SnakeLength, section.get_header_span(), message)
        });
    size_diagnostic.into_iter().chain(length_diagnostic)
}
