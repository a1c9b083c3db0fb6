//! Bad and ambiguous input: the kind of fault, its line, and the remedy.

use coincide_data::ErrorKind::{self, *};

use super::writers::{self, grid, gzip};
use super::*;

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, settings: &str, kind: ErrorKind, line: Option<u32>, says: &str) {
    let error = read(bytes, settings).expect_err("it was read");
    assert_eq!(
        (error.kind(), error.place().line, error.place().file.as_deref()),
        (kind, line, Some("file")),
        "{error}"
    );
    assert!(error.to_string().contains(says), "{error}");
}

#[test]
fn bad_input_is_refused_with_its_place_and_remedy() {
    refused("item,coder,label\n1,a,x\n1,b,x\n\n1,a,y\n", "", Duplicate, Some(5), "first on line 2");
    refused(
        "item,part,coder,label\n1,p,a,x\n1,p,b,x\n1,q,a,y\n1,q,b,y\n",
        "value-col = 'label'",
        Duplicate,
        Some(4),
        r#"occasion-col = "part""#,
    );
    refused("item,coder,label\r\n1,a,x\r\n,b,x\r\n1,b,y\r\n", "", MissingId, Some(3), "column \"item\"");
    refused("id,a,b\n1,1,2\n2,7,2\n", "categories = [1, 2]", InvalidValue, Some(3), "categories");
    refused("id,a,b\n1,1,2\n2,inf,2\n", "", InvalidValue, Some(3), "finite");
    refused("id,a,b\n1,1,2\n2,3,two\n3,1,1\n", "", InvalidValue, Some(3), "invalid = ");
    refused("id,a,b\n1,1,2\n2,-1,2\n", "level = 'ratio'", InvalidValue, Some(3), r#"level = "interval""#);
    refused("id,a,b\n1,low,high\n2,low,low\n", "level = 'ordinal'", NeedsOrder, Some(2), "categories");
    refused("id,a,b\n1,1,2\n2,1\n3,1,1\n", "", Ragged, Some(3), "2 fields");
    refused("id,a,b\n1,x,x\n2,\"x,y\n3,y,y\n", "", UnclosedQuote, Some(3), "quote");
    refused("", "", Empty, None, "nothing");
    refused("id,a,b\n", "", Empty, None, "no rows");
    refused("id,a,b\n1,1,1\n", "rater-col = 'who'", NotFound, None, "the columns are");
    refused(b"$FL2@(#) IBM SPSS", "", Format, None, "SPSS");
    refused(b"<stata_dta><header>", "", Format, None, "Stata");
}

#[test]
fn two_readings_are_refused_with_the_options_for_each() {
    refused("id,x,y,z\n1,4,0,0\n2,1,3,0\n3,0,2,2\n", "", Ambiguous, None, r#"layout = "counts""#);
    refused("id,a,b\n1,1,2\n2,-99,2\n3,3,3\n", "", Ambiguous, Some(3), r#"missing = ["-99"]"#);
    refused("id,a,b\n1,x,NA\n2,,x\n3,y,y\n", "", Ambiguous, Some(2), "missing = []");
    refused("id,p,q\n1,A,a\n2,B,B\n3,A,B\n", "", Ambiguous, None, "case = ");
    refused("1,2,2\n2,2,3\n1,1,1\n", "", Ambiguous, Some(1), "header-rows = 0");
}

#[test]
fn what_unpacks_to_an_enormous_size_is_refused() {
    let rows = "1,1\n".repeat(1 << 18);
    refused([gzip(b"a,b\n"), gzip(rows.as_bytes()).repeat(200)].concat(), "", Limit, None, "limit");
    let cell = "<table:table-cell table:number-columns-repeated=\"16000\" office:value-type=\"float\" office:value=\"1\"/>";
    let repeated = writers::ods_of(&format!(
        "<table:table-row table:number-rows-repeated=\"1000000\">{cell}</table:table-row>"
    ));
    assert!(read(repeated, "").is_err());
    refused("a,b,n\n1,2,1e15\n2,2,1e15\n", "frequency-col = 'n'", Limit, None, "limit");
    assert!(read("[".repeat(100_000), "").is_err());
}

#[test]
fn a_row_without_end_is_refused() {
    refused(format!("a,b\n1,{}\n", "x".repeat(70 << 20)), "", Limit, Some(2), "bytes in one row");
}

#[test]
fn a_cut_or_damaged_file_never_panics_and_a_cut_binary_one_is_never_read() {
    let table = grid("item,coder,label\n1,a,x\n1,b,x\n2,a,y\n2,b,x\n");
    for (index, bytes) in writers::all(&table).into_iter().enumerate() {
        for cut in (0..bytes.len()).step_by(bytes.len() / 60 + 1) {
            assert!(read(&bytes[..cut], "").is_err() || index < 5, "format {index} cut at {cut}");
            let mut damaged = bytes.clone();
            damaged[cut] ^= 0x55;
            drop(read(damaged, ""));
        }
    }
}

#[test]
fn a_codebook_with_a_mistake_or_a_newer_version_is_refused() {
    for (text, says) in [
        ("version = 2", "upgrade"),
        ("levle = 'ordinal'", "levle"),
        ("[variables.a]\nlevel = 'rank'", "rank"),
        ("a = ", "book.toml:1"),
    ] {
        let error = ReadOptions::from_codebook("book.toml", text).unwrap_err();
        assert!(error.to_string().contains(says), "{error}");
    }
}
