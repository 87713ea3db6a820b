//! Tables whose names are the user's own, such as `[behaviours.outpost]`. A key brings its table into being.

use std::collections::BTreeMap;
use std::ops::Deref;

use super::{Declaration, Field, Parameter, Visitor};
use crate::error::{Result, refuse};

/// A group of parameters of which a player may have many.
pub(crate) trait Entry: Field + Default {
    /// What they are called, in the plural.
    const KIND: &str;
    const MOST: usize;

    fn check_name(name: &str) -> Result<()>;
}

/// In the order of their names, so that it makes no difference which file or override brought each.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Named<T>(BTreeMap<String, T>);

impl<T> Deref for Named<T> {
    type Target = BTreeMap<String, T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: Entry> Field for Named<T> {
    fn visit(&mut self, table: Declaration, visitor: &mut Visitor<'_>) {
        self.0.iter_mut().for_each(|(name, entry)| entry.visit(table.child(name, ""), visitor));
    }

    fn make_room(&mut self, key: &str) -> Result<()> {
        let Some((name, rest)) = key.split_once('.') else {
            refuse!("each of the {} needs a table of its own, with a name", T::KIND)
        };
        if !self.0.contains_key(name) {
            T::check_name(name)?;
            if self.0.len() >= T::MOST {
                refuse!("there are more than the limit of {} {}", T::MOST, T::KIND);
            }
        }
        self.0.entry(name.to_owned()).or_default().make_room(rest)
    }
}

/// Finds a group's parameters by key, including those that it would have if the key were set.
pub(crate) struct Catalogue<F> {
    group: F,
    known: Vec<Parameter>,
}

impl<F: Field + Clone> Catalogue<F> {
    pub(crate) fn of(group: F) -> Self {
        Self { known: group.parameters(), group }
    }

    pub(crate) fn find(&mut self, key: &str) -> Result<&Parameter> {
        if self.known.iter().all(|parameter| parameter.declared.key != key) {
            self.group.make_room(key)?;
            self.known = self.group.parameters();
        }
        super::find(&self.known, key)
    }
}
