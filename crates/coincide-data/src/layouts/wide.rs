//! A row for each unit, and a column for each rater.

use super::panel::Panel;
use super::row_key::{NEARLY_UNIQUE, RowKey};
use super::{Candidate, Context, Standing};
use crate::evidence::{Hint, TELLING_ROWS};
use crate::mapping::{Mapping, Rated};
use crate::table::Shape;
use crate::{Doubt, Layout, Result};

/// With fewer clusters than this, rows that share an id are as likely to be separate units.
const FEWEST_CLUSTERS: usize = 10;

pub(super) fn candidates(context: &Context<'_>) -> Result<Vec<Candidate>> {
    let options = &context.options;
    let splits_names = options.splits_columns() || context.table.shape == Shape::TwoHeaders;
    let names_other_raters = options.raters.is_some() && context.rater_columns.is_none();
    if !context.admits(Layout::Wide) || splits_names || names_other_raters {
        return Ok(Vec::new());
    }
    let mut key = RowKey::find(context, Layout::Wide)?;
    let panel = match &context.rater_columns {
        Some(columns) => Panel { columns: columns.clone(), ..Panel::default() },
        None => Panel::of_raters(context, &key.rest),
    };
    if panel.columns.len() < 2
        && context.rater_columns.is_none()
        && !(context.states(Layout::Wide) && panel.doubts.is_empty())
    {
        return Ok(Vec::new());
    }
    key.mapping.left_out.extend(&panel.left_out);
    if context.units.is_none() {
        doubt_units(context, &mut key, &panel.columns);
    }

    let doubt = key.doubt.clone().or(panel.doubts.first().map(|(_, doubt)| doubt.clone()));
    let standing = match doubt {
        Some(doubt @ Doubt::Key { .. }) if panel.family.len() > 1 => Standing::Likely(doubt),
        doubt => Standing::unless(doubt),
    };
    let mut candidates = Vec::new();
    let mut offer = |meaning, mapping: &Mapping, raters: &[usize]| {
        if raters.len() > 1 || standing == Standing::Clear {
            candidates.push(Candidate {
                mapping: with_raters(context, mapping, raters),
                meaning,
                standing: standing.clone(),
            });
        }
    };
    let undoubted = panel.undoubted();
    if panel.doubts.is_empty() {
        let meaning = if key.mapping.occasion.is_some() {
            "a row for each unit and occasion"
        } else {
            "a column for each rater"
        };
        offer(meaning, &key.mapping, &undoubted);
    } else {
        // In a crowd, some raters always disagree.
        let is_crowd = panel.columns.len() > TELLING_ROWS
            && panel.doubts.iter().all(|(_, doubt)| matches!(doubt, Doubt::Disagrees { .. }));
        if !is_crowd {
            offer(
                if panel.doubts.len() == 1 { "it is no rater" } else { "only these are raters" },
                &key.mapping,
                &undoubted,
            );
        }
        offer("all these are raters", &key.mapping, &panel.columns);
        offer("only these are raters", &key.mapping, &panel.family);
        for group in panel.agreeing_groups(context).iter().take(if is_crowd { 0 } else { 3 }) {
            offer("only these are raters", &key.mapping, group);
        }
        for (doubted, _) in panel.doubts.iter().take(if undoubted.len() > 1 { 2 } else { 0 }) {
            let others: Vec<usize> =
                panel.columns.iter().copied().filter(|column| column != doubted).collect();
            offer("all but one are raters", &key.mapping, &others);
        }
    }
    let unkeyed = Mapping { units: Vec::new(), occasion: context.given.occasion, ..key.mapping.clone() };
    match key.doubt {
        Some(Doubt::IdOrRater { .. }) => {
            offer("it is a rater", &unkeyed, &[&key.mapping.units[..], &panel.columns].concat())
        }
        Some(Doubt::Key { .. }) if context.evidence.distinct(key.mapping.units[0]) < FEWEST_CLUSTERS => {
            offer("each row is an independent unit", &unkeyed, &undoubted);
        }
        _ => {}
    }
    Ok(candidates)
}

pub(super) fn with_raters(context: &Context<'_>, mapping: &Mapping, raters: &[usize]) -> Mapping {
    let variable = context.sole_variable();
    let rated =
        |&column: &usize| Rated { rater: Some(context.table.name(column)), ..Rated::new(column, &variable) };
    Mapping { rated: raters.iter().map(rated).collect(), ..mapping.clone() }
}

/// Doubts ids that are named as raters', and ids that start again in each file.
pub(super) fn doubt_units(context: &Context<'_>, key: &mut RowKey, raters: &[usize]) {
    let evidence = context.evidence;
    let table = context.table;
    let units = &mut key.mapping.units;
    let is_stated = context.states(Layout::Wide) || context.rater_columns.is_some();
    if !is_stated && units.iter().any(|&id| context.hint(id) == Hint::Who) {
        key.doubt = Some(Doubt::RatersInRows);
    }
    let Some(file) = table.file_column.filter(|file| !context.strata().contains(file)) else { return };
    let is_in_several = |&rater: &usize| table.files_with(rater).len() > 1;
    if units.is_empty() {
        if !is_stated && !raters.iter().all(|&rater| context.says_rater(rater)) {
            key.doubt = Some(Doubt::NoIds);
        }
    } else if raters.iter().any(is_in_several)
        && evidence.uniqueness(&context.with_strata(units)) < NEARLY_UNIQUE
    {
        units.insert(0, file);
        key.doubt = Some(Doubt::FilesOrColumns);
    }
}
