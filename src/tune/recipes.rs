//! The recipes that are built into the binary: the files in `config/tune/`.

macro_rules! recipes {
    ($($name:literal)*) => {
        /// Each one's name and text.
        pub(crate) const ALL: &[(&str, &str)] = &[$(($name, include_str!(concat!("../../config/tune/", $name, ".toml")))),*];
    };
}

recipes! { "quick" "sweep-width" "spsa-selection" "spsa-default" "spsa-conventional" "march-constants" "marks" "eval" "network-quick" "networks" "networks-more" "self-taught" }

pub(crate) fn find(name: &str) -> Option<&'static str> {
    ALL.iter().find(|(known, _)| *known == name).map(|(_, toml)| *toml)
}
