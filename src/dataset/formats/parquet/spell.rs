//! The values of a column of strings, numbers or Booleans, as text.

use parquet::basic::{ConvertedType, LogicalType, Type};
use parquet::record::Field;
use parquet::schema::types::ColumnDescriptor;

use super::leaf::{Decoded, Values};

pub fn is_plain(column: &ColumnDescriptor) -> bool {
    use ConvertedType::*;
    let is_plain = match column.converted_type() {
        UTF8 | ENUM | JSON | DECIMAL | INT_8 | INT_16 | INT_32 | INT_64 | UINT_8 | UINT_16 | UINT_32 | UINT_64 => true,
        NONE if column.logical_type_ref().is_some() => column.logical_type_ref() == Some(&LogicalType::Float16),
        NONE => ![Type::INT96, Type::BYTE_ARRAY, Type::FIXED_LEN_BYTE_ARRAY].contains(&column.physical_type()),
        _ => false,
    };
    is_plain && column.max_rep_level() == 0
}

/// A text for each row of a column that [`is_plain`]. A null is empty.
pub fn texts(leaf: &Decoded) -> Vec<String> {
    let column = &leaf.column;
    let spell = |field: Field| if let Field::Str(text) = field { text } else { field.to_string() };
    let of_bytes = |bytes| Field::convert_byte_array(column, bytes).map_or(String::new(), spell);
    let text = |index: usize| match &leaf.values {
        Values::Boolean(values) => values[index].to_string(),
        Values::Int32(values) => spell(Field::convert_int32(column, values[index])),
        Values::Int64(values) => spell(Field::convert_int64(column, values[index])),
        Values::Int96(values) => values[index].to_string(),
        Values::Float(values) => format!("{:?}", values[index]),
        Values::Double(values) => format!("{:?}", values[index]),
        Values::Bytes(values) => of_bytes(values[index].clone()),
        Values::Fixed(values) => of_bytes(values[index].clone().into()),
    };
    let starts = leaf.row_starts();
    starts.windows(2).map(|row| if row[0].value < row[1].value { text(row[0].value) } else { String::new() }).collect()
}
