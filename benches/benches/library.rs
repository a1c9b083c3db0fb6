//! Each coefficient, interval method and analysis, on 100 and on a million units.
#![allow(missing_docs, clippy::unwrap_used, reason = "a benchmark has no interface, and may panic")]

use std::time::Duration;

use coincide::bootstrap::stream;
use coincide::{
    Analysis, Ci, Dataset, Design, Format, Generator, Kind, Options, ReadOptions, Source, Tables,
};
use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};

const SIZES: [u32; 2] = [100, 1_000_000];

fn design(kind: Kind, units: u32, raters: u32) -> Design {
    Design { kind, units, raters, reliability: Some(0.7), ..Design::default() }
}

fn dataset(design: &Design) -> Dataset {
    Generator::new(design).unwrap().dataset(&mut stream(1, 0))
}

fn named(coefficient: &str, ci: Ci) -> Options {
    Options { coefficient: vec![coefficient.parse().unwrap()], ci: vec![ci], ..Options::default() }
}

fn time<T>(criterion: &mut Criterion, group: &str, name: &str, units: u32, work: impl Fn() -> T) {
    let mut group = criterion.benchmark_group(group);
    group
        .sampling_mode(SamplingMode::Flat)
        .bench_function(BenchmarkId::new(name, units), |bencher| bencher.iter(&work));
}

fn coefficients(criterion: &mut Criterion) {
    let graded = "alpha:nominal alpha:ordinal alpha:interval alpha:ratio alpha:bipolar alpha:circular percent-agreement \
        pairwise-agreement fleiss conger light gwet brennan-prediger kendall-w icc2 icc2:reml cronbach";
    let sets = [
        ("5 raters, 5 grades", Kind::Ordinal, 5, graded),
        ("2 raters, 5 grades", Kind::Ordinal, 2, "cohen scott ccc"),
        (
            "5 raters, continuous",
            Kind::Continuous,
            5,
            "alpha:ordinal alpha:interval kendall-w icc2 icc2:reml",
        ),
    ];
    for units in SIZES {
        for (group, kind, raters, names) in sets {
            let data = dataset(&design(kind, units, raters));
            for name in names.split(' ') {
                let options = named(name, Ci::Auto);
                time(criterion, group, name, units, || coincide::estimate(&data, &options).unwrap());
            }
        }
    }
}

fn intervals(criterion: &mut Criterion) {
    for units in SIZES {
        let data = dataset(&design(Kind::Ordinal, units, 5));
        for ci in
            [Ci::None, Ci::Auto, Ci::Jackknife, Ci::Percentile, Ci::Bca, Ci::Studentized, Ci::Krippendorff]
        {
            let options = named("alpha", ci);
            time(criterion, "intervals", &ci.to_string(), units, || {
                coincide::estimate(&data, &options).unwrap()
            });
        }
    }
}

fn analyses(criterion: &mut Criterion) {
    for units in SIZES {
        let design = Design { gaps: 0.1, ..design(Kind::Ordinal, units, 5) };
        let data = dataset(&design);
        let options = Options::default();
        let csv = coincide::simulate(&design, 1).unwrap().render(Format::Csv).unwrap();
        let read =
            || Dataset::read([Source::reader("wide.csv", csv.as_bytes())], &ReadOptions::default()).unwrap();
        time(criterion, "analyses", "read", units, read);
        time(criterion, "analyses", "report", units, || {
            coincide::report(&data, &options).unwrap().render(Format::Html)
        });
        time(criterion, "analyses", "diagnose", units, || {
            coincide::diagnose(&data, &options, Tables::default()).unwrap()
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(500));
    targets = coefficients, intervals, analyses
}
criterion_main!(benches);
