//! Differences between coefficients, groups and variables.

use coincide::data::Variable;
use coincide::inference::tails::t_upper;
use coincide::results::Comparison;

use super::*;

fn first_comparison(data: &Dataset) -> Comparison {
    compare(data, &Options::default(), None).unwrap().rows.remove(0)
}

/// Two studies of 40 units in clusters of a size, as the variables or the groups of one data set.
fn two_studies(cluster_size: u32, label: fn(&mut Variable, String)) -> Dataset {
    let design =
        Design { units: 40, categories: Some(3), reliability: Some(0.4), cluster_size, ..Design::default() };
    let mut data = simulated(&design, 1);
    data.variables.extend(simulated(&design, 2).variables);
    label(&mut data.variables[0], "p".into());
    label(&mut data.variables[1], "q".into());
    data
}

#[test]
fn variables_are_paired_and_clusters_deleted_whole() {
    for size in [1, 5] {
        let data = two_studies(size, |variable, name| variable.name = name);
        let both = [&data.variables[0].ratings, &data.variables[1].ratings];
        let wanted =
            jackknife(&both, size as usize, |pair| nominal_alpha(&pair[0]) - nominal_alpha(&pair[1]));
        let row = first_comparison(&data);
        close(row.se, (wanted.variance + wanted.bias.powi(2)).sqrt(), 1e-10);
        let t = row.difference.unwrap() / row.se.unwrap();
        close(row.p_value, 2.0 * t_upper(t.abs(), 40.0 / f64::from(size) - 1.0), 1e-9);
    }
}

#[test]
fn groups_without_shared_units_are_independent() {
    let data = two_studies(1, |variable, name| variable.group = Some(name));
    let of_group =
        |group: usize| jackknife(&[&data.variables[group].ratings], 1, |one| nominal_alpha(&one[0]));
    let p = of_group(0);
    let q = of_group(1);
    let row = first_comparison(&data);
    close(row.se, (p.variance + q.variance + (p.bias - q.bias).powi(2)).sqrt(), 1e-10);
    assert_eq!((&*row.a, &*row.b, row.shared_units), ("p", "q", 0));
}

#[test]
fn groups_that_share_unit_ids_are_paired_like_variables() {
    let label =
        |unit: usize, coder: usize, phase: usize| format!("c{}", (unit + coder * phase * (unit / 7)) % 3);
    let mut by_phase = "id,phase,a,b\n".to_owned();
    let mut by_coder = "id,coder,before,after\n".to_owned();
    for unit in 0..30 {
        for phase in [1, 2] {
            by_phase += &format!("u{unit},{phase},{},{}\n", label(unit, 0, phase), label(unit, 1, phase));
        }
        for coder in [0, 1] {
            by_coder += &format!("u{unit},{coder},{},{}\n", label(unit, coder, 1), label(unit, coder, 2));
        }
    }
    let groups = first_comparison(&read(&by_phase, "by = 'phase'"));
    assert_eq!(groups.shared_units, 30);
    close(groups.se, first_comparison(&read(&by_coder, "")).se.unwrap(), 1e-12);
}

#[test]
fn holm_adjusts_and_a_small_sample_term_is_no_difference() {
    let rows = compare(&example("prevalence", None), &naming("gwet,alpha,fleiss"), None).unwrap().rows;
    let smallest = rows.iter().map(|row| row.p_unadjusted.unwrap()).fold(1.0, f64::min);
    assert_eq!(rows.iter().map(|row| row.p_value.unwrap()).fold(1.0, f64::min), 3.0 * smallest);
    assert!(rows[2].p_value > Some(0.2) && rows[2].p_value == rows[2].p_unadjusted);
    assert!(matches!(
        compare(&example("prevalence", None), &Options::default(), None),
        Err(Error::Usage { .. })
    ));
}

#[test]
fn a_small_group_in_perfect_agreement_is_not_surely_better() {
    let unit = |n: usize| {
        format!("{n},{},c{},c{}\n", n < 15, n % 2, (n + usize::from(n > 15 && n.is_multiple_of(11))) % 2)
    };
    let data = read(&format!("id,small,a,b\n{}", (0..215).map(unit).collect::<String>()), "by = 'small'");
    let row = first_comparison(&data);
    assert!(row.estimate_a == Some(1.0) && row.difference > Some(0.15) && row.p_value > Some(0.1), "{row:?}");
}

#[test]
fn separate_groups_have_limits_from_their_own_and_a_p_value_to_match() {
    let data = two_studies(1, |variable, name| variable.group = Some(name));
    let [a, b] = &estimate(&data, &naming("alpha")).unwrap().rows[..] else { panic!() };
    let row = first_comparison(&data);
    let below = (a.estimate.unwrap() - a.lower.unwrap()).hypot(b.upper.unwrap() - b.estimate.unwrap());
    close(row.lower, row.difference.unwrap() - below, 1e-12);

    let at_p = Options { confidence: 1.0 - row.p_value.unwrap(), ..Options::default() };
    let row = compare(&data, &at_p, None).unwrap().rows.remove(0);
    close(if row.difference > Some(0.0) { row.lower } else { row.upper }, 0.0, 1e-6);
}

#[test]
fn unequal_groups_with_a_rare_category_seldom_differ() {
    let design = |units| Design {
        units,
        raters: 2,
        prevalence: Some(0.08),
        reliability: Some(0.5),
        ..Design::default()
    };
    let differs = |&seed: &u64| {
        let mut data = simulated(&design(30), seed);
        data.variables.extend(simulated(&design(300), seed + 1000).variables);
        data.variables[0].group = Some("small".into());
        data.variables[1].group = Some("large".into());
        first_comparison(&data).p_value.is_some_and(|p| p < 0.05)
    };
    assert!((0..500).filter(differs).count() < 35);
}

#[test]
fn holm_adjusts_across_the_variables() {
    let mut data = two_studies(1, |variable, name| variable.group = Some(name));
    let other = |variable: &Variable| Variable { name: "other".into(), ..variable.clone() };
    data.variables.extend(data.variables.iter().map(other).collect::<Vec<_>>());
    let row = first_comparison(&data);
    assert_eq!((row.p_value, row.adjusted_among), (row.p_unadjusted.map(|p| (2.0 * p).min(1.0)), Some(2)));
}

#[cfg(feature = "reml")]
#[test]
fn a_large_reml_comparison_does_not_depend_on_the_order_of_the_rows() {
    let design = Design {
        units: 3500,
        raters: 6,
        ratings_per_unit: Some(3),
        bias: 0.3,
        ..Design::at_level(Level::Interval)
    };
    let text = simulate(&design, 1).unwrap().render(Format::Csv).unwrap();
    let (header, rows) = text.split_once('\n').unwrap();
    let mut rows: Vec<&str> = rows.lines().collect();
    rows.sort_by_key(|row| row.rsplit(',').next());
    let se = |text: &str| {
        compare(&read(text, "level = 'interval'"), &naming("icc2,icc3"), None).unwrap().rows[0].se
    };
    close(se(&format!("{header}\n{}", rows.join("\n"))), se(&text).unwrap(), 1e-7);
}
