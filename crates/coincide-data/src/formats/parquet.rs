//! Parquet files.

use coincide_ratings::widen;
use parquet::basic::{ConvertedType, LogicalType};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::{ColumnDescriptor, Type};
use rayon::prelude::*;

use serde_json::Value;

use super::{check_whole, damaged, frame_metadata, guarded};
use crate::{Column, Result, Table};

pub(super) type Reader = SerializedFileReader<bytes::Bytes>;
type Read<T> = std::result::Result<T, ParquetError>;

const BATCH_ROWS: usize = 8192;

pub(super) fn parse(bytes: Vec<u8>) -> Result<Table> {
    guarded("Parquet", || {
        let failed = |error| damaged("Parquet", error);
        let reader = SerializedFileReader::new(bytes::Bytes::from(bytes)).map_err(failed)?;
        let (groups, file) = (reader.metadata().row_groups(), reader.metadata().file_metadata());
        check_whole(
            groups.iter().fold(0, |sum, group| sum.saturating_add(group.total_byte_size().unsigned_abs())),
        )?;
        let (fields, rows) = (file.schema().get_fields(), file.num_rows().unsigned_abs() as usize);
        Table::check_size(rows, fields.len())?;
        let metadata = frame_metadata::Metadata::of(file);
        let column = |field: &std::sync::Arc<Type>| {
            let leaf = file
                .schema_descr()
                .columns()
                .iter()
                .position(|leaf| std::ptr::eq(leaf.self_type(), &**field) && is_plain(leaf));
            let mut columns = match leaf {
                Some(leaf) => {
                    vec![(field.name().to_owned(), by_batches(&reader, leaf, rows).map_err(failed)?)]
                }
                None => Table::columns_of(field.name(), by_rows(&reader, field, rows).map_err(failed)?)?,
            };
            if columns.iter().any(|(_, column)| column.len() != rows) {
                return Err(damaged("Parquet", "rows are missing or extra"));
            }
            if let [(name, column)] = &mut columns[..] {
                metadata.declare(name, column, &reader);
            }
            Ok(columns)
        };
        let columns: Vec<Vec<(String, Column)>> = fields.par_iter().map(column).collect::<Result<_>>()?;
        Ok(Table::new(columns.into_iter().flatten()))
    })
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
fn by_batches(reader: &Reader, leaf: usize, rows: usize) -> Read<Column> {
    fn add<T: DataType>(
        mut source: ColumnReaderImpl<T>,
        column: &mut Column,
        rows: usize,
        push: impl Fn(&mut Column, &T::T),
    ) -> Read<()> {
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        while let (count @ 1.., _, _) = source.read_records(
            BATCH_ROWS.min((rows + 1).saturating_sub(column.len())),
            Some(&mut levels),
            None,
            &mut values,
        )? {
            let mut present = values.iter();
            for row in 0..count {
                match (levels.get(row) != Some(&0)).then(|| present.next()).flatten() {
                    Some(value) => push(column, value),
                    None => column.push_text(""),
                }
            }
            levels.clear();
            values.clear();
        }
        Ok(())
    }
    let mut column = Column::default();
    let invalid = std::cell::Cell::new(false);
    for group in 0..reader.num_row_groups() {
        match reader.get_row_group(group)?.get_column_reader(leaf)? {
            ColumnReader::Int32ColumnReader(source) => {
                add(source, &mut column, rows, |column, &x| column.push_number(x.into()))
            }
            ColumnReader::Int64ColumnReader(source) => {
                add(source, &mut column, rows, |column, &x| column.push_integer(x.into()))
            }
            ColumnReader::DoubleColumnReader(source) => {
                add(source, &mut column, rows, |column, &x| column.push_number(x))
            }
            ColumnReader::ByteArrayColumnReader(source) => add(source, &mut column, rows, |column, text| {
                text.as_utf8().map_or_else(|_| invalid.set(true), |text| column.push_text(text))
            }),
            _ => Ok(()),
        }?;
    }
    if invalid.get() { Err(ParquetError::General("a text is not UTF-8".into())) } else { Ok(column) }
}

fn by_rows(reader: &Reader, field: &std::sync::Arc<Type>, rows: usize) -> Read<Vec<Value>> {
    let root = reader.metadata().file_metadata().schema().name();
    let projection = Type::group_type_builder(root).with_fields(vec![field.clone()]).build()?;
    let is_uuid = field.get_basic_info().logical_type_ref() == Some(&LogicalType::Uuid);
    let mut values = Vec::new();
    for row in reader.get_row_iter(Some(projection))?.take(rows + 1) {
        values.extend(row?.get_column_iter().map(|(_, field)| match field {
            Field::Bytes(bytes) if is_uuid => uuid(bytes.data()).into(),
            _ => value_of(field),
        }));
    }
    Ok(values)
}

fn value_of(field: &Field) -> Value {
    let number =
        |number: f64| if number.is_nan() { Value::Null } else { crate::format_number(number).into() };
    match field {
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
            let text = field.to_string();
            if text.contains('.') {
                text.trim_end_matches('0').trim_end_matches('.').into()
            } else {
                text.into()
            }
        }
        Field::Group(record) => {
            record.get_column_iter().map(|(name, field)| (name.clone(), value_of(field))).collect()
        }
        Field::ListInternal(list) => list.elements().iter().map(value_of).collect(),
        Field::MapInternal(map) => {
            let key = |key: &Field| crate::table::nested::token(&value_of(key)).into_owned();
            map.entries().iter().map(|(name, field)| (key(name), value_of(field))).collect()
        }
        _ => field.to_string().into(),
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn uuid(bytes: &[u8]) -> String {
    let groups =
        [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hexadecimal(bytes.get(group).unwrap_or_default()));
    groups.join("-")
}
