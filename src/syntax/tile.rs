//! The characters of a board.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tile {
    Floor,
    Wall,
    Apple,
    /// By its index: the head is 0.
    Segment(usize),
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Alphabet {
    pub apple: char,
    /// The number of the head.
    pub head_number: u32,
    pub has_walls: bool,
    /// Whether capital letters are segments too.
    pub allows_uppercase: bool,
}

impl Alphabet {
    #[inline]
    pub fn parse_tile(&self, character: char) -> Tile {
        match character {
            '.' => Tile::Floor,
            '#' if self.has_walls => Tile::Wall,
            _ if character == self.apple => Tile::Apple,
            'A'..='Z' if !self.allows_uppercase => Tile::Unknown,
            _ => {
                match character.to_digit(36).and_then(|number| number.checked_sub(self.head_number))
                {
                    Some(index) => Tile::Segment(index as usize),
                    None => Tile::Unknown,
                }
            }
        }
    }

    pub fn format_tile(&self, tile: Tile) -> char {
        match tile {
            Tile::Floor => '.',
            Tile::Wall => '#',
            Tile::Apple => self.apple,
            Tile::Segment(index) => self.get_segment_character(index),
            Tile::Unknown => '?',
        }
    }

    pub fn get_segment_character(&self, index: usize) -> char {
        char::from_digit(index as u32 + self.head_number, 36).unwrap_or('?')
    }

    pub fn format_segment_name(&self, index: usize) -> String {
        match self.get_segment_character(index) {
            digit @ '0'..='9' => digit.to_string(),
            letter => format!("{} ({letter})", index as u32 + self.head_number),
        }
    }

    /// Formats the list of valid tiles, for the note on an unknown character.
    pub fn format_legend(&self) -> String {
        let wall = if self.has_walls { "`#` for a wall, " } else { "" };
        let apple = self.apple;
        let head = self.head_number;
        format!(
            "use `.` for floor, {wall}`{apple}` for the apple, and numbers from `{head}` for the snake"
        )
    }
}

/// The ASCII character that an input method or a word processor turned into `character`.
pub fn normalize_confusable(character: char) -> Option<char> {
    match character {
        '。' | '｡' | '․' | '﹒' | '·' | '・' | '･' | '∙' | '⋅' => Some('.'),
        '♯' | '﹟' | '⌗' => Some('#'),
        '﹫' => Some('@'),
        // The full-width forms.
        '！'..='～' => char::from_u32(character as u32 - 0xfee0),
        _ => None,
    }
}

pub fn get_single_character(text: &str) -> Option<char> {
    let mut characters = text.chars();
    characters.next().filter(|_| characters.next().is_none())
}
