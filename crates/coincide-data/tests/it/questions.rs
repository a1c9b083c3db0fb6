//! What holds of every table: no name or order changes its ratings in silence, and every answer works.

use coincide_data::{Answer, Reader};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::writers::{Grid, delimited};
use super::*;

/// Names that a rater may have, most of which mean something else too.
const NAMES: [&str; 30] = [
    "Max",
    "Min",
    "Mean",
    "total",
    "id",
    "Nr",
    "No",
    "Key",
    "Day",
    "time",
    "comment",
    "gold",
    "label",
    "score",
    "student",
    "patient",
    "model",
    "coder",
    "expert",
    "SD",
    "n",
    "rater2",
    "Q1",
    "Ärztin",
    "评分员",
    "consensus",
    "item",
    "confidence",
    "Dr Note",
    "final",
];

#[derive(Debug, Clone, Copy)]
enum Values {
    Labels,
    Grades,
    Percent,
    Metres,
}

impl Values {
    /// Returns the rating of a unit whose truth is `truth`, by a rater whose luck is `luck`; both are below 100.
    fn rating(self, truth: u32, luck: u32) -> String {
        let category =
            |count: u32| (truth * count / 100 + if luck < 25 { 1 + luck % (count - 1) } else { 0 }) % count;
        match self {
            Self::Labels => ["neg", "neu", "pos"][category(3) as usize].into(),
            Self::Grades => (1 + (truth / 20 + u32::from(luck < 30)).min(4)).to_string(),
            Self::Percent => (truth / 2 + 10 + luck % 9).to_string(),
            Self::Metres => (f64::from(150 + truth / 2 + luck % 3) / 100.0).to_string(),
        }
    }
}

/// Ratings of 12 to 40 units by two to four raters.
fn any_panel() -> impl Strategy<Value = Grid> {
    let values = prop::sample::select(vec![Values::Labels, Values::Grades, Values::Percent, Values::Metres]);
    (values, 2..5usize).prop_flat_map(|(values, raters)| {
        let unit = (0..100u32, prop::collection::vec(0..100u32, raters));
        let rate = move |(truth, lucks): (u32, Vec<u32>)| {
            lucks.into_iter().map(|luck| values.rating(truth, luck)).collect()
        };
        prop::collection::vec(unit.prop_map(rate), 12..40)
    })
}

fn wide(panel: &Grid, id: Option<&str>, raters: &[&str]) -> Grid {
    let header = id.into_iter().chain(raters.iter().copied()).map(String::from).collect();
    let row = |(unit, ratings): (usize, &Vec<String>)| {
        id.map(|_| (unit + 1).to_string()).into_iter().chain(ratings.clone()).collect()
    };
    [header].into_iter().chain(panel.iter().enumerate().map(row)).collect()
}

fn long(panel: &Grid, header: [&str; 3], raters: &[&str]) -> Grid {
    let mut grid = vec![header.map(String::from).to_vec()];
    for (unit, ratings) in panel.iter().enumerate() {
        grid.extend(
            raters
                .iter()
                .zip(ratings)
                .map(|(rater, value)| vec![(unit + 1).to_string(), rater.to_string(), value.clone()]),
        );
    }
    grid
}

fn sorted(panel: &Grid) -> Grid {
    let mut units = panel.clone();
    for unit in &mut units {
        unit.sort();
    }
    units.sort();
    units
}

/// Lists every reading that the answers lead to, and fails if an answer does not work.
fn outcomes(reader: &mut Reader<'_>, options: &ReadOptions, depth: usize) -> Vec<Dataset> {
    let error = match reader.read(options) {
        Ok(dataset) => return vec![dataset],
        Err(error) => error,
    };
    let question = error.question().unwrap_or_else(|| panic!("{options:?} is a dead end: {error}"));
    assert!((1..=6).contains(&question.answers.len()) && error.to_string().lines().count() <= 25, "{error}");
    let follow = |answer: &Answer| outcomes(reader, &answer.options.clone().or(options.clone()), depth + 1);
    question.answers.iter().filter(|_| depth < 3).flat_map(follow).collect()
}

/// Checks that a table gives the panel's ratings, at once or by some answer.
fn check(grid: &Grid, panel: &Grid) -> Result<(), TestCaseError> {
    let text = delimited(grid, ",");
    let found =
        outcomes(&mut Reader::new([Source::reader("file", text.as_bytes())]), &ReadOptions::default(), 0);
    let is_right = |dataset: &Dataset| {
        dataset.variables.len() == 1 && tallies(&dataset.variables[0].ratings) == sorted(panel)
    };
    prop_assert!(
        found.iter().any(is_right),
        "{}\n{text}",
        read(&text, "").map_or_else(|error| error.to_string(), |dataset| notes(&dataset))
    );
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn renaming_raters_gives_the_same_ratings_or_a_question(
        panel in any_panel(),
        names in prop::sample::subsequence(NAMES.to_vec(), 4).prop_shuffle(),
        renamed in 1..5usize,
        id in prop::option::weighted(0.8, prop::sample::select(vec!["unit", "Fall", "编号"])),
        usual in prop::sample::select(vec![["ana", "ben", "cy", "dee"], ["coder1", "coder2", "coder3", "coder4"]]),
    ) {
        let raters = panel[0].len();
        let names: Vec<&str> = (0..raters).map(|rater| if raters - rater <= renamed { names[rater] } else { usual[rater] }).collect();
        check(&wide(&panel, id, &names), &panel)?;
        check(&long(&panel, ["unit", "rater", "value"], &names), &panel)?;
    }

    #[test]
    fn reordering_columns_and_rows_gives_the_same_ratings_or_a_question(
        panel in any_panel(),
        columns in Just((0..5usize).collect::<Vec<_>>()).prop_shuffle(),
        rows in Just((1..161usize).collect::<Vec<_>>()).prop_shuffle(),
        header in prop::sample::select(vec![["item", "coder", "label"], ["Fall", "Beurteiler", "Wert"]]),
    ) {
        let raters = &["ana", "ben", "cy", "dee"][..panel[0].len()];
        for grid in [wide(&panel, Some(header[0]), raters), long(&panel, header, raters)] {
            let moved = |row: &Vec<String>| columns.iter().filter_map(|&column| row.get(column).cloned()).collect();
            let rows = [0].iter().chain(&rows).filter_map(|&row| grid.get(row));
            check(&rows.map(moved).collect(), &panel)?;
        }
    }

    #[test]
    fn a_reading_stated_as_options_or_as_a_codebook_reads_the_same(
        panel in any_panel(),
        names in prop::sample::select(vec![
            ["ana", "ben", "gold", "cy"], ["tone_a", "tone_b", "pace_a", "pace_b"], ["X1", "X2", "Y1", "Y2"], ["Q 1", "Q, 2", "Q*", "Q:4"],
        ]),
        is_long: bool,
    ) {
        let names = &names[..panel[0].len()];
        let text = if is_long { long(&panel, ["Fall", "Person", "Wert"], names) } else { wide(&panel, Some("id"), names) };
        let text = delimited(&text, ";");
        let mut reader = Reader::new([Source::reader("file", text.as_bytes())]);
        let answers = match reader.read(&ReadOptions::default()) {
            Ok(_) => vec![ReadOptions::default()],
            Err(error) => error.question().unwrap().answers.iter().map(|answer| answer.options.clone()).collect(),
        };
        for given in answers {
            let Ok(first) = reader.read(&given) else { continue };
            let stated = reader.inspect(&given).unwrap().outcome.unwrap().options;
            let drafted = ReadOptions::from_codebook("draft", &reader.draft_codebook(&given).unwrap()).unwrap();
            for again in [stated, drafted] {
                prop_assert_eq!(contents(&reader.read(&again).unwrap()), contents(&first), "{:?}", again);
            }
        }
    }
}

fn contents(dataset: &Dataset) -> Vec<(String, usize, Grid)> {
    dataset
        .variables
        .iter()
        .map(|variable| (variable.name.clone(), variable.ratings.rater_count(), tallies(&variable.ratings)))
        .collect()
}
