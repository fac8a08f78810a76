//! The info string of a fence: the text after its marks, which names the language.

pub const TAG: &str = "snake";
/// The MyST directives whose argument is a language.
const CODE_DIRECTIVES: [&str; 4] = ["code-block", "code", "code-cell", "sourcecode"];
/// The names in braces under which Quarto and MyST show Markdown as source text.
const VERBATIM_NAMES: [&str; 5] = ["markdown", "md", "verbatim", "raw", "text"];

/// Splits `info` into words. Pandoc and Quarto use braces, and some sites add a name: `snake:maze`.
fn split_info_string_words(info: &str) -> impl Iterator<Item = &str> {
    info.split([' ', '\t', ',', ':', '{', '}']).filter(|word| !word.is_empty())
}

/// Splits `info` into words, without the dots of Pandoc's classes.
fn split_info_string_names(info: &str) -> impl Iterator<Item = &str> {
    split_info_string_words(info)
        .map(|word| word.trim_start_matches('.'))
        .filter(|name| !name.is_empty())
}

/// Returns the word of `info` that names the language.
fn find_info_string_language(info: &str) -> Option<&str> {
    let mut names = split_info_string_names(info);
    let first_name = names.next()?;
    if CODE_DIRECTIVES.contains(&first_name) {
        return names.next();
    }
    // Pandoc's identifier may precede the class: `{#maze .snake}`.
    if info.starts_with("{#") {
        return split_info_string_words(info).find_map(|word| word.strip_prefix('.'));
    }
    Some(first_name)
}

pub fn is_snake_info_string(info: &str) -> bool {
    find_info_string_language(info).is_some_and(|language| language.eq_ignore_ascii_case(TAG))
}

/// Whether `info` is a MyST directive such as `{code-block} python`.
pub fn is_myst_code_directive(info: &str) -> bool {
    info.starts_with('{')
        && split_info_string_words(info).next().is_some_and(|name| CODE_DIRECTIVES.contains(&name))
}

/// Whether `info` is a MyST directive such as `{note}`, whose content is rendered as Markdown.
pub fn is_myst_container_directive(info: &str) -> bool {
    let Some((name, _)) = info.strip_prefix('{').and_then(|rest| rest.split_once('}')) else {
        return false;
    };
    let is_directive_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    is_directive_name && !CODE_DIRECTIVES.contains(&name) && !VERBATIM_NAMES.contains(&name)
}

/// If `info` names `snake` or nearly does, returns the part of it to replace with `snake`.
pub fn find_snake_like_tag(info: &str) -> Option<&str> {
    let language = find_info_string_language(info)?;
    if resembles_snake_tag(language) {
        return Some(language);
    }
    let mut names = split_info_string_names(info);
    let (first_name, second_name) = (names.next()?, names.next()?);
    let is_like_directive =
        CODE_DIRECTIVES.iter().any(|directive| is_within_one_edit(first_name, directive));
    let has_snake_class =
        info.starts_with('{') && split_info_string_words(info).any(|word| word == ".snake");
    (has_snake_class || is_like_directive && resembles_snake_tag(second_name)).then_some(info)
}

/// Matches `snakes` and `sanke`, and compounds such as `snake-puzzle` and `language-snake`.
fn resembles_snake_tag(language: &str) -> bool {
    let mut parts = language.split(|character: char| !character.is_alphabetic());
    is_within_one_edit(language, TAG) || parts.any(|part| is_within_one_edit(part, TAG))
}

fn is_within_one_edit(word: &str, expected: &str) -> bool {
    word.chars().count().abs_diff(expected.len()) <= 1
        && strsim::damerau_levenshtein(&word.to_lowercase(), expected) <= 1
}
