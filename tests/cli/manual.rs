use std::path::Path;

use crate::{Scratch, pipe};

/// Runs the `bitdoku` lines of a page's `sh` blocks in order, beside a copy of the datasets. Returns their messages.
fn run_examples(page: &str) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let scratch = Scratch::new();
    for folder in ["datasets", "datasets/classroom"] {
        std::fs::create_dir(scratch.0.path().join(folder)).unwrap();
        for file in root.join(folder).read_dir().unwrap().map(Result::unwrap).filter(|file| file.path().is_file()) {
            std::fs::copy(file.path(), scratch.0.path().join(folder).join(file.file_name())).unwrap();
        }
    }
    // The largest datasets are made at a tenth of their size.
    let text = std::fs::read_to_string(root.join(page)).unwrap().replace("0000 --", "000 --");
    let lines = text.split("```sh\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
    let commands =
        lines.filter_map(|line| line.strip_prefix("bitdoku ").or(line.strip_prefix("cargo run --release -- ")));
    commands.map(|command| scratch.run(command.split(" #").next().unwrap()).exits(0).err).collect()
}

#[test]
fn the_examples_in_the_docs_run() {
    assert!(run_examples("README.md").contains("5,000 unique"));
    let said = run_examples("docs/datasets.md");
    assert!(said.contains("20,000 train, 1,000 validation, 1,000 test") && said.contains("0 exact, 20 disguised"));
    assert!(run_examples("docs/measuring.md").lines().all(|line| line.contains("still working")));
    assert!(run_examples("docs/sizes.md").contains("100 puzzles"));
    assert!(run_examples("docs/rating.md").contains("200 puzzles"));
}

/// The command that a line of the help lists, unless it only goes on with the line above.
fn name_in(line: &str) -> Option<&str> {
    line.strip_prefix("  ")?.split(' ').next().filter(|name| !name.is_empty())
}

#[test]
fn every_command_has_an_example_a_completion_and_a_section_of_the_man_page() {
    let help = pipe("--help", "").exits(0).out;
    let listing = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let names: Vec<&str> = listing.lines().filter_map(name_in).filter(|&name| name != "help").collect();
    assert!(names.contains(&"solve") && names.contains(&"man"), "{names:?}");
    let man = pipe("man", "").exits(0).out;
    let completions = pipe("completions bash", "").exits(0).out;
    for name in names {
        assert!(pipe(&format!("{name} --help"), "").exits(0).out.contains(&format!("Example:\n  bitdoku {name} ")));
        assert!(
            man.contains(&format!(".SH \"BITDOKU {}\"", name.to_uppercase()))
                && completions.contains(&format!("bitdoku,{name})"))
        );
    }
}
