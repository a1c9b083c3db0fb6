//! What a report says first, whom it speaks of, and what its numbers rest on.

use coincide::inference::Method;
use coincide::results::{Headline, Verdict};

use super::*;

fn headline(data: &Dataset, options: &Options) -> Headline {
    report(data, options).unwrap().chapters.remove(0).headline.unwrap()
}

/// Returns a report's text without its line breaks.
fn prose(data: &Dataset, options: &Options) -> String {
    report(data, options).unwrap().to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn scores_have_alpha_and_then_the_icc_with_or_without_an_empty_cell() {
    let whole = simulated(
        &Design { units: 200, bias: 0.2, reliability: Some(0.9), ..Design::at_level(Level::Interval) },
        1,
    );
    let mut gapped = whole.clone();
    gapped.variables[0].ratings =
        whole.variables[0].ratings.edited(|unit, rater, value| ((unit, rater) != (5, 1)).then_some(value));
    let [with, without] = [&whole, &gapped].map(|data| headline(data, &Options::default()));
    for headline in [&with, &without] {
        let icc = &headline.counterparts[0].estimate;
        assert_eq!(
            (headline.estimate.coefficient, headline.estimate.interval),
            (CoefficientName::Alpha, Some(Method::SmoothedJackknife))
        );
        assert_eq!((icc.coefficient, icc.interval), (CoefficientName::Icc2, Some(Method::Mover)));
    }
    close(without.counterparts[0].estimate.lower, with.counterparts[0].estimate.lower.unwrap(), 0.005);
    assert!(prose(&gapped, &Options::default()).contains("by REML, from every rating"));
    let text = prose(&whole, &Options::default());
    assert!(
        text.contains("Reliable for these raters") && text.contains("Undecided for other raters like them"),
        "{text}"
    );
}

#[test]
fn the_icc_table_has_the_classic_limits_beside_the_default() {
    let text = prose(&example("shrout_fleiss", Some(Level::Interval)), &Options::default());
    assert!(text.contains("ICC(A,1) 0.290 0.023 to 0.775 0.019 to 0.761"), "{text}");
}

#[test]
fn a_crowd_has_both_answers() {
    let design = Design {
        units: 2000,
        raters: 20,
        ratings_per_unit: Some(3),
        accuracy: Some(0.85),
        rater_spread: 0.08,
        ..Design::default()
    };
    let data = simulated(&design, 1);
    let fixed = headline(&data, &Options::default());
    let random = headline(&data, &Options { rater_sampling: RaterSampling::Random, ..Options::default() });
    assert_eq!(fixed.counterparts[0].estimate, random.estimate);
    assert_eq!(random.counterparts[0].estimate, fixed.estimate);
    assert!(random.estimate.lower.unwrap() < fixed.estimate.lower.unwrap() - 0.02);
    assert!(headline(&simulated(&Design::default(), 1), &Options::default()).counterparts.is_empty());
}

#[test]
fn only_the_coefficients_that_the_thresholds_suit_have_a_verdict_or_a_band() {
    let data = simulated(
        &Design { kind: Kind::Ordinal, units: 400, reliability: Some(0.95), ..Design::default() },
        1,
    );
    for name in
        "gwet brennan-prediger kendall-w icc3 icc1k icc2k icc3k cronbach pairwise-agreement".split(' ')
    {
        assert_eq!(headline(&data, &naming(name)).verdict, None, "{name}");
        let html = report(&data, &naming(name)).unwrap().render(Format::Html).unwrap();
        assert!(!html.contains(">reliable<") && !html.contains("almost perfect"), "{name}");
    }
    for name in "alpha fleiss:quadratic icc1".split(' ') {
        assert_eq!(headline(&data, &naming(name)).verdict, Some(Verdict::Reliable), "{name}");
        assert!(report(&data, &naming(name)).unwrap().render(Format::Html).unwrap().contains(">reliable<"));
    }
}

#[test]
fn a_figure_from_some_of_the_units_says_so_or_is_left_out() {
    let with_complete = |complete: usize| {
        let mut data = simulated(&Design { kind: Kind::Ordinal, units: 40, ..Design::default() }, 1);
        data.variables[0].ratings = data.variables[0]
            .ratings
            .edited(|unit, rater, value| (unit < complete || unit % 3 != rater as usize).then_some(value));
        data
    };
    let few = prose(&with_complete(2), &Options::default());
    assert!(!few.contains("Percent agreement is") && !few.contains("Rankings"), "{few}");
    assert!(
        few.contains(
            "only 2 of 40 pairable units had a rating from every rater: Percent agreement and Kendall's W"
        ),
        "{few}"
    );
    let some = prose(&with_complete(15), &Options::default());
    assert!(some.contains("on 15 of 40 units: units on which all raters agree"), "{some}");
    assert!(
        prose(&with_complete(2), &naming("percent-agreement"))
            .contains("on 2 of 40 units. Krippendorff's thresholds")
    );
}

#[test]
fn a_subsample_is_what_the_kappas_and_the_findings_rest_on() {
    let text = format!(
        "main,second\n{}{}{}{}",
        "x,x\n".repeat(20),
        "y,y\n".repeat(16),
        "x,y\n".repeat(4),
        "x,\n".repeat(360)
    );
    let report = prose(&read(&text, "layout = 'wide'"), &Options::default());
    assert!(
        !report.contains("400 of 400") && report.contains("40 of 400") && !report.contains("Dominant"),
        "{report}"
    );
}

#[test]
fn a_limit_that_follows_from_unseen_errors_is_explained() {
    let scores = |reliability| {
        simulated(
            &Design { units: 20, reliability: Some(reliability), ..Design::at_level(Level::Interval) },
            1,
        )
    };
    assert!(
        prose(&scores(0.999), &Options::default())
            .contains("Why so wide: the lower limit allows for rare gross")
    );
    assert!(!prose(&scores(0.85), &Options::default()).contains("gross errors"));
}
