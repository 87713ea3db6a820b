//! The shape of the code: a module imports only from floors below it, and no two files import each other across folders.
//! Tests are exempt.

mod imports;

use imports::Source;

/// From the top down. Modules on one floor do not import each other.
const FLOORS: &[&[&str]] = &[
    &["main", "fuzzing"],
    &["lib"],
    &["cli"],
    &["web"],
    &["uci"],
    &["study"],
    &["tune"],
    &["lab"],
    &["arena"],
    &["render"],
    &["agents"],
    &["config"],
    &["classic"],
    &["search"],
    &["marks", "eval"],
    &["board"],
    &["nnue"],
    &["formats"],
    &["chess"],
    &["cpu", "io", "params", "random"],
    &["error"],
];

fn source() -> Source {
    Source::read(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
}

fn module(file: &str) -> &str {
    file.split(['/', '.']).next().unwrap()
}

fn floor(file: &str) -> usize {
    FLOORS.iter().position(|floor| floor.contains(&module(file))).unwrap_or_else(|| panic!("{file} is on no floor"))
}

fn folder(file: &str) -> &str {
    file.rsplit_once('/').unwrap_or_default().0
}

#[test]
fn an_import_is_traced_to_the_file_that_defines_it() {
    let imports = source().imports();
    let has = |from: &str, to: &str| imports.contains(&(from.to_owned(), to.to_owned()));
    assert!(has("agents/engine.rs", "search/task/limits.rs") && has("search/state.rs", "search/smp.rs"));
    assert!(!has("search/mod.rs", "search/task/limits.rs"), "to export a name again is not to import it");
}

#[test]
fn a_module_imports_only_from_floors_below_it() {
    let imports = source().imports();
    let upward: Vec<_> =
        imports.iter().filter(|(from, to)| module(from) != module(to) && floor(to) <= floor(from)).collect();
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_two_files_import_each_other_across_folders() {
    let imports = source().imports();
    let circles: Vec<_> = imports
        .iter()
        .filter(|(from, to)| from < to && folder(from) != folder(to) && imports.contains(&(to.clone(), from.clone())))
        .collect();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn the_search_names_no_evaluator() {
    let imports = source().imports();
    let of_eval = imports.iter().filter(|(from, to)| module(from) == "search" && module(to) == "eval");
    let named: std::collections::BTreeSet<&str> = of_eval.map(|(_, to)| to.as_str()).collect();
    assert_eq!(named, ["eval/evaluator.rs", "eval/mod.rs"].into());
}
