//! What pandas, polars and Arrow record in a Parquet file: the index, and the order of categories.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use parquet::file::metadata::FileMetaData;
use polars_arrow_format::ipc::planus::ReadAsRoot;
use polars_arrow_format::ipc::{Field, MessageHeader, MessageRef};
use serde_json::Value;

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

    pub fn is_index(&self, name: &str) -> bool {
        let mut levels = self.pandas["index_columns"].as_array().into_iter().flatten();
        levels.any(|level| level == name) || name.starts_with("__index_level_")
    }

    /// Returns the categories of a polars `Enum`, in order.
    pub fn polars_categories(&self, name: &str) -> Option<Vec<String>> {
        let mut entries = self.field(name)?.custom_metadata.iter().flatten();
        let entry = entries
            .find(|entry| entry.key.as_deref().is_some_and(|key| key.starts_with("_PL_ENUM_VALUES")))?;
        polars_enum(entry.value.as_deref()?)
    }

    pub fn has_ordered_dictionary(&self, name: &str) -> bool {
        let dictionary = self.field(name).and_then(|field| field.dictionary.as_ref());
        dictionary.is_some_and(|dictionary| dictionary.is_ordered)
    }

    fn field(&self, name: &str) -> Option<&Field> {
        self.arrow.iter().find(|field| field.name.as_deref() == Some(name))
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
