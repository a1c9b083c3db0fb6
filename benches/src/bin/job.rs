//! Our side of the benchmark's jobs in memory. `job NAME FILE` prints its best time and its number.
#![allow(clippy::print_stdout, reason = "this is a command")]

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use coincide::bootstrap::Bootstrap;
use coincide::ndarray::Array2;
use coincide::siblings::{
    Anova, Cells, Components, IccForm, Kappa, KendallW, Limits, MeanOf, Reml, Ties, Weights,
};
use coincide::{Alpha, Coefficient, Confidence, Dataset, Metric, Ratings, ReadOptions, Source, Statistic};

fn dense(ratings: &Ratings) -> Array2<f64> {
    let mut array = Array2::from_elem((ratings.unit_count(), ratings.rater_count()), f64::NAN);
    for (row, unit) in ratings.units().enumerate() {
        for (&rater, &value) in unit.raters.iter().zip(unit.values) {
            array[[row, rater as usize]] = ratings.scale().numbers()[value as usize];
        }
    }
    array
}

fn six_iccs(ratings: &Ratings) -> Result<f64> {
    let anova = Anova::new(ratings)?;
    for form in [IccForm::ICC1, IccForm::ICC2, IccForm::ICC3, IccForm::ICC1K, IccForm::ICC2K, IccForm::ICC3K]
    {
        std::hint::black_box((
            anova.icc(form).estimate()?,
            anova.icc(form).classic_interval(Confidence::default())?,
        ));
    }
    Ok(anova.icc(IccForm::ICC2).estimate()?)
}

fn main() -> Result<()> {
    let (name, file) =
        std::env::args().nth(1).zip(std::env::args().nth(2)).context("give a job and a file")?;
    let name = name.as_str();
    let has_repeats = name == "components";
    let reading =
        ReadOptions { occasion_col: has_repeats.then(|| "occasion".into()), ..ReadOptions::default() };
    let loaded = Dataset::read([Source::path(file)], &reading)?.into_ratings()?;
    let array = if name == "reml" || has_repeats { Array2::zeros((0, 0)) } else { dense(&loaded) };
    let ratings = || Ratings::from_array(array.view());
    let metrics = [Metric::Nominal, Metric::Ordinal, Metric::Interval, Metric::Ratio];
    let job = || -> Result<f64> {
        Ok(match name {
            "cohen" => Kappa::cohen(&ratings()?, Weights::Unweighted)?.estimate()?,
            "fleiss" => Kappa::fleiss(&ratings()?, Weights::Unweighted)?.estimate()?,
            "kendall" => KendallW::new(&ratings()?, Ties::Corrected)?.estimate()?,
            "icc" => six_iccs(&ratings()?)?,
            "interval+ci" => {
                let alpha = Alpha::new(&ratings()?, Metric::Interval)?;
                std::hint::black_box(alpha.interval(Confidence::default(), None)?);
                alpha.estimate()?
            }
            "reml" => Reml::new(&loaded, IccForm::ICC2.model)?.icc(IccForm::ICC2)?.estimate()?,
            "components" => {
                let fit = Components::new(&Cells::new(&loaded)?)?;
                std::hint::black_box(fit.reliability(MeanOf::ONE, Limits::default())?);
                let shares = fit.shares();
                shares.units / (1.0 - shares.raters)
            }
            "bootstrap" => {
                let replicates =
                    Bootstrap::default().resample(&Alpha::new(&ratings()?, Metric::Interval)?)?;
                replicates.percentile(Confidence::default())?.lower
            }
            level => {
                let metric = metrics.iter().find(|metric| metric.name() == level).context("no such job")?;
                Alpha::new(&ratings()?, metric.clone())?.estimate()?
            }
        })
    };
    let start = Instant::now();
    let mut best = Duration::MAX;
    let mut runs = 0;
    let mut value = 0.0;
    while runs < 3 || start.elapsed() < Duration::from_secs(1) {
        let begun = Instant::now();
        value = job()?;
        (best, runs) = (best.min(begun.elapsed()), runs + 1);
    }
    println!("{} {value}", best.as_secs_f64());
    Ok(())
}
