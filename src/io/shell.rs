//! Commands that a user can paste into a shell.

/// A word that the shell passes on unchanged: a POSIX one, or on Windows PowerShell.
pub(crate) fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.,=/+:".contains(letter));
    let quote = if cfg!(windows) { "''" } else { r"'\''" };
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', quote)) }
}

/// The command that started this process, with another value for one option.
pub(crate) fn own_command_with(option: &str, value: &str) -> String {
    let (mut words, mut kept) = (std::env::args_os().skip(1).map(|word| word.display().to_string()), Vec::new());
    while let Some(word) = words.next() {
        match word.strip_prefix(option) {
            Some("") => drop(words.next()),
            Some(rest) if rest.starts_with('=') => {}
            _ => kept.push(quoted(&word)),
        }
    }
    format!("marchant {} {option} {}", kept.join(" "), quoted(value))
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
