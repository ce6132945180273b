//! Quotes and backslashes in a bot's command.
//!
//! Quotes group, as in a shell. A backslash is itself, so that a Windows path can be typed as it is,
//! except before a space, a comma, a quote or another backslash.

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Bare,
    /// Quoted or escaped.
    Protected,
    /// A quote or a backslash that protects, and is not a part of the word.
    Mark,
}

/// Each letter with its byte and role, and whether every quote is closed.
fn scan(text: &str) -> (Vec<(usize, char, Role)>, bool) {
    let mut scanned: Vec<(usize, char, Role)> = Vec::new();
    let mut letters = text.char_indices().peekable();
    let mut quote = None;
    while let Some((byte, letter)) = letters.next() {
        // Two backslashes that start a word are a network path.
        let starts_word = text[..byte].chars().next_back().is_none_or(|last| " =\"".contains(last));
        let is_escaped = |&(_, next): &(usize, char)| match (letter, quote, next) {
            ('\\', None | Some('"'), '\\') => !starts_word,
            ('\\', None, ' ' | ',' | '\'' | '"') | ('\\', Some('"'), '"') => true,
            _ => false,
        };
        if let Some((next_byte, next)) = letters.next_if(is_escaped) {
            scanned.extend([(byte, letter, Role::Mark), (next_byte, next, Role::Protected)]);
        } else if quote == Some(letter) || (quote.is_none() && "'\"".contains(letter)) {
            quote = quote.xor(Some(letter));
            scanned.push((byte, letter, Role::Mark));
        } else {
            scanned.push((
                byte,
                letter,
                if quote.is_some() { Role::Protected } else { Role::Bare },
            ));
        }
    }
    (scanned, quote.is_none())
}

/// The parts between bare commas, as they were typed.
pub fn between_commas(text: &str) -> Vec<&str> {
    let commas =
        scan(text).0.into_iter().filter(|&(_, letter, role)| (letter, role) == (',', Role::Bare));
    let mut start = 0;
    let ends = commas.map(|(byte, ..)| byte).chain([text.len()]);
    ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end]).collect()
}

/// The words without their marks. `None` if a quote is left open.
pub fn words(text: &str) -> Option<Vec<String>> {
    let (scanned, is_closed) = scan(text);
    let words = scanned.split(|&(_, letter, role)| role == Role::Bare && letter.is_whitespace());
    let unmarked = |word: &[(usize, char, Role)]| {
        word.iter().filter(|(.., role)| *role != Role::Mark).map(|&(_, letter, _)| letter).collect()
    };
    is_closed.then(|| words.filter(|word| !word.is_empty()).map(unmarked).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_windows_path_is_typed_as_it_is() {
        let typed = r#"C:\Python\python.exe "D:\my bots\new.py" \\server\share a\ b #1 ''"#;
        let meant =
            [r"C:\Python\python.exe", r"D:\my bots\new.py", r"\\server\share", "a b", "#1", ""];
        assert_eq!(words(typed).unwrap(), meant);
        assert_eq!(words("it's open"), None);
    }

    #[test]
    fn only_a_bare_comma_parts_arguments() {
        let parts = between_commas(r#"run=bot '1,2' "3,4" 5\,6,seconds=2"#);
        assert_eq!(parts, [r#"run=bot '1,2' "3,4" 5\,6"#, "seconds=2"]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]
        #[test]
        fn words_that_are_quoted_for_a_shell_read_back(meant in prop::collection::vec(r#"[a ,'"\\é]{0,5}"#, 0..4)) {
            prop_assert_eq!(words(&shell_words::join(&meant)), Some(meant));
        }
    }
}
