//! An inspection, in words.

use coincide_data::{Inspection, Role, Spelling};
use coincide_render::Document;

use crate::input::Input;
use crate::words::count;

/// The most columns that are listed.
const LISTED_COLUMNS: usize = 200;
/// An example is cut after this many characters.
const EXAMPLE_LENGTH: usize = 16;

/// Returns a column's role, and the reason for it.
pub fn explain(role: &Role) -> (&'static str, String) {
    let fixed = |role, reason: &str| (role, reason.to_owned());
    match role {
        Role::Unit => fixed("unit", "tells the units apart"),
        Role::RaterNames => fixed("rater", "names each row's rater"),
        Role::Occasion => fixed("occasion", "tells a rater's repeats apart"),
        Role::Cluster => fixed("cluster", "says which units were sampled together"),
        Role::Group => fixed("group", "splits the results"),
        Role::Frequency => fixed("frequency", "counts each row's units"),
        Role::RowCategories => fixed("categories", "holds one rater's categories"),
        Role::Counts => fixed("counts", "counts one category"),
        Role::LeftOut(reason) => ("left out", reason.to_string()),
        Role::Ratings { variable, rater, unit, occasion } => {
            let parts = [("rater", rater), ("unit", unit), ("occasion", occasion)];
            let named =
                parts.into_iter().filter_map(|(part, name)| Some(format!(", {part} {}", name.as_ref()?)));
            ("ratings", format!("variable {variable}{}", named.collect::<String>()))
        }
        _ => fixed("open", "depends on the answer"),
    }
}

/// Shows the columns as a document. Then, on lines that must not be wrapped, come the options or the question.
pub fn show(inspection: &Inspection, spelling: &dyn Spelling) -> (Document, String) {
    let mut document = Document::new("How the input is read");
    let ending = match &inspection.outcome {
        Ok(found) => {
            let input = Input { reading: found.reading.clone(), variables: Vec::new() };
            document.list(
                [input.layout(), format!("That gives {}.", found.size)].into_iter().chain(input.remarks()),
            );
            format!("These options state it in full:\n  {}", spelling.settings(&found.options.settings()))
        }
        Err(question) => question.spelled(spelling),
    };
    let cut = |text: &String| match text.char_indices().nth(EXAMPLE_LENGTH) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.clone(),
    };
    let rows = inspection.columns.iter().take(LISTED_COLUMNS).map(|column| {
        let (role, reason) = explain(&column.role);
        [
            column.name.clone(),
            role.to_owned(),
            reason,
            column.examples.iter().map(cut).collect::<Vec<_>>().join(", "),
        ]
    });
    if !inspection.columns.is_empty() {
        document.table(&["Column", "Role", "Reason", "Values"], rows);
    }
    if let Some(more @ 1..) = inspection.columns.len().checked_sub(LISTED_COLUMNS) {
        document.paragraph(format!("And {}.", count(more as u64, "more column")));
    }
    (document, ending)
}
