//! Parquet files.

use coincide_ratings::widen;
use parquet::basic::{ConvertedType, LogicalType};
use parquet::column::page::Page;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::{ColumnDescriptor, Type, TypePtr};
use rayon::prelude::*;
use serde_json::Value;

use super::foreign::guarded;
use super::frame_metadata::Metadata;
use super::{check_whole, damaged};
use crate::{Column, Result, Table};

type Reader = SerializedFileReader<bytes::Bytes>;

const BATCH_ROWS: usize = 8192;

fn parser<T>(call: impl FnOnce() -> std::result::Result<T, ParquetError>) -> Result<T> {
    guarded("Parquet", call)
}

pub(super) fn parse(bytes: Vec<u8>) -> Result<Table> {
    let reader = parser(|| Reader::new(bytes::Bytes::from(bytes)))?;
    let mut unpacked_bytes = 0_u64;
    for group in reader.metadata().row_groups() {
        unpacked_bytes = unpacked_bytes.saturating_add(group.total_byte_size().unsigned_abs());
    }
    check_whole(unpacked_bytes)?;

    let file = reader.metadata().file_metadata();
    let fields = file.schema().get_fields();
    let rows = file.num_rows().unsigned_abs() as usize;
    Table::check_size(rows, fields.len())?;

    let metadata = Metadata::of(file);
    let read_field = |index: usize| {
        let field = &fields[index];
        let mut columns = match plain_leaf(&reader, index) {
            Some(leaf) => vec![(field.name().to_owned(), by_batches(&reader, leaf, rows)?)],
            None => Table::columns_of(field.name(), by_rows(&reader, field, rows)?)?,
        };
        if columns.iter().any(|(_, column)| column.len() != rows) {
            return Err(damaged("Parquet", "rows are missing or extra"));
        }
        if let [(name, column)] = &mut columns[..] {
            if let Some(order) = metadata.polars_categories(name) {
                column.mark_order(order);
            } else if metadata.has_ordered_dictionary(name)
                && let Some(order) = dictionary(&reader, name)?
            {
                column.mark_order(order);
            }
            if metadata.is_index(name) {
                column.mark_index();
            }
        }
        Ok(columns)
    };
    let columns: Vec<_> = (0..fields.len()).into_par_iter().map(read_field).collect::<Result<_>>()?;
    Ok(Table::new(columns.into_iter().flatten()))
}

/// Returns the leaf column that is the whole of a top-level field, if it is a plain one.
fn plain_leaf(reader: &Reader, field: usize) -> Option<usize> {
    let schema = reader.metadata().file_metadata().schema_descr();
    let leaf = (0..schema.num_columns()).find(|&leaf| schema.get_column_root_idx(leaf) == field)?;
    (schema.get_column_root(leaf).is_primitive() && is_plain(&schema.column(leaf))).then_some(leaf)
}

/// Tells whether a column holds texts, signed integers or doubles, with no meaning laid over them.
fn is_plain(leaf: &ColumnDescriptor) -> bool {
    use ConvertedType::{INT_8, INT_16, INT_32, INT_64, NONE, UTF8};
    use parquet::basic::Type::{BYTE_ARRAY, DOUBLE, INT32, INT64};

    leaf.max_rep_level() == 0
        && match (leaf.physical_type(), leaf.converted_type()) {
            (BYTE_ARRAY, UTF8) | (INT32 | INT64, INT_8 | INT_16 | INT_32 | INT_64) => true,
            (INT32 | INT64 | DOUBLE, NONE) => {
                leaf.logical_type_ref().is_none_or(|logical| matches!(logical, LogicalType::Unknown))
            }
            _ => false,
        }
}

/// Reads a plain column. It stops soon after `rows`, however many a damaged file yields.
fn by_batches(reader: &Reader, leaf: usize, rows: usize) -> Result<Column> {
    let mut column = Column::default();
    let mut is_utf8 = true;
    for group in 0..reader.num_row_groups() {
        match parser(|| reader.get_row_group(group)?.get_column_reader(leaf))? {
            ColumnReader::Int32ColumnReader(source) => {
                append(source, &mut column, rows, |column, &x| column.push_number(x.into()))?
            }
            ColumnReader::Int64ColumnReader(source) => {
                append(source, &mut column, rows, |column, &x| column.push_integer(x.into()))?
            }
            ColumnReader::DoubleColumnReader(source) => {
                append(source, &mut column, rows, |column, &x| column.push_number(x))?
            }
            ColumnReader::ByteArrayColumnReader(source) => {
                append(source, &mut column, rows, |column, text| match str::from_utf8(text.data()) {
                    Ok(text) => column.push_text(text),
                    Err(_) => is_utf8 = false,
                })?
            }
            _ => {}
        }
    }
    if !is_utf8 {
        return Err(damaged("Parquet", "a text is not UTF-8"));
    }
    Ok(column)
}

fn append<T: DataType>(
    mut source: ColumnReaderImpl<T>,
    column: &mut Column,
    rows: usize,
    mut push: impl FnMut(&mut Column, &T::T),
) -> Result<()> {
    let mut levels = Vec::new();
    let mut values = Vec::new();
    loop {
        let wanted = BATCH_ROWS.min((rows + 1).saturating_sub(column.len()));
        let (count, ..) = parser(|| source.read_records(wanted, Some(&mut levels), None, &mut values))?;
        if count == 0 {
            return Ok(());
        }
        let mut present = values.iter();
        for row in 0..count {
            let is_null = levels.get(row) == Some(&0);
            let value = if is_null { None } else { present.next() };
            match value {
                Some(value) => push(column, value),
                None => column.push_text(""),
            }
        }
        levels.clear();
        values.clear();
    }
}

fn by_rows(reader: &Reader, field: &TypePtr, rows: usize) -> Result<Vec<Value>> {
    let root = reader.metadata().file_metadata().schema().name();
    let projection = parser(|| Type::group_type_builder(root).with_fields(vec![field.clone()]).build())?;
    let is_uuid = field.get_basic_info().logical_type_ref() == Some(&LogicalType::Uuid);
    let mut records = parser(|| reader.get_row_iter(Some(projection)))?.take(rows + 1);
    let mut values = Vec::new();
    while let Some(record) = parser(|| records.next().transpose())? {
        for (_, field) in record.get_column_iter() {
            values.push(match field {
                Field::Bytes(bytes) if is_uuid => uuid(bytes.data()).into(),
                _ => value_of(field)?,
            });
        }
    }
    Ok(values)
}

fn value_of(field: &Field) -> Result<Value> {
    let number =
        |number: f64| if number.is_nan() { Value::Null } else { crate::format_number(number).into() };
    // The library panics on a date or a decimal that it cannot write.
    let written = || parser(|| Ok(field.to_string()));
    Ok(match field {
        Field::Null => Value::Null,
        Field::Str(text) => text.as_str().into(),
        Field::Float16(narrow) => number(narrow.to_string().parse().unwrap_or(f64::NAN)),
        Field::Float(narrow) => number(widen(*narrow)),
        Field::Double(wide) => number(*wide),
        Field::Bytes(bytes) => {
            bytes.as_utf8().map_or_else(|_| hexadecimal(bytes.data()), str::to_owned).into()
        }
        Field::Decimal(_) => {
            // As other formats write it, so that ids match theirs.
            let text = written()?;
            if text.contains('.') {
                text.trim_end_matches('0').trim_end_matches('.').into()
            } else {
                text.into()
            }
        }
        Field::Group(record) => {
            let mut object = serde_json::Map::new();
            for (name, field) in record.get_column_iter() {
                object.insert(name.clone(), value_of(field)?);
            }
            object.into()
        }
        Field::ListInternal(list) => list.elements().iter().map(value_of).collect::<Result<_>>()?,
        Field::MapInternal(map) => {
            let mut object = serde_json::Map::new();
            for (key, field) in map.entries() {
                let name = crate::table::nested::token(&value_of(key)?).into_owned();
                object.insert(name, value_of(field)?);
            }
            object.into()
        }
        _ => written()?.into(),
    })
}

/// Reads the texts of a column's dictionary page, which Arrow writes in the categories' order.
fn dictionary(reader: &Reader, name: &str) -> Result<Option<Vec<String>>> {
    let leaves = reader.metadata().file_metadata().schema_descr().columns();
    let is_text = |leaf: &ColumnDescriptor| leaf.physical_type() == parquet::basic::Type::BYTE_ARRAY;
    let Some(leaf) = leaves.iter().position(|leaf| leaf.path().string() == name && is_text(leaf)) else {
        return Ok(None);
    };
    if reader.num_row_groups() == 0 {
        return Ok(None);
    }
    match parser(|| reader.get_row_group(0)?.get_column_page_reader(leaf)?.get_next_page())? {
        Some(Page::DictionaryPage { buf, .. }) => Ok(length_prefixed_texts(&buf)),
        _ => Ok(None),
    }
}

fn length_prefixed_texts(mut rest: &[u8]) -> Option<Vec<String>> {
    let mut texts = Vec::new();
    while let Some((length, after)) = rest.split_first_chunk() {
        let (text, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        texts.push(str::from_utf8(text).ok()?.to_owned());
        rest = after;
    }
    Some(texts)
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn uuid(bytes: &[u8]) -> String {
    let groups =
        [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hexadecimal(bytes.get(group).unwrap_or_default()));
    groups.join("-")
}
