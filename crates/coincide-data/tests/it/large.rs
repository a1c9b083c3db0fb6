//! Tables large enough for every shortcut, against the same ratings as records.

use coincide_data::{Column, Table};

use super::*;

const UNITS: usize = 26_000;
const RATERS: [&str; 3] = ["ana", "ben", "chloe"];

/// Nearly all differ, and one in eleven is a gap.
fn score(unit: usize, rater: usize) -> Option<f64> {
    let score = 50.0 + 20.0 * (unit as f64).powf(1.5).sin() + ((unit * (rater + 2)) as f64).powf(1.3).cos();
    (!(unit + 4 * rater).is_multiple_of(11)).then(|| (score * 1e4).round() / 1e4)
}

fn id(unit: usize) -> String {
    format!("a rather long id {}", unit * 7919 % UNITS)
}

fn wanted(id: impl Fn(usize) -> String) -> BTreeSet<String> {
    let record = |index: usize| (id(index / 3), RATERS[index % 3], score(index / 3, index % 3));
    cells(&Ratings::from_records((0..3 * UNITS).map(record)).unwrap())
}

fn wide(delimiter: &str, write: impl Fn(usize, Option<f64>) -> String) -> String {
    let mut text = format!("unit{delimiter}{}\n", RATERS.join(delimiter));
    for unit in 0..UNITS {
        let cells = [0, 1, 2].map(|rater| write(unit, score(unit, rater)));
        text += &format!("{}{delimiter}{}\n", id(unit), cells.join(delimiter));
    }
    text
}

fn plain(score: Option<f64>) -> String {
    score.map(|score| score.to_string()).unwrap_or_default()
}

/// Each unit's rows lie far apart.
fn long(id: impl Fn(usize) -> String) -> String {
    let row = |index: usize| {
        let (rater, unit) = ((index / UNITS + index) % 3, index % UNITS);
        format!("\"{}\",\"{}\",{}\r\n", id(unit), RATERS[rater], plain(score(unit, rater)))
    };
    "unit,rater,score\r\n".to_owned() + &(0..3 * UNITS).map(row).collect::<String>()
}

#[test]
fn many_scores_read_alike_however_they_are_written() {
    let wanted = wanted(id);
    let padded = wide("\t", |_, score| score.map_or("NA".into(), |score| format!("{score:.6}")));
    assert!(notes(&read(&padded, "").unwrap()).contains("7,091"), "each NA is counted");
    let texts = [
        wide(",", |_, score| plain(score)),
        wide(";", |_, score| plain(score).replace('.', ",")),
        wide(",", |_, score| score.map(|score| format!("{score:e}")).unwrap_or_default()),
        padded,
        long(id),
    ];
    for text in texts {
        assert!(cells_of(&text, "") == wanted, "{}", &text[..100]);
    }
    let coded = wide(",", |_, score| plain(score.or(Some(-99.0))));
    assert!(cells_of(coded, "missing = ['-99']") == wanted);
}

#[test]
fn one_odd_cell_among_many_scores_is_still_refused() {
    for (odd, says) in
        [("1,234", "1,234"), ("4O.2", "is not a number"), ("-99", "-99"), ("9999", "9999"), ("inf", "finite")]
    {
        let text = wide("\t", |unit, score| if unit == UNITS / 2 { odd.into() } else { plain(score) });
        let error = read(text, "").unwrap_err().to_string();
        assert!(error.contains(says), "{error}");
    }
    let negative =
        wide(",", |unit, score| plain(score.map(|score| if unit == 20_000 { -score } else { score })));
    assert!(read(negative, "level = 'ratio'").unwrap_err().to_string().contains("negative"));
}

#[test]
fn a_repeat_among_many_ids_is_found() {
    let serial = |unit: usize| unit.to_string();
    assert!(cells_of(long(serial), "") == wanted(serial));
    let repeated = long(id) + &format!("{},ana,50\r\n", id(UNITS - 2));
    let settings = "unit-col = ['unit']; rater-col = 'rater'; value-col = ['score']";
    assert!(read(repeated, settings).unwrap_err().to_string().contains(&id(UNITS - 2)));
}

#[test]
fn ids_given_as_numbers_and_as_text_are_the_same_units() {
    let mut units = Column::default();
    let mut raters = Column::default();
    let mut scores = Column::default();
    for (rater, name) in RATERS.into_iter().enumerate() {
        raters.push_texts(UNITS, |_| name).unwrap();
        for unit in 0..UNITS {
            if rater == 1 {
                units.push_text(&unit.to_string());
            } else {
                units.push_integer(unit as i128);
            }
            scores.push_number(score(unit, rater).unwrap_or(f64::NAN));
        }
    }
    let table = Table::new([("unit".into(), units), ("rater".into(), raters), ("score".into(), scores)]);
    let ratings = Dataset::from_table(table, &ReadOptions::default()).unwrap().into_ratings().unwrap();
    assert!(cells(&ratings) == wanted(|unit| unit.to_string()));
}

#[test]
fn raters_who_share_labels_need_not_share_whole_sets() {
    let set = |unit: usize, rater: usize| {
        format!("t{};t{};t{}", unit % 37, unit % 41 + 40, (unit * 7 + rater * 29) % 97 + 90)
    };
    let row = |unit| format!("{unit},{},{},{}\n", set(unit, 0), set(unit, 1), set(unit, 2));
    let text = "unit,ana,ben,chloe\n".to_owned() + &(0..900).map(row).collect::<String>();
    let ratings = read(text, "separator = ';'\n").unwrap().into_ratings().unwrap();
    assert_eq!((ratings.unit_count(), ratings.rater_count()), (900, 3));
}
