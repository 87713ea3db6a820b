//! The parameter macro. A parameter is declared once, beside the code that uses it, and its TOML key,
//! override key, UCI option, tuner's entry and reference text all come from that line.

mod condition;
mod named;
mod pattern;

use std::fmt;
use std::path::PathBuf;

pub(crate) use condition::{Condition, chosen, has_any, is, is_any, is_none_of, is_not, is_on, reads};
pub(crate) use named::{Catalogue, Entry, Named};
pub(crate) use pattern::matches;

use crate::error::{Error, Result, excerpt, refuse};

/// Declares a group of parameters.
///
/// The defaults are today's best, and are the `default` preset.
///
/// A line is `name: Type = default`, then for a number `, min..=max`, then `, step s` if a tuner may
/// move it, then `, when condition` if it does not always have an effect. A field whose type is another group nests,
/// as a TOML table does, and its [`Condition`] holds for all that is in it.
macro_rules! params {
    (
        $(#[doc = $about:literal])*
        $visibility:vis struct $group:ident {
            $(
                $(#[doc = $doc:literal])*
                $name:ident: $kind:ty $(= $default:expr $(, $min:literal..=$max:literal $(, step $step:literal)?)?)?
                    $(, when $condition:expr)?;
            )*
        }
    ) => {
        $(#[doc = $about])*
        #[derive(Debug, Clone, PartialEq)]
        $visibility struct $group {
            $($(#[doc = $doc])* pub(crate) $name: $kind,)*
        }

        impl Default for $group {
            fn default() -> Self {
                Self { $($name: $crate::params::params!(@default $($default)?),)* }
            }
        }

        impl $crate::params::Field for $group {
            fn visit(&mut self, parent: $crate::params::Declaration, visitor: &mut $crate::params::Visitor<'_>) {
                $(
                    let declaration = parent.child(stringify!($name), concat!($($doc),*))
                        $($(.within($min as f64, $max as f64) $(.with_step($step as f64))?)?)?
                        $(.when(|| $condition))?;
                    self.$name.visit(declaration, visitor);
                )*
            }

            fn make_room(&mut self, key: &str) -> $crate::error::Result<()> {
                match key.split_once('.') {
                    $(Some((stringify!($name), rest)) => self.$name.make_room(rest),)*
                    _ => Ok(()),
                }
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}
pub(crate) use params;

/// Declares an enum that can be a parameter, with the word for each variant.
macro_rules! choice {
    (
        $(#[$about:meta])*
        $visibility:vis enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }
    ) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        $visibility enum $name { $($(#[$doc])* #[serde(rename = $word)] $variant,)* }

        impl $name {
            pub(crate) fn word(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.word())
            }
        }

        impl From<$name> for $crate::params::Value {
            fn from(choice: $name) -> Self {
                choice.word().into()
            }
        }

        impl $crate::params::Slot for $name {
            fn kind(&self) -> $crate::params::Kind {
                $crate::params::Kind::Choice(&[$($word),*])
            }

            fn get(&self) -> $crate::params::Value {
                (*self).into()
            }

            fn set(&mut self, value: &$crate::params::Value) {
                if let $crate::params::Value::Text(word) = value {
                    $(if word == $word { *self = Self::$variant; })*
                }
            }
        }
    };
}
pub(crate) use choice;

/// A parameter's value, apart from its Rust type.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(untagged, from = "Written")]
pub(crate) enum Value {
    Switch(bool),
    Integer(i64),
    Real(f64),
    Text(String),
}

#[derive(serde::Deserialize)]
#[serde(untagged, expecting = "expected a number, a string, true, false or a list of names")]
enum Written {
    Switch(bool),
    Integer(i64),
    Real(f64),
    Text(String),
    Words(Vec<String>),
}

impl From<Written> for Value {
    fn from(written: Written) -> Self {
        match written {
            Written::Switch(on) => Self::Switch(on),
            Written::Integer(number) => Self::Integer(number),
            Written::Real(number) => Self::Real(number),
            Written::Text(text) => Self::Text(text),
            Written::Words(words) => Self::Text(words.join(", ")),
        }
    }
}

impl Value {
    pub(crate) fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            Self::Switch(_) | Self::Text(_) => None,
        }
    }

    pub(crate) fn to_toml(&self) -> String {
        match self {
            Self::Text(text) => toml::Value::from(text.as_str()).to_string(),
            other => other.to_string(),
        }
    }
}

impl From<bool> for Value {
    fn from(on: bool) -> Self {
        Self::Switch(on)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(on) => write!(f, "{on}"),
            Self::Integer(number) => write!(f, "{number}"),
            Self::Real(number) => write!(f, "{number:?}"),
            Self::Text(text) => f.write_str(text),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Switch,
    Integer,
    Real,
    Choice(&'static [&'static str]),
    /// Names a file or folder. Empty means none.
    Path,
    /// Text in the language of the behaviours. It is checked once the whole player is known.
    Expression,
    /// Words, which a file gives as an array and a [`Value`] holds with commas between.
    List,
}

/// What a line of [`params!`] says about a parameter, beside its type and default.
#[derive(Debug, Clone, Default)]
pub(crate) struct Declaration {
    /// The dotted key, such as `select.keep`.
    pub(crate) key: String,
    pub(crate) doc: &'static str,
    pub(crate) range: Option<(f64, f64)>,
    /// A change big enough to show in play. Only parameters with a step are offered to tuners.
    pub(crate) step: Option<f64>,
    /// It has an effect only if all of these hold: those of the tables that it is in, and its own.
    pub(crate) conditions: Vec<fn() -> Condition>,
}

impl Declaration {
    pub(crate) fn child(&self, name: &str, doc: &'static str) -> Self {
        let key = if self.key.is_empty() { name.to_owned() } else { format!("{}.{name}", self.key) };
        Self { key, doc: doc.trim(), range: None, step: None, conditions: self.conditions.clone() }
    }

    pub(crate) fn within(self, min: f64, max: f64) -> Self {
        Self { range: Some((min, max)), ..self }
    }

    pub(crate) fn with_step(self, step: f64) -> Self {
        Self { step: Some(step), ..self }
    }

    pub(crate) fn when(mut self, condition: fn() -> Condition) -> Self {
        self.conditions.push(condition);
        self
    }
}

/// One parameter with its current value.
#[derive(Debug, Clone)]
pub(crate) struct Parameter {
    pub(crate) declared: Declaration,
    pub(crate) kind: Kind,
    pub(crate) value: Value,
}

impl Parameter {
    /// The values that it takes, in words.
    pub(crate) fn domain(&self) -> String {
        let (min, max) = self.declared.range.unwrap_or((f64::MIN, f64::MAX));
        match self.kind {
            Kind::Switch => "true or false".to_owned(),
            Kind::Integer => format!("a whole number from {min} to {max}"),
            Kind::Real => format!("a number from {min} to {max}"),
            Kind::Choice(words) => format!("one of {}", words.join(", ")),
            Kind::Path => "a path".to_owned(),
            Kind::Expression => "an expression, in quotes".to_owned(),
            Kind::List => "a list of names".to_owned(),
        }
    }

    /// Its value as a file has it.
    pub(crate) fn to_toml(&self) -> String {
        match self.kind {
            Kind::List => toml::Value::from(words(&self.value.to_string()).collect::<Vec<_>>()).to_string(),
            _ => self.value.to_toml(),
        }
    }

    /// Reads a value typed without TOML's quoting, as in an override or a UCI option.
    pub(crate) fn parse(&self, text: &str) -> Result<Value> {
        let value = match self.kind {
            Kind::Switch => text.to_ascii_lowercase().parse().ok().map(Value::Switch),
            Kind::Integer | Kind::Real => {
                text.parse().map(Value::Integer).or_else(|_| text.parse().map(Value::Real)).ok()
            }
            Kind::Choice(_) | Kind::Path | Kind::Expression | Kind::List => None,
        };
        self.accept(&value.unwrap_or_else(|| Value::Text(text.to_owned())))
    }

    /// Checks a value's type and range. `5` serves for `5.0`, and `5.0` for `5`.
    pub(crate) fn accept(&self, value: &Value) -> Result<Value> {
        let in_range = |number: &f64| self.declared.range.is_none_or(|(min, max)| (min..=max).contains(number));
        let number = value.as_number().filter(in_range);
        let accepted = match (self.kind, value) {
            (Kind::Switch, Value::Switch(_)) | (Kind::Path | Kind::Expression, Value::Text(_)) => Some(value.clone()),
            (Kind::Expression, _) => Some(Value::Text(value.to_string())),
            (Kind::List, Value::Text(text)) => Some(Value::Text(words(text).collect::<Vec<_>>().join(", "))),
            (Kind::Integer, _) => number.filter(|n| n.fract() == 0.0).map(|n| Value::Integer(n as i64)),
            (Kind::Real, _) => number.map(Value::Real),
            (Kind::Choice(words), Value::Text(text)) => {
                words.iter().find(|word| word.eq_ignore_ascii_case(text)).map(|word| Value::Text((*word).to_owned()))
            }
            _ => None,
        };
        accepted.ok_or_else(|| {
            let given = excerpt(&value.to_toml());
            Error::Input(format!("`{}` must be {}, not {given}", self.declared.key, self.domain()))
        })
    }
}

/// The words of a [`Kind::List`], with or without TOML's brackets and quotes.
pub(crate) fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split(|letter: char| letter.is_whitespace() || ",[]\"'".contains(letter)).filter(|word| !word.is_empty())
}

/// Where one parameter's value is kept.
pub(crate) trait Slot {
    fn kind(&self) -> Kind;
    fn get(&self) -> Value;
    /// Takes a value that [`Parameter::accept`] has passed.
    fn set(&mut self, value: &Value);
}

pub(crate) type Visitor<'a> = dyn FnMut(Declaration, &mut dyn Slot) + 'a;

/// A parameter, or a group of them.
pub(crate) trait Field {
    fn visit(&mut self, declaration: Declaration, visitor: &mut Visitor<'_>);

    /// Adds any [`Named`] table that `key` lies in, if it is not there yet.
    fn make_room(&mut self, _key: &str) -> Result<()> {
        Ok(())
    }

    /// Every parameter, in the order of declaration.
    fn parameters(&self) -> Vec<Parameter>
    where
        Self: Clone,
    {
        let mut all = Vec::new();
        self.clone().visit(Declaration::default(), &mut |declared, slot| {
            all.push(Parameter { declared, kind: slot.kind(), value: slot.get() });
        });
        all
    }

    /// Those that have an effect, given the others.
    fn active_parameters(&self) -> Vec<Parameter>
    where
        Self: Clone,
    {
        let all = self.parameters();
        all.iter().filter(|parameter| parameter.why_idle(&all).is_none()).cloned().collect()
    }

    /// Stores values that [`Parameter::accept`] has passed. The last one for a key wins. There must be room for them.
    fn assign(&mut self, values: &[(String, Value)]) {
        self.visit(Declaration::default(), &mut |declared, slot| {
            if let Some((_, value)) = values.iter().rev().find(|(key, _)| *key == declared.key) {
                slot.set(value);
            }
        });
    }
}

impl<S: Slot> Field for S {
    fn visit(&mut self, declaration: Declaration, visitor: &mut Visitor<'_>) {
        visitor(declaration, self);
    }
}

/// The parameter with this key, or an error that names the nearest one.
pub(crate) fn find<'a>(parameters: &'a [Parameter], key: &str) -> Result<&'a Parameter> {
    if let Some(found) = parameters.iter().find(|parameter| parameter.declared.key == key) {
        return Ok(found);
    }
    let keys = parameters.iter().map(|parameter| parameter.declared.key.as_str());
    refuse!("unknown key `{}`; the nearest is `{}`", excerpt(key), crate::error::nearest(key, keys).unwrap_or_default())
}

/// The text of a [`Kind::Expression`].
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Source(pub(crate) String);

/// The text of a [`Kind::List`].
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct List(pub(crate) String);

macro_rules! slot {
    ($type:ty, $kind:ident, |$own:ident| $get:expr, $variant:ident($given:ident) => $set:expr) => {
        impl Slot for $type {
            fn kind(&self) -> Kind {
                Kind::$kind
            }

            fn get(&self) -> Value {
                let $own = self;
                Value::$variant($get)
            }

            fn set(&mut self, value: &Value) {
                if let Value::$variant($given) = value {
                    *self = $set;
                }
            }
        }
    };
}
slot!(bool, Switch, |on| *on, Switch(on) => *on);
slot!(i32, Integer, |number| i64::from(*number), Integer(number) => *number as i32);
slot!(f64, Real, |number| *number, Real(number) => *number);
slot!(Source, Expression, |source| source.0.clone(), Text(text) => Source(text.clone()));
slot!(List, List, |list| list.0.clone(), Text(text) => List(text.clone()));
slot!(
    Option<PathBuf>, Path,
    |path| path.as_ref().map(|path| path.display().to_string()).unwrap_or_default(),
    Text(text) => (!text.is_empty()).then(|| PathBuf::from(text))
);
