//! A test and its retests: a row for each unit and occasion, and no rater named anywhere.

use super::row_key::RowKey;
use super::{Candidate, Context, Standing, variables};
use crate::evidence::Hint;
use crate::mapping::{Mapping, Rated, RaterSource};
use crate::{Layout, Reason, Result};

pub(super) fn candidates(context: &Context<'_>) -> Result<Vec<Candidate>> {
    let options = &context.options;
    let may_name_raters = |&column: &usize| matches!(context.hint(column), Hint::Who | Hint::WhoOrWhat);
    let has_raters = context.rater.is_some()
        || options.raters.is_some()
        || context.table.file_column.is_some()
        || context.free.iter().any(may_name_raters);
    if options.occasion_col.is_none()
        || options.names.is_some()
        || has_raters
        || !context.admits(Layout::Long)
    {
        return Ok(Vec::new());
    }
    let RowKey { mapping, rest, doubt } = RowKey::find(context, Layout::Long)?;
    if mapping.units.is_empty() {
        return Ok(Vec::new());
    }
    let picked = variables::picked(context)?;
    let is_about_unit = |&column: &usize| {
        (picked.is_some() || rest.len() > 1) && context.evidence.is_fixed_by(column, &mapping.units)
    };
    let (about_unit, varying): (Vec<usize>, Vec<usize>) = rest.iter().copied().partition(is_about_unit);

    // Any further column that tells a unit's rows apart could be a rater, or name them.
    let is_one_rater = match (&picked, options.numbers_repeats()) {
        (None, _) => varying.len() == 1,
        (Some(_), true) => varying.is_empty(),
        (Some(_), false) => context.evidence.uniqueness(&context.with_strata(&mapping.units)) == 1.0,
    };
    if !is_one_rater {
        return Ok(Vec::new());
    }
    let rated =
        picked.unwrap_or(varying).into_iter().map(|column| Rated::new(column, context.table.name(column)));
    let mut mapping = Mapping { raters: RaterSource::Sole, rated: rated.collect(), ..mapping };
    mapping.left_out.extend(about_unit.into_iter().map(|column| (column, Reason::DescribesUnit)));
    Ok(vec![Candidate {
        mapping,
        meaning: "one rater, on several occasions",
        standing: Standing::unless(doubt),
    }])
}
