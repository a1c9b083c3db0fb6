//! Which modules of a crate import which.

use std::collections::{BTreeMap, BTreeSet};

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

/// The names from a crate's root to a module or an item. The root itself has none.
pub type Path = Vec<String>;

/// For each module, the modules that it imports from.
pub type Imports = BTreeMap<Path, BTreeSet<Path>>;

/// What one file names.
#[derive(Default)]
struct Mentions {
    /// The paths of its private `use` items and of its code, as written.
    paths: Vec<Path>,
    /// The path behind each name that it re-exports.
    exports: BTreeMap<String, Path>,
}

impl Mentions {
    fn add_tree(&mut self, tree: &UseTree, mut path: Path, is_export: bool) {
        let name = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_tree(&step.tree, path, is_export);
            }
            UseTree::Group(group) => {
                for item in &group.items {
                    self.add_tree(item, path.clone(), is_export);
                }
                return;
            }
            UseTree::Glob(_) => return self.paths.push(path),
            UseTree::Name(leaf) => {
                path.push(leaf.ident.to_string());
                &leaf.ident
            }
            UseTree::Rename(leaf) => {
                path.push(leaf.ident.to_string());
                &leaf.rename
            }
        };
        if is_export {
            self.exports.insert(name.to_string(), path);
        } else {
            self.paths.push(path);
        }
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(&item.tree, Path::new(), !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// `pub(super)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}

    /// A module within a file holds only tests or re-exports.
    fn visit_item_mod(&mut self, _: &ItemMod) {}
}

/// Finds the imports among files, each given by its module's path. An import through a re-export counts as
/// one from the module that defines the item.
pub fn among(sources: &BTreeMap<Path, String>) -> syn::Result<Imports> {
    let mut modules = BTreeMap::new();
    for (module, source) in sources {
        let mut mentions = Mentions::default();
        mentions.visit_file(&syn::parse_file(source)?);
        modules.insert(module.clone(), mentions);
    }
    let mut imports = Imports::new();
    for (module, mentions) in &modules {
        let homes = mentions.paths.iter().filter_map(|path| home(&modules, module, path));
        imports.insert(module.clone(), homes.filter(|home| home != module).collect());
    }
    Ok(imports)
}

/// Returns the module that defines what `path` names in `module`; `None` if another crate does.
fn home(modules: &BTreeMap<Path, Mentions>, module: &Path, path: &[String]) -> Option<Path> {
    let mut current = module.clone();
    for (position, name) in path.iter().enumerate() {
        let child = [&current[..], std::slice::from_ref(name)].concat();
        if name == "crate" {
            current.clear();
        } else if name == "super" {
            current.pop();
        } else if modules.contains_key(&child) {
            current = child;
        } else if let Some(exported) = modules[&current].exports.get(name) {
            // `pub use name;` passes on a macro or a crate, and would be followed for ever.
            if exported[0] == *name {
                return Some(current);
            }
            return home(modules, &current, &[exported, &path[position + 1..]].concat());
        } else if name != "self" {
            return (position > 0).then_some(current);
        }
    }
    Some(current)
}

/// Merges each module into its ancestor at a depth, so that folders are checked as well as files.
pub fn at_depth(imports: &Imports, depth: usize) -> Imports {
    let ancestor = |module: &Path| module[..module.len().min(depth)].to_vec();
    let mut merged = Imports::new();
    for (module, imported) in imports {
        let others = imported.iter().map(ancestor).filter(|other| *other != ancestor(module));
        merged.entry(ancestor(module)).or_default().extend(others);
    }
    merged
}

/// Returns modules of which each imports the next, and the last the first.
pub fn circle(imports: &Imports) -> Option<Vec<Path>> {
    // Take away the modules that import none of the rest. Each that is left then leads into a circle.
    let mut left: BTreeSet<&Path> = imports.keys().collect();
    while let Some(&leaf) = left.iter().find(|&&module| !imports[module].iter().any(|to| left.contains(to))) {
        left.remove(leaf);
    }
    let mut walk = vec![*left.first()?];
    loop {
        let next = imports[*walk.last()?].iter().find(|module| left.contains(module))?;
        if let Some(start) = walk.iter().position(|&module| module == next) {
            return Some(walk[start..].iter().map(|&module| module.clone()).collect());
        }
        walk.push(next);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imports(files: &[(&str, &str)]) -> Imports {
        let path = |module: &str| module.split_terminator('/').map(String::from).collect();
        among(&files.iter().map(|&(module, source)| (path(module), source.to_owned())).collect()).unwrap()
    }

    #[test]
    fn a_circle_is_found_through_a_re_export_and_a_path_in_code() {
        let root = ("", "mod a; mod b; pub use a::A;");
        let a = ("a", "pub struct A(crate::b::B);");
        assert_eq!(circle(&imports(&[root, a, ("b", "pub struct B;")])), None);
        let found = circle(&imports(&[root, a, ("b", "use crate::A; pub struct B;")]));
        assert_eq!(found.unwrap(), [["a"], ["b"]]);
    }

    #[test]
    fn folders_can_form_a_circle_where_no_files_do() {
        let imports = imports(&[
            ("", ""),
            ("a", "use crate::b::B;"),
            ("a/inner", "pub struct Inner;"),
            ("b", "use super::a::inner::Inner;"),
        ]);
        assert_eq!(circle(&imports), None);
        assert!(circle(&at_depth(&imports, 1)).is_some());
    }
}
