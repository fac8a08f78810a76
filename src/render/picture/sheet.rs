//! Puzzles as an HTML page to print: a worksheet, or its key.

use maud::{DOCTYPE, Html, html};

use super::board::{compute_board_svg_size, render_board_svg};
use super::figure::{CELL_SIZE, Figure, sanitize_xml};
use crate::puzzle::TailRule;

const STYLE: &str = include_str!("sheet.css");
/// The side of a cell on paper, in millimetres, unless the board must shrink to fit.
const PRINTED_CELL_MM: f32 = 8.0;
/// A board with more columns gets the whole width of the page.
const MAX_COLS_SIDE_BY_SIDE: u16 = 15;
/// The same for a board with numbered steps, which need larger cells.
const MAX_COLS_WITH_STEPS: u16 = 12;

pub fn render_html_worksheet(title: &str, figures: &[Figure]) -> String {
    let is_answer_key = figures.iter().any(|figure| figure.solution.is_some());
    let title = sanitize_xml(title) + if is_answer_key { ": solutions" } else { "" };
    let tail_rule = find_value_shared_by_figures(figures, |figure| figure.puzzle.setup.rule());
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (Html::from_already_escaped_const(STYLE)) }
            }
            body {
                header {
                    h1 { (title) }
                    @if !is_answer_key { p.blank { "Name" span {} } }
                }
                p.rules { (format_worksheet_instructions(figures, tail_rule)) }
                main { @for figure in figures { (render_worksheet_puzzle(figure, tail_rule.is_none())) } }
            }
        }
    };
    markup.into_string() + "\n"
}

/// The `property` of the figures, if it is the same for all.
fn find_value_shared_by_figures<T: PartialEq>(
    figures: &[Figure],
    property: impl Fn(&Figure) -> T,
) -> Option<T> {
    let first = property(figures.first()?);
    figures.iter().all(|figure| property(figure) == first).then_some(first)
}

/// Formats the rules in two sentences. Every sheet mentions that there may be no route, so that the
/// mention reveals no answer.
fn format_worksheet_instructions(figures: &[Figure], tail_rule: Option<TailRule>) -> String {
    let goal =
        find_value_shared_by_figures(figures, |figure| figure.dialect.file_format().goal_noun)
            .unwrap_or("apple or the exit");
    let tail = match tail_rule {
        Some(TailRule::Follows) => ", but it may enter the cell that the tail is just leaving",
        Some(TailRule::Blocks) => ", not even the cell that the tail is just leaving",
        None => "",
    };
    format!(
        "Bring the snake's black head to the {goal} in as few moves as you can, each one cell up \
         (U), down (D), left (L) or right (R), or write “none” if no route gets there. \
         The body follows the head, which may not leave the board or enter a dark cell or the \
         body{tail}."
    )
}

/// Returns the rule for `figure` that the rules at the top of the page omit.
fn describe_puzzle_tail_rule(figure: &Figure, are_rules_mixed: bool) -> Option<&'static str> {
    let setup = figure.puzzle.setup;
    match setup.rule() {
        TailRule::Follows if setup.snake().len() == 2 => {
            Some("The head and the tail may not swap places.")
        }
        _ if !are_rules_mixed => None,
        TailRule::Follows => Some("The head may enter the cell that the tail is just leaving."),
        TailRule::Blocks => Some("The head may not enter the cell that the tail is just leaving."),
    }
}

fn render_worksheet_puzzle(figure: &Figure, are_rules_mixed: bool) -> Html {
    let title = sanitize_xml(figure.title);
    let size = figure.puzzle.setup.size();
    let (width, height) = compute_board_svg_size(size);
    let max_cols =
        if figure.solution.is_some() { MAX_COLS_WITH_STEPS } else { MAX_COLS_SIDE_BY_SIDE };
    html! {
        section.wide[size.cols > max_cols] {
            h2 { (title) }
            svg width=(format!("{:.1}mm", width / CELL_SIZE * PRINTED_CELL_MM))
                viewBox={ "0 0 " (width) " " (height) } preserveAspectRatio="xMinYMin"
                role="img" aria-label=(title)
            {
                (render_board_svg(figure))
            }
            @if let Some(rule) = describe_puzzle_tail_rule(figure, are_rules_mixed) { p { (rule) } }
            @match &figure.solution {
                None => p.blank { "Route" span {} },
                Some(solution) => {
                    p { (solution.summary) }
                    @if let Some(route) = &solution.route { p.letters { (route) } }
                }
            }
        }
    }
}
