//! The layers of `docs/architecture.md`, as a check.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

const STATISTICS: &str = "ratings coincidence metrics inference";

/// Each crate, less `coincide-`, with the ones that it may depend on.
const LAYERS: [(&str, &str); 12] = [
    ("ratings", ""),
    ("data", "ratings"),
    ("metrics", ""),
    ("inference", ""),
    ("render", ""),
    ("coincidence", "ratings metrics inference"),
    ("bootstrap", "inference"),
    ("alpha", STATISTICS),
    ("siblings", STATISTICS),
    ("coincide", "ratings data coincidence metrics inference bootstrap alpha siblings render"),
    ("cli", "coincide"),
    ("python", "coincide"),
];

/// What a user of `coincide-alpha` alone must not have to compile.
const HEAVY: [&str; 8] = ["csv-core", "calamine", "parquet", "serde_json", "flate2", "maud", "clap", "faer"];

fn output(arguments: &str) -> Result<String> {
    let output = crate::cargo().args(arguments.split(' ')).current_dir(crate::root()).output()?;
    ensure!(output.status.success(), "cargo {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

pub fn check() -> Result<()> {
    let metadata: Value = serde_json::from_str(&output("metadata --no-deps --format-version 1")?)?;
    let short = |package: &Value| {
        package["name"].as_str().unwrap_or_default().trim_start_matches("coincide-").to_owned()
    };
    for package in metadata["packages"].as_array().context("no packages")? {
        let name = short(package);
        if name == "xtask" || name == "benches" {
            continue;
        }
        let (_, allowed) =
            LAYERS.iter().find(|layer| layer.0 == name).with_context(|| format!("{name} has no layer"))?;
        let own = package["dependencies"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|d| d["path"].is_string() && d["kind"].is_null());
        for dependency in own.map(short) {
            ensure!(
                allowed.split(' ').any(|allowed| allowed == dependency),
                "{name} must not depend on {dependency}"
            );
        }
    }
    for line in output("tree --package coincide-alpha --edges normal --prefix none")?.lines() {
        ensure!(
            !HEAVY.contains(&line.split(' ').next().unwrap_or_default()),
            "coincide-alpha alone pulls in {line}"
        );
    }
    println!("The layers hold.");
    Ok(())
}
