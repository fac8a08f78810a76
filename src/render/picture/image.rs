//! One puzzle as an SVG file.

use maud::html;
use unicode_width::UnicodeWidthStr;

use super::board::{compute_board_svg_size, render_board_svg};
use super::figure::{Figure, sanitize_xml};

const PADDING: f32 = 12.0;
const FONT_SIZE: f32 = 16.0;
const LINE_HEIGHT: f32 = 26.0;
/// SVG does not wrap or measure text, so the picture is made wide enough for broad letters.
const LETTER_WIDTH: f32 = 11.0;

pub fn render_svg(figure: &Figure) -> String {
    let title = sanitize_xml(figure.title);
    let summary = figure.solution.as_ref().map(|solution| &solution.summary);
    let lines: Vec<&String> = std::iter::once(&title).chain(summary).collect();
    let text_width = lines.iter().map(|line| line.width()).max().unwrap_or(0) as f32 * LETTER_WIDTH;
    let text_height = lines.len() as f32 * LINE_HEIGHT;
    let (board_width, board_height) = compute_board_svg_size(figure.puzzle.setup.size());
    let width = board_width.max(text_width) + 2.0 * PADDING;
    let height = text_height + board_height + 2.0 * PADDING;
    let markup = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } role="img"
        {
            title { (title) }
            rect width=(width) height=(height) fill="#fff" {}
            g font-family="Helvetica, Arial, sans-serif" font-size=(FONT_SIZE) {
                @for (index, line) in lines.iter().enumerate() {
                    text x=(PADDING) y=(PADDING + FONT_SIZE + index as f32 * LINE_HEIGHT)
                        font-weight=[(index == 0).then_some("bold")] { (line) }
                }
            }
            g transform={ "translate(" (PADDING) " " (PADDING + text_height) ")" } {
                (render_board_svg(figure))
            }
        }
    };
    markup.into_string() + "\n"
}
