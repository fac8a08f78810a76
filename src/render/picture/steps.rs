//! A route as a line through numbered steps. Steps on the same cell each get a slot in it.

use maud::{Html, html};
use rustc_hash::FxHashMap;

use super::figure::{CELL_SIZE, SvgPoint, format_polyline_points};
use crate::puzzle::{Cell, Route};

/// The radius of a step that has its cell to itself.
const FULL_RADIUS: f32 = 12.5;

struct StepMarker {
    centre: SvgPoint,
    radius: f32,
}

pub fn render_numbered_route_svg(head: Cell, route: &Route) -> Html {
    let steps = lay_out_step_markers(head, route);
    let points = std::iter::once(SvgPoint::from_cell_centre(head))
        .chain(steps.iter().map(|step| step.centre));
    html! {
        g.route {
            polyline points=(format_polyline_points(points)) fill="none" stroke="#000" stroke-width="2" {}
            @for (StepMarker { centre: SvgPoint { x, y }, radius }, number) in steps.iter().zip(1_u32..) {
                circle cx=(x) cy=(y) r=(radius) fill="#fff" stroke="#000" {}
                text.step x=(x) y=(y) dy="0.35em" font-size=(fit_font_size(number, *radius)) {
                    (number)
                }
            }
        }
    }
}

fn lay_out_step_markers(head: Cell, route: &Route) -> Vec<StepMarker> {
    // The head and the goal reserve the first slot of their cells, so that they stay visible.
    let goal = route.cells(head).last().unwrap_or(head);
    let mut slot_counts: FxHashMap<Cell, u16> = [(head, 1), (goal, 1)].into_iter().collect();
    let allocate_slot = |cell| {
        let slot_count = slot_counts.entry(cell).or_default();
        *slot_count += 1;
        (cell, *slot_count - 1)
    };
    let visits: Vec<(Cell, u16)> = route.cells(head).map(allocate_slot).collect();
    visits
        .into_iter()
        .map(|(cell, slot_index)| StepMarker::from_slot(cell, slot_index, slot_counts[&cell]))
        .collect()
}

impl StepMarker {
    /// Creates the step in slot `slot_index` of `cell`, whose `slot_count` slots form a square
    /// grid.
    fn from_slot(cell: Cell, slot_index: u16, slot_count: u16) -> Self {
        let per_side = (slot_count - 1).isqrt() + 1;
        // Two steps lie on the diagonal, which keeps their lines apart both across and down.
        let (row, col) = if slot_count == 2 {
            (slot_index, slot_index)
        } else {
            (slot_index / per_side, slot_index % per_side)
        };
        let side = CELL_SIZE / f32::from(per_side);
        let offset = |index| (f32::from(index) + 0.5) * side - CELL_SIZE / 2.0;
        let SvgPoint { x, y } = SvgPoint::from_cell_centre(cell);
        let centre = SvgPoint { x: x + offset(col), y: y + offset(row) };
        Self { centre, radius: FULL_RADIUS.min(side / 2.0 - 0.5) }
    }
}

/// The largest size at which `number` fits into its circle.
fn fit_font_size(number: u32, radius: f32) -> f32 {
    let digit_count = number.ilog10() + 1;
    (3.0 * radius / (digit_count as f32).max(2.2)).floor().max(1.0)
}
