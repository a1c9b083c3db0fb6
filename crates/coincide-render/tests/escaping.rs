//! Users' text stays text in every format.

use coincide_render::{Cell, Document, Estimate, Plot, Sheet, Terminal};

const HOSTILE: &str = "<script>&\"|*_[a](b)`\\input{x}$%#~^\u{1b}[31m\nnext";

fn document() -> Document {
    let mut document = Document::new(HOSTILE);
    document.heading(1, HOSTILE);
    document.paragraph(HOSTILE);
    document.list([HOSTILE.to_owned()]);
    document.table(&[HOSTILE, ">Number"], [[HOSTILE.to_owned(), "1".into()]]);
    let rows = vec![Estimate { label: HOSTILE.into(), value: 0.5, limits: Some((0.1, 0.9)) }];
    document.figure(Plot::Intervals { rows, bands: Vec::new() }, HOSTILE);
    document.figure(Plot::HeatMap { labels: vec![HOSTILE.into()], rows: vec![vec![1.0]] }, HOSTILE);
    document.figure(
        Plot::Shares { parts: vec![HOSTILE.into()], rows: vec![(HOSTILE.into(), vec![1.0])] },
        HOSTILE,
    );
    document
}

#[test]
fn no_format_lets_markup_or_control_characters_through() {
    let document = document();
    let html = document.to_html();
    let markdown = document.to_markdown();
    let latex = document.to_latex();
    for output in [&html, &markdown, &latex, &document.to_text(Terminal::default())] {
        assert!(!output.contains('\u{1b}') && !output.contains("31m\nnext"), "{output}");
    }
    assert!(!html.contains("<script") && html.contains("&lt;script&gt;"));
    assert!(
        !markdown.replace("\\<", "").contains("<script") && !markdown.replace("\\]", "").contains("](b)")
    );
    let columns = |line: &str| line.replace("\\\\", "").replace("\\|", "").matches('|').count();
    assert!(markdown.lines().filter(|line| line.starts_with('|')).all(|line| columns(line) == 3));
    assert!(!latex.contains("\\input") && !latex.contains("$%"));
}

#[test]
fn text_fits_any_width() {
    for width in [20, 33, 60, 100] {
        let text = document().to_text(Terminal { width, styled: false });
        assert!(text.lines().all(|line| line.chars().count() <= width), "{text}");
    }
}

#[test]
fn a_label_is_never_a_formula_and_a_number_keeps_its_digits() {
    let row = vec!["=1+1".into(), "-3".into(), "@a,b".into(), Cell::Number(0.1 + 0.2), Cell::Empty];
    let mut csv = Vec::new();
    Sheet::new(vec!["a", "b", "c", "d", "e"], [row].into_iter()).write_csv(&mut csv).unwrap();
    assert_eq!(String::from_utf8_lossy(&csv), "a,b,c,d,e\n'=1+1,-3,\"'@a,b\",0.30000000000000004,\n");
}
