//! Intervals where units come in clusters.

use coincide_ratings::Builder;

use super::*;

fn limits_in_clusters_of(size: usize, sibling: Sibling, rows: &Rows) -> Interval {
    let coefficient = fitted(sibling, rows);
    let sampling = coefficient.sampling().in_clusters(|unit| (unit / size) as u32);
    coefficient.interval(Confidence::default(), Some(&sampling)).unwrap()
}

fn width(interval: Interval) -> f64 {
    interval.upper - interval.lower
}

fn four_copies(rows: &Rows) -> Rows {
    rows.iter().flat_map(|unit| vec![unit.clone(); 4]).collect()
}

#[test]
fn copies_of_a_unit_in_its_cluster_add_next_to_nothing() {
    let data = complete(&dataset("scale12_pair"));
    let copied = four_copies(&data);
    for sibling in CLOSED_FORMS.into_iter().chain([ICC2_REML]) {
        let plain = width(limits_in_clusters_of(1, sibling, &data));
        let clustered = width(limits_in_clusters_of(4, sibling, &copied));
        assert!((0.7..1.3).contains(&(clustered / plain)), "{sibling:?}: {clustered} against {plain}");
        // Absolute agreement is uncertain for having two raters, however many units there are.
        if !matches!(sibling, ICC2 | ICC2_REML | Sibling::Anova(IccForm::ICC2K)) {
            assert!(width(limits(sibling, &copied)) < 0.75 * clustered, "{sibling:?}");
        }
    }
}

#[test]
fn the_ratings_own_clusters_count_unless_they_are_set_aside() {
    let data = four_copies(&complete(&dataset("scale12_pair")));
    let mut builder = Builder::new(["a", "b"]).in_clusters_of(4);
    for unit in &data {
        builder.unit((0..).zip(unit.iter().flatten().copied()));
    }
    let ratings = builder.numbers();
    let usual = Confidence::default();
    for sibling in CLOSED_FORMS.into_iter().chain([ICC2_REML]) {
        let clustered = sibling.build(&ratings).unwrap();
        let plain = fitted(sibling, &data);
        alike(clustered.interval(usual, None).unwrap(), limits_in_clusters_of(4, sibling, &data), 1e-9);
        assert!(
            clustered.standard_error().unwrap() > 1.5 * plain.standard_error().unwrap()
                || clustered.parts().rater_variance.is_some(),
            "{sibling:?}"
        );
        assert_eq!(clustered.test(), None);

        let independent = clustered.sampling().without_clusters();
        alike(clustered.interval(usual, Some(&independent)).unwrap(), limits(sibling, &data), 1e-9);
        assert_eq!(clustered.independent_test(), plain.test());
    }
}

#[test]
fn clusters_of_one_unit_change_little() {
    let data = complete(&dataset("scale12_pair"));
    for sibling in CLOSED_FORMS {
        let ratio = width(limits_in_clusters_of(1, sibling, &data)) / width(limits(sibling, &data));
        assert!((0.9..1.4).contains(&ratio), "{sibling:?}: {ratio}");
    }
}

#[test]
fn a_pseudo_unit_weighs_as_much_as_a_cluster_of_copies() {
    let data = rows(&("0 0; 1 1; ".repeat(10) + "0 1"));
    alike(limits_in_clusters_of(4, FLEISS, &four_copies(&data)), limits(FLEISS, &data), 0.01);
}
