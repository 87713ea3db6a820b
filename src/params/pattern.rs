//! Keys with a `*`, which stands for any run of characters.

pub(crate) fn matches(pattern: &str, key: &str) -> bool {
    let (mut parts, mut rest) = (pattern.split('*'), key);
    let (first, last) = (parts.next().unwrap_or_default(), parts.next_back());
    let Some(last) = last else { return pattern == key };
    let consume =
        |found: Option<usize>, part: &str, of: &mut &str| found.map(|at| *of = &of[at + part.len()..]).is_some();
    consume(rest.starts_with(first).then_some(0), first, &mut rest)
        && parts.all(|part| consume(rest.find(part), part, &mut rest))
        && rest.ends_with(last)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_star_stands_for_any_run_of_characters() {
        let matched = [
            "marks.*",
            "*.attack",
            "marks.*.attack",
            "*night*",
            "marks.knight.attack",
            "marks.knight",
            "*.knight",
            "select.*",
        ];
        assert_eq!(
            matched.map(|pattern| super::matches(pattern, "marks.knight.attack")),
            [true, true, true, true, true, false, false, false]
        );
    }
}
