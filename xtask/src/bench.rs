//! Installing the peers, and running the benchmarks that are whole processes.

use std::process::Command;

use anyhow::Result;

use crate::{cargo, root, run};

const PYTHON: &str =
    "krippendorff scikit-learn statsmodels pingouin polars duckdb pyarrow xlsxwriter maturin";
const R: &str = "r-desctools r-lme4";

/// Runs a script of `benches/peers`, with everything that it needs under `target/peers`.
pub fn script(name: &str, filter: Option<String>) -> Result<()> {
    let home = root().join("target/peers");
    let python = home.join("python/bin/python");
    let r = home.join("r");
    if !python.exists() {
        run(Command::new("python3").args(["-m", "venv"]).arg(home.join("python")))?;
    }
    let pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
    run(Command::new(&python).args(pip).args(PYTHON.split(' ')))?;
    run(cargo().args(["build", "--release", "--package", "coincide-cli", "--package", "coincide-benches"]))?;
    if name == "peers.py" {
        let maturin = [
            "-m",
            "maturin",
            "develop",
            "--release",
            "--quiet",
            "--manifest-path",
            "crates/coincide-python/Cargo.toml",
        ];
        run(Command::new(&python).args(maturin).env("VIRTUAL_ENV", home.join("python")))?;
        let mut micromamba = Command::new("micromamba");
        micromamba
            .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
            .arg(&r)
            .args(R.split(' '));
        if let Some(Err(error)) = (!r.join("bin/Rscript").exists()).then(|| run(&mut micromamba)) {
            println!("The rows that need R are left out: {error:#}");
        }
    }
    run(Command::new(&python).arg(root().join("benches/peers").join(name)).args(filter))
}
