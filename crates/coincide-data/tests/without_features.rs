//! A build that reads only delimited text. `.ci/run` makes one.
#![cfg(all(feature = "csv", not(any(feature = "gzip", feature = "parquet", feature = "workbook"))))]

use coincide_data::{Dataset, ReadOptions, Source};

#[test]
fn a_format_that_is_not_built_is_refused_with_its_feature() {
    let starts: [(&[u8], &str); 3] = [
        (b"\x1f\x8b\x08\0", "\"gzip\""),
        (b"PK\x03\x04\xff", "\"workbook\""),
        (b"PAR1\x15\xff", "\"parquet\""),
    ];
    for (bytes, feature) in starts {
        let error = Dataset::read([Source::reader("file", bytes)], &ReadOptions::default()).unwrap_err();
        assert!(error.to_string().contains(feature), "{error}");
    }
}
