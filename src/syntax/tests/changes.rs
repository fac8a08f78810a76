//! Board edits give the expected puzzle, in every text style.

use proptest::prelude::any;
use proptest::sample::{Index, select};

use crate::diagnostic::Edit;
use crate::puzzle::{Cell, Puzzle};
use crate::syntax::{
    BoardChange, BoardResize, Dialect, Edge, Section, find_comments, parse_sections,
};
use crate::testing::{
    SamplePuzzle, arbitrary_contest_puzzles, arbitrary_corrupted_pack, check_property,
};

const EDGES: [Edge; 4] = [Edge::Top, Edge::Bottom, Edge::Left, Edge::Right];
const STYLE_COUNT: usize = 6;

fn format_in_style(drawn: &SamplePuzzle, style: usize) -> String {
    let canonical = drawn.to_text();
    let is_holedox = drawn.dialect == Dialect::Holedox;
    let body = |restyle: &dyn Fn(&str) -> String| {
        let (header, body) = canonical.split_once('\n').unwrap();
        format!("{header}\n") + &body.lines().map(|line| restyle(line) + "\n").collect::<String>()
    };
    let add_brackets = |line: &str| match line.split_once(' ') {
        Some((row, col)) => format!("({row},{col})"),
        None => line.to_owned(),
    };
    match style {
        0 => canonical.replace('\n', " // note\r\n  "),
        1 => canonical.trim_end().to_owned(),
        2 if is_holedox => body(&add_brackets),
        3 if is_holedox => canonical.replace('\n', " "),
        2 => body(&|row| row.chars().map(String::from).collect::<Vec<_>>().join(" ")),
        3 => body(&|row| row.chars().map(String::from).collect::<Vec<_>>().join(",")),
        _ => canonical,
    }
}

/// Computes the puzzle after `change`, cell by cell. Returns `None` if it must be rejected.
fn compute_expected_puzzle(drawn: &SamplePuzzle, change: &BoardChange) -> Option<SamplePuzzle> {
    let mut after = drawn.clone();
    let is_holedox = drawn.dialect == Dialect::Holedox;
    match change {
        BoardChange::PaintWalls(_) if drawn.dialect == Dialect::Kattis => return None,
        BoardChange::PaintWalls(cells) => after.walls.extend(
            cells.iter().filter(|&&cell| cell != drawn.goal && !drawn.snake.contains(&cell)),
        ),
        BoardChange::Erase(cells) => after.walls.retain(|wall| !cells.contains(wall)),
        BoardChange::DrawSnake(snake) if !is_holedox && snake.contains(&drawn.goal) => return None,
        BoardChange::DrawSnake(snake) => {
            after.walls.retain(|wall| !snake.contains(wall));
            after.snake = snake.clone();
        }
        &BoardChange::Resize(BoardResize { edge, grows }) => {
            let step: i16 = if grows { 1 } else { -1 };
            let side = match edge {
                Edge::Top | Edge::Bottom => &mut after.size.rows,
                Edge::Left | Edge::Right => &mut after.size.cols,
            };
            *side = side.wrapping_add_signed(step);
            let shift = |cell: &mut Cell| match edge {
                Edge::Top => cell.row = cell.row.wrapping_add_signed(step),
                Edge::Left => cell.col = cell.col.wrapping_add_signed(step),
                Edge::Bottom | Edge::Right => {}
            };
            let apple = (!is_holedox).then_some(&mut after.goal);
            after.walls.iter_mut().chain(&mut after.snake).chain(apple).for_each(shift);
            after.walls.retain(|&wall| after.size.contains(wall));
            let fits = after.snake.iter().chain([&after.goal]).all(|&c| after.size.contains(c));
            return (fits && !after.walls.contains(&after.goal)).then_some(after);
        }
    }
    Some(after)
}

/// Returns one change of each kind, on the first cells of a serpentine path through the rows.
fn build_changes(section: &Section, length: Index, edge: Edge) -> [BoardChange; 5] {
    let size = section.size;
    let mirror_odd_row = |cell: Cell| match cell.row % 2 {
        0 => cell,
        _ => Cell::new(cell.row, size.cols - 1 - cell.col),
    };
    let mut path: Vec<Cell> = size.cells().take(30).map(mirror_odd_row).collect();
    path.truncate(1 + length.index(path.len().max(1)));
    [
        BoardChange::PaintWalls(path.clone()),
        BoardChange::Erase(path.clone()),
        BoardChange::DrawSnake(path),
        BoardChange::Resize(BoardResize { edge, grows: true }),
        BoardChange::Resize(BoardResize { edge, grows: false }),
    ]
}

#[test]
fn a_change_gives_the_expected_puzzle() {
    let inputs = (arbitrary_contest_puzzles(1..=1), 0..STYLE_COUNT, any::<Index>(), select(&EDGES));
    check_property(1_500, inputs, |(drawn, style, length, edge)| {
        let drawn = &drawn[0];
        let text = format_in_style(drawn, style);
        let section = Section::parse(&text, drawn.dialect, true);
        for change in build_changes(&section, length, edge) {
            let edits = section.build_board_change_edits(&text, &change);
            let Some(expected) = compute_expected_puzzle(drawn, &change) else {
                assert!(edits.is_err(), "{change:?} on {text:?}");
                continue;
            };
            let edits = edits.unwrap_or_else(|reason| panic!("{change:?} on {text:?}: {reason}"));
            let changed = Edit::apply_all(&text, &edits);
            assert_eq!(
                Section::parse(&changed, drawn.dialect, true).as_puzzle(),
                Some(Puzzle { setup: &expected.to_setup(), goal: expected.goal }),
                "{change:?} made {changed:?} of {text:?}"
            );
            assert_eq!(changed.matches("// note").count(), text.matches("// note").count());
            let bare_line_feeds = changed.matches('\n').count() - changed.matches("\r\n").count();
            assert!(!text.contains('\r') || bare_line_feeds == 0, "{changed:?}");
        }
    });
}

#[test]
fn an_appended_puzzle_is_read_back_after_the_old_one() {
    check_property(500, (arbitrary_contest_puzzles(2..=2), 0..STYLE_COUNT), |(drawn, style)| {
        let text = format_in_style(&drawn[0], style);
        let setups = [drawn[0].to_setup(), drawn[1].to_setup()];
        let section = Section::parse(&text, drawn[0].dialect, true);
        let new_puzzle = Puzzle { setup: &setups[1], goal: drawn[1].goal };
        let changed =
            Edit::apply_all(&text, &[section.build_append_puzzle_edit(&text, new_puzzle).unwrap()]);
        let parsed_setups =
            parse_sections(&changed, section.dialect, 0).filter_map(|(_, section)| section.setup);
        assert_eq!(parsed_setups.collect::<Vec<_>>(), setups, "{changed:?}");
    });
}

#[test]
fn a_change_to_damaged_text_keeps_its_comments() {
    let inputs =
        (arbitrary_corrupted_pack(3), select(&Dialect::ALL), any::<Index>(), select(&EDGES));
    check_property(2_000, inputs, |(text, dialect, length, edge)| {
        let section = Section::parse(&text, dialect, true);
        let text = &text[..section.len];
        for change in build_changes(&section, length, edge) {
            let changed = Edit::apply_all(
                text,
                &section.build_board_change_edits(text, &change).unwrap_or_default(),
            );
            let collect_comments = |text: &str| -> Vec<String> {
                find_comments(text)
                    .iter()
                    .map(|comment| comment.slice_text(text).to_owned())
                    .collect()
            };
            assert_eq!(
                collect_comments(&changed),
                collect_comments(text),
                "{change:?} on {text:?}"
            );
        }
    });
}
