//! A player: every parameter, and the tables that are worked out from them.

use std::path::Path;
use std::sync::Arc;

use super::{AgentProgram, Entrant, Params, check, file};
use crate::chess::Game;
use crate::error::{Error, Result, excerpt, refuse};
use crate::eval::Model;
use crate::formats::weights::WeightsFile;
use crate::marks::{MarksWeights, RuleName, Rulebook};
use crate::params::{Catalogue, Field, Parameter, Value};
use crate::search::{Knowledge, Setup};

/// The version of the player file format.
pub(super) const FORMAT: u32 = 2;

/// How a colony plays: its marks, its selection and its search.
///
/// ```
/// let mut player = marchant::Player::load("mab-cmgs,select.keep=8")?;
/// player.set("marks.knight.attack", 1.5)?;
/// assert!(player.set("select.keep", 0).is_err());
/// # Ok::<(), marchant::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Player {
    pub(crate) name: String,
    params: Arc<Params>,
    rulebook: Arc<Rulebook>,
    eval: Model,
    knowledge: Arc<Knowledge>,
}

impl Player {
    /// Loads a preset (`mab-cmgs`) or a TOML file (`my/player.toml`), with any overrides after commas
    /// (`mab-cmgs,select.keep=8`). `agents:PROGRAM` starts that program, so do not pass on a stranger's text.
    pub fn load(spec: &str) -> Result<Self> {
        match Entrant::parse(spec, Path::new(""))? {
            Entrant::Own(player) => Ok(player),
            Entrant::External(_) => {
                refuse!("{} is another engine, and this needs one of Marchant's own players", excerpt(spec))
            }
        }
    }

    /// The name that it has in games and reports.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Changes a parameter. After an error the player is as it was.
    pub fn set(&mut self, key: &str, value: impl ToString) -> Result<()> {
        let parameter = self.params.find(key)?;
        let value = file::anchor(&parameter, parameter.parse(&value.to_string())?, Path::new(""));
        *self = self.with(&[(key.to_owned(), value)])?;
        Ok(())
    }

    pub(crate) fn new(name: String, params: Params) -> Result<Self> {
        let eval = Model::load(&params.eval)?;
        Ok(Self {
            name,
            rulebook: Arc::new(Rulebook::new(params.rules(), MarksWeights::load(&params.marks, eval.network())?)?),
            eval,
            knowledge: Arc::new(Knowledge::open(&params.knowledge)),
            params: Arc::new(params),
        })
    }

    /// A copy with some values changed. They must have been checked. A file is read again only if its key is among them.
    pub(crate) fn with(&self, values: &[(String, Value)]) -> Result<Self> {
        let mut params = Params::clone(&self.params);
        params.apply_overrides(values)?;
        self.with_params(params, |key| values.iter().any(|(set, _)| set == key))
    }

    /// A copy with a text laid over it as a file would be, and then some checked `values`. Gives the keys that the text
    /// sets too. `allow` may refuse any of those, and must refuse every path.
    pub(crate) fn taught(
        &self,
        origin: &str,
        toml: &str,
        values: &[(String, Value)],
        allow: impl Fn(&Parameter) -> Result<()>,
    ) -> Result<(Self, Vec<String>)> {
        let (mut params, known) = (Params::clone(&self.params), &mut Catalogue::of(Params::clone(&self.params)));
        let layer = file::Layer::parse(Path::new(origin), toml, known)?;
        if let Some((_, line)) = layer.extends {
            refuse!("{origin}:{line}: this is laid over the player that you start from, so it takes no `extends`");
        }
        for setting in &layer.settings {
            allow(known.find(&setting.key)?).map_err(|cause| cause.at(format_args!("{origin}:{}", setting.line)))?;
        }
        layer.lay_on(&mut params)?;
        params.apply_overrides(values)?;
        check::expressions(std::slice::from_ref(&layer), &params)?;
        let keys: Vec<String> =
            layer.settings.into_iter().map(|setting| setting.key).chain(layer.bare_tables).collect();
        let is_set = |key: &str| keys.iter().chain(values.iter().map(|(set, _)| set)).any(|set| set == key);
        Ok((self.with_params(params, is_set)?, keys))
    }

    fn with_params(&self, params: Params, is_set: impl Fn(&str) -> bool) -> Result<Self> {
        let mut player = self.clone();
        if params.eval.evaluator != self.params.eval.evaluator || is_set(self.eval.key()) {
            player.eval = Model::load(&params.eval)?;
        }
        let (marks, mut weights) = (&params.marks, self.rulebook.weights.clone());
        let follows_god = marks.rule == RuleName::NETWORK && marks.network.is_none();
        if marks.rule != self.params.marks.rule || follows_god || weights.file().is_some_and(|(key, _)| is_set(key)) {
            weights = MarksWeights::load(marks, player.eval.network())?;
        }
        if params.rules() != self.params.rules() || weights != self.rulebook.weights {
            player.rulebook = Arc::new(Rulebook::new(params.rules(), weights)?);
        }
        if params.knowledge != self.params.knowledge {
            player.knowledge = Arc::new(Knowledge::open(&params.knowledge));
        }
        player.params = Arc::new(params);
        Ok(player)
    }

    /// Refuses a player whose book or tables are missing or damaged, since its results would be credited to them.
    pub(crate) fn check_knowledge(&self) -> Result<()> {
        self.knowledge.faults.first().map_or(Ok(()), |fault| Err(Error::input(fault).at(excerpt(&self.name))))
    }

    /// Refuses a game that it cannot play.
    pub(crate) fn accept(&self, game: &Game) -> Result<()> {
        if !game.variant().is_standard() {
            super::check::plays_los_alamos(self)?;
        }
        self.params.classic.accept(self.params.search.algorithm, game)
    }

    pub(crate) fn value_of(&self, key: &str) -> Option<Value> {
        self.params.find(key).ok().map(|parameter| parameter.value)
    }

    pub(crate) fn params(&self) -> &Params {
        &self.params
    }

    pub(crate) fn program(&self) -> Option<&AgentProgram> {
        self.params.program.0.as_ref()
    }

    /// How to name it on a command line, once its parameters are in `file`.
    pub(crate) fn spec_with(&self, file: &Path) -> String {
        self.program().map(|program| program.spec() + ",base=").unwrap_or_default() + &file.display().to_string()
    }

    pub(crate) fn rulebook(&self) -> &Arc<Rulebook> {
        &self.rulebook
    }

    /// The weights that it plays by, as files, each with the key that names such a file.
    pub(crate) fn weights_files(&self) -> Vec<(&'static str, &WeightsFile)> {
        [(self.eval.key(), self.eval.file())].into_iter().chain(self.rulebook.weights.file()).collect()
    }

    pub(crate) fn setup(&self) -> Setup<'_> {
        let Params { search, select, pruning, time, .. } = &*self.params;
        Setup { search, select, pruning, time, rulebook: &self.rulebook, eval: &self.eval, knowledge: &self.knowledge }
    }

    /// Whether it marks, selects and evaluates as `other` does.
    pub(crate) fn judges_like(&self, other: &Self) -> bool {
        fn judgement(player: &Player) -> impl PartialEq {
            let Params { select, pruning, knowledge, search, .. } = &*player.params;
            (
                player.params.rules(),
                &player.rulebook.weights,
                select,
                pruning,
                &player.eval,
                knowledge,
                search.max_nodes,
            )
        }
        judgement(self) == judgement(other)
    }

    /// The tunable parameters that affect its play.
    pub(crate) fn tunables(&self) -> Vec<Parameter> {
        self.params.active_parameters().into_iter().filter(|parameter| parameter.declared.step.is_some()).collect()
    }

    /// A player file that sets every parameter, each under its description.
    pub(crate) fn to_toml(&self) -> String {
        self.to_toml_with(&[])
    }

    /// A player file that gives it by setting `keys` on a preset.
    pub(crate) fn to_toml_over(&self, preset: &str, keys: &[String]) -> Result<String> {
        file::write_heir(preset, keys, &self.params)
    }

    /// A player file that extends `base` and has only what differs, with these paths in place of its own.
    pub(crate) fn to_toml_against(&self, base: &str, paths: &[(&str, String)]) -> Result<String> {
        let (other, params) = (Self::load(base)?, self.params_with(paths));
        let (theirs, files) = (other.params.parameters(), other.weights_files());
        let differs = |own: &Parameter| match self.weights_files().into_iter().find(|(key, _)| *key == own.declared.key)
        {
            Some((key, file)) if own.value != "".into() => {
                !files.iter().any(|(same, other)| *same == key && other.sha256 == file.sha256)
            }
            _ => !theirs.iter().any(|other| other.declared.key == own.declared.key && other.value == own.value),
        };
        let keys: Vec<String> = params.parameters().into_iter().filter(differs).map(|own| own.declared.key).collect();
        Ok(format!("name = {}\n{}", Value::from(self.name()).to_toml(), file::write_heir(base, &keys, &params)?))
    }

    /// [`Player::to_toml`] with these paths in place of its own.
    pub(crate) fn to_toml_with(&self, paths: &[(&str, String)]) -> String {
        file::write(&self.name, &self.params_with(paths))
    }

    fn params_with(&self, paths: &[(&str, String)]) -> Params {
        let mut params = Params::clone(&self.params);
        params.assign(
            &paths.iter().map(|(key, path)| ((*key).to_owned(), Value::Text(path.clone()))).collect::<Vec<_>>(),
        );
        params
    }
}
