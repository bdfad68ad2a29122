//! The layout of the source, as `docs/design.md` draws it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Each module may use only those before it.
const MODULES: [&str; 9] = ["util", "puzzle", "symmetry", "solver", "logic", "generate", "answer", "dataset", "audit"];
const DATASET_MODULES: [&str; 10] =
    ["error", "limits", "options", "plan", "source", "columns", "formats", "detect", "reader", "writer"];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// Each Rust file in or under `path`, with its code. Comments and tests are left out.
fn code_under(path: &Path) -> Vec<(PathBuf, String)> {
    if let Ok(entries) = path.read_dir() {
        return entries.flat_map(|entry| code_under(&entry.unwrap().path())).collect();
    }
    if path.extension().is_none_or(|ending| ending != "rs") || path.ends_with("tests.rs") {
        return Vec::new();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|&line| line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
    vec![(path.to_owned(), Vec::from_iter(lines).join("\n"))]
}

/// The word after each `prefix` in `code`.
fn words_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let word = |rest: &'a str| rest.split(|mark: char| !mark.is_alphanumeric() && mark != '_').next().unwrap();
    code.split(prefix).skip(1).map(word).collect()
}

/// Checks the `modules` of a folder, whose own path in the crate is `prefix`.
fn check_order(folder: &Path, prefix: &str, modules: &[&str]) {
    for (level, module) in modules.iter().enumerate() {
        let mut files = code_under(&folder.join(module));
        if files.is_empty() {
            files = code_under(&folder.join(format!("{module}.rs")));
        }
        for (path, code) in files {
            let depth = path.strip_prefix(folder).unwrap().iter().count() - usize::from(path.ends_with("mod.rs"));
            let relative = format!(" {}", "super::".repeat(depth));
            for used in [words_after(&code, prefix), words_after(&code, &relative)].concat() {
                assert!(modules[..=level].contains(&used), "{} uses {prefix}{used}", path.display());
            }
        }
    }
}

#[test]
fn each_module_uses_only_those_above_it() {
    check_order(&source(), "crate::", &MODULES);
    check_order(&source().join("dataset"), "crate::dataset::", &DATASET_MODULES);
}

#[test]
fn the_top_has_only_those_modules() {
    for entry in source().read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(MODULES.contains(&name.as_str()) || name == "lib.rs" || name == "bin", "src/{name}");
    }
}

#[test]
fn no_two_types_share_a_name() {
    let mut places = BTreeMap::<String, Vec<PathBuf>>::new();
    for (path, code) in code_under(&source()) {
        // An indented `type` belongs to a trait.
        for line in code.lines().filter(|line| !line.starts_with(' ')) {
            for name in ["struct ", "enum ", "trait ", "type "].iter().flat_map(|kind| words_after(line, kind)) {
                places.entry(name.to_owned()).or_default().push(path.clone());
            }
        }
    }
    assert!(places.contains_key("Grid"));
    places.retain(|_, paths| paths.len() > 1);
    assert!(places.is_empty(), "{places:#?}");
}
