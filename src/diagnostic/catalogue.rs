//! Every rule, with its page.

use std::fmt;

/// What a rule is about, which sets its severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleGroup {
    Text,
    Snake,
    Goal,
    Answers,
    /// Puzzles or answers that were not checked.
    Unchecked,
    Warnings,
    Contest,
    Layout,
    Design,
}

impl RuleGroup {
    /// Whether such a diagnostic leaves its puzzle without an answer, and so cannot be turned off.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::Text | Self::Snake | Self::Goal)
    }

    pub fn describe_severity(self) -> &'static str {
        match self {
            Self::Text | Self::Snake | Self::Goal | Self::Answers | Self::Unchecked => "error",
            Self::Warnings => "warning",
            Self::Contest => "warning; error under --strict",
            Self::Layout => "error under --strict only",
            Self::Design => "off by default",
        }
    }
}

pub struct Rule {
    pub name: &'static str,
    pub group: RuleGroup,
    pub summary: &'static str,
    pub meaning: &'static str,
    pub example: &'static str,
    pub example_kind: ExampleKind,
    pub fix: &'static str,
}

/// What a rule's example has to be checked as, to give its diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExampleKind {
    Puzzles,
    /// Puzzles, under these flags of `check`.
    WithFlags(&'static str),
    Markdown,
    /// The files of a directory, one on each line: a name, and after `: ` any content that matters.
    Directory,
}

macro_rules! catalogue {
    (@kind) => { ExampleKind::Puzzles };
    (@kind $($kind:tt)+) => { ExampleKind::$($kind)+ };
    ($($code:ident $name:literal $group:ident $summary:literal
       $meaning:literal $([$($kind:tt)+])? $example:literal $fix:literal;)*) => {
        /// A rule. Its `Display` form is the code that diagnostics show, such as `broken-snake`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code { $(#[doc = $summary] $code),* }

        impl Code {
            pub(crate) const ALL: &[Self] = &[$(Self::$code),*];

            pub(crate) fn rule(self) -> &'static Rule {
                match self {
                    $(Self::$code => &Rule {
                        name: $name,
                        group: RuleGroup::$group,
                        summary: $summary,
                        meaning: $meaning,
                        example: $example,
                        example_kind: catalogue!(@kind $($($kind)+)?),
                        fix: $fix,
                    }),*
                }
            }
        }
    };
}

catalogue! {
    EmptyFile "empty-file" Text "The file holds no puzzle."
    "The file is empty, or has only comments, notes or `0 0 0`. In Markdown, puzzles are read only from code blocks that are tagged `snake`."
    "// nothing here yet\n"
    "Write a puzzle. The quick fixes start the file from a sample.";

    MissingHeader "missing-header" Text "A puzzle has no header."
    "A board starts with a line `rows cols`, and a Holedox case with `rows cols length`."
    "321.\n...@\n"
    "Add the header. The quick fix works it out from what follows.";

    BadHeader "bad-header" Text "A header cannot be read."
    "A header holds two whole numbers, or three in Holedox. Rows and columns are at least 1."
    "2 -4\n321.\n...@\n"
    "Correct the header. For a board, the quick fix counts its rows and columns.";

    BadNumber "bad-number" Text "A coordinate or a count is not a number."
    "In a Holedox case, rows, columns and the stone count are whole numbers without a sign."
    "3 3 2\n2 2\n2 l\n0\n\n0 0 0\n"
    "Write the number in digits. The quick fix swaps look-alikes such as `l` and `O`.";

    RowCount "row-count" Text "A board has more or fewer rows than its header says."
    "A row may have been lost or pasted twice. A line of tiles that touches a board counts as one of its rows."
    "3 4\n321.\n...@\n"
    "Correct the header, or add or remove rows.";

    RowWidth "row-width" Text "A row is wider or narrower than the header says."
    "Every row has one tile for each column. Where all rows agree with each other, the header is marked instead."
    "2 4\n321\n...@\n"
    "Add or remove tiles, or correct the header. The quick fixes offer the likeliest rows that make the puzzle valid.";

    UnknownTile "unknown-tile" Text "A board has a character that is not a tile."
    "A grid has `#`, `.`, `@` and the segments `1`-`9`, `a`-`z`. A Kattis board has `.`, `A` and the segments `0`-`9`, `a`-`z`. A letter is a tile only if it continues the snake."
    "2 4\n321x\n...@\n"
    "Write the tile that was meant. `check --fix` swaps look-alikes such as `。` for `.`.";

    CountMismatch "count-mismatch" Text "A list is not as long as its count says."
    "In a Holedox case, the length and the stone count must match the pairs that follow, or a contest program would solve some other puzzle. A number alone at the top of a file must match the number of puzzles, which keep their answers either way."
    "3 3 2\n2 2\n2 3\n2\n3 3\n\n0 0 0\n"
    "Correct the count, or add or remove pairs. The stone count stands on a line of its own.";

    UnexpectedText "unexpected-text" Text "A puzzle is interrupted by other text, or the file is not text."
    "Notes and titles can stand between puzzles, but not inside one."
    "2 4\n321.\nto do\n...@\n"
    "Move the line, or make it a comment with `//`.";

    TooLarge "too-large" Text "A file, a board or a snake is past the limits."
    "The limits are 64 MiB a file, 1,000 rows or columns, and 10,000 segments."
    "2 5000\n321.\n...@\n"
    "Correct the header, make the puzzle smaller, or split the file.";

    MissingSnake "missing-snake" Snake "A puzzle has no snake."
    "A snake has at least a head: `1` in a grid, `0` on a Kattis board, the first pair in Holedox."
    "2 4\n....\n...@\n"
    "Draw a snake, numbered from its head.";

    MissingSegment "missing-segment" Snake "The numbering of a snake has a gap."
    "Segments are numbered from the head with no number left out."
    "2 5\n5421.\n....@\n"
    "Draw the missing segment, or renumber the snake.";

    DuplicateSegment "duplicate-segment" Snake "Two tiles have the same segment number."
    "A board has one snake, and each of its numbers appears once."
    "2 5\n321..\n...2@\n"
    "Remove or renumber the marked tile.";

    BrokenSnake "broken-snake" Snake "A segment is not next to the one before it."
    "Each segment shares a side with the one before it. Corners do not count."
    "2 4\n.21.\n3..@\n"
    "Move the segment next to the one before it. The quick fixes list the moves that repair the snake.";

    Overlap "overlap" Snake "A segment or a stone lies on the snake."
    "A Holedox cell holds one segment or one stone."
    "3 3 2\n2 2\n2 3\n1\n2 3\n\n0 0 0\n"
    "Move one of the two, or remove the stone.";

    OutOfBounds "out-of-bounds" Snake "A segment or a stone is off the board."
    "Holedox rows and columns count from 1, up to the sizes in the header."
    "3 3 2\n2 2\n2 3\n1\n4 1\n\n0 0 0\n"
    "Correct the pair, remove the stone, or enlarge the board.";

    MissingApple "missing-apple" Goal "A board has no apple."
    "The goal of a board is its apple: `@` in a grid, `A` on a Kattis board."
    "2 4\n321.\n....\n"
    "Put the apple on a floor cell. Hovering over a cell shows how many moves it would take.";

    ExtraApple "extra-apple" Goal "A board has more than one apple."
    "A puzzle has one goal."
    "2 4\n321@\n...@\n"
    "Remove one apple. The quick fixes offer either.";

    BlockedExit "blocked-exit" Goal "A stone lies on the Holedox exit."
    "The exit is at (1,1). The snake may cover it, but a stone may not."
    "3 3 2\n2 2\n2 3\n1\n1 1\n\n0 0 0\n"
    "Move or remove the stone.";

    WrongAnswer "wrong-answer" Answers "A recorded answer is not the proven one."
    "Answers are recorded as `// expect N` above a header, or in an answer file such as `NAME.ans`. Both are checked where both are present."
    "// expect 3\n2 4\n321.\n...@\n"
    "If the puzzle is as you want it, record the proven answer with the quick fix. `solve --write --force` corrects every recorded answer where it stands.";

    WrongRoute "wrong-route" Answers "A recorded route does not solve its puzzle."
    "A route is recorded as `// route RRDD` above a header. Each move must be legal, and the last one must reach the goal. It need not be a shortest route. One word in capitals that is mostly moves counts as a route; anything else after `// route` is an ordinary comment."
    "// route RRD\n2 4\n321.\n...@\n"
    "Correct the route from the marked move on. The quick fix records a shortest route.";

    BadAnswer "bad-answer" Answers "A recorded answer cannot be read, or has no puzzle."
    "`// expect` takes a number of moves, or -1, and stands above a header. A near miss such as `// expects 9` is reported, because it would not be checked. An answer file has one answer for each puzzle. Under `strict`, it must have exactly the words that the judge prints, such as `Case 1: 9`."
    "// expect two\n2 4\n321.\n...@\n"
    "Write the answer as a number, and give each puzzle exactly one in the answer file.";

    UnverifiedAnswer "unverified-answer" Answers "A recorded answer belongs to an undecided puzzle."
    "The search reached its limit, and the proven bounds neither confirm nor refute the answer."
    [WithFlags("--budget 1")] "// expect 26\n3 16\n@.7654321.......\n#############...\n#############...\n"
    "Raise `budget`.";

    UnreadBlock "unread-block" Unchecked "A Markdown block looks meant for puzzles, but is not read."
    "It holds a puzzle, but its tag only resembles `snake`, or Markdown does not take its fence as one: the fence is mistyped, indented too far, directly below HTML or inside another code block."
    [Markdown] "~~~snake\n1 4\n321@\n~~~\n\n~~~snakes\n1 5\n321.@\n~~~\n"
    "Correct the tag or the fence, as the message says.";

    UnclosedBlock "unclosed-block" Unchecked "A `snake` block has no closing fence."
    "The fence is missing or mistyped, so the block runs on to the next one, or to the end of its list item, quote or file. `fmt` and `--fix` leave such a block as it is."
    [Markdown] "~~~snake\n1 4\n321@\n\n~~~python\nprint()\n~~~\n"
    "Add the fence below the last puzzle.";

    UnmatchedInclude "unmatched-include" Unchecked "A pattern of `include` matches no file."
    "The tests that it was meant for are not checked. This also holds for `--include`."
    [Directory] "snake.toml: include = ['*.inn']\nlevel.snake\n1.in\n"
    "Correct or remove the pattern.";

    Unsolvable "unsolvable" Warnings "No route reaches the goal."
    "This is proven, and the message gives the reason: walls separate the snake from the goal, the snake gets stuck, or it has no room to turn around."
    "2 5\n321#@\n...#.\n"
    "Remove a wall; the quick fixes list those that help. If it is meant, record `// expect -1`.";

    Undecided "undecided" Warnings "The search reached its limit."
    "The note says how many moves a solution takes at least, and at most if one was found. A puzzle within its contest's limits is always decided."
    [WithFlags("--budget 1")] "3 16\n@.7654321.......\n#############...\n#############...\n"
    "Raise `budget`, or give the snake more room.";

    DuplicatePuzzle "duplicate-puzzle" Warnings "The same puzzle appears twice."
    "The two have the same board, snake and goal, however they are written. They may be in one file, or in two files of one directory."
    "2 4\n321.\n...@\n\n2 4\n321.\n...@\n"
    "Change or remove one of them.";

    MissingAnswer "missing-answer" Warnings "A test has no answer file, but others in its directory do."
    "Nothing was checked against this test, and a judge would have no answer for it."
    [Directory] "1.in\n1.ans\n2.in\n"
    "Record its answer with `solve --write`.";

    OrphanAnswer "orphan-answer" Warnings "An answer file has no test."
    "It is named like the answers of the tests around it, so its own test may have been lost or renamed."
    [Directory] "1.in\n1.ans\n2.ans\n"
    "Restore the test, or remove the answer file.";

    SnakeLength "snake-length" Contest "A snake is outside its contest's limits."
    "The contests allow 3-9 segments in a grid, 2-8 in Holedox and 1-16 on a Kattis board. The puzzle is solved all the same."
    "2 4\n.21.\n...@\n"
    "Change the length, or turn the rule off in `snake.toml`.";

    BoardSize "board-size" Contest "A board is larger than its contest allows."
    "The contests allow 15 x 15 for a grid, 20 x 20 in Holedox and 10 x 10 on Kattis. The puzzle is solved all the same."
    "1 16\n321............@\n"
    "Make the board smaller, or turn the rule off in `snake.toml`.";

    DuplicateStone "duplicate-stone" Contest "A stone is listed twice."
    "The second entry changes nothing, and may be a typo for another cell."
    "3 3 2\n2 2\n2 3\n2\n3 1\n3 1\n\n0 0 0\n"
    "Remove it. The quick fix corrects the stone count too.";

    MissingTerminator "missing-terminator" Contest "A Holedox file does not end with `0 0 0`."
    "Contest programs read until that line. Without it, the file may have been cut short."
    "3 3 2\n2 2\n2 3\n0\n"
    "Check that no case is missing, then add `0 0 0`.";

    AfterTerminator "after-terminator" Contest "Numbers follow `0 0 0`."
    "No puzzle after that line is read, here or by a contest program. Comments and notes may follow it."
    "3 3 2\n2 2\n2 3\n0\n\n0 0 0\n3 3 2\n3 2\n3 3\n0\n"
    "Move `0 0 0` to the end, or remove the text.";

    StrayText "stray-text" Contest "Numbers or tiles are left over between puzzles."
    "They are not read. They may be a pasted answer, or what remains of a puzzle. The puzzles around them keep their answers."
    "2 4\n321.\n...@\nOutput\n2\n"
    "Remove them, or make them a comment with `//`.";

    Layout "layout" Layout "The file differs from the contest's exact form."
    "The exact form has LF line ends, one final newline, single spaces, no leading zeros, no byte-order mark, no comments, titles or notes, and one board in a file. Each kind of difference is reported once."
    [WithFlags("--strict")] "2  4\n321.\n...@\n"
    "Run `fmt --strict`. Remove comments, titles, notes and further boards yourself.";

    MixedDialects "mixed-dialects" Layout "A test is in another dialect than most tests in its directory."
    "With no `dialect` set, each file's dialect is detected, so a valid Kattis board would pass among Codeforces tests."
    [Directory] "snake.toml: strict = true\n1.in\n2.in\n3.in: 1 3\\n10A\n"
    "Correct the test, or set `dialect` in `snake.toml`.";

    SeveralRoutes "several-routes" Design "A puzzle has more than one shortest route."
    "Turn this on under `[rules]` in `snake.toml` where each level should have one best solution."
    "2 4\n321.\n...@\n"
    "Add a wall that blocks all but one of the routes, or move the goal.";

    IdleWall "idle-wall" Design "A wall does nothing."
    "Removing it changes neither the fewest moves nor the number of shortest routes. Each wall is judged while the others stand, so removing two idle walls may change the puzzle. Turn this on under `[rules]` in `snake.toml`."
    "2 4\n321.\n#..@\n"
    "Remove the wall. In an editor, one action removes idle walls until none is left.";

    MirroredPuzzle "mirrored-puzzle" Design "A puzzle is a rotation or a reflection of an earlier one."
    "The two are in one file, and have the same solutions but for the names of the directions. Turn this on under `[rules]` in `snake.toml`."
    "2 4\n321.\n...@\n\n2 4\n.123\n@...\n"
    "Change or remove one of them.";
}

impl Code {
    pub(crate) fn name(self) -> &'static str {
        self.rule().name
    }

    pub(crate) fn group(self) -> RuleGroup {
        self.rule().group
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// The rule's page, in Markdown that also reads well as plain text.
    pub(crate) fn format_rule_documentation(self) -> String {
        let Rule { name, group, summary, meaning, example, example_kind, fix } = self.rule();
        let checked_as = match example_kind {
            ExampleKind::Puzzles => String::new(),
            ExampleKind::WithFlags(flags) => format!(", with `{flags}`"),
            ExampleKind::Markdown => ", as a Markdown file".to_owned(),
            ExampleKind::Directory => ", as the files of a directory".to_owned(),
        };
        format!(
            "## {name}\n\n{summary} Level: {}.\n\n{meaning}\n\nExample{checked_as}:\n\n```text\n{example}```\n\nFix: {fix}\n",
            group.describe_severity()
        )
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
