//! Commands that a user can paste into a shell.

/// A word that the shell passes on unchanged: a POSIX one, or on Windows PowerShell.
pub(crate) fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.,=/+:".contains(letter));
    let quote = if cfg!(windows) { "''" } else { r"'\''" };
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', quote)) }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_word_cannot_break_out_of_its_command() {
        assert_eq!(
            [quoted("mab-cmgs,select.keep=3"), quoted("it's; $(x)")],
            ["mab-cmgs,select.keep=3", r"'it'\''s; $(x)'"]
        );
    }
}
