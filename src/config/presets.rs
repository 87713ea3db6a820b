//! The players that are built into the binary: the files in `config/`.

pub(crate) struct Preset {
    pub(crate) name: &'static str,
    pub(super) toml: &'static str,
}

macro_rules! presets {
    ($($heading:literal: $($name:literal)*;)*) => {
        pub(crate) const ALL: &[Preset] = &[$($(Preset { name: $name, toml: include_str!(concat!("../../config/", $name, ".toml")) },)*)*];
        /// Their names, under headings.
        pub(crate) const GROUPS: &[(&str, &[&str])] = &[$(($heading, &[$($name),*])),*];
    };
}

presets! {
    "The central experiment: the same network and search, with and without marks and conventional pruning":
        "default" "conventional" "agent-pruned" "full-width";
    "The papers' systems, and what they are measured against":
        "march" "mab-cmgs" "mab-cmgs-every-ply" "plain" "plain-pruned";
    "Examples to copy": "bold-knights" "march-by-behaviours" "call-for-help" "ant-trails";
    "Opponents for people":
        "level-1" "level-2" "level-3" "level-4" "level-5" "level-6" "level-7" "level-8" "level-9" "level-10"
        "attacking" "positional";
    "The pioneers": "shannon-a" "shannon-b" "turochamp" "torres" "maniac" "material" "random";
    "The textbook searches": "minimax" "alpha-beta" "negascout" "mtdf" "sss" "aspiration";
}

pub(crate) fn find(name: &str) -> Option<&'static Preset> {
    ALL.iter().find(|preset| preset.name == name)
}

impl Preset {
    /// The first line of its opening comment.
    pub(crate) fn summary(&self) -> &'static str {
        self.toml.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}
