//! The manual says what the binary does.

use std::path::Path;

use crate::harness::*;

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap().replace("\r\n", "\n")
}

#[test]
fn the_references_are_up_to_date() {
    for (command, name) in [("config reference", "docs/parameters.md"), ("config facts", "docs/facts.md")] {
        assert!(page(name) == ok(command).out, "run `marchant {command} > {name}`");
    }
}

#[test]
fn the_tutorial_on_behaviours_runs_as_it_is_written() {
    let tutorial = page("docs/behaviours.md").replace("--nodes 2000 --pairs 200", "--nodes 200 --pairs 1");
    let (desk, mut commands) = (Desk::new(), Vec::new());
    for block in tutorial.split("```").skip(1).step_by(2) {
        if let Some((name, toml)) = block.strip_prefix("toml\n# ").and_then(|rest| rest.split_once('\n')) {
            desk.write(name, toml.replace("positions = 30000", "positions = 600"));
        }
        for command in block.lines().filter_map(|line| line.strip_prefix("marchant ")) {
            let run = desk.ok(command);
            assert!(!run.out.is_empty() && !run.err.contains("no effect"), "{command}: {}", run.err);
            commands.extend(command.split(' ').next());
        }
    }
    assert!(["explain", "compare", "tune"].iter().all(|job| commands.contains(job)));
}

/// A README command, cut down to a few seconds.
fn made_small(desk: &Desk, command: &str) -> Option<String> {
    let has_a_limit = ["--nodes", "--depth", "--movetime", "--tc"].iter().any(|flag| command.contains(flag));
    let limit = if has_a_limit { "" } else { " --nodes 300" };
    Some(match command.split(' ').next()? {
        "selfplay" | "audit" | "analyse" => format!("{command}{limit}"),
        "compare" => format!("{command}{limit} --pairs 2"),
        "tune" => {
            let recipe = desk.ok(&format!("{command} --show")).out;
            let smaller = [
                ("30000", "1500"),
                ("12000000", "20000"),
                ("pairs = 100", "pairs = 2"),
                ("pairs = 30", "pairs = 2"),
                ("nodes=2000", "nodes=200"),
            ];
            let name = format!("{}.toml", command.split(' ').nth(1)?);
            desk.write(&name, smaller.iter().fold(recipe, |recipe, (full, small)| recipe.replace(full, small)));
            format!("tune {name}")
        }
        "study" => format!("{command} --questions 1"),
        // `serve` runs until it is stopped, and has tests of its own.
        "serve" => return None,
        _ => command.to_owned(),
    })
}

#[test]
fn the_readmes_commands_run_in_an_empty_folder() {
    let (desk, readme) = (Desk::new(), page("README.md"));
    let commands: Vec<&str> = (readme.lines())
        .filter_map(|line| line.strip_prefix("marchant ").or(line.strip_prefix("cargo run --release -- ")))
        .map(|line| line.split('#').next().unwrap().trim())
        .collect();
    assert!(["selfplay", "compare", "tune"].iter().all(|job| commands.iter().any(|command| command.starts_with(job))));
    for command in commands.into_iter().filter_map(|command| made_small(&desk, command)) {
        assert!(!desk.ok(&command).out.is_empty(), "{command}");
    }
}

#[test]
fn every_link_leads_to_a_file() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in docs.filter(|path| path.is_file()).chain([root.join("README.md")]) {
        let text = std::fs::read_to_string(&path).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        // The pictures are left out of the published crate.
        for target in targets.filter(|target| !target.starts_with("http") && !target.contains("images/")) {
            assert!(path.with_file_name(target).exists() || target.is_empty(), "{}: {target}", path.display());
        }
    }
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let letters = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    letters.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

#[test]
fn every_link_leads_to_a_page_and_a_heading_that_exist() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md", "CHANGELOG.md"].map(|name| root.join(name)));
    let mut links = 0;
    for path in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let text = std::fs::read_to_string(&path).unwrap();
        for link in
            text.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.contains("://"))
        {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_it = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted);
            let is_sound =
                if wanted.is_empty() { target.exists() } else { std::fs::read_to_string(&target).is_ok_and(has_it) };
            assert!(is_sound, "{}: {link}", path.display());
            links += 1;
        }
    }
    assert!(links > 50);
}
