//! An agent program as part of a player: what it says of itself, and its options as parameters.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde::Deserialize;

use super::file::checked_name;
use crate::error::{Error, Result, excerpt, refuse};
use crate::io::dialogue::Dialogue;
use crate::io::pause::Deadline;
use crate::io::{digest, process};
use crate::marks::behaviours::Who;
use crate::params::{Declaration, Field, Kind, List, Parameter, Slot, Value, Visitor};

/// The key under which records have the program's path. Nothing can set it.
pub(super) const PROGRAM: &str = "program";
const START_PATIENCE: Duration = Duration::from_secs(20);
const MOST_OPTIONS: usize = 256;
const LARGEST_OPTION: f64 = 1e9;
/// These mean something else among a player's overrides.
const RESERVED: [&str; 8] = [PROGRAM, "base", "name", "limit", "tc", "movetime", "nodes", "depth"];

/// The answer to `hello`.
#[derive(Deserialize)]
pub(crate) struct Greeting {
    name: Option<String>,
    base: Option<String>,
    who: Option<Value>,
    options: Option<BTreeMap<String, DeclaredOption>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an option such as {\"default\": 3}")]
struct DeclaredOption {
    default: Value,
    min: Option<Value>,
    max: Option<Value>,
    step: Option<Value>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct AgentProgram {
    pub(crate) path: PathBuf,
    pub(crate) sha256: String,
    pub(crate) name: String,
    /// The player that it asks to build on.
    pub(super) base: String,
    pub(crate) who: Who,
    options: Vec<ProgramOption>,
}

#[derive(Debug, Clone, PartialEq)]
struct ProgramOption {
    name: String,
    kind: Kind,
    range: Option<(f64, f64)>,
    step: Option<f64>,
    value: Value,
}

impl Greeting {
    /// Starts a program, and says hello.
    pub(crate) fn hear(path: &Path) -> Result<(Dialogue, Self)> {
        let (mut dialogue, hello) = (Dialogue::start(path)?, r#"{"type":"hello","protocol":1}"#.to_owned());
        let deadline = Deadline::after(START_PATIENCE);
        let greeting = dialogue.ask(&"`hello`", hello, &mut || deadline.left().is_some());
        Ok((dialogue, greeting.map_err(Error::input)?))
    }

    pub(crate) fn checked(self, path: &Path) -> Result<AgentProgram> {
        let (stem, options) = (path.file_stem().unwrap_or_default().display(), self.options.unwrap_or_default());
        if options.len() > MOST_OPTIONS {
            refuse!("it has more than the limit of {MOST_OPTIONS} options");
        }
        Ok(AgentProgram {
            path: path.to_owned(),
            sha256: String::new(),
            name: checked_name(&self.name.unwrap_or_else(|| stem.to_string()))?,
            base: self.base.unwrap_or_else(|| "default".to_owned()),
            who: Who::parse(&List(self.who.map(|who| who.to_string()).unwrap_or_default())).map_err(Error::Input)?,
            options: options.into_iter().map(|(name, own)| own.checked(name)).collect::<Result<_>>()?,
        })
    }
}

impl DeclaredOption {
    /// It takes whole numbers if every figure of it is written as one.
    fn checked(self, name: String) -> Result<ProgramOption> {
        let is_a_word =
            name.starts_with(char::is_alphabetic) && name.chars().all(|own| own.is_ascii_alphanumeric() || own == '_');
        if !is_a_word || name.len() > 64 || RESERVED.contains(&name.as_str()) {
            refuse!(
                "an option cannot be called `{}`: use letters, digits and _, and none of {}",
                excerpt(&name),
                RESERVED.join(", ")
            );
        }
        let figures = [Some(&self.default), self.min.as_ref(), self.max.as_ref(), self.step.as_ref()];
        let [_, min, max, step] = figures.map(|figure| figure?.as_number());
        let kind = match self.default {
            Value::Switch(_) => {
                return Ok(ProgramOption { name, kind: Kind::Switch, range: None, step: None, value: self.default });
            }
            _ if figures.iter().flatten().all(|figure| matches!(figure, Value::Integer(_))) => Kind::Integer,
            _ if figures
                .iter()
                .flatten()
                .all(|figure| figure.as_number().is_some_and(|own| own.abs() <= LARGEST_OPTION)) =>
            {
                Kind::Real
            }
            _ => refuse!("the option `{name}` must be true or false, or a number within ±{LARGEST_OPTION}"),
        };
        if step.is_some_and(|step| step <= 0.0) {
            refuse!("the `step` of the option `{name}` must be above 0");
        }
        let range = Some((min.unwrap_or(f64::MIN).max(-LARGEST_OPTION), max.unwrap_or(f64::MAX).min(LARGEST_OPTION)));
        let option = ProgramOption { name, kind, range, step, value: self.default };
        let parameter = Parameter { declared: option.declaration(), kind, value: option.value.clone() };
        Ok(ProgramOption { value: parameter.accept(&option.value)?, ..option })
    }
}

impl ProgramOption {
    fn declaration(&self) -> Declaration {
        let Self { name, range, step, .. } = self;
        Declaration {
            key: name.clone(),
            doc: "An option of the program.",
            range: *range,
            step: *step,
            conditions: Vec::new(),
        }
    }
}

impl AgentProgram {
    /// Asks the program that `command` names about itself. A study asks for each cell, so the answer is kept.
    pub(super) fn greet(command: &str, folder: &Path) -> Result<Self> {
        static KNOWN: Mutex<Vec<AgentProgram>> = Mutex::new(Vec::new());
        let near = Some(folder.join(command)).filter(|path| path.is_file());
        let Some(path) = near.or_else(|| process::locate(command).filter(|path| path.is_file())) else {
            refuse!("there is no agent program \"{}\"", excerpt(command))
        };
        let (path, sha256) = (std::path::absolute(&path).map_err(Error::input)?, digest::of_file(&path)?);
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = known.iter().find(|own| own.path == path && own.sha256 == sha256) {
            return Ok(found.clone());
        }
        let (_, greeting) = Greeting::hear(&path)?;
        let found = Self {
            sha256,
            ..greeting.checked(&path).map_err(|cause| cause.at(format_args!("the `hello` of {command}")))?
        };
        known.push(found.clone());
        Ok(found)
    }

    pub(crate) fn options(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.options.iter().map(|option| (option.name.as_str(), &option.value))
    }

    /// How it is written on a command line, up to any `base`.
    pub(crate) fn spec(&self) -> String {
        self.options()
            .fold(format!("agents:{}", self.path.display()), |spec, (name, value)| format!("{spec},{name}={value}"))
    }
}

impl Slot for ProgramOption {
    fn kind(&self) -> Kind {
        self.kind
    }

    fn get(&self) -> Value {
        self.value.clone()
    }

    fn set(&mut self, value: &Value) {
        self.value = value.clone();
    }
}

/// A player's program, if it has one. Its keys are the only ones with no dot.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ProgramParams(pub(super) Option<AgentProgram>);

impl Field for ProgramParams {
    fn visit(&mut self, declaration: Declaration, visitor: &mut Visitor<'_>) {
        let Some(program) = &mut self.0 else { return };
        visitor(declaration, &mut Some(program.path.clone()));
        program.options.iter_mut().for_each(|option| visitor(option.declaration(), option));
    }
}
