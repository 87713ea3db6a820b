//! A tuning run's folder.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Outcome, Recipe, Tuned, page};
use crate::config::Player;
use crate::error::Result;
use crate::io::folder::{Kind, ResultFolder};
use crate::io::machine::{self, Build};
use crate::io::{output, text, versioned};
use crate::lab::compare;

const FORMAT: u32 = 1;
const PLAYER: &str = "player.toml";
const SHORT_PLAYER: &str = "tuned.toml";
const RECIPE: &str = "recipe.used.toml";
const REPORTS: [&str; 3] = ["report.html", "results.json", "paths.csv"];
/// What the methods and the player's weights add.
const OTHERS: [&str; 8] =
    ["marks.json", "eval.json", "marks.network", "eval.network", "train", "spsa.jsonl", "sweep", "check"];

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: String,
    #[serde(default)]
    build: Build,
    cpu: String,
    recipe: serde_json::Value,
}

pub(super) struct Folder(ResultFolder);

impl Folder {
    /// A folder that holds another recipe's run is refused, and so is one with a user's file under one of our names.
    pub(super) fn open(path: &Path, recipe: &Recipe) -> Result<Self> {
        let (locked, identity) = (ResultFolder::lock(path, Kind::Tuning)?, recipe.identity()?);
        let is_ours =
            |name: &str| [PLAYER, SHORT_PLAYER, RECIPE].iter().chain(&REPORTS).chain(&OTHERS).any(|own| *own == name);
        if let Some(earlier) = locked.manifest::<Manifest>(FORMAT, is_ours)? {
            locked.check_build(&earlier.build, &Build::running())?;
            if let Some(change) = compare::difference("", &earlier.recipe, &identity) {
                return Err(locked.refusal(format_args!("holds a run of another recipe: {change}")));
            }
        } else {
            let (version, build) = (compare::Manifest::VERSION.to_owned(), Build::running());
            locked.begin_alone(&versioned::line(
                &Manifest { version, build, cpu: machine::cpu(), recipe: identity },
                FORMAT,
            ))?;
        }
        let folder = Self(locked);
        if !folder.file(RECIPE).exists() {
            folder.write(RECIPE, &recipe.toml)?;
        }
        Ok(folder)
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(super) fn player_path(&self) -> PathBuf {
        self.file(PLAYER)
    }

    pub(super) fn short_player_path(&self) -> PathBuf {
        self.file(SHORT_PLAYER)
    }

    /// The text that the run began with. A later call may have other comments, or another closing match.
    pub(super) fn first_recipe(&self) -> Result<String> {
        text::read_whole(&self.file(RECIPE), Recipe::LARGEST_FILE)
    }

    pub(super) fn write(&self, name: &str, text: &str) -> Result<()> {
        output::replace_with(&self.file(name), text)
    }

    /// Writes the player in full, with its weights beside it, and again as the changes to its base. One that is already
    /// there is left alone, since its owner may have edited it.
    pub(super) fn save_player(&self, recipe: &Recipe, tuned: &Tuned) -> Result<Player> {
        let mut player = recipe.base.with(&tuned.settings)?;
        player.name.clone_from(&recipe.name);
        let is_new = !self.player_path().exists();
        let mut paths = Vec::new();
        let shares_the_board = tuned.weights.iter().any(|(_, bytes)| bytes.is_empty());
        if shares_the_board {
            player.set("marks.network", "")?;
        }
        for (key, of_base) in player.clone().weights_files() {
            if shares_the_board && key == "marks.network" {
                continue;
            }
            let name = key.replace(".weights", ".json");
            let fitted = tuned.weights.iter().find(|(fitted, _)| *fitted == key).map(|(_, bytes)| bytes);
            if is_new || !self.file(&name).exists() {
                output::replace(&self.file(&name), |file| {
                    file.write_bytes(fitted.map_or(&of_base.bytes, |bytes| bytes))
                })?;
            }
            player.set(key, self.file(&name).display())?;
            paths.push((key, name));
        }
        if is_new {
            self.write(PLAYER, &player.to_toml_with(&paths))?;
        }
        if !self.short_player_path().exists() {
            self.write(SHORT_PLAYER, &player.to_toml_against(&recipe.base_origin, &paths)?)?;
        }
        Ok(player)
    }

    pub(super) fn save_report(&self, outcome: &Outcome) -> Result<()> {
        let texts = [page::render(outcome), versioned::line(outcome, FORMAT), outcome.paths_as_csv()];
        REPORTS.iter().zip(texts).try_for_each(|(name, text)| self.write(name, &text))
    }
}
