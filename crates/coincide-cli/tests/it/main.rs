//! The real binary: its statuses, its streams, and the commands that the manual shows.
#![allow(clippy::unwrap_used, reason = "a test may panic")]

mod manual;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const RATINGS: &str = "id,ana,\"ben, jr\",cy\n1,x,x,x\n2,y,y,x\n3,y,y,y\n4,x,x,\n";

struct Outcome {
    status: i32,
    output: String,
    errors: String,
}

fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_coincide"));
    command
        .current_dir(folder)
        .env_remove("COLUMNS")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn finish(command: &mut Command, input: &str) -> Outcome {
    let mut child = command.spawn().unwrap();
    // The command may end without reading.
    drop(child.stdin.take().unwrap().write_all(input.as_bytes()));
    let done = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { status: done.status.code().unwrap(), output: text(done.stdout), errors: text(done.stderr) }
}

fn run(folder: &Path, arguments: &str) -> Outcome {
    finish(command(folder).args(shlex::split(arguments).unwrap()), RATINGS)
}

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ratings.csv"), RATINGS).unwrap();
    folder
}

#[test]
fn each_outcome_has_its_status_and_message() {
    let cases = [
        ("report", 0, "built-in example"),
        ("estimate - -c cohen", 0, "exactly two raters"),
        ("estimate - -c cohen --raters 'ana,\"ben, jr\"'", 0, "1.000"),
        ("estimate absent.csv", 1, "absent.csv: cannot read"),
        ("estimate - --level ordinal", 1, "--categories"),
        ("render ratings.csv", 1, "not a saved result"),
        ("estimate - -o no/such/folder.txt", 1, "cannot write"),
        ("estimate", 2, "no input"),
        ("estimate - -c kappa", 2, "cohen"),
        ("estimate - --replicates 99999999999 --ci bca", 2, "replicates"),
        ("estimate - -o table.xlsx", 2, ".csv"),
        ("estimate ratings.csv -o ./ratings.csv", 2, "is an input"),
        ("judge - --candidate nobody", 2, "ana"),
        ("report --require 0.8", 2, "no input"),
        ("report - --require 0.8", 3, "below the required 0.8"),
        ("report - --require -1", 0, "Reliability report"),
        ("completions zsh", 0, "--unit-col"),
        ("man report", 0, "\\-\\-require"),
    ];
    let folder = folder();
    for (arguments, status, says) in cases {
        let done = run(folder.path(), arguments);
        let text = if status == 0 { &done.output } else { &done.errors };
        assert!(
            done.status == status && text.split_whitespace().collect::<Vec<_>>().join(" ").contains(says),
            "{arguments}: {} {text}",
            done.status
        );
    }
    assert_eq!(std::fs::read_to_string(folder.path().join("ratings.csv")).unwrap(), RATINGS);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn csv_is_alone_on_standard_output() {
    let done = run(folder().path(), "estimate - -c alpha --format csv");
    assert!(done.output.starts_with(
        "variable,group,coefficient,variant,estimate,undefined,se,lower,upper,confidence,interval,"
    ));
    assert_eq!(done.output.lines().count(), 2);
    assert!(done.errors.contains("4 units, 3 raters"));
}

#[test]
fn render_repeats_every_format_and_table_without_the_data() {
    let folder = folder();
    let commands = [
        ("report", ""),
        ("alpha", "summary categories units coincidences distances"),
        ("diagnose", "raters pairs categories confusions units"),
    ];
    for (name, tables) in commands {
        assert_eq!(run(folder.path(), &format!("{name} --example sparse_many -o saved.json")).status, 0);
        let formats =
            ["text", "markdown", "html", "latex", "json", "csv"].map(|format| format!("--format {format}"));
        for options in formats
            .into_iter()
            .chain(tables.split_whitespace().map(|table| format!("--format csv --table {table}")))
        {
            let direct = run(folder.path(), &format!("{name} --example sparse_many {options}"));
            let again = run(folder.path(), &format!("render saved.json {options}"));
            assert!(
                direct.status == 0 && direct.output == again.output,
                "{name} {options}: {}",
                again.errors
            );
        }
    }
}

#[test]
fn text_fits_the_width_and_escapes_control_characters() {
    let done = finish(
        command(folder().path()).args(["report", "-"]).env("COLUMNS", "50"),
        &RATINGS.replace('x', "x\u{1b}[2J"),
    );
    assert!(
        done.output.lines().all(|line| line.chars().count() <= 50) && done.output.contains("x\\u{1b}[2J"),
        "{}",
        done.output
    );
    let refused = finish(command(folder().path()).args(["report", "-", "--categories", "y,\u{1b}"]), RATINGS);
    assert!(refused.status == 1 && !refused.errors.contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = folder();
    let mut child =
        command(folder.path()).args(["simulate", "--units", "50000", "--format", "json"]).spawn().unwrap();
    drop(child.stdout.take());
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()));
}

#[cfg(unix)]
#[test]
fn a_full_disk_or_an_interrupt_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let shell = |script: &str| {
        Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_coincide")])
            .current_dir(folder.path())
            .output()
            .unwrap()
    };
    let full = shell("ulimit -f 8; \"$0\" simulate --units 20000 -o big.csv");
    assert!(
        full.status.code() == Some(1)
            && String::from_utf8_lossy(&full.stderr).contains("cannot write big.csv")
    );
    let stopped = shell(
        "\"$0\" simulate --units 2000000 -o big.json & while [ -z \"$(ls -A)\" ]; do sleep 0.01; done; kill $!; wait $!",
    );
    assert_eq!((stopped.status.code(), folder.path().read_dir().unwrap().count()), (Some(130), 0));
}

#[test]
fn every_printed_reading_can_be_pasted_whatever_the_names() {
    let folder = folder();
    for name in
        ["true label", "-gold", "\"gold, it's $HOME\"", "\"final\nanswer\"", "gold # 1", "\"gold \"\"*\"\"\""]
    {
        let text = format!("id,coder1,coder2,{name}\n1,x,x,y\n2,y,x,x\n3,y,y,y\n");
        std::fs::write(folder.path().join("gold.csv"), text).unwrap();
        let asked = run(folder.path(), "estimate gold.csv -c alpha");
        let readings: Vec<_> =
            asked.errors.lines().filter_map(|line| line.strip_prefix("  ")?.split_once("    # ")).collect();
        assert_eq!((asked.status, readings.len()), (1, 2), "{}", asked.errors);
        for ((options, _), raters) in readings.into_iter().zip(["2 raters", "3 raters"]) {
            let answered = run(folder.path(), &format!("estimate gold.csv -c alpha {options}"));
            assert!(answered.output.contains(raters), "{options}: {}", answered.errors);
        }
        let inspected = run(folder.path(), "inspect gold.csv");
        assert!(inspected.status == 0 && inspected.output.contains("say how to read it"));
    }
}

#[test]
fn without_threads_the_command_says_so_and_gives_the_same_result() {
    let folder = folder();
    let arguments = ["estimate", "ratings.csv", "--ci", "bca", "--threads", "2"];
    let usual = finish(command(folder.path()).args(arguments), "");
    // No system can give a thread a stack of this size.
    let impossible_stack = (usize::MAX / 4).to_string();
    let alone = finish(command(folder.path()).args(arguments).env("RUST_MIN_STACK", impossible_stack), "");
    assert_eq!(alone.status, 0);
    assert_eq!(alone.output, usual.output);
    assert!(alone.errors.contains("running on one thread"), "{}", alone.errors);
    assert!(usual.errors.is_empty(), "{}", usual.errors);
}
