//! One board, as the content of an SVG element.

use maud::{Html, html};

use super::figure::{CELL_SIZE, Figure, SvgPoint, format_polyline_points};
use super::steps::render_numbered_route_svg;
use crate::puzzle::{Cell, Setup, Size};

/// The margin above and left of the board, for the column and row numbers.
const MARGIN: f32 = 24.0;
/// The padding for the outer half of the frame's stroke.
const FRAME_PADDING: f32 = 2.0;

/// The width and the height of [`render_board_svg`].
pub fn compute_board_svg_size(size: Size) -> (f32, f32) {
    let length = |cells| MARGIN + f32::from(cells) * CELL_SIZE + FRAME_PADDING;
    (length(size.cols), length(size.rows))
}

pub fn render_board_svg(figure: &Figure) -> Html {
    let setup = figure.puzzle.setup;
    let goal = figure.puzzle.goal;
    let route = figure.solution.as_ref().and_then(|solution| solution.route.as_ref());
    html! {
        g transform={ "translate(" (MARGIN) " " (MARGIN) ")" }
            font-family="Helvetica, Arial, sans-serif" text-anchor="middle"
        {
            (render_walls(setup.walls()))
            (render_svg_gridlines_and_labels(setup.size()))
            (render_snake(setup))
            // The snake may lie on the exit, which must still be seen.
            g transform=(format_svg_translate(goal)) {
                @if figure.dialect.rules().has_apple() { (render_apple()) } @else { (render_exit()) }
            }
            @if let Some(route) = route { (render_numbered_route_svg(setup.head(), route)) }
        }
    }
}

fn format_svg_translate(cell: Cell) -> String {
    let SvgPoint { x, y } = SvgPoint::from_cell_centre(cell);
    format!("translate({x} {y})")
}

fn render_walls(walls: &[Cell]) -> Html {
    let format_square = |wall: &Cell| {
        let (x, y) = (f32::from(wall.col) * CELL_SIZE, f32::from(wall.row) * CELL_SIZE);
        format!("M{x} {y}h{CELL_SIZE}v{CELL_SIZE}h-{CELL_SIZE}z")
    };
    html! { path.walls d=(walls.iter().map(format_square).collect::<String>()) fill="#555" {} }
}

/// The lines between the cells, the frame, and the numbers that messages call rows and columns by.
fn render_svg_gridlines_and_labels(Size { rows, cols }: Size) -> Html {
    let (width, height) = (f32::from(cols) * CELL_SIZE, f32::from(rows) * CELL_SIZE);
    let horizontal_lines =
        (1..rows).map(|row| format!("M0 {}h{width}", f32::from(row) * CELL_SIZE));
    let vertical_lines = (1..cols).map(|col| format!("M{} 0v{height}", f32::from(col) * CELL_SIZE));
    html! {
        path d=(horizontal_lines.chain(vertical_lines).collect::<String>()) stroke="#999" fill="none" {}
        rect width=(width) height=(height) stroke="#000" stroke-width="2.5" fill="none" {}
        g font-size="13" fill="#555" {
            @for col in 0..cols {
                text x=(SvgPoint::from_cell_centre(Cell::new(0, col)).x) y="-7" { (col + 1) }
            }
            @for row in 0..rows {
                text x="-13" y=(SvgPoint::from_cell_centre(Cell::new(row, 0)).y) dy="0.35em" { (row + 1) }
            }
        }
    }
}

/// Draws the segments as circles on a polyline, which shows their order where the snake is adjacent
/// to itself.
fn render_snake(setup: &Setup) -> Html {
    let segments = setup.snake();
    let body_points =
        format_polyline_points(segments.iter().copied().map(SvgPoint::from_cell_centre));
    html! {
        g.snake stroke-linejoin="round" {
            polyline points=(body_points) fill="none" stroke="#000" stroke-width="17" {}
            @for (stroke, fill, radius) in [("#000", "#000", 12), ("none", "#ccc", 11)] {
                @for SvgPoint { x, y } in segments[1..].iter().copied().map(SvgPoint::from_cell_centre) {
                    circle cx=(x) cy=(y) r=(radius) stroke=(stroke) fill=(fill) {}
                }
            }
            polyline points=(body_points) fill="none" stroke="#ccc" stroke-width="14" {}
            g transform={ (format_svg_translate(setup.head())) " rotate(" (compute_head_angle(segments)) ")" } {
                circle r="16" {}
                @for y in [-6.5, 6.5] {
                    circle cx="5" cy=(y) r="4.5" fill="#fff" {}
                    circle cx="6.5" cy=(y) r="2" {}
                }
            }
        }
    }
}

/// Returns the direction of the head, in degrees clockwise from the right.
fn compute_head_angle(segments: &[Cell]) -> u16 {
    match segments {
        [head, neck, ..] if head.row > neck.row => 90,
        [head, neck, ..] if head.col < neck.col => 180,
        [head, neck, ..] if head.col > neck.col => 0,
        _ => 270,
    }
}

fn render_apple() -> Html {
    html! {
        g.goal stroke="#000" stroke-width="2" stroke-linecap="round" stroke-linejoin="round" {
            path d="M0-7C8-13 15-6 13 3C11 13 5 17 0 14C-5 17-11 13-13 3C-15-6-8-13 0-7z"
                fill="#fff" {}
            path d="M0-6Q0-12-3-16" fill="none" {}
            path d="M1-12Q3-17 9-16Q7-11 1-12z" {}
        }
    }
}

fn render_exit() -> Html {
    html! {
        g.goal {
            rect x="-17" y="-18" width="34" height="14" fill="#fff" stroke="#000" {}
            text y="-6.5" font-size="12" font-weight="bold" { "EXIT" }
        }
    }
}
