//! Which file of the crate uses something that which other file defines.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree, Visibility};

type Segments = Vec<String>;

/// Each module by its path from the crate's root.
pub struct Source(BTreeMap<Segments, Module>);

#[derive(Default)]
struct Module {
    file: String,
    /// What each `use` calls its path.
    aliases: BTreeMap<String, Segments>,
    /// The paths in its private `use`s and in its code.
    used: Vec<Segments>,
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        attribute.meta.require_list().is_ok_and(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
    })
}

impl Module {
    fn add_use(&mut self, tree: &UseTree, mut path: Segments, is_export: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(&step.tree, path, is_export);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(tree, path.clone(), is_export));
            }
            UseTree::Glob(_) => return self.used.extend((!is_export).then_some(path)),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        path.extend((name != "self").then(|| name.to_string()));
        self.aliases.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path.clone());
        self.used.extend((!is_export).then_some(path));
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(import) if !is_for_tests(&import.attrs) => {
                self.add_use(&import.tree, Vec::new(), !matches!(import.vis, Visibility::Inherited))
            }
            Item::Use(_) | Item::Mod(_) => {}
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.used.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}

impl Source {
    pub fn read(root: &Path) -> Self {
        let mut source = Self(BTreeMap::new());
        source.add(root, Vec::new());
        source
    }

    fn add(&mut self, root: &Path, path: Segments) {
        let files = [format!("{}.rs", path.join("/")), format!("{}/mod.rs", path.join("/")), "lib.rs".to_owned()];
        let file = files.into_iter().find(|file| !file.starts_with('/') && root.join(file).is_file()).unwrap();
        let parsed = syn::parse_file(&std::fs::read_to_string(root.join(&file)).unwrap()).unwrap();
        let mut module = Module { file, ..Module::default() };
        module.visit_file(&parsed);
        self.0.insert(path.clone(), module);
        for item in &parsed.items {
            if let Item::Mod(child) = item
                && child.content.is_none()
                && !is_for_tests(&child.attrs)
            {
                self.add(root, [&path[..], &[child.ident.to_string()]].concat());
            }
        }
    }

    /// The module that defines what `path` means in the module `at`, and whether it is that module itself that is meant.
    fn resolve(&self, at: &[String], path: &[String]) -> (Segments, bool) {
        let Some((first, rest)) = path.split_first() else { return (at.to_vec(), true) };
        let child = [at, &path[..1]].concat();
        match (first.as_str(), self.0[at].aliases.get(first)) {
            ("crate", _) => self.resolve(&[], rest),
            ("self", _) => self.resolve(at, rest),
            ("super", _) => self.resolve(&at[..at.len() - 1], rest),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest),
            (_, Some(target)) if target[0] != *first => self.resolve(at, &[target, rest].concat()),
            _ => (at.to_vec(), false),
        }
    }

    /// Each file, with each other file whose definitions it uses.
    pub fn imports(&self) -> BTreeSet<(String, String)> {
        let mut imports = BTreeSet::new();
        for (at, module) in &self.0 {
            for (target, is_a_module) in module.used.iter().map(|path| self.resolve(at, path)) {
                // A path into another top module counts even where only a macro's arguments go on to use it.
                if target != *at && (!is_a_module || target.first() != at.first()) {
                    imports.insert((module.file.clone(), self.0[&target].file.clone()));
                }
            }
        }
        imports
    }
}
