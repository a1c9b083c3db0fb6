//! Which coefficients are chosen, and what their rows hold.

use coincide::inference::Method;

use super::*;

const ALL_METHODS: [Ci; 10] = [
    Ci::Auto,
    Ci::Classic,
    Ci::Wald,
    Ci::Jackknife,
    Ci::Basic,
    Ci::Percentile,
    Ci::Normal,
    Ci::Bca,
    Ci::Studentized,
    Ci::Krippendorff,
];

fn names(data: &Dataset, options: &Options) -> String {
    let rows = estimate(data, options).unwrap().rows;
    rows.iter().map(|row| row.choice().to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_level_and_the_design_choose_the_variants() {
    let options = naming("alpha,fleiss,icc2");
    assert_eq!(
        names(&example("shrout_fleiss", Some(Level::Interval)), &options),
        "alpha:interval fleiss:quadratic icc2:anova"
    );
    assert_eq!(
        names(&example("krippendorff2011", Some(Level::Ordinal)), &options),
        "alpha:ordinal fleiss:linear icc2:reml"
    );
    assert_eq!(
        names(&example("sparse_many", None), &naming("alpha")),
        "alpha:nominal alpha:ordinal alpha:interval"
    );
    assert_eq!(
        names(&example("prevalence", None), &Options::default()),
        "alpha:nominal percent-agreement pairwise-agreement fleiss:unweighted conger:unweighted light \
        gwet:unweighted brennan-prediger:unweighted"
    );
    let by_model = Options {
        icc_definition: Some(IccDefinition::Consistency),
        icc_unit: Some(IccUnit::Average),
        ..Options::default()
    };
    assert_eq!(names(&example("shrout_fleiss", None), &by_model), "icc3k:anova");
    assert_eq!(
        names(&example("shrout_fleiss", None), &Options { period: Some(12.0), ..naming("alpha") }),
        "alpha:circular"
    );
}

#[test]
fn a_setting_that_nothing_uses_or_that_is_out_of_range_is_refused() {
    let invalid = [
        Options { period: Some(12.0), ..naming("alpha:interval") },
        naming("alpha:custom"),
        Options { confidence: 95.0, ..Options::default() },
        Options { replicates: usize::MAX, ..Options::default() },
        Options { tolerance: f64::NAN, ..Options::default() },
    ];
    assert!(invalid.iter().all(|options| matches!(options.check(), Err(Error::Usage { .. }))));
}

#[test]
fn every_method_gives_limits_or_a_reason_and_the_same_bits_on_any_number_of_threads() {
    let options = Options { ci: ALL_METHODS.to_vec(), replicates: 49, ..Options::default() };
    for design in [
        Design { kind: Kind::Ordinal, units: 30, gaps: 0.1, ..Design::default() },
        Design { kind: Kind::Continuous, units: 30, cluster_size: 3, ..Design::default() },
    ] {
        let on = |threads| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| estimate(&simulated(&design, 1), &options).unwrap().rows)
        };
        let rows = on(1);
        assert_eq!(rows, on(3));
        for row in rows {
            let method = row.interval.unwrap();
            let needs_independence = [Method::Krippendorff, Method::F, Method::Feldt].contains(&method);
            let reason = if method == Method::Krippendorff && row.coefficient != CoefficientName::Alpha {
                Some(Undefined::MethodNotApplicable)
            } else {
                (needs_independence && design.cluster_size > 1).then_some(Undefined::Clustered)
            };
            assert_eq!(row.interval_undefined, reason, "{row:?}");
            assert_eq!(row.lower < row.upper, reason.is_none(), "{row:?}");
        }
    }
}

#[test]
fn a_large_report_has_the_same_bits_on_any_number_of_threads() {
    let design = Design {
        kind: Kind::Continuous,
        units: 70_000,
        raters: 40,
        ratings_per_unit: Some(3),
        ..Design::default()
    };
    let text = simulate(&design, 1).unwrap().render(Format::Csv).unwrap();
    let json = || report(&read(&text, ""), &Options::default()).unwrap().render(Format::Json).unwrap();
    let [one, three] = [1, 3]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(json));
    assert!(one == three);
}

#[test]
fn counted_patterns_give_the_rows_of_the_repeated_units() {
    let counted = read("a,b,c,n\n1,1,2,3\n2,2,2,4\n3,,3,2\n1,3,3,1\n", "frequency-col = 'n'");
    let repeated = read(
        &format!("a,b,c\n{}{}{}1,3,3\n", "1,1,2\n".repeat(3), "2,2,2\n".repeat(4), "3,,3\n".repeat(2)),
        "",
    );
    let options = Options { ci: vec![Ci::Auto, Ci::Percentile], replicates: 29, ..Options::default() };
    assert_eq!(estimate(&counted, &options).unwrap().rows, estimate(&repeated, &options).unwrap().rows);
}

#[test]
fn degenerate_data_give_reasons_in_every_analysis() {
    let options = Options { ci: ALL_METHODS.to_vec(), replicates: 9, ..Options::default() };
    for body in [
        "1,,\n2,,\n",
        "1,1,\n2,,2\n",
        "1,1,1\n2,1,1\n",
        "1,1,2\n",
        "1,1,2\n2,2,1\n",
        "1,0,0\n2,1e308,1.7e308\n3,5e-324,0\n",
    ] {
        let data = read(&format!("id,a,b\n{body}"), "raters = ['a', 'b']");
        let candidates = Candidates { candidate: vec!["a".into()], ..Candidates::default() };
        let results: [Saved; 5] = [
            report(&data, &options).unwrap().into(),
            alpha(&data, &options, Tables { chosen: None, all: true }).unwrap().into(),
            diagnose(&data, &Options::default(), Tables::default()).unwrap().into(),
            compare(&data, &naming("alpha,gwet"), None).unwrap().into(),
            judge(&data, &Options::default(), &candidates).unwrap().into(),
        ];
        for result in results {
            let saved = Saved::from_json(&result.analysis().render(Format::Json).unwrap()).unwrap();
            for format in [Format::Text, Format::Html, Format::Csv] {
                let text = result.analysis().render(format).unwrap();
                assert!(
                    !text.contains("NaN") && !text.replace("infinite", "").contains("inf"),
                    "{body}: {text}"
                );
                assert_eq!(saved.analysis().render(format).unwrap(), text);
            }
        }
    }
}

#[test]
fn the_diagnosis_of_krippendorffs_example_is_right() {
    let all = Tables { chosen: None, all: true };
    let ordinal = diagnose(&example("krippendorff2011", Some(Level::Ordinal)), &Options::default(), all)
        .unwrap()
        .variables
        .remove(0);
    assert_eq!((&*ordinal.raters[0].rater, ordinal.raters[0].ratings), ("A", 9));
    close(ordinal.raters[0].alpha_without, 0.868808901067, 1e-9);
    let nominal =
        diagnose(&example("krippendorff2011", None), &Options::default(), all).unwrap().variables.remove(0);
    close(nominal.pairs[0].cohen, 0.844827586207, 1e-9);
    close(nominal.categories[0].alpha, 0.720430107527, 1e-9);
    close(Some(nominal.confusions[0].expected), 9.0 * 13.0 / 39.0, 1e-12);
    assert_eq!((&*nominal.units[0].unit, nominal.units[0].observed, nominal.units.len()), ("6", 1.0, 11));
}

#[test]
fn dropping_the_worst_of_equally_good_raters_inflates_alpha() {
    let design = Design {
        units: 100,
        raters: 20,
        ratings_per_unit: Some(3),
        reliability: Some(0.5),
        ..Design::default()
    };
    let gain = |seed| {
        let data = simulated(&design, seed);
        let found = diagnose(&data, &Options::default(), Tables::default()).unwrap().variables.remove(0);
        let ratings = &data.variables[0].ratings;
        let is_worst = |rater: u32| {
            found.raters[..4]
                .iter()
                .any(|worst| *worst.rater == ratings.rater_names().unwrap().get(rater as usize))
        };
        let kept = ratings.edited(|_, rater, value| (!is_worst(rater)).then_some(value));
        nominal_alpha(&kept) - found.alpha.unwrap()
    };
    close(Some((0..100).map(gain).sum::<f64>() / 100.0), 0.10, 0.03);
}

#[test]
fn the_jackknife_of_ranks_is_literal_where_that_is_cheap_and_else_says_so() {
    let options = Options { ci: vec![Ci::Jackknife], ..naming("kendall-w,alpha:ordinal") };
    let small = estimate(&example("shrout_fleiss", None), &options).unwrap().rows;
    close(small[0].lower, 0.574, 1e-3);
    close(estimate(&example("krippendorff2011", None), &options).unwrap().rows[1].lower, 0.157, 1e-3);
    assert!(small.iter().all(|row| row.interval == Some(Method::Jackknife)));

    let large = simulated(&Design { units: 4000, ..Design::at_level(Level::Interval) }, 1);
    for row in estimate(&large, &options).unwrap().rows {
        assert_eq!(row.interval, Some(Method::FirstOrderJackknife));
        close(row.lower, row.estimate.unwrap() - 1.96 * row.se.unwrap(), 5e-4);
    }
}

#[test]
fn a_subsample_gives_scotts_pi_and_shows_what_single_ratings_do_to_fleiss() {
    let text = format!(
        "main,second\n{}{}{}{}",
        "x,x\n".repeat(20),
        "y,y\n".repeat(16),
        "x,y\n".repeat(4),
        "x,\n".repeat(200)
    );
    let table = estimate(&read(&text, "layout = 'wide'"), &naming("scott,fleiss")).unwrap();
    let pi = (0.9 - 0.505) / (1.0 - 0.505);
    close(table.rows[0].estimate, pi, 1e-12);
    assert_eq!((table.rows[0].units, table.rows[0].left_out, table.rows[1].units), (40, 200, 240));
    close(table.rows[1].parts.estimate_on_pairable_units, pi, 1e-12);
    assert!(table.notes().iter().any(|note| note.ends_with("alone, Fleiss' kappa is 0.798.")));
}

#[test]
fn a_composite_unit_is_clustered_by_its_first_key_with_ten_values_that_repeat() {
    let study = |persons: usize, tasks: usize| {
        let row = |unit: usize| {
            let person = unit / tasks;
            format!(
                "t{},p{person},w{},{},{}\n",
                unit % tasks,
                unit % 2,
                person % 3,
                (person + usize::from(person.is_multiple_of(4))) % 3
            )
        };
        format!("task,person,wave,rater1,rater2\n{}", (0..persons * tasks).map(row).collect::<String>())
    };
    let lower = |data: &Dataset| estimate(data, &naming("alpha:nominal")).unwrap().rows[0].lower;
    let keys = "unit-col = ['task', 'person']; raters = ['rater1', 'rater2']";
    let with = |text: &str, more: &str| read(text, &format!("{keys}; {more}"));

    let text = study(12, 4);
    let by_default = with(&text, "");
    assert_eq!(by_default.reading.cluster_column.as_deref(), Some("person"));
    assert!(
        by_default
            .reading
            .notes
            .iter()
            .any(|note| note.to_string().contains("each \"person\" as one cluster"))
    );
    assert!(
        by_default.reading.notes.iter().any(|note| note.to_string().contains("\"task\" has only 4 values"))
    );
    assert_eq!(lower(&by_default), lower(&with(&text, "cluster = 'person'")));
    let turned_off = with(&text, "cluster = ''");
    assert!(turned_off.reading.cluster_column.is_none() && lower(&turned_off) > lower(&by_default));

    let cluster = |text: &str, more| with(text, more).reading.cluster_column;
    assert_eq!(cluster(&study(12, 10), "").as_deref(), Some("task"));
    assert_eq!(cluster(&text, "cluster = 'task'").as_deref(), Some("task"));
    assert_eq!(cluster(&study(9, 4), ""), None);
    assert_eq!(cluster(&study(12, 1), ""), None);
    assert_eq!(cluster(&study(12, 2), "by = 'wave'"), None);
}
