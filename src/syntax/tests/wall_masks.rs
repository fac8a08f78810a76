//! Boards that are read as bit masks, across the edges of tiles.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use proptest::prelude::any;

use crate::puzzle::{Cell, Setup};
use crate::syntax::{Dialect, Section, detect_dialect};
use crate::testing::{PuzzleSpec, WallDistribution, check_property};

#[test]
fn a_parsed_board_equals_the_setup_built_from_its_wall_list() {
    check_property(300, (any::<u64>(), any::<bool>()), |(seed, is_sparse)| {
        let spec = PuzzleSpec {
            sides: 2..=70,
            walls: WallDistribution::Scattered(if is_sparse { 0.002 } else { 0.4 }),
            ..PuzzleSpec::from_contest_limits(Dialect::Grid)
        };
        let sample = spec.sample_puzzle(&mut fastrand::Rng::with_seed(seed));
        let section = Section::parse(&sample.to_text(), Dialect::Grid, true);
        let parsed = section.setup.unwrap();
        let built = sample.to_setup();
        let expected_walls = BTreeSet::from_iter(sample.walls.iter().copied());
        assert_eq!(parsed.count_walls(), expected_walls.len(), "{sample:?}");
        assert!(parsed.walls().iter().eq(&expected_walls), "{sample:?}");
        assert_eq!(parsed, built, "{sample:?}");
        let hash_setup = |setup: &Setup| foldhash::quality::FixedState::default().hash_one(setup);
        assert_eq!(hash_setup(&parsed), hash_setup(&built), "{sample:?}");
        assert_eq!(section.goal, Some(sample.goal), "{sample:?}");
        if let Some(&wall) = sample.walls.first() {
            assert_ne!(parsed.without_wall(wall), built, "{sample:?}");
            assert_eq!(parsed.without_wall(wall), built.without_wall(wall), "{sample:?}");
        }
        assert_eq!(parsed.without_wall(Cell::new(999, 999)), built, "{sample:?}");
    });
}

#[test]
fn the_extra_apple_of_a_wide_board_is_the_second_in_reading_order() {
    let text = "2 20\n321................@\n@...................\n";
    let errors = Section::parse(text, Dialect::Grid, true).errors;
    let error_offsets: Vec<usize> = errors.iter().map(|error| error.span.start as usize).collect();
    assert_eq!(error_offsets, [text.rfind('@').unwrap()]);
}

#[test]
fn a_damaged_case_beyond_the_compared_prefix_is_detected_as_holedox() {
    let text = format!("999 999 2\n5 5\n5 6\n7\n{}", "123 456\n".repeat(700_000));
    assert_eq!(detect_dialect(&text).dialect, Dialect::Holedox);
}
