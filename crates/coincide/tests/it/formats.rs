//! Each format is pinned, and a saved result gives it again.

use super::*;

const FORMATS: [Format; 6] =
    [Format::Text, Format::Markdown, Format::Html, Format::Latex, Format::Json, Format::Csv];

fn results() -> Vec<(&'static str, Saved)> {
    let data = example("krippendorff2011", Some(Level::Ordinal));
    let usual = Options::default();
    let resampled = Options { ci: vec![Ci::Auto, Ci::Bca], replicates: 99, ..naming("alpha,fleiss,cohen") };
    let candidates = Candidates { candidate: vec!["D".into()], ..Candidates::default() };
    let design = Design { units: 12, ..Design::default() };
    let goal = Goal { width: Some(0.6), ..Goal::default() };
    let over = Sweep { repeats: 20, .."prevalence=0.5,0.2".parse().unwrap() };
    vec![
        ("report", report(&example("shrout_fleiss", Some(Level::Interval)), &usual).unwrap().into()),
        ("estimate", estimate(&data, &resampled).unwrap().into()),
        ("alpha", alpha(&data, &usual, Tables { chosen: None, all: true }).unwrap().into()),
        ("diagnose", diagnose(&data, &usual, Tables { chosen: None, all: true }).unwrap().into()),
        ("measure", measure(&example("knee_flexion", None), &usual, &Means::default()).unwrap().into()),
        ("compare", compare(&data, &naming("gwet,alpha,fleiss"), None).unwrap().into()),
        ("judge", judge(&data, &usual, &candidates).unwrap().into()),
        ("simulate", simulate(&design, 1).unwrap().into()),
        ("sweep", sweep(&design, &over, &naming("alpha,gwet")).unwrap().into()),
        ("plan", plan(Basis::Pilot(&data), &goal, &usual).unwrap().into()),
    ]
}

/// Cuts numbers after eight decimals, since the last digits depend on the platform's mathematics.
fn shortened(text: &str) -> String {
    let mut digits = 0;
    let keep = |letter: &char| {
        digits = if *letter == '.' {
            1
        } else if letter.is_ascii_digit() && digits > 0 {
            digits + 1
        } else {
            0
        };
        digits <= 9
    };
    text.chars().filter(keep).collect()
}

#[test]
fn each_format_is_pinned_and_comes_back_from_json_byte_for_byte() {
    for (name, result) in results() {
        let saved = Saved::from_json(&result.analysis().render(Format::Json).unwrap()).unwrap();
        for format in FORMATS {
            let text = result.analysis().render(format).unwrap();
            assert_eq!(saved.analysis().render(format).unwrap(), text, "{name} as {format}");
            if name == "report" || format == Format::Text {
                insta::assert_snapshot!(
                    format!("{name}-{format}"),
                    shortened(&text).replace(env!("CARGO_PKG_VERSION"), "VERSION")
                );
            }
        }
    }
}

#[test]
fn the_page_is_self_contained_and_has_its_plots() {
    let page = |name, level, ci| {
        report(&example(name, level), &Options { ci: vec![ci], ..Options::default() })
            .unwrap()
            .render(Format::Html)
            .unwrap()
    };
    let labels = page("diagnoses", None, Ci::Percentile);
    let pair = page("continuous_pair", Some(Level::Interval), Ci::Auto);
    for caption in [
        "over Krippendorff",
        "bootstrap replicates",
        "use of each category",
        "without each rater",
        "Coincidences:",
    ] {
        assert!(labels.contains(caption), "{caption}");
    }
    assert!(pair.contains("Bland-Altman"));
    assert!(
        ["<script", "src=", "href=", "url(", "@import"]
            .iter()
            .all(|outside| !labels.contains(outside) && !pair.contains(outside))
    );
}

#[test]
fn files_of_format_version_1_open_whole() {
    let json = include_str!("../stored/report-1.json");
    let saved = Saved::from_json(json).unwrap();
    let value = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(value(&saved.analysis().render(Format::Json).unwrap()), value(json));
    assert!(FORMATS.iter().all(|&format| saved.analysis().render(format).unwrap().contains("0.74")));

    let options =
        ReadOptions::from_codebook("codebook-1.toml", include_str!("../stored/codebook-1.toml")).unwrap();
    let data = Dataset::read(
        [Source::reader("ratings-1.csv", &include_bytes!("../stored/ratings-1.csv")[..])],
        &options,
    )
    .unwrap();
    let rows = estimate(&data, &naming("alpha")).unwrap().rows;
    let described: Vec<_> =
        rows.iter().map(|row| (&*row.variable, row.variant.as_deref().unwrap(), row.ratings)).collect();
    assert_eq!(described, [("topic", "nominal", 8), ("tone", "ordinal", 6)]);
    close(rows[0].estimate, 2.0 / 3.0, 1e-12);
}

#[test]
fn a_newer_or_foreign_file_gets_a_clear_message() {
    for (json, says) in [
        (r#"{"schema": 2, "command": "x"}"#, "upgrade"),
        ("[]", "not a saved result"),
        (r#"{"schema": 1, "command": "plan"}"#, "missing field"),
    ] {
        assert!(Saved::from_json(json).unwrap_err().to_string().contains(says));
    }
}

#[test]
fn a_failed_write_leaves_the_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.md");
    std::fs::write(&path, "before").unwrap();
    let failed = write_whole(&path, &mut |output| {
        output.write_all(&[b'x'; 1 << 20]).map_err(Error::from).and(Err(Error::Interrupted))
    });
    assert!(failed.is_err());
    assert_eq!(
        (std::fs::read_to_string(&path).unwrap(), folder.path().read_dir().unwrap().count()),
        ("before".into(), 1)
    );
}
