//! Which of some columns hold ratings on one scale, and which of those may be something else.

use super::Context;
use super::scales::scales;
use crate::evidence::{Hint, Kind, TELLING_ROWS, families};
use crate::table::Shape;
use crate::{Doubt, Formula, Layout, Reason};

/// Under this agreement, a column that is not named as a rater is in doubt.
pub(super) const WEAK: f64 = 0.2;
/// So is one with less than this share of the others' agreement.
const WEAKER: f64 = 0.45;
/// Numbers are on another scale beyond this ratio of spreads, or this many spreads away.
const FAR: f64 = 4.0;
/// A formula that a rater would obey with less than this chance raises a doubt.
const UNLIKELY: f64 = 0.01;
/// The same for the last column, where summaries mostly stand.
const UNLIKELY_LAST: f64 = 0.06;
/// With less than this chance, a name outside the raters' pattern is second sign enough.
const IMPOSSIBLE: f64 = 1e-4;
/// With less than this one, it bears out a name that says "summary" and breaks the raters' pattern.
const BORNE_OUT: f64 = 0.25;
/// Of many columns, only this many at either end and those with odd names are examined.
const EXAMINED: usize = 12;

/// More columns than this are a crowd's raters, or units.
pub(super) const CROWD: usize = 200;

#[derive(Default)]
pub(super) struct Panel {
    /// The columns on the ratings' scale, doubted or not.
    pub columns: Vec<usize>,
    /// The largest group of them whose names differ in one place only.
    pub family: Vec<usize>,
    /// The largest groups of columns on other scales.
    pub other_scales: Vec<Vec<usize>>,
    pub left_out: Vec<(usize, Reason)>,
    pub doubts: Vec<(usize, Doubt)>,
}

enum Verdict {
    Rater,
    Out(Reason),
    Doubted(Doubt),
}

impl Panel {
    /// Sorts columns by their scale alone.
    pub fn by_scale(context: &Context<'_>, columns: &[usize]) -> Self {
        let mut panel = Self::default();
        let mut scales = scales(context, columns);
        let weight = |scale: &Vec<usize>| {
            let named = scale.iter().filter(|&&column| context.says_rater(column)).count();
            let plain = scale.iter().filter(|&&column| context.hint(column) != Hint::Aside).count();
            (scale.len() > 1, if named > 1 { named } else { 0 }, plain)
        };
        scales.sort_by_cached_key(|scale| std::cmp::Reverse(weight(scale)));
        let mut scales = scales.into_iter();
        panel.columns = scales.next().unwrap_or_default();
        panel.other_scales = scales.filter(|scale| scale.len() > 1).take(2).collect();
        let found = families(&context.table.names, &panel.columns);
        let says_rater =
            |family: &&Vec<usize>| family.iter().all(|&column| context.hint(column) == Hint::Rater);
        let largest = found.iter().take_while(|family| family.len() == found[0].len()).find(says_rater);
        panel.family = largest.or(found.first()).cloned().unwrap_or_default();
        for &column in columns {
            if panel.columns.binary_search(&column).is_err() {
                panel.record(column, panel.judge_other_scale(context, column));
            }
        }
        panel
    }

    /// Sorts columns by their scale, and examines each of the ratings' for signs that it is no rater.
    pub fn of_raters(context: &Context<'_>, columns: &[usize]) -> Self {
        if context.table.shape == Shape::Unnamed {
            return Self::of_array(context, columns);
        }
        let mut panel = Self::by_scale(context, columns);
        if context.options.frequency_col.is_some() {
            // Rows that stand for many units show neither agreement nor a formula.
            for column in panel.columns.clone() {
                if panel.is_outsider(column) {
                    panel.record(column, Verdict::Doubted(panel.outsider(context, column)));
                }
            }
            return panel;
        }
        let all = panel.columns.clone();
        // In a crowd, the names of a family are taken at their word.
        let reach = match (all.len() > CROWD, panel.family.len() > CROWD) {
            (_, true) => 0,
            (true, _) => 2,
            _ => EXAMINED,
        };
        // From the right, since a summary follows what it sums up, and may be summed up in turn.
        for (position, &column) in all.iter().enumerate().rev() {
            let is_near_end = position.min(all.len() - 1 - position) < reach;
            let is_odd =
                !matches!(context.hint(column), Hint::None | Hint::Rater) || panel.is_outsider(column);
            let declared = &context.table.columns[column].declared;
            if (is_near_end || is_odd || declared.hidden) && !context.is_needed(column) {
                panel.record(column, panel.judge(context, column));
            }
        }
        panel.doubts.sort_by_key(|(_, doubt)| !matches!(doubt, Doubt::Follows { .. }));
        panel
    }

    /// An array's columns are raters by convention, so only ids, covariates and sums are asked about.
    fn of_array(context: &Context<'_>, columns: &[usize]) -> Self {
        let mut panel = Self { columns: columns.to_vec(), ..Self::default() };
        if context.states(Layout::Wide) || columns.len() < 3 || context.table.rows < TELLING_ROWS {
            return panel;
        }
        let (&last, before) = columns.split_last().unwrap_or((&0, &[]));
        for formula in [Formula::Mean, Formula::Sum] {
            if context
                .evidence
                .obeys(formula, last, before)
                .is_some_and(|derivation| derivation.chance < IMPOSSIBLE)
            {
                let others = context.names(before);
                panel
                    .doubts
                    .push((last, Doubt::Follows { column: context.table.name(last), formula, others }));
                return panel;
            }
        }
        for &column in columns.iter().take(EXAMINED).filter(|&&column| is_far(context, column, columns)) {
            panel.doubts.push((column, Doubt::OtherScale { column: context.table.name(column) }));
        }
        panel
    }

    pub fn undoubted(&self) -> Vec<usize> {
        self.columns.iter().copied().filter(|&column| !self.is_doubted(column)).collect()
    }

    /// Lists groups of columns that give much the same values, to offer where the raters are in doubt.
    pub fn agreeing_groups(&self, context: &Context<'_>) -> Vec<Vec<usize>> {
        const SEARCHED: usize = 40;
        let evidence = context.evidence;
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for scale in
            [&self.columns].into_iter().chain(&self.other_scales).filter(|scale| scale.len() <= SEARCHED)
        {
            let start = groups.len();
            for &column in scale {
                let agrees = |group: &&mut Vec<usize>| {
                    evidence.tracks(column, group)
                        && evidence.agreement(column, group).is_none_or(|own| own > WEAK)
                };
                match groups[start..].iter_mut().find(agrees) {
                    Some(group) => group.push(column),
                    None => groups.push(vec![column]),
                }
            }
        }
        groups.retain(|group| group.len() > 1);
        groups.extend(self.other_scales.iter().cloned());
        groups
    }

    pub fn is_doubted(&self, column: usize) -> bool {
        self.doubts.iter().any(|(doubted, _)| *doubted == column)
    }

    /// Tells whether a column breaks a pattern that most names follow, or that says "rater".
    pub fn is_outsider(&self, column: usize) -> bool {
        3 * self.family.len() >= self.columns.len()
            && !self.family.is_empty()
            && self.family.binary_search(&column).is_err()
    }

    pub fn outsider(&self, context: &Context<'_>, column: usize) -> Doubt {
        let family = self.family.iter().take(3).map(|&column| context.table.name(column)).collect();
        Doubt::Outsider { column: context.table.name(column), family }
    }

    fn record(&mut self, column: usize, verdict: Verdict) {
        match verdict {
            Verdict::Rater => {}
            Verdict::Doubted(doubt) => self.doubts.push((column, doubt)),
            Verdict::Out(reason) => {
                self.columns.retain(|&other| other != column);
                self.left_out.push((column, reason));
            }
        }
    }

    fn judge_other_scale(&self, context: &Context<'_>, column: usize) -> Verdict {
        let facts = context.facts(column);
        let is_remark = facts.hint == Hint::Aside || (facts.is_wordy && 2 * facts.filled < facts.cells.len());
        let is_kin = || families(&context.table.names, &[column, self.columns[0]]).len() == 1;
        let is_unrelated = || {
            let has_fellows = self.other_scales.iter().any(|scale| scale.contains(&column));
            let raters = if self.is_outsider(column) { &self.family } else { &self.columns };
            let are_named = raters.iter().all(|&rater| context.says_rater(rater))
                || (self.is_outsider(column) && !has_fellows);
            are_named && !context.evidence.predicts(column, self.columns[0])
        };
        match facts.kind {
            Kind::Empty => Verdict::Out(Reason::Empty),
            Kind::Lists | Kind::Structure => Verdict::Out(Reason::Structure),
            Kind::Dates => Verdict::Out(Reason::Times),
            Kind::Text => Verdict::Out(Reason::Text),
            _ if is_remark => {
                Verdict::Out(if facts.is_numeric() { Reason::OtherScale } else { Reason::Text })
            }
            _ if !context.says_rater(column) && !is_kin() && is_unrelated() => {
                Verdict::Out(Reason::OtherScale)
            }
            _ => match self.follows(context, column) {
                Some(Verdict::Out(reason)) => Verdict::Out(reason),
                _ => Verdict::Doubted(Doubt::OtherScale { column: context.table.name(column) }),
            },
        }
    }

    fn judge(&self, context: &Context<'_>, column: usize) -> Verdict {
        let name = context.table.name(column);
        let declared = &context.table.columns[column].declared;
        if declared.hidden {
            return Verdict::Doubted(Doubt::Hidden { column: name });
        }
        if declared.apart && self.columns.iter().any(|&other| !context.table.columns[other].declared.apart) {
            return Verdict::Doubted(Doubt::Apart { column: name });
        }
        if let Some(verdict) = self.follows(context, column) {
            return verdict;
        }
        if declared.has_formulas
            && self.columns.iter().any(|&other| !context.table.columns[other].declared.has_formulas)
        {
            return Verdict::Doubted(Doubt::Formulas { column: name });
        }

        let others = self.others(column);
        let hint = context.hint(column);
        let is_outsider = self.is_outsider(column) && !context.says_rater(column);
        let is_misnamed = matches!(hint, Hint::Unit | Hint::Value | Hint::Summary | Hint::Aside)
            && self.is_rare(context, hint);
        let is_far = is_far(context, column, &others);
        let is_weak = is_weak(context, column, &others);
        let is_aside = is_misnamed && matches!(hint, Hint::Unit | Hint::Aside) && others.len() > 1;
        let is_vouched = context.states(Layout::Wide);
        if is_aside && is_weak && (is_outsider || is_far) {
            Verdict::Out(Reason::Covariate)
        } else if is_far && !(is_vouched && context.units.is_some()) {
            Verdict::Doubted(Doubt::OtherScale { column: name })
        } else if is_misnamed {
            Verdict::Doubted(Doubt::Named { column: name })
        } else if is_outsider {
            Verdict::Doubted(self.outsider(context, column))
        } else if (is_weak || is_shifted(context, column, &others))
            && !is_vouched
            && !context.says_rater(column)
        {
            Verdict::Doubted(Doubt::Disagrees { column: name })
        } else {
            Verdict::Rater
        }
    }

    /// Returns what to compare a column with: the family if it is an outsider, or else the rest.
    fn others(&self, column: usize) -> Vec<usize> {
        let all = if self.is_outsider(column) { &self.family } else { &self.columns };
        all.iter().copied().filter(|&other| other != column).collect()
    }

    fn is_rare(&self, context: &Context<'_>, hint: Hint) -> bool {
        let alike = self.columns.iter().filter(|&&other| context.hint(other) == hint).count();
        alike == 1 || 2 * alike <= self.columns.len()
    }

    /// A column that obeys a formula is left out on a second sign, and doubted without one.
    fn follows(&self, context: &Context<'_>, column: usize) -> Option<Verdict> {
        let others = self.others(column);
        let mut bases = vec![others.clone()];
        bases.push(others.iter().copied().filter(|&other| !self.is_doubted(other)).collect());
        bases.dedup();
        let found = bases.iter().find_map(|base| Some((context.evidence.derivation(column, base)?, base)));
        let (derivation, base) = found?;
        let facts = context.facts(column);
        let is_last = others.iter().all(|&other| other < column);
        let is_suspect =
            derivation.chance < if is_last { UNLIKELY_LAST } else { UNLIKELY / others.len() as f64 };
        let is_finer = base.iter().all(|&other| context.facts(other).decimals < facts.decimals);
        // A careful rater is often in the majority or in the middle, but does not calculate.
        let is_computed = is_finer || !matches!(derivation.formula, Formula::Sides | Formula::Median);
        let is_named = facts.hint == Hint::Summary && self.is_rare(context, Hint::Summary);
        let is_outsider = self.is_outsider(column) && !context.says_rater(column);
        let is_off_scale = is_computed && (is_finer || (is_named && derivation.formula == Formula::Sum));
        if (is_suspect && is_off_scale)
            || (is_named && derivation.chance < if is_outsider { BORNE_OUT } else { UNLIKELY })
            || (is_outsider && is_computed && derivation.chance < IMPOSSIBLE)
        {
            return Some(Verdict::Out(Reason::Derived));
        }
        let others = context.names(base);
        let doubt =
            Doubt::Follows { column: context.table.name(column), formula: derivation.formula, others };
        // Of raters in one series, the most careful often sides with the majority.
        let is_plain_rater = context.says_rater(column) && !is_computed;
        (is_suspect && !is_plain_rater).then_some(Verdict::Doubted(doubt))
    }
}

/// Tells whether a column's numbers lie or spread unlike those of most others.
pub(super) fn is_far(context: &Context<'_>, column: usize, others: &[usize]) -> bool {
    let has_numbers = |column: usize| {
        context.facts(column).is_numeric() && context.facts(column).filled >= TELLING_ROWS / 2
    };
    if !has_numbers(column) {
        return false;
    }
    let (mean, spread) = context.facts(column).moments();
    let others: Vec<usize> = others
        .iter()
        .copied()
        .filter(|&other| other != column && has_numbers(other))
        .take(EXAMINED)
        .collect();
    let is_far_from = |other: &&usize| {
        let (other_mean, other_spread) = context.facts(**other).moments();
        // A rater who always gives one code is still within a step or two of the others.
        let step = if context.facts(**other).decimals == 0 { 0.75 } else { 0.0 };
        let narrower = spread.min(other_spread).max(step);
        spread.max(other_spread) > FAR * narrower
            || (mean - other_mean).abs() > FAR * narrower.max(other_spread)
    };
    2 * others.iter().filter(is_far_from).count() > others.len()
}

fn is_weak(context: &Context<'_>, column: usize, others: &[usize]) -> bool {
    let evidence = context.evidence;
    let Some(own) = evidence.agreement(column, others) else { return false };
    let has_partner =
        || others.iter().take(EXAMINED).any(|&other| evidence.agreement(column, &[other]) > Some(2.0 * WEAK));
    (own < WEAK && !has_partner())
        || evidence.mutual_agreement(others).is_some_and(|theirs| own < WEAKER * theirs)
}

/// Tells whether a column's numbers go with the others' but are not the same, though the others' are.
fn is_shifted(context: &Context<'_>, column: usize, others: &[usize]) -> bool {
    let evidence = context.evidence;
    let is_telling = context.facts(column).is_numeric()
        && others.len() > 1
        && evidence.agreement(column, others).is_some();
    is_telling
        && !evidence.tracks(column, others)
        && others.iter().take(EXAMINED).all(|&other| evidence.tracks(other, others))
}
