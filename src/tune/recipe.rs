//! A recipe: whom to tune, in which parameters, by what method and for how long.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;
use toml::Spanned;

use super::data::Source;
use super::method::Method;
use super::recipes;
use super::selection::{Choice, Selection};
use super::tables::{self, Check, Fit, Games, Train};
use crate::config::{Entrant, Player, checked_name};
use crate::error::{Error, Result, excerpt, refuse};
use crate::io::{digest, text, toml_errors};
use crate::lab::compare::{Contestant, OpeningSource};

const FORMAT: u32 = 1;

/// A recipe as its file has it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "format")]
    _format: Option<i64>,
    name: Option<Spanned<String>>,
    base: Spanned<String>,
    method: Method,
    seed: Option<u64>,
    #[serde(default)]
    parameters: Vec<Spanned<Choice>>,
    games: Option<Spanned<Games>>,
    fit: Option<Spanned<Fit>>,
    train: Option<Spanned<Train>>,
    #[serde(default)]
    data: Vec<Spanned<super::data::Written>>,
    check: Option<Spanned<Check>>,
}

#[derive(Debug)]
pub(crate) struct Recipe {
    /// The tuned player's.
    pub(super) name: String,
    pub(super) toml: String,
    pub(super) base: Player,
    /// The preset or the file that the base is, before any overrides. A path is absolute.
    pub(super) base_origin: String,
    pub(super) method: Method,
    pub(super) seed: u64,
    pub(super) selection: Selection,
    pub(super) games: Games,
    pub(super) opponent: Entrant,
    pub(super) fit: Fit,
    pub(super) train: Train,
    pub(super) data: Vec<Source>,
    pub(super) check: Check,
}

impl Recipe {
    pub(super) const LARGEST_FILE: usize = 1 << 20;

    /// A built-in recipe by its name, or a file.
    pub(crate) fn load(reference: &str) -> Result<Self> {
        let path = Path::new(reference);
        if let Some(toml) = recipes::find(reference) {
            return Self::parse(toml, path);
        }
        if !path.exists() && !reference.contains(['/', '\\', '.']) {
            let names: Vec<&str> = recipes::ALL.iter().map(|(name, _)| *name).collect();
            refuse!(
                "there is no recipe or file \"{}\"; the built-in recipes are {}",
                excerpt(reference),
                names.join(", ")
            );
        }
        Self::parse(&text::read_whole(path, Self::LARGEST_FILE)?, path)
    }

    pub(super) fn parse(toml: &str, path: &Path) -> Result<Self> {
        let (origin, folder) = (path.display().to_string(), path.parent().unwrap_or(Path::new("")));
        let at = |span: std::ops::Range<usize>| {
            let place = format!("{origin}:{}", toml_errors::line_at(toml, span.start));
            move |cause: Error| cause.at(place)
        };
        let untyped: toml::Table = toml.parse().unwrap_or_default();
        let written: Written = toml_errors::parse(&origin, toml, FORMAT)?;
        let (method, seed) = (written.method, written.seed.unwrap_or(1));
        let Entrant::Own(base) = Entrant::parse(written.base.get_ref(), folder).map_err(at(written.base.span()))?
        else {
            return Err(at(written.base.span())(Error::input("`base` must be one of Marchant's own players")));
        };
        let mut selection = Selection::default();
        for choice in &written.parameters {
            selection.add(choice.get_ref(), &base, method).map_err(at(choice.span()))?;
        }
        selection.complete(&base, method).map_err(|cause| cause.at(&origin))?;

        let strays = [
            written.games.as_ref().map(Spanned::span).filter(|_| !method.plays_games()),
            written.fit.as_ref().map(Spanned::span).filter(|_| !method.fits()),
            written.train.as_ref().map(Spanned::span).filter(|_| !method.trains()),
            written.data.first().map(Spanned::span).filter(|_| method.plays_games()),
        ];
        if let Some(span) = strays.into_iter().flatten().next() {
            return Err(at(span)(Error::Input(format!("the method `{method}` does not use this table"))));
        }
        if let Some((table, key)) = tables::unused(&untyped, method, !selection.tables.is_empty()) {
            refuse!("{origin}: the method `{method}` does not use `{key}` in [{table}] for these parameters");
        }
        if !method.plays_games() && written.data.is_empty() {
            refuse!("{origin}: the method `{method}` needs at least one [[data]] table");
        }
        let games_span = written.games.as_ref().map_or(0..0, Spanned::span);
        let games = written
            .games
            .map_or(Ok(Games::default()), |games| games.into_inner().checked(folder).map_err(at(games_span.clone())))?;
        let opponent = games.opponent.as_ref().map_or_else(
            || Ok(Entrant::Own(base.clone())),
            |spec| Entrant::parse(spec, folder).map_err(at(games_span)),
        )?;
        let train = written
            .train
            .map_or(Ok(Train::default()), |train| train.get_ref().clone().checked().map_err(at(train.span())))?;
        let of_marks = untyped.get("train").and_then(|train| train.get("marks")?.as_table());
        for key in
            of_marks.into_iter().flat_map(toml::Table::keys).filter(|&key| method == Method::Train && key != "epochs")
        {
            tracing::warn!(
                "{origin}: `train.marks.{key}` has no effect, since the marks are a head of the network that `train.eval` describes"
            );
        }
        let own = method.trains().then_some(written.base.get_ref().as_str());
        let source = |(table, source): (u64, &Spanned<_>)| {
            Source::new(source.get_ref(), folder, seed_of(seed, table), own).map_err(at(source.span()))
        };
        let data: Vec<Source> = (0..).zip(&written.data).map(source).collect::<Result<_>>()?;
        if train.generations > 1 && !data.iter().any(Source::is_self_taught) {
            refuse!("{origin}: `generations` needs a [[data]] table with `stream` or `teacher` set to \"self\"");
        }
        let stem = || format!("tuned-{}", path.file_stem().unwrap_or_default().display());
        Ok(Self {
            name: written
                .name
                .map_or_else(|| Ok(stem()), |name| checked_name(name.get_ref()).map_err(at(name.span())))?,
            toml: toml.to_owned(),
            seed,
            fit: written
                .fit
                .map_or(Ok(Fit::default()), |fit| fit.get_ref().clone().checked().map_err(at(fit.span())))?,
            train,
            data,
            check: written.check.map_or(Ok(Check::default()), |check| {
                check.get_ref().clone().checked(folder).map_err(at(check.span()))
            })?,
            base_origin: Entrant::origin(written.base.get_ref(), folder)?,
            base,
            method,
            selection,
            games,
            opponent,
        })
    }

    pub(crate) fn has_a_program(&self) -> bool {
        self.base.program().is_some()
    }

    /// Everything that decides the result, with players resolved and files hashed. Comments and the closing match do not.
    pub(super) fn identity(&self) -> Result<serde_json::Value> {
        Ok(json!({
            "name": self.name,
            "method": self.method,
            "seed": self.seed,
            "base": Contestant::identity(&Entrant::Own(self.base.clone()), self.games.limit)?,
            "opponent": Contestant::identity(&self.opponent, self.games.limit)?,
            "parameters": self.selection,
            "games": Games { openings: None, ..self.games.clone() },
            "openings": OpeningSource::new(self.games.openings.as_deref(), self.seed)?.sha256,
            "fit": self.fit,
            "train": self.train,
            "data": self.data.iter().map(Source::identity).collect::<Result<Vec<_>>>()?,
        }))
    }

    /// A folder of its own for each recipe, so that the same command finds its run again.
    pub(crate) fn default_folder(&self) -> Result<PathBuf> {
        let hash = digest::of_text(&self.identity()?.to_string());
        Ok(crate::io::output::run_folder(&[&self.name], &hash))
    }
}

/// Each `[[data]]` table has a seed of its own, so that two with one teacher do not play the same games.
fn seed_of(recipe_seed: u64, table: u64) -> u64 {
    recipe_seed.wrapping_add(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_recipe_loads() {
        for (name, toml) in recipes::ALL {
            // Two of them take their openings from a Debian package, which the tests must not need.
            let toml = toml.replace("/usr/share/pgn-extract/eco.pgn", "tests/formats/1/run/games.pgn");
            assert_eq!(Recipe::parse(&toml, Path::new(name)).unwrap().name, format!("tuned-{name}"));
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (rest, expected) in [
            (
                "method = 'spsa'\nparameters = ['select.keep']\n[games]\npars = 3",
                "r.toml:5: unknown key `pars`; the nearest is `pairs`",
            ),
            (
                "method = 'spsa'\nparameters = [\n'select.kep']",
                "r.toml:4: unknown key `select.kep`; the nearest is `select.keep`",
            ),
            (
                "method = 'spsa'\nparameters = [{ key = 'select.keep', mx = 3 }]",
                "r.toml:3: unknown key `mx`; the nearest is `max`",
            ),
            ("method = 'spsa'\nparameters = [{ key = 'select.keep', min = 9, max = 3 }]", "`min` must be below `max`"),
            ("method = 'spsa'\nparameters = ['select.margin']", "has no effect"),
            ("method = 'spsa'\nparameters = ['select.scope']", "is not a number"),
            ("method = 'spsa'", "needs `parameters`"),
            ("method = 'sweep'\nparameters = [{ key = 'select.keep', values = [0] }]", "from 1 to 256"),
            ("method = 'sweep'\nparameters = ['marks.values.*']", "points"),
            ("method = 'spsa'\nparameters = ['select.keep']\ngames.opponent = 'march'", "does not use `opponent`"),
            ("method = 'fit-eval'\nparameters = [{ key = 'eval.weights', max = 3 }]", "takes no `min`"),
            ("method = 'fit-marks'", "needs at least one [[data]]"),
            ("method = 'fit-marks'\nparameters = ['select.keep']", "does not change the marks"),
            ("method = 'fit-eval'\n[[data]]\nfile = 'missing.epd'", "r.toml:3: cannot read"),
            (
                "method = 'train'\ntrain.marks.width = 100\n[[data]]\nteacher = 'self'",
                "r.toml:3: marks: `width` must be a multiple of 64 up to 1024",
            ),
            ("method = 'train'\ntrain.generations = 2\n[[data]]\nteacher = 'random'", "`generations` needs"),
            ("method = 'train-eval'\ntrain.marks.epochs = 1", "does not use `marks` in [train]"),
            ("method = 'train'\nparameters = ['select.keep']", "takes no `parameters`"),
            ("method = 'guess'", "r.toml:2: unknown variant `guess`"),
            ("format = 2\nnovelty = 1", "format 2 is newer"),
        ] {
            let error =
                Recipe::parse(&format!("base = 'mab-cmgs'\n{rest}"), Path::new("r.toml")).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
