//! The layers of `docs/architecture.md`, as a check.

mod imports;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use walkdir::WalkDir;

const STATISTICS: &[&str] = &["ratings", "coincidence", "metrics", "inference"];

/// Returns the crates that one may depend on. Their names lack `coincide-`.
fn allowed_under(name: &str) -> Result<&'static [&'static str]> {
    Ok(match name {
        "ratings" | "metrics" | "inference" | "render" => &[],
        "data" => &["ratings"],
        "coincidence" => &["ratings", "metrics", "inference"],
        "bootstrap" => &["inference"],
        "alpha" | "siblings" => STATISTICS,
        "analysis" => &["data", "coincidence", "metrics", "inference", "bootstrap", "alpha", "siblings"],
        "simulate" => &["data", "metrics", "inference", "bootstrap", "siblings", "analysis"],
        "coincide" => &[
            "ratings",
            "data",
            "metrics",
            "inference",
            "bootstrap",
            "alpha",
            "siblings",
            "analysis",
            "simulate",
            "render",
        ],
        "cli" | "python" => &["coincide"],
        _ => bail!("{name} has no layer"),
    })
}

/// What a user of `coincide-alpha` alone must not have to compile.
const HEAVY: [&str; 7] = ["csv-core", "calamine", "parquet", "serde_json", "flate2", "maud", "clap"];

/// The crates whose modules may import each other. In the first, a trait's default methods call functions of
/// that trait. In the second, a folder's `mod.rs` both holds its files' types and calls those files.
const WITH_CIRCLES: [&str; 2] = ["coincide-inference", "coincide-data"];

pub fn check() -> Result<()> {
    let metadata: Value = serde_json::from_str(&output("metadata --no-deps --format-version 1")?)?;
    for package in metadata["packages"].as_array().context("no packages")? {
        let name = package["name"].as_str().unwrap_or_default();
        if name != "xtask" && name != "coincide-benches" {
            check_dependencies(package)?;
            if !WITH_CIRCLES.contains(&name) {
                check_modules(name)?;
            }
        }
    }
    for line in output("tree --package coincide-alpha --edges normal --prefix none")?.lines() {
        let name = line.split(' ').next().unwrap_or_default();
        ensure!(!HEAVY.contains(&name), "coincide-alpha alone pulls in {line}");
    }
    println!("The layers hold.");
    Ok(())
}

fn check_dependencies(package: &Value) -> Result<()> {
    let name = short_name(package);
    let allowed = allowed_under(name)?;
    for dependency in package["dependencies"].as_array().into_iter().flatten() {
        let is_ours = dependency["path"].is_string();
        let is_for_tests = !dependency["kind"].is_null();
        let dependency = short_name(dependency);
        ensure!(
            !is_ours || is_for_tests || allowed.contains(&dependency),
            "{name} must not depend on {dependency}"
        );
    }
    Ok(())
}

fn check_modules(name: &str) -> Result<()> {
    let folder = crate::root().join("crates").join(name).join("src");
    let mut sources = BTreeMap::new();
    for entry in WalkDir::new(&folder) {
        let file = entry?.into_path();
        if file.extension().is_some_and(|extension| extension == "rs") {
            let stem = file.strip_prefix(&folder)?.with_extension("");
            let mut module: imports::Path = stem.iter().map(|name| name.to_string_lossy().into()).collect();
            module.pop_if(|last| ["mod", "lib", "main"].contains(&last.as_str()));
            sources.insert(module, std::fs::read_to_string(&file)?);
        }
    }
    let imports = imports::among(&sources)?;
    let deepest = sources.keys().map(Vec::len).max().unwrap_or(0);
    for depth in 1..=deepest {
        if let Some(circle) = imports::circle(&imports::at_depth(&imports, depth)) {
            let names: Vec<String> =
                circle.iter().map(|module| format!("crate::{}", module.join("::"))).collect();
            bail!("in {name}, these modules import each other in a circle: {}", names.join(", "));
        }
    }
    Ok(())
}

fn short_name(package: &Value) -> &str {
    package["name"].as_str().unwrap_or_default().trim_start_matches("coincide-")
}

fn output(arguments: &str) -> Result<String> {
    let output = crate::cargo().args(arguments.split(' ')).current_dir(crate::root()).output()?;
    ensure!(output.status.success(), "cargo {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
