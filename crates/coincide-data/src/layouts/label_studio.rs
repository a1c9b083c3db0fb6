//! Label Studio's export, whose format gives every column its role.

use super::{Candidate, Context, Standing, variables};
use crate::mapping::{Mapping, Rated, RaterSource};
use crate::table::Shape;
use crate::{ErrorKind, Layout, Reason, Result, message};

pub(crate) const TASK: &str = "task id";
pub(crate) const ANNOTATOR: &str = "annotator id";
/// Which of a task's several images or texts a row is about.
pub(crate) const ITEM: &str = "item";
/// The record of a task's own data.
pub(crate) const DATA: &str = "data";

pub(super) fn candidates(context: &Context<'_>) -> Result<Vec<Candidate>> {
    let table = context.table;
    if !context.admits(Layout::LabelStudio) {
        return Ok(Vec::new());
    }
    if table.shape != Shape::LabelStudio {
        let error = table.error(ErrorKind::Format, "this is not Label Studio's JSON export");
        return Err(error.help(message!("export the project as JSON, or leave out ", ["layout"])));
    }
    let task = table.find(TASK)?;
    let annotator = table.find(ANNOTATOR)?;
    // The format puts it straight after the annotator.
    let item = Some(annotator + 1).filter(|&column| table.names.get(column).is_some_and(|name| name == ITEM));
    let given = context.mapping(Layout::LabelStudio);
    let mut mapping = Mapping {
        units: context.units.clone().unwrap_or_else(|| [task].into_iter().chain(item).collect()),
        raters: context.rater.unwrap_or(RaterSource::Column(annotator)),
        cluster: if context.options.refuses_clusters() { None } else { given.cluster.or(item.map(|_| task)) },
        ..given
    };
    let is_data =
        |column: &usize| table.names[*column].strip_prefix(DATA).is_some_and(|rest| rest.starts_with('.'));
    let others = context.rest(&[task, annotator, item.unwrap_or(task)]);
    let (data, questions): (Vec<usize>, Vec<usize>) = others.into_iter().partition(is_data);
    let questions = variables::picked(context)?.unwrap_or(questions);
    if questions.is_empty() {
        return Err(crate::values::spans().at(table.whole()));
    }
    mapping.left_out.extend(data.into_iter().map(|column| (column, Reason::DescribesUnit)));
    mapping.rated = questions.into_iter().map(|column| Rated::new(column, table.name(column))).collect();
    Ok(vec![Candidate { mapping, meaning: "Label Studio's export", standing: Standing::Clear }])
}
