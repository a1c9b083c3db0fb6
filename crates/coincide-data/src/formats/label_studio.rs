//! Label Studio's JSON export, as a long table: the task, the annotator, and a column for each question.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::json::Record;
use super::{Format, Part};
use crate::layouts::label_studio::{ANNOTATOR, DATA, ITEM, TASK};
use crate::table::Shape;
use crate::table::nested::{KeyedRows, token};
use crate::{Answer, Doubt, Error, ErrorKind, GroundTruth, Note, ReadOptions, Result};

#[derive(Deserialize)]
struct Task {
    id: Value,
    #[serde(default)]
    data: Value,
    #[serde(alias = "completions")]
    annotations: Vec<Annotation>,
    /// Records, or in some exports only their ids.
    #[serde(default)]
    predictions: Vec<Value>,
}

#[derive(Deserialize)]
struct Annotation {
    #[serde(alias = "model_version")]
    completed_by: Value,
    #[serde(default)]
    was_cancelled: bool,
    #[serde(default)]
    ground_truth: bool,
    result: Vec<Response>,
}

#[derive(Deserialize)]
struct Response {
    #[serde(default)]
    from_name: String,
    #[serde(default)]
    value: Value,
    /// Which of a task's several images or texts it is about.
    item_index: Option<u64>,
}

impl Response {
    /// Returns a number, a side or a list of labels, unless the response is about a region.
    fn rating(&self) -> Option<Value> {
        const OF_REGIONS: [&str; 7] = ["start", "x", "points", "rle", "ranges", "sequence", "startOffset"];
        let field = |name| self.value.get(name);
        if OF_REGIONS.into_iter().any(|name| field(name).is_some()) {
            return None;
        }
        let path = |label: &Value| match label {
            Value::Array(steps) => steps.iter().map(token).collect::<Vec<_>>().join(" > "),
            _ => token(label).into_owned(),
        };
        match field("choices").or(field("taxonomy")).and_then(Value::as_array) {
            Some(labels) => Some(labels.iter().map(path).collect()),
            None => field("rating").or(field("number")).or(field("selected")).cloned(),
        }
    }
}

/// One annotator's answers about a task, or about one of its items.
struct Row<'a> {
    task: &'a Task,
    line: u32,
    item: Option<u64>,
    annotator: Value,
    answers: BTreeMap<String, Value>,
}

pub(super) fn is_task(record: &Record<'_>) -> bool {
    record.value().is_ok_and(|value| Task::deserialize(value).is_ok())
}

pub(super) fn parse(records: &[Record<'_>], options: &ReadOptions) -> Result<Part> {
    let mut tasks = Vec::new();
    for record in records {
        tasks.push(task(record, options)?);
    }
    let mut rows = Vec::new();
    let mut regions = BTreeSet::new();
    let mut cancelled = 0;
    let mut ground_truth = 0;
    for (task, record) in tasks.iter().zip(records) {
        for annotation in &task.annotations {
            let who = &annotation.completed_by;
            let mut annotator = who.get("id").or(who.get("email")).unwrap_or(who).clone();
            match (annotation.was_cancelled, annotation.ground_truth, options.ground_truth) {
                (true, ..) => {
                    cancelled += 1;
                    continue;
                }
                (_, true, None | Some(GroundTruth::Ignore)) => {
                    ground_truth += 1;
                    continue;
                }
                (_, true, Some(GroundTruth::Rater)) => annotator = "ground truth".into(),
                _ => {}
            }
            for (item, answers) in answers_by_item(annotation, &mut regions) {
                rows.push(Row { task, line: record.line, item, annotator: annotator.clone(), answers });
            }
        }
    }
    if ground_truth > 0 && options.ground_truth.is_none() {
        return Err(ask_about_ground_truth(ground_truth));
    }
    let mut part = Part::new(Format::LabelStudio, table(&rows)?);
    if cancelled > 0 {
        part.notes.push(Note::Cancelled { annotations: cancelled });
    }
    if ground_truth > 0 {
        part.notes.push(Note::GroundTruth { annotations: ground_truth });
    }
    if !regions.is_empty() {
        part.notes.push(Note::Regions { questions: regions.into_iter().collect() });
    }
    Ok(part)
}

fn task(record: &Record<'_>, options: &ReadOptions) -> Result<Task> {
    let invalid = |error| {
        Error::new(ErrorKind::Format, format!("this is not Label Studio's JSON export: {error}"))
            .on_line(record.line)
            .help("export the project as JSON, not JSON-MIN; predictions must be exported in full")
    };
    let mut task = Task::deserialize(record.value()?).map_err(invalid)?;
    if options.predictions == Some(true) {
        for mut prediction in std::mem::take(&mut task.predictions) {
            if let Some(fields) = prediction.as_object_mut() {
                let version = fields.get("model_version").map(token).filter(|version| !version.is_empty());
                let name = version.map_or("model".into(), String::from);
                fields.insert("model_version".into(), name.into());
            }
            task.annotations.push(Annotation::deserialize(prediction).map_err(invalid)?);
        }
    }
    Ok(task)
}

type Answers = BTreeMap<String, Value>;

fn answers_by_item(
    annotation: &Annotation,
    regions: &mut BTreeSet<String>,
) -> BTreeMap<Option<u64>, Answers> {
    let mut items: BTreeMap<Option<u64>, Answers> = BTreeMap::new();
    for response in &annotation.result {
        let Some(rating) = response.rating() else {
            regions.insert(response.from_name.clone());
            continue;
        };
        items.entry(response.item_index).or_default().insert(response.from_name.clone(), rating);
    }
    if items.is_empty() {
        items.insert(None, Answers::new());
    }
    items
}

fn table(rows: &[Row<'_>]) -> Result<crate::Table> {
    let has_items = rows.iter().any(|row| row.item.is_some());
    // A question takes several labels if any answer to it has other than one.
    let mut questions: BTreeMap<(bool, &str), bool> = BTreeMap::new();
    for row in rows {
        for (question, value) in &row.answers {
            let is_multiple = value.as_array().is_some_and(|labels| labels.len() != 1);
            *questions.entry((row.item.is_some(), question)).or_default() |= is_multiple;
        }
    }
    let mut table = KeyedRows::default();
    for row in rows {
        table.push(TASK, &row.task.id)?;
        table.push(ANNOTATOR, &row.annotator)?;
        if has_items {
            table.push(ITEM, &row.item.map_or("all".into(), Value::from))?;
        }
        for (&(of_item, question), &is_multiple) in &questions {
            if of_item == row.item.is_some() {
                // An export omits a question with nothing ticked, so that is an empty cell.
                let value = row.answers.get(question).unwrap_or(&Value::Null);
                table.push(question, if is_multiple { value } else { value.get(0).unwrap_or(value) })?;
            }
        }
        if row.task.data.is_object() {
            table.push(DATA, &row.task.data)?;
        }
        table.end_row(row.line)?;
    }
    Ok(crate::Table { shape: Shape::LabelStudio, ..table.table })
}

fn ask_about_ground_truth(annotations: u64) -> Error {
    let answers = [
        ("leave them out", GroundTruth::Ignore),
        ("each is its annotator's own answer", GroundTruth::Keep),
        ("they are a rater of their own", GroundTruth::Rater),
    ];
    let answer = |(meaning, rule)| {
        Answer::new(meaning, ReadOptions { ground_truth: Some(rule), ..ReadOptions::default() })
    };
    Error::ask(Doubt::GroundTruth { annotations }, answers.map(answer))
}
