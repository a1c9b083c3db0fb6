//! Runs each `console` block of the manual, a page at a time, and checks what it shows.
//!
//! `$ cat FILE` writes the lines under it to that file. Under any other command, each line must be
//! in the output, in order; a line of `...` is passed over.

use super::*;

fn root() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn check(page: &Path) -> usize {
    let text = std::fs::read_to_string(page).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut commands = 0;
    for block in text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap()) {
        for step in block.split("\n$ ").skip(1) {
            let step = step.replace("\\\n", "");
            let (line, shown) = step.split_once('\n').unwrap_or((&step, ""));
            if let Some(file) = line.strip_prefix("cat ") {
                std::fs::write(folder.path().join(file), format!("{}\n", shown.trim_end())).unwrap();
                continue;
            }
            let done = run(folder.path(), line.strip_prefix("coincide ").unwrap());
            let all = done.errors + &done.output;
            assert_eq!(done.status != 0, shown.contains("error:"), "{}: {line}\n{all}", page.display());
            let mut printed = all.lines();
            for wanted in shown.lines().filter(|wanted| !matches!(wanted.trim(), "" | "...")) {
                assert!(
                    printed.any(|got| got == wanted),
                    "{}: {line}\nlacks: {wanted}\n{all}",
                    page.display()
                );
            }
            commands += 1;
        }
    }
    commands
}

#[test]
fn the_manual_shows_what_the_commands_print() {
    let pages = root()
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root().join("README.md")]);
    let commands: usize = pages
        .filter(|page| page.extension().is_some_and(|extension| extension == "md"))
        .map(|page| check(&page))
        .sum();
    assert!(commands > 20);
}

#[test]
fn the_published_schema_is_current() {
    let published = std::fs::read_to_string(root().join("docs/result.schema.json")).unwrap();
    assert!(published == run(&root(), "schema").output, "run: coincide schema > docs/result.schema.json");
}
