//! The typed interface: naming a coefficient, finding its row, the level, and the sampling.

use coincide::bootstrap::Bootstrap;
use coincide::inference::intervals;
use coincide::siblings::{Kappa, Weights};

use super::*;

fn only(coefficient: impl Into<Selection>) -> Options {
    Options { coefficient: vec![coefficient.into()], ..Options::default() }
}

#[test]
fn every_coefficient_and_variant_parses_from_what_it_displays() {
    for (name, variants) in coefficients() {
        assert_eq!(name.to_string().parse::<Selection>().unwrap(), name.into());
        for &variant in variants {
            let selection = Selection::new(name, variant).unwrap();
            assert_eq!(selection.to_string().parse::<Selection>().unwrap(), selection);
        }
    }
}

#[test]
fn every_coefficient_has_a_value_a_place_in_the_report_and_a_plan() {
    let pilot = simulated(&Design { kind: Kind::Ordinal, raters: 2, units: 60, ..Design::default() }, 1)
        .into_ratings()
        .unwrap();
    let pilot = Dataset::at_level(pilot, Level::Interval);
    let goal = Goal { width: Some(0.3), ..Goal::default() };
    for &name in CoefficientName::ALL {
        let report = report(&pilot, &only(name)).unwrap();
        let value = report.row(name).unwrap().value().unwrap();
        let text = report.to_string();
        // Raw agreement stands in its section as a percentage.
        let shown = if name.family() == Family::Raw {
            format!("{:.1}%", 100.0 * value)
        } else {
            format!("  {value:.3}  ")
        };
        assert!(text.contains(&shown) && text.contains("References"), "{name}: {text}");

        // Two raters say too little about all others for any number of units to make the interval narrow.
        let goal = if name.samples_raters() { Goal { width: Some(0.99), ..goal } } else { goal };
        let plan = plan(Basis::Pilot(&pilot), &goal, &only(name)).unwrap();
        assert!(plan.coefficient == name && plan.expected == value && plan.units.is_some(), "{name}");
    }
}

#[test]
fn a_row_is_found_only_where_there_is_exactly_one() {
    let table = estimate(&example("shrout_fleiss", None), &Options::default()).unwrap();
    close(table.row(CoefficientName::Icc3k).unwrap().estimate, 0.909, 5e-4);
    let ordinal = Selection::new(CoefficientName::Alpha, Variant::Ordinal).unwrap();
    assert_eq!(table.row(ordinal).unwrap().variant, Some(Variant::Ordinal));
    assert_eq!(table.rows_of(Selection::ICC).count(), 6);
    let refusal = table.row(CoefficientName::Alpha).unwrap_err().to_string();
    assert!(refusal.contains("4 rows") && refusal.contains("such as alpha:nominal"), "{refusal}");
    assert!(table.row(CoefficientName::Cohen).unwrap_err().to_string().contains("no row"));
}

#[test]
fn an_absent_or_repeated_row_is_refused_with_its_cause() -> Result<()> {
    let signed = Dataset::at_level(Ratings::from_rows([[-1, 1], [2, 2], [3, 4]])?, Level::Ratio);
    let refusal = estimate(&signed, &Options::default())?.row(CoefficientName::Alpha).unwrap_err();
    assert!(refusal.to_string().contains("negative"), "{refusal}");

    let two_methods = Options { ci: vec![Ci::Auto, "wald".parse()?], ..only(CoefficientName::Ccc) };
    let refusal = estimate(&signed, &two_methods)?.row(CoefficientName::Ccc).unwrap_err();
    assert!(refusal.to_string().contains("interval methods"), "{refusal}");
    Ok(())
}

#[test]
fn a_statistic_with_only_its_required_methods_can_be_clustered() {
    struct Mean([f64; 4]);
    impl Statistic for Mean {
        fn frequencies(&self) -> &[u64] {
            &[1; 4]
        }
        fn evaluate(&self, frequencies: &[u64]) -> std::result::Result<f64, Undefined> {
            Ok(inference::weighted_mean(frequencies, |pattern| self.0[pattern]))
        }
    }
    let mean = Mean([0.0, 2.0, 6.0, 8.0]);
    let in_pairs = mean.sampling().in_clusters(|unit| unit as u32 / 2);
    // The clusters' means are 1 and 7.
    close(in_pairs.apply(&mean).unwrap().standard_error().ok(), 3.0, 1e-12);
}

#[test]
fn reasons_pass_through_the_question_mark() {
    let ratings = Ratings::from_rows([[1, 1, 1], [1, 1, 1]]).unwrap();
    let of_row = || -> Result<Interval> {
        Ok(estimate(&ratings.clone().into(), &Options::default())?.row(CoefficientName::Alpha)?.limits()?)
    };
    let of_kappa = || -> Result<f64> { Ok(Kappa::cohen(&ratings, Weights::Unweighted)?.estimate()?) };
    assert!(matches!(of_row(), Err(Error::Undefined(Undefined::NoVariation))));
    assert!(matches!(of_kappa(), Err(Error::Undefined(Undefined::NeedsTwoRaters))));
}

#[test]
fn options_read_for_the_level_that_their_coefficients_need() {
    let source = || [Source::reader("file", "id,a,b\n1,low,low\n2,high,low\n".as_bytes())];
    assert!(only(CoefficientName::Alpha).read(source(), &ReadOptions::default()).is_ok());
    let error = only(CoefficientName::KendallW).read(source(), &ReadOptions::default()).unwrap_err();
    assert!(matches!(error, Error::Data(error) if error.kind() == data::ErrorKind::NeedsOrder));
}

#[test]
fn a_coefficient_used_directly_keeps_its_ratings_clusters_in_every_method() {
    let data = simulated(&Design { units: 120, cluster_size: 6, ..Design::default() }, 1);
    let options = Options {
        ci: vec![Ci::Auto, Ci::Wald, Ci::Jackknife, Ci::Percentile],
        ..only(CoefficientName::Alpha)
    };
    let rows = estimate(&data, &options).unwrap().rows;

    let alpha = Alpha::new(&data.variables[0].ratings, Metric::Nominal).unwrap();
    let usual = Confidence::default();
    let direct = [
        alpha.interval(usual, None),
        intervals::wald(&alpha, usual),
        intervals::jackknife(&alpha, usual),
        Bootstrap::default().resample(&alpha).unwrap().percentile(usual),
    ];
    assert_eq!(rows.iter().map(results::Estimate::limits).collect::<Vec<_>>(), direct);
    assert_eq!(rows[0].se, alpha.standard_error().ok());
    assert!(alpha.standard_error().unwrap() > 1.1 * alpha.independent_standard_error().unwrap());
    assert_eq!(alpha.pair_sample(), Err(Undefined::Clustered));
}
