//! Files as spreadsheets, Windows and people save them read as the clean ones do.

use super::writers::{grid, gzip, records, xlsx};
use super::*;

const WIDE: &str = "item,Zoë,ben,cy\nu1,1.5,1.5,2\nu2,3,,3\nu3,4,5,4\nu4,2,2,1.5\nu5,5,4,5\n";
const LONG: &str = "item,coder,label\n1,ana,café\n1,ben,café\n2,ana,tea\n2,ben,café\n3,ana,tea\n3,ben,tea\n";

type Change = (&'static str, fn(&str) -> Vec<u8>);

fn each_line(text: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    text.lines().map(|line| change(line) + "\n").collect::<String>().into()
}

const OF_ANY_TEXT: [Change; 9] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("no final line end", |text| text.trim_end().into()),
    ("blank lines", |text| format!("\n{}\n", text.replace('\n', "\n\n")).into()),
    ("byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("UTF-16", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ("big-endian UTF-16", |text| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()
    }),
    ("decomposed accents", |text| text.replacen('é', "e\u{301}", 1).replace('ë', "e\u{308}").into()),
    ("gzip", |text| gzip(text.as_bytes())),
    ("gzip in two members", |text| [gzip(&text.as_bytes()[..20]), gzip(&text.as_bytes()[20..])].concat()),
];

const OF_CSV: [Change; 17] = [
    ("a Markdown table", |text| {
        let rule = text.lines().next().unwrap().split(',').map(|_| "---").collect::<Vec<_>>().join(",");
        each_line(&text.replacen('\n', &format!("\n{rule}\n"), 1), |line| {
            format!("| {} |", line.replace(',', " | "))
        })
    }),
    ("full-width characters", |text| {
        text.replacen("1.5", "１．５", 1).replacen("ana", "ａｎａ", 1).replacen("\n2", "\n２", 1).into()
    }),
    ("a final full stop", |text| text.replacen("tea", "Tea.", 1).replacen("ana", "ana.", 1).into()),
    ("bare CR", |text| text.replace('\n', "\r").into()),
    ("semicolons and decimal commas", |text| text.replace(',', ";").replace('.', ",").into()),
    ("tabs", |text| text.replace(',', "\t").into()),
    ("a sep line", |text| format!("sep=|\n{}", text.replace(',', "|")).into()),
    ("all quoted", |text| each_line(text, |line| format!("\"{}\"", line.replace(',', "\",\"")))),
    ("spaces after commas", |text| text.replace(',', ", ").into()),
    ("hard spaces", |text| text.replace(',', "\u{a0},").into()),
    ("empty last columns", |text| each_line(text, |line| format!("{line},,"))),
    ("an empty first column", |text| each_line(text, |line| format!(",{line}"))),
    ("a title", |text| format!("Coding round 2\n\n{text}").into()),
    ("empty rows", |text| format!("{text},,\n,,\n").into()),
    ("a repeated header", |text| {
        text.replacen("\nu3", "\nitem,Zoë,ben,cy\nu3", 1).replacen("\n3", "\nitem,coder,label\n3", 1).into()
    }),
    ("other spellings", |text| {
        text.replace(",3,,3", ",03,NA,3.0").replacen("tea", "Tea", 1).replacen("ben,tea", "BEN,tea", 1).into()
    }),
    ("row numbers", |text| {
        text.lines()
            .enumerate()
            .map(|(n, line)| if n == 0 { format!(",{line}\n") } else { format!("{},{line}\n", n - 1) })
            .collect::<String>()
            .into()
    }),
];

#[test]
fn delimited_text_reads_the_same() {
    for (clean, (kind, change)) in
        [WIDE, LONG].into_iter().flat_map(|clean| OF_ANY_TEXT.iter().chain(&OF_CSV).map(move |c| (clean, c)))
    {
        let dataset = read(change(clean), "").unwrap_or_else(|error| panic!("{kind}: {error}"));
        assert_eq!(cells(&dataset.into_ratings().unwrap()), cells_of(clean, ""), "{kind}");
    }
}

#[test]
fn json_lines_read_the_same() {
    let clean = records(&grid(LONG)).join("\n") + "\n";
    let others: [Change; 3] = [
        ("escapes", |text| text.replace('é', "\\u00e9").into()),
        ("ids as text here and there", |text| text.replacen("\"item\": 1", "\"item\": \"1\"", 1).into()),
        ("keys in another order", |text| {
            text.replacen("\"item\": 2, \"coder\": \"ben\"", "\"coder\": \"ben\", \"item\": 2", 1).into()
        }),
    ];
    for (kind, change) in OF_ANY_TEXT.iter().chain(&others) {
        assert_eq!(cells_of(change(&clean), ""), cells_of(LONG, ""), "{kind}");
    }
}

#[test]
fn workbooks_read_the_same() {
    let decorated = grid(&format!("Round 2\n\n{WIDE}\nMean,3.1,3.125,3.1\n"));
    for bytes in [xlsx(&grid(WIDE), 3, false), xlsx(&grid(WIDE), 0, true), xlsx(&decorated, 1, false)] {
        assert_eq!(cells_of(bytes, ""), cells_of(WIDE, ""));
    }
}

#[test]
fn another_encoding_is_named_and_then_read() {
    let bytes: Vec<u8> = LONG.chars().map(|letter| letter as u8).collect();
    assert!(read(&bytes, "").unwrap_err().to_string().contains("encoding = "));
    assert_eq!(cells_of(&bytes, "encoding = 'windows-1252'"), cells_of(LONG, ""));
}
