//! A LaTeX article with booktabs tables.

use std::collections::BTreeSet;

use crate::{Block, Document, Table, escape_controls};

const PREAMBLE: &str = r"\documentclass[a4paper]{article}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\fi
\usepackage[margin=2cm]{geometry}
\usepackage{array,booktabs,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\emergencystretch}{3em}
";

/// About this many characters of a table fit on a line.
const LINE: usize = 92;
/// A word may break after this many characters, so that a long name or path stays on the page.
const WORD: usize = 16;

const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho varsigma sigma \
    tau upsilon phi chi psi omega";
const OTHER_SCRIPTS: &str = "% pdfLaTeX shows a character that it cannot set as its code point. For other scripts, use LuaLaTeX or\n\
    % XeLaTeX, and load a font that has them with fontspec.\n";

/// Returns the command for a character that pdfLaTeX has only in mathematics.
fn symbol(c: char) -> Option<&'static str> {
    match c {
        'α'..='ω' => GREEK.split(' ').nth(c as usize - 'α' as usize),
        '≤' => Some("leq"),
        '≥' => Some("geq"),
        '≠' => Some("neq"),
        '≈' => Some("approx"),
        '−' => Some("mathord{-}"),
        _ => None,
    }
}

impl Document {
    /// Renders the document as a LaTeX article whose tables can be copied into a paper. Plots are
    /// left out. Under pdfLaTeX, a character that it cannot set is shown as its code point.
    pub fn to_latex(&self) -> String {
        let mut parts = vec![format!(r"{{\LARGE {}\par}}", escape(&self.title))];
        for block in &self.blocks {
            parts.push(match block {
                Block::Heading(depth, text) => {
                    format!(r"\{}section*{{{}}}", if *depth > 1 { "sub" } else { "" }, escape(text))
                }
                Block::Lead(text) => format!(r"\textbf{{{}}}", escape(text)),
                Block::Paragraph(text) => escape(text),
                Block::List(items) => {
                    let items: String =
                        items.iter().map(|item| format!("\\item {}\n", escape(item))).collect();
                    format!("\\begin{{itemize}}\n{items}\\end{{itemize}}")
                }
                Block::Table(table) => long_table(table),
                Block::Figure(..) => continue,
            });
        }
        let body = parts.join("\n\n");
        let fallback = |c: char| {
            let code = format!("{:04X}", u32::from(c));
            let shown = symbol(c).map_or(format!("[U+{code}]"), |name| format!("\\ensuremath{{\\{name}}}"));
            format!(
                "\\ifPDFTeX\\ifcsname u8:\\detokenize{{{c}}}\\endcsname\\else\\DeclareUnicodeCharacter{{{code}}}{{{shown}}}\\fi\\fi\n"
            )
        };
        let fallbacks: String = body
            .chars()
            .filter(|c| !c.is_ascii())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(fallback)
            .collect();
        let advice = if body.is_ascii() { "" } else { OTHER_SCRIPTS };
        format!("{PREAMBLE}{advice}{fallbacks}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n")
    }
}

fn long_table(table: &Table) -> String {
    let length = |column: usize| {
        table
            .rows
            .iter()
            .chain([&table.header])
            .map(|row| row[column].chars().map(|c| if c.len_utf8() > 2 { 2 } else { 1 }).sum::<usize>() + 2)
            .max()
            .unwrap_or(0)
    };
    let lengths: Vec<usize> = (0..table.header.len()).map(length).collect();
    // If the table is too wide, its long columns of words share what the others leave.
    let too_wide = lengths.iter().sum::<usize>() > LINE;
    let is_heading = |column: usize| table.rows.iter().all(|row| 2 * row[column].len() < lengths[column]);
    let wraps = |column: &usize| {
        too_wide && (!table.numeric[*column] || is_heading(*column)) && lengths[*column] > 16
    };
    let (wrapped, fixed): (Vec<usize>, Vec<usize>) = (0..lengths.len()).partition(wraps);
    let total = |columns: &[usize]| columns.iter().map(|&column| lengths[column]).sum::<usize>() as f64;
    let spare = (0.95 - total(&fixed) / LINE as f64).max(0.15);
    let format = |column: usize| match (wraps(&column), table.numeric[column]) {
        (true, _) => format!(
            r">{{\raggedright\arraybackslash}}p{{{:.2}\linewidth}}",
            spare * lengths[column] as f64 / total(&wrapped)
        ),
        (false, numeric) => if numeric { "r" } else { "l" }.to_owned(),
    };
    let cell = |(text, &numeric): (&String, &bool)| {
        if numeric && text.contains(|c: char| c.is_ascii_digit()) {
            minus_signs(&escape(text))
        } else {
            escape(text)
        }
    };
    let row = |cells: &Vec<String>| {
        cells.iter().zip(&table.numeric).map(cell).collect::<Vec<_>>().join(" & ") + " \\\\\n"
    };
    format!(
        "{{\\small\\begin{{longtable}}{{{}}}\n\\toprule\n{}\\midrule\n\\endhead\n{}\\bottomrule\n\\end{{longtable}}}}",
        (0..lengths.len()).map(format).collect::<String>(),
        row(&table.header),
        table.rows.iter().map(row).collect::<String>(),
    )
}

fn minus_signs(number: &str) -> String {
    format!(" {number}").replace(" -", " $-$").trim_start().to_owned()
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut run = 0;
    for c in escape_controls(text).chars() {
        run = if c == ' ' { 0 } else { run + if c.len_utf8() > 2 { WORD / 2 } else { 1 } };
        if run > 2 * WORD || (run > WORD && !c.is_ascii_alphanumeric() && c != '-') {
            (escaped, run) = (escaped + r"\allowbreak{}", 0);
        }
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // After \\ or \item these would be read as arguments.
            '[' | ']' | '*' => escaped.extend(['{', c, '}']),
            '\\' => escaped += r"\textbackslash{}",
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            '"' => escaped += r"\textquotedbl{}",
            '`' => escaped += r"\textasciigrave{}",
            // Doubled, these would become dashes or quotation marks.
            '-' | ',' | '\'' if escaped.ends_with(c) => escaped.extend(['{', '}', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
