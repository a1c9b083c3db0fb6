//! What an xlsx file says about a sheet besides its cells, which the parser of cells does not tell.

use std::io::{BufReader, Cursor};
use std::ops::RangeInclusive;

use foldhash::HashMap;
use quick_xml::events::Event;

type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;
type Attributes = HashMap<String, String>;

#[derive(Default)]
pub(super) struct Metadata {
    /// The hidden columns, counted from 1.
    pub hidden: Vec<RangeInclusive<usize>>,
    /// Whether the workbook asks for its formulas to be calculated when it is opened.
    pub awaits_calculation: bool,
}

pub(super) fn read(bytes: &[u8], sheet: &str) -> Option<Metadata> {
    let archive = &mut Archive::new(Cursor::new(bytes)).ok()?;
    let is_set = |element: &Attributes, name: &str| {
        element.get(name).is_some_and(|flag| flag == "1" || flag == "true")
    };
    let find = |elements: Vec<Attributes>, name: &str, value: &str| {
        elements.into_iter().find(|element| element.get(name).is_some_and(|own| own == value))
    };
    let id = find(elements(archive, "xl/workbook.xml", "sheet")?, "name", sheet)?.remove("id")?;
    let target = find(elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")?, "Id", &id)?
        .remove("Target")?;
    let path = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), String::from);
    let range =
        |column: &Attributes| Some(column.get("min")?.parse().ok()?..=column.get("max")?.parse().ok()?);
    let columns = elements(archive, &path, "col")?;
    let calculation = elements(archive, "xl/workbook.xml", "calcPr")?;
    Some(Metadata {
        hidden: columns.iter().filter(|column| is_set(column, "hidden")).filter_map(range).collect(),
        awaits_calculation: calculation.iter().any(|element| is_set(element, "fullCalcOnLoad")),
    })
}

/// Returns the attributes of each element of one name in a part. It stops before a sheet's cells.
fn elements(archive: &mut Archive<'_>, part: &str, name: &str) -> Option<Vec<Attributes>> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name(part).ok()?));
    let mut buffer = Vec::new();
    let mut found = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Eof => return Some(found),
            Event::Start(element) if element.local_name().as_ref() == "sheetData" => return Some(found),
            Event::Start(element) | Event::Empty(element) if element.local_name().as_ref() == name => {
                let pair = |attribute: quick_xml::events::attributes::Attribute<'_>| {
                    let value = quick_xml::escape::unescape(&attribute.value).ok()?;
                    Some((attribute.key.local_name().as_ref().to_owned(), value.into_owned()))
                };
                found.push(element.attributes().flatten().filter_map(pair).collect());
            }
            _ => {}
        }
        buffer.clear();
    }
}
