//! Player files. Each is read from its own text before any merging, so that an error can name its line.

use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use super::params::OWN_TABLES;
use super::player::FORMAT;
use super::upgrade::{self, explain_old_key};
use super::{Params, presets};
use crate::error::{Error, Result, excerpt, nearest, refuse};
use crate::io::versioned::check_format;
use crate::io::{text, toml_errors};
use crate::params::{Catalogue, Field, Kind, Parameter, Value};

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
    /// Each `[signals.NAME]` and the like that has no key under it.
    pub(super) bare_tables: Vec<String>,
    pub(super) toml: String,
    /// One that has none may be of any.
    pub(super) format: Option<i64>,
    /// Each key that format 1 had and format 2 lacks, with its line.
    old_keys: Vec<(String, Value, usize)>,
    /// What paths in it are relative to.
    folder: PathBuf,
    /// Tells whether two spellings are one file.
    identity: PathBuf,
}

pub(super) struct Setting {
    pub(super) key: String,
    pub(super) value: Value,
    pub(super) line: usize,
    /// Where the value is written.
    pub(super) span: Range<usize>,
}

/// A key of a file, and what it has.
struct Leaf {
    key: String,
    offset: usize,
    span: Range<usize>,
    content: Content,
}

enum Content {
    Value(Value),
    Words(Vec<String>),
    EmptyTable,
    /// A kind of value that no parameter takes.
    Other,
}

/// The preset or file that `reference` names, and then each that it extends. A path is relative to `folder`.
pub(super) fn chain(reference: &str, folder: &Path) -> Result<Vec<Layer>> {
    let known = &mut Catalogue::of(Params::default());
    let mut layers = vec![Layer::load(reference, folder, known)?];
    while let Some(child @ Layer { extends: Some((parent, line)), .. }) = layers.last() {
        let place = format!("{}:{line}", child.origin);
        let parent = Layer::load(parent, &child.folder, known).map_err(|cause| cause.at(&place))?;
        if layers.iter().any(|layer| layer.identity == parent.identity) {
            let circle: Vec<&str> = layers.iter().chain([&parent]).map(|layer| layer.origin.as_str()).collect();
            refuse!("{place}: `extends` goes in a circle: {}", circle.join(" -> "));
        }
        if layers.len() >= LONGEST_CHAIN {
            refuse!("{place}: `extends` goes through more than the limit of {LONGEST_CHAIN} files");
        }
        layers.push(parent);
    }
    Ok(layers)
}

/// The declared defaults, with the layers laid over them.
pub(super) fn resolve(layers: &[Layer]) -> Result<Params> {
    let mut params = Params::default();
    layers.iter().rev().try_for_each(|layer| layer.lay_on(&mut params)).map(|()| params)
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
    fn load(reference: &str, folder: &Path, known: &mut Catalogue<Params>) -> Result<Self> {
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
        let layer = Self::parse(&path, &text::read_whole(&path, LARGEST_FILE)?, known)?;
        Ok(Self { identity: path.canonicalize().unwrap_or(path), ..layer })
    }

    pub(super) fn lay_on(&self, params: &mut Params) -> Result<()> {
        self.bare_tables.iter().try_for_each(|table| params.make_room(table))?;
        let values: Vec<_> = self.settings.iter().map(|setting| (setting.key.clone(), setting.value.clone())).collect();
        let values = if self.format == Some(FORMAT.into()) { values } else { self.upgraded(values, params) };
        params.apply(&values).map_err(|cause| cause.at(&self.origin))
    }

    /// A file that says that it is of format 1 and extends nothing is a whole player. Whoever wrote any other is told
    /// what the upgrade did.
    fn upgraded(&self, mut values: Vec<(String, Value)>, base: &Params) -> Vec<(String, Value)> {
        let (is_whole, origin) = (self.format.is_some() && self.extends.is_none(), &self.origin);
        values.extend(self.old_keys.iter().map(|(key, value, _)| (key.clone(), value.clone())));
        let upgraded = upgrade::from_format_1(values.clone(), (!is_whole).then_some(base));
        if is_whole && !self.is_a_listing() {
            tracing::warn!(
                "{origin}: `format = 1` with no `extends` starts from a much weaker player than `default`; `format = 2` starts from `default`"
            );
        } else if !is_whole {
            for (remark, line) in self.old_keys.iter().filter_map(|(key, _, line)| Some((explain_old_key(key)?, line)))
            {
                tracing::warn!("{origin}:{line}: {remark}");
            }
            let is_added = |(key, _): &&(String, Value)| {
                !key.starts_with("marks.terms") && values.iter().all(|(own, _)| own != key)
            };
            for (key, value) in upgraded.iter().filter(is_added) {
                tracing::warn!(
                    "{origin}: its keys need `{key} = {}`, which it gets as a file of format 1; set that in it",
                    value.to_toml()
                );
            }
        }
        upgraded
    }

    /// Whether it sets most keys, as what `config show` prints does.
    pub(super) fn is_a_listing(&self) -> bool {
        self.extends.is_none() && 2 * self.settings.len() > Params::default().parameters().len()
    }

    pub(super) fn parse(path: &Path, toml: &str, known: &mut Catalogue<Params>) -> Result<Self> {
        let mut layer = Self {
            origin: path.display().to_string(),
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            extends: None,
            settings: Vec::new(),
            bare_tables: Vec::new(),
            toml: toml.to_owned(),
            format: None,
            old_keys: Vec::new(),
            folder: path.parent().unwrap_or(path).to_owned(),
            identity: path.to_owned(),
        };
        let table = DeTable::parse(toml).map_err(|error| toml_errors::located(&layer.origin, toml, &error))?;
        let mut leaves = Vec::new();
        flatten(table.get_ref(), "", &mut leaves);
        // A newer format may have keys that would otherwise be reported as mistakes.
        leaves.sort_by_key(|leaf| (leaf.key != "format", leaf.offset));
        for leaf in leaves {
            let line = toml_errors::line_at(toml, leaf.offset);
            layer.take(leaf, line, known).map_err(|cause| cause.at(format_args!("{}:{line}", layer.origin)))?;
        }
        Ok(layer)
    }

    fn take(
        &mut self,
        Leaf { key, span, content, .. }: Leaf,
        line: usize,
        known: &mut Catalogue<Params>,
    ) -> Result<()> {
        match (key.as_str(), content) {
            ("format", Content::Value(Value::Integer(format))) => {
                self.format = check_format(format, FORMAT).map(|()| Some(format))?
            }
            ("format", _) => refuse!("`format` must be a whole number"),
            ("name", Content::Value(Value::Text(name))) => self.name = checked_name(&name)?,
            ("extends", Content::Value(Value::Text(parent))) => self.extends = Some((parent, line)),
            ("name" | "extends", _) => refuse!("`{key}` must be a string"),
            (_, Content::EmptyTable) => self.bare_tables.push(known.find(&format!("{key}.who"))?.declared.key.clone()),
            (_, Content::Value(value)) if self.format != Some(FORMAT.into()) && explain_old_key(&key).is_some() => {
                let value = upgrade::renamed(&key).map_or(Ok(value.clone()), |key| known.find(&key)?.accept(&value))?;
                self.old_keys.push((key, value, line));
            }
            (_, content) => {
                let parameter = known.find(&key).map_err(|unknown| explain_unknown(&key, unknown))?;
                let value = match content {
                    Content::Value(value) => value,
                    Content::Words(words) if parameter.kind == Kind::List => Value::Text(words.join(", ")),
                    _ => refuse!("`{key}` must be {}", parameter.domain()),
                };
                let value = anchor(parameter, parameter.accept(&value)?, &self.folder);
                self.settings.push(Setting { key, value, line, span });
            }
        }
        Ok(())
    }
}

/// The three keys that are not parameters can be mistyped or misplaced too, and so can a table that the player lacks so far.
fn explain_unknown(key: &str, unknown: Error) -> Error {
    let first = excerpt(key.split('.').next().unwrap_or(key));
    if OWN_TABLES.contains(&key) {
        return Error::Input(format!("each of the {key} is a table with a name, as in [{key}.NAME]"));
    }
    if let Some(near) = OWN_TABLES.iter().find(|kind| (1..=2).contains(&strsim::damerau_levenshtein(&first, kind))) {
        return Error::Input(format!("unknown table `{first}`; the nearest is `{near}`"));
    }
    let last = key.rsplit('.').next().unwrap_or(key);
    match ["extends", "format", "name"]
        .into_iter()
        .find(|special| strsim::damerau_levenshtein(&excerpt(last).to_lowercase(), special) <= 1)
    {
        Some(special) => Error::Input(format!(
            "unknown key `{}`; the nearest is `{special}`, which goes above every table",
            excerpt(key)
        )),
        None => explain_old_key(key).unwrap_or(unknown),
    }
}

/// A file that extends a preset or another file, and sets only these keys.
pub(super) fn write_heir(preset: &str, keys: &[String], params: &Params) -> Result<String> {
    let (mut text, mut open) =
        (format!("format = {FORMAT}\nextends = {}\n", Value::from(preset).to_toml()), String::new());
    let mut parameters =
        keys.iter().filter(|key| key.contains('.')).map(|key| params.find(key)).collect::<Result<Vec<_>>>()?;
    let table_of = |parameter: &Parameter| parameter.declared.key.rsplit_once('.').unwrap_or_default().0.to_owned();
    parameters.sort_by_cached_key(|parameter| (table_of(parameter), parameter.declared.key.clone()));
    parameters.dedup_by(|one, other| one.declared.key == other.declared.key);
    for parameter in &parameters {
        if table_of(parameter) != open {
            open = table_of(parameter);
            let _ = write!(text, "\n[{open}]\n");
        }
        let _ = writeln!(text, "{} = {}", &parameter.declared.key[open.len() + 1..], parameter.to_toml());
    }
    Ok(text)
}

/// A file that sets every parameter, each under its description. A name made of many overrides is cut short.
pub(super) fn write(name: &str, params: &Params) -> String {
    let mut text = format!(
        "format = {FORMAT}\nname = {}\n",
        Value::Text(name[..name.floor_char_boundary(LONGEST_NAME)].to_owned()).to_toml()
    );
    if let Some(program) = &params.program.0 {
        let _ = writeln!(
            text,
            "# A file cannot start a program. Play this one as {},base=FILE",
            program.spec().replace(char::is_control, "?")
        );
    }
    let mut parameters = params.without_program().parameters();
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
        let _ = writeln!(text, "# {}{range}\n{name} = {}", parameter.declared.doc, parameter.to_toml());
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

/// Lists each value under its dotted key.
fn flatten(table: &DeTable<'_>, prefix: &str, leaves: &mut Vec<Leaf>) {
    for (name, value) in table {
        let key = format!("{prefix}{}", name.get_ref());
        let content = match value.get_ref() {
            DeValue::Table(inner) if inner.is_empty() && OWN_TABLES.contains(&prefix.trim_end_matches('.')) => {
                Some(Content::EmptyTable)
            }
            DeValue::Table(inner) => {
                flatten(inner, &format!("{key}."), leaves);
                continue;
            }
            DeValue::String(text) => Some(Content::Value(Value::Text(text.to_string()))),
            DeValue::Integer(number) => {
                i64::from_str_radix(number.as_str(), number.radix()).ok().map(Value::Integer).map(Content::Value)
            }
            DeValue::Float(number) => number.as_str().parse().ok().map(Value::Real).map(Content::Value),
            DeValue::Boolean(on) => Some(Content::Value(Value::Switch(*on))),
            DeValue::Array(items) => items
                .iter()
                .map(|item| item.get_ref().as_str().map(str::to_owned))
                .collect::<Option<_>>()
                .map(Content::Words),
            DeValue::Datetime(_) => None,
        };
        leaves.push(Leaf {
            key,
            offset: name.span().start,
            span: value.span(),
            content: content.unwrap_or(Content::Other),
        });
    }
}
