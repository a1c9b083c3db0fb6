//! What a reader should know about one variable's measurements.

use coincide_analysis::Ci;
use coincide_analysis::measure::{Contrast, Extent, Measurement, Quantity};
use coincide_data::Level;

use super::cells::Entry;
use super::section::{PAIRS, Section, name};
use crate::words::{self, count, distinct, gathered, joined};

/// With fewer raters than this, it is their number that makes an inter-rater interval wide.
const FEW_RATERS: u64 = 5;
/// An upper limit this many times the estimate needs that explained.
const WIDE: f64 = 3.0;

impl Section<'_> {
    /// Says what the rows lack, and what a reader could misread.
    pub fn notes(self, extent: Extent) -> Vec<String> {
        let mut notes = Vec::new();
        let named = |row: &Measurement| name(row.quantity).to_owned();
        for (why, names) in gathered(self.rows.iter().filter_map(|row| Some((row.undefined?, named(row))))) {
            notes.push(format!("Undefined, as {}: {}.", words::reason(why), joined(names)));
        }
        for (why, names) in
            gathered(self.rows.iter().filter_map(|row| Some((row.interval_undefined?, named(row)))))
        {
            notes.push(format!("No interval, as {}: {}.", words::reason(why), joined(names)));
        }
        if let Some(raters @ ..FEW_RATERS) = self.data.raters
            && self.is_wide_for_few_raters() == Some(true)
        {
            notes.push(format!(
                "The inter-rater intervals speak of other raters like these, and are wide because {} say little about \
                others. The limits of agreement speak of just these.",
                count(raters, "rater"),
            ));
        }
        if self.data.level == Some(Level::Ratio)
            && self.rows.iter().any(|row| row.contrast == Some(Contrast::Difference))
        {
            notes.push("The limits of agreement are differences, as a score of zero has no ratio.".into());
        }
        notes.extend(self.who_repeats(extent));
        if self.has(Quantity::AgreementInter)
            && self.data.occasions.is_some()
            && self.data.singleton_units > 0
        {
            notes.push(format!(
                "Inter-rater agreement leaves out {} that no other rater matched on the same occasion.",
                count(self.data.singleton_units, "rating"),
            ));
        }
        let methods = distinct(self.options.ci.iter().filter(|&&ci| ci != Ci::None).map(ToString::to_string));
        if methods.len() > 1 {
            notes.push(format!("Intervals stand in the order of their methods: {}.", joined(methods)));
        }
        let has_own_rows = self.rows.iter().any(|row| row.rater.is_some());
        if has_own_rows && !self.data.raters_are_occasions && self.data.raters > Some(extent.raters() as u64)
        {
            let remedy = match extent {
                Extent::Whole => "Choose raters to see others.",
                Extent::Section => "\"coincide measure\" gives more.",
            };
            notes.push(format!(
                "Only the {} busiest raters have rows of their own. {remedy}",
                extent.raters()
            ));
        }
        if self.each(Quantity::Bias).count() > PAIRS {
            notes.push(format!(
                "The table stops after {PAIRS} pairs. The CSV and JSON formats hold them all."
            ));
        }
        notes
    }

    fn is_wide_for_few_raters(self) -> Option<bool> {
        let error = self.get(Quantity::SemInter)?.row();
        let upper = error.upper?;
        Some(
            upper > WIDE * error.estimate?
                && self.get(Quantity::VarianceRater)?.row().upper? > upper.powi(2) / 2.0,
        )
    }

    /// Says whose repeats the intra-rater figures rest on, if not everyone's.
    fn who_repeats(self, extent: Extent) -> Option<String> {
        let own =
            self.each(Quantity::Repeatability).chain(self.each(Quantity::AgreementIntra)).map(Entry::row);
        let mut own: Vec<&Measurement> = own.filter(|row| row.rater.is_some()).collect();
        own.sort_by_key(|row| &row.rater);
        own.dedup_by_key(|row| &row.rater);
        let raters = self.data.raters.filter(|&raters| raters <= extent.raters() as u64)?;
        if own.is_empty() || own.len() as u64 == raters || self.data.raters_are_occasions {
            return None;
        }
        let name = |row: &&Measurement| {
            format!("{} ({})", row.rater.as_deref().unwrap_or_default(), count(row.units, "unit"))
        };
        Some(format!(
            "The intra-rater figures rest on the repeats of {} alone.",
            joined(own.iter().map(name))
        ))
    }
}
