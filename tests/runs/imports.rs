//! Imports between each crate's top-level modules run one way.

use crate::support::{contents, repository};
use std::collections::{BTreeMap, BTreeSet};

type Imports = BTreeMap<String, BTreeSet<String>>;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|it| !it.is_empty())
}

/// The first name of each path that starts at the crate's root, in `code` at some `depth` below it.
fn roots(code: &str, depth: usize) -> Vec<String> {
    let code = code.split("#[cfg(test)]\nmod tests").next().unwrap();
    let lines = code.lines().map(|line| line.split("//").next().unwrap());
    let code = lines.collect::<String>().replace(&"super::".repeat(depth), "crate::");
    let mut roots = Vec::new();
    for path in code.split("crate::").skip(1) {
        let (mut nesting, mut start) = (0, 0);
        for (place, letter) in path.char_indices() {
            nesting += i32::from(letter == '{') - i32::from(letter == '}');
            if nesting == 0 || (nesting == 1 && letter == ',') {
                roots.extend(words(&path[start..]).next().map(str::to_owned));
                start = place;
            }
            if nesting == 0 {
                break;
            }
        }
    }
    roots
}

/// The modules that each top-level module of the crate in `folder` uses, directly or through the
/// names that `lib.rs` exports.
fn imports(folder: &str) -> Imports {
    let files = contents(&repository(folder));
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    let library = text(&files[std::path::Path::new("lib.rs")]);
    let exports = library.split("pub use ").skip(1).map(|rest| rest.split(';').next().unwrap());
    let homes: BTreeMap<&str, &str> =
        exports.flat_map(|it| words(it).map(|name| (name, words(it).next().unwrap()))).collect();

    let mut imports = Imports::new();
    for (path, bytes) in
        files.iter().filter(|(path, _)| path.extension().is_some_and(|it| it == "rs"))
    {
        let module = words(path.to_str().unwrap()).next().unwrap();
        let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
        let used = roots(&text(bytes), depth).into_iter();
        let used =
            used.map(|root| homes.get(root.as_str()).map_or(root.clone(), |&home| home.to_owned()));
        imports.entry(module.to_owned()).or_default().extend(used.filter(|other| other != module));
    }
    imports
}

/// Those that are on a circle, or use one: what is left after taking away, again and again, the
/// modules that use none of the others.
fn tangled(mut imports: Imports) -> Imports {
    loop {
        let left: BTreeSet<String> = imports.keys().cloned().collect();
        imports.retain(|_, used| !used.is_disjoint(&left));
        if imports.len() == left.len() {
            return imports;
        }
    }
}

#[test]
fn no_top_level_modules_import_each_other_in_a_circle() {
    for (folder, [low, high]) in
        [("engine/src", ["lanes", "planar"]), ("experiments/src", ["error", "cli"])]
    {
        let mut imports = imports(folder);
        assert_eq!(tangled(imports.clone()), Imports::new());
        imports.get_mut(low).unwrap().insert(high.to_owned());
        assert!(tangled(imports).contains_key(low), "the test itself finds a circle");
    }
}

#[test]
fn only_the_catalog_knows_the_studies() {
    let is_a_study =
        |module: &String| ["locomotion", "revolve2", "gathering"].contains(&module.as_str());
    let users =
        imports("experiments/src").into_iter().filter(|(_, used)| used.iter().any(is_a_study));
    assert_eq!(users.collect::<Imports>(), Imports::new());
}
