//! Classifies a line without context. No other module classifies text.

pub use super::lex::LineShape;
use super::lex::{LexedLine, is_number_separator, is_separator, split_words};
use super::tile::normalize_confusable;

impl LexedLine<'_> {
    /// Returns the same line with its shape cached.
    pub fn with_cached_shape(self) -> Self {
        Self { cached_shape: Some(self.classify_content()), ..self }
    }

    /// Returns the shape of the line, which must not be empty.
    pub fn classify_content(&self) -> LineShape {
        self.cached_shape.unwrap_or_else(|| self.classify_content_uncached())
    }

    fn classify_content_uncached(&self) -> LineShape {
        let text = self.text;
        if let Some(number_count @ 1..) = count_space_separated_numbers(text) {
            return LineShape::Numbers(number_count);
        }
        let mut word_count = 0;
        let mut number_count = 0;
        for word in text.split(is_number_separator).filter(|word| !word.is_empty()) {
            word_count += 1;
            number_count += u32::from(is_digits(word));
        }
        if number_count == word_count && word_count > 0 {
            return LineShape::Numbers(number_count);
        }
        let is_mostly_numbers = number_count >= 5 && number_count >= word_count - word_count / 3;
        let starts_with_letter = text.starts_with(char::is_alphabetic) && number_count == 0;
        match () {
            _ if text.starts_with("```") || text.starts_with("~~~") => LineShape::Punctuation,
            _ if is_numbered_label(text) => LineShape::Label,
            _ if is_mostly_numbers => LineShape::MalformedNumbers(number_count),
            _ if has_consecutive_letters(text) => LineShape::Words,
            _ if is_mostly_tiles(text) => LineShape::Tiles,
            _ if text.contains(char::is_numeric) && !starts_with_letter => {
                LineShape::MalformedNumbers(number_count)
            }
            _ if text.contains(is_letter_or_emoji) => LineShape::Words,
            _ => LineShape::Punctuation,
        }
    }

    /// Whether it can be the title of the puzzle below it.
    pub fn can_be_title(&self) -> bool {
        match self.classify_content() {
            LineShape::Words
            | LineShape::Label
            | LineShape::Numbers(1)
            | LineShape::MalformedNumbers(_) => true,
            LineShape::Tiles => self.text.contains(char::is_alphabetic),
            LineShape::Numbers(_) | LineShape::Punctuation => false,
        }
    }

    /// Whether it could be a row, if its letters are those of one long snake.
    pub fn could_be_row(&self) -> bool {
        let is_segment = |letter: char| {
            let is_unique = || self.text.matches(letter).nth(1).is_none();
            (letter.is_ascii_lowercase() || letter == 'A') && is_unique()
        };
        let mut letters = self.text.chars().filter(|character| character.is_alphabetic());
        (split_words(self.text).nth(1).is_none() || has_separated_tiles(self.text))
            && letters.all(is_segment)
    }

    /// Whether it could be a row, and is more than a word.
    pub fn is_likely_board_row(&self) -> bool {
        let is_kattis_snake = self.text.chars().all(|tile| matches!(tile, 'A' | 'a'..='f'));
        let has_other_tile =
            self.text.contains(|tile: char| is_non_snake_tile(tile) || tile.is_ascii_digit());
        self.could_be_row() && (has_other_tile || is_kattis_snake && self.text.len() > 2)
    }

    /// The number of tiles that it would have as a row.
    #[inline(always)]
    pub fn count_tiles(&self) -> usize {
        if self.is_plain { self.text.len() } else { count_row_tiles(self.text) }
    }
}

/// Counts the numbers in `text` without decoding it. `None` unless it has only digits and spaces.
fn count_space_separated_numbers(text: &str) -> Option<u32> {
    let mut number_count = 0;
    let mut previous = b' ';
    for byte in text.bytes() {
        if byte != b' ' && !byte.is_ascii_digit() {
            return None;
        }
        number_count += u32::from((previous == b' ') & (byte != b' '));
        previous = byte;
    }
    Some(number_count)
}

fn count_row_tiles(row: &str) -> usize {
    if has_separated_tiles(row) {
        split_words(row).count()
    } else {
        row.trim_matches(is_separator).chars().count()
    }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether it is two or more single characters with separators between them. Of three or more, one
/// may be two characters long: a typo, or a segment written as `10`.
pub fn has_separated_tiles(text: &str) -> bool {
    let mut word_count = 0;
    let mut extra_character_count = 0;
    for word in split_words(text) {
        word_count += 1;
        extra_character_count += word.chars().take(3).count() - 1;
        if extra_character_count > 1 {
            return false;
        }
    }
    word_count >= 2 + extra_character_count
}

fn is_numbered_label(text: &str) -> bool {
    let number = text.trim_matches(is_separator).trim_start_matches('#').trim_start();
    let number = number.strip_suffix('.').unwrap_or(number);
    number.split('.').all(|part| part.len() <= 3 && is_digits(part))
}

/// Emoji count as letters, and so do bytes that did not decode.
fn is_letter_or_emoji(character: char) -> bool {
    character.is_alphabetic() || character == char::REPLACEMENT_CHARACTER || character > '\u{ffff}'
}

fn has_consecutive_letters(text: &str) -> bool {
    text.split(|character| !is_letter_or_emoji(character))
        .any(|letters| letters.chars().nth(1).is_some())
}

/// Floor, a wall or an apple, or a character that looks like one.
fn is_non_snake_tile(character: char) -> bool {
    matches!(normalize_confusable(character).unwrap_or(character), '.' | '#' | '@' | '…')
}

fn is_mostly_tiles(text: &str) -> bool {
    let visible = || text.chars().filter(|&character| !is_separator(character));
    let non_snake_count = visible().filter(|&character| is_non_snake_tile(character)).count();
    let digit_count = visible().filter(|character| character.is_numeric()).count();
    let min_non_snake_count = if text.contains(char::is_alphabetic) { 2 } else { 1 };
    non_snake_count >= min_non_snake_count
        && 2 * (non_snake_count + digit_count) > visible().count()
}
