//! What pandas, polars and Arrow record in a Parquet file: the index, and the order of categories.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use parquet::column::page::Page;
use parquet::file::metadata::FileMetaData;
use parquet::file::reader::FileReader;
use polars_arrow_format::ipc::planus::ReadAsRoot;
use polars_arrow_format::ipc::{Field, MessageHeader, MessageRef};
use serde_json::Value;

use super::parquet::Reader;
use crate::Column;

pub(super) struct Metadata {
    pandas: Value,
    arrow: Vec<Field>,
}

impl Metadata {
    pub fn of(file: &FileMetaData) -> Self {
        let entry =
            |key: &str| file.key_value_metadata()?.iter().find(|entry| entry.key == key)?.value.as_deref();
        Self {
            pandas: entry("pandas").and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default(),
            arrow: entry("ARROW:schema").and_then(arrow_fields).unwrap_or_default(),
        }
    }

    pub fn declare(&self, name: &str, column: &mut Column, reader: &Reader) {
        if let Some(order) = self.order(name, reader) {
            column.mark_order(order);
        }
        if self.pandas["index_columns"]
            .as_array()
            .is_some_and(|index| index.iter().any(|level| level == name))
        {
            column.mark_index();
        }
        if name.starts_with("__index_level_") {
            column.mark_index();
        }
    }

    fn order(&self, name: &str, reader: &Reader) -> Option<Vec<String>> {
        let field = self.arrow.iter().find(|field| field.name.as_deref() == Some(name))?;
        let mut own = field.custom_metadata.iter().flatten();
        match own.find(|entry| entry.key.as_deref().is_some_and(|key| key.starts_with("_PL_ENUM_VALUES"))) {
            Some(entry) => polars_enum(entry.value.as_deref()?),
            None if field.dictionary.as_ref()?.is_ordered => dictionary(reader, name),
            None => None,
        }
    }
}

/// Reads an Arrow message: a marker and a length of four bytes each, and then a schema.
fn arrow_fields(encoded: &str) -> Option<Vec<Field>> {
    let bytes = STANDARD.decode(encoded).ok()?;
    let header = MessageRef::read_as_root(bytes.get(8..)?).ok()?.header().ok()??;
    match header.try_into().ok()? {
        MessageHeader::Schema(schema) => schema.fields,
        _ => None,
    }
}

/// Reads categories that are each a length in bytes, a semicolon and a text.
fn polars_enum(mut rest: &str) -> Option<Vec<String>> {
    let mut categories = Vec::new();
    while let Some((length, after)) = rest.split_once(';') {
        let (category, after) = after.split_at_checked(length.parse().ok()?)?;
        categories.push(category.to_owned());
        rest = after;
    }
    Some(categories)
}

/// Reads the texts of a column's dictionary page, which Arrow writes in the categories' order.
fn dictionary(reader: &Reader, name: &str) -> Option<Vec<String>> {
    let leaves = reader.metadata().file_metadata().schema_descr().columns();
    let is_text = |leaf: &&parquet::schema::types::ColumnDescPtr| {
        leaf.physical_type() == parquet::basic::Type::BYTE_ARRAY
    };
    let leaf = leaves.iter().position(|leaf| leaf.path().string() == name && is_text(&leaf))?;
    let page = reader.get_row_group(0).ok()?.get_column_page_reader(leaf).ok()?.get_next_page().ok()??;
    let Page::DictionaryPage { buf, .. } = page else { return None };
    let mut rest = &buf[..];
    let mut categories = Vec::new();
    while let Some((length, after)) = rest.split_first_chunk() {
        let (category, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        categories.push(str::from_utf8(category).ok()?.to_owned());
        rest = after;
    }
    Some(categories)
}
