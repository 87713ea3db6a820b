//! Player files. Each is read from its own text before any merging, so that an error can name its line.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use super::player::FORMAT;
use super::{Params, Player, StoredEntrant, presets};
use crate::error::{Error, Result, excerpt, nearest, refuse};
use crate::io::versioned::check_format;
use crate::io::{text, toml_errors};
use crate::params::{self, Field, Kind, Parameter, Value};

const LARGEST_FILE: usize = 1 << 20;
const LONGEST_CHAIN: usize = 32;

/// One file or preset.
pub(super) struct Layer {
    /// Its path or its preset's name.
    pub(super) origin: String,
    pub(super) name: String,
    /// What it extends, and the line that says so.
    pub(super) extends: Option<(String, usize)>,
    pub(super) settings: Vec<Setting>,
    has_format: bool,
    /// What paths in it are relative to.
    folder: PathBuf,
    /// Tells whether two spellings are one file.
    identity: PathBuf,
}

pub(super) struct Setting {
    pub(super) key: String,
    pub(super) value: Value,
    pub(super) line: usize,
}

/// The preset or file that `reference` names, and then each that it extends. A path is relative to `folder`.
///
/// The tuner and `config show` write a `format` and no `extends`. Such a file starts from the declared defaults, which
/// never change, so that it plays alike in every release. A file with neither starts from `default`.
pub(super) fn chain(reference: &str, folder: &Path) -> Result<Vec<Layer>> {
    let known = Params::default().parameters();
    let mut layers = vec![Layer::load(reference, folder, &known)?];
    while let Some(child @ Layer { extends: Some((parent, line)), .. }) = layers.last() {
        let place = format!("{}:{line}", child.origin);
        let parent = Layer::load(parent, &child.folder, &known).map_err(|cause| cause.at(&place))?;
        if layers.iter().any(|layer| layer.identity == parent.identity) {
            let circle: Vec<&str> = layers.iter().chain([&parent]).map(|layer| layer.origin.as_str()).collect();
            refuse!("{place}: `extends` goes in a circle: {}", circle.join(" -> "));
        }
        if layers.len() >= LONGEST_CHAIN {
            refuse!("{place}: `extends` goes through more than the limit of {LONGEST_CHAIN} files");
        }
        layers.push(parent);
    }
    if layers.last().is_some_and(|last| !last.has_format) {
        layers.push(Layer::load("default", folder, &known)?);
    }
    Ok(layers)
}

/// The declared defaults, with the layers laid over them.
pub(super) fn resolve(layers: &[Layer]) -> Params {
    let mut params = Params::default();
    for Layer { settings, .. } in layers.iter().rev() {
        params.apply(&settings.iter().map(|setting| (setting.key.clone(), setting.value.clone())).collect::<Vec<_>>());
    }
    params
}

/// Makes a path parameter absolute, so that it means the same wherever the player is used or stored.
pub(super) fn anchor(parameter: &Parameter, value: Value, folder: &Path) -> Value {
    match &value {
        Value::Text(path) if parameter.kind == Kind::Path && !path.is_empty() => {
            let absolute = |path: PathBuf| std::path::absolute(folder.join(&path)).unwrap_or(path);
            let whole = absolute(PathBuf::from(path));
            // What is not one path may be a list of them.
            let list = std::env::join_paths(std::env::split_paths(path).map(absolute)).ok().filter(|_| !whole.exists());
            Value::Text(list.map_or(whole, PathBuf::from).display().to_string())
        }
        _ => value,
    }
}

impl Layer {
    fn load(reference: &str, folder: &Path, known: &[Parameter]) -> Result<Self> {
        if let Some(preset) = presets::find(reference) {
            return Self::parse(Path::new(preset.name), preset.toml, known);
        }
        let path = folder.join(reference);
        if !path.exists() && !reference.contains(['/', '\\', '.']) {
            let preset = nearest(reference, presets::ALL.iter().map(|preset| preset.name)).unwrap_or_default();
            refuse!(
                "there is no preset or file \"{}\"; the nearest preset is `{preset}`, and `marchant config list` shows them all",
                excerpt(reference)
            );
        }
        let layer = Self::parse(&path, &text::read_small(&path, LARGEST_FILE)?, known)?;
        Ok(Self { identity: path.canonicalize().unwrap_or(path), ..layer })
    }

    fn parse(path: &Path, toml: &str, known: &[Parameter]) -> Result<Self> {
        let mut layer = Self {
            origin: path.display().to_string(),
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            extends: None,
            settings: Vec::new(),
            has_format: false,
            folder: path.parent().unwrap_or(path).to_owned(),
            identity: path.to_owned(),
        };
        let table = DeTable::parse(toml).map_err(|error| toml_errors::located(&layer.origin, toml, &error))?;
        let mut leaves = Vec::new();
        flatten(table.get_ref(), "", &mut leaves);
        // A newer format may have keys that would otherwise be reported as mistakes.
        leaves.sort_by_key(|(key, offset, _)| (key != "format", *offset));
        for (key, offset, value) in leaves {
            let line = toml_errors::line_at(toml, offset);
            layer.take(key, value, line, known).map_err(|cause| cause.at(format_args!("{}:{line}", layer.origin)))?;
        }
        Ok(layer)
    }

    fn take(&mut self, key: String, value: Option<Value>, line: usize, known: &[Parameter]) -> Result<()> {
        match (key.as_str(), value) {
            ("format", Some(Value::Integer(format))) => {
                self.has_format = check_format(format, FORMAT).map(|()| true)?
            }
            ("format", _) => refuse!("`format` must be a whole number"),
            ("name", Some(Value::Text(name))) => self.name = checked_name(&name)?,
            ("extends", Some(Value::Text(parent))) => self.extends = Some((parent, line)),
            ("name" | "extends", _) => refuse!("`{key}` must be a string"),
            (_, value) => {
                let parameter = params::find(known, &key).map_err(|unknown| explain_unknown(&key, unknown))?;
                let Some(value) = value else { refuse!("`{key}` must be {}", parameter.domain()) };
                self.settings.push(Setting {
                    value: anchor(parameter, parameter.accept(&value)?, &self.folder),
                    key,
                    line,
                });
            }
        }
        Ok(())
    }
}

/// The three keys that are not parameters can be mistyped or misplaced too.
fn explain_unknown(key: &str, unknown: Error) -> Error {
    let last = key.rsplit('.').next().unwrap_or(key);
    match ["extends", "format", "name"]
        .into_iter()
        .find(|special| strsim::damerau_levenshtein(&excerpt(last).to_lowercase(), special) <= 1)
    {
        Some(special) => Error::Input(format!(
            "unknown key `{}`; the nearest is `{special}`, which goes above every table",
            excerpt(key)
        )),
        None => unknown,
    }
}

/// A file that sets every parameter, each under its description. A name made of many overrides is cut short.
pub(super) fn write(name: &str, params: &Params) -> String {
    let mut text = format!(
        "format = {FORMAT}\nname = {}\n",
        Value::Text(name[..name.floor_char_boundary(LONGEST_NAME)].to_owned()).to_toml()
    );
    let mut parameters = params.parameters();
    let table_of = |key: &str| key.rsplit_once('.').unwrap_or_default().0.to_owned();
    let tables: Vec<String> = parameters.iter().map(|parameter| table_of(&parameter.declared.key)).collect();
    // TOML lets a table be opened only once.
    parameters.sort_by_key(|parameter| tables.iter().position(|table| *table == table_of(&parameter.declared.key)));
    let mut open = "";
    for parameter in &parameters {
        let (table, name) = parameter.declared.key.rsplit_once('.').unwrap_or_default();
        if table != open {
            let _ = write!(text, "\n[{table}]\n");
            open = table;
        }
        let range = if parameter.kind == Kind::Switch { String::new() } else { format!(" ({})", parameter.domain()) };
        let _ = writeln!(text, "# {}{range}\n{name} = {}", parameter.declared.doc, parameter.value.to_toml());
    }
    text
}

const LONGEST_NAME: usize = 200;

pub(crate) fn checked_name(name: &str) -> Result<String> {
    if name.trim().is_empty() || name.len() > LONGEST_NAME || name.contains(char::is_control) {
        refuse!("`name` must be one line of 1 to {LONGEST_NAME} bytes");
    }
    Ok(name.trim().to_owned())
}

/// Lists each value under its dotted key, with its byte offset. `None` is a kind of value that no parameter takes.
fn flatten(table: &DeTable<'_>, prefix: &str, leaves: &mut Vec<(String, usize, Option<Value>)>) {
    for (name, value) in table {
        let key = format!("{prefix}{}", name.get_ref());
        let value = match value.get_ref() {
            DeValue::Table(inner) => {
                flatten(inner, &format!("{key}."), leaves);
                continue;
            }
            DeValue::String(text) => Some(Value::Text(text.to_string())),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix()).ok().map(Value::Integer),
            DeValue::Float(number) => number.as_str().parse().ok().map(Value::Real),
            DeValue::Boolean(on) => Some(Value::Switch(*on)),
            DeValue::Datetime(_) | DeValue::Array(_) => None,
        };
        leaves.push((key, name.span().start, value));
    }
}

/// Loads a player file, and lists the keys in it that have no effect.
pub(crate) fn check_file(path: &str) -> Result<(Player, Vec<String>)> {
    let layers = chain(path, Path::new(""))?;
    let (own, params, defaults) = (&layers[0], resolve(&layers), Params::default().parameters());
    // What `config show` prints lists every key, and is not wrong to. But another rule's key that was changed is idle.
    let all = params.parameters();
    let was_changed = |setting: &Setting| {
        params::find(&all, &setting.key).is_ok_and(|own| own.implied_choice(&all).is_some())
            && StoredEntrant::implied(&setting.key) != Some(&setting.value)
    };
    let is_listing = own.extends.is_none() && 2 * own.settings.len() > defaults.len();
    let warnings = own
        .settings
        .iter()
        .filter(|setting| !is_listing || was_changed(setting))
        .filter_map(|setting| {
            Some(format!(
                "{}:{}: `{}` has no effect, because {}",
                own.origin,
                setting.line,
                setting.key,
                params.why_idle(&setting.key)?
            ))
        })
        .collect();
    Ok((Player::new(own.name.clone(), params)?, warnings))
}
