//! One data set gives the same ratings in every layout and format.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::writers::{self, Grid};
use super::*;

const RATERS: [&str; 4] = ["ana", "ben", "cy", "dee"];

/// Units whose first rating is there, as labels or as numbers.
fn any_units() -> impl Strategy<Value = Grid> {
    let units = |(raters, labels): (usize, Vec<&'static str>)| {
        let cell = prop::option::weighted(0.8, prop::sample::select(labels.clone()))
            .prop_map(|cell| cell.unwrap_or_default().to_owned());
        let unit = (prop::sample::select(labels), prop::collection::vec(cell, raters - 1));
        prop::collection::vec(
            unit.prop_map(|(first, others)| [vec![first.to_owned()], others].concat()),
            3..12,
        )
    };
    (2..5usize, prop::sample::select(vec![vec!["yes", "no", "möglich"], vec!["1", "2", "10"]]))
        .prop_flat_map(units)
}

fn row(first: impl ToString, rest: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    [first.to_string()].into_iter().chain(rest.into_iter().map(|cell| cell.to_string())).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_layout_and_format_gives_the_same_ratings(units in any_units()) {
        let raters = &RATERS[..units[0].len()];
        let id = |unit: usize| format!("u{unit}");
        let all = || (0..units.len()).flat_map(|unit| (0..raters.len()).map(move |rater| (unit, rater)));
        let rated = || all().filter(|&(unit, rater)| !units[unit][rater].is_empty());
        let wanted: BTreeSet<String> = rated().map(|(u, r)| format!("{} {} {}", id(u), raters[r], units[u][r])).collect();

        let body: Grid = units.iter().enumerate().map(|(unit, cells)| row(id(unit), cells)).collect();
        let wide: Grid = [vec![row("item", raters)], body.clone()].concat();
        let long: Grid = [row("item", ["coder", "label"])].into_iter().chain(all().rev().map(|(u, r)| row(id(u), [raters[r], &units[u][r]]))).collect();
        let turned: Grid = (0..=raters.len()).map(|column| wide.iter().map(|row| row[column].replace("item", "coder")).collect()).collect();
        for (grid, settings) in [(&wide, "layout = 'wide'; unit-col = 'item'"), (&long, ""), (&turned, "layout = 'raters-in-rows'")] {
            writers::all(grid).iter().for_each(|bytes| assert_eq!(cells_of(bytes, settings), wanted));
        }
        let two_headers = [vec![row("", vec!["tone"; raters.len()])], wide.clone()].concat();
        prop_assert_eq!(&cells_of(writers::xlsx(&two_headers, 0, false), "header-rows = 2"), &wanted);

        let of_rater = |r: usize| [row("item", ["label"])].into_iter().chain(body.iter().rev().map(|unit| row(&unit[0], [&unit[r + 1]]))).collect();
        let files: Vec<String> = (0..raters.len()).map(|rater| writers::delimited(&of_rater(rater), ",")).collect();
        let sources = files.iter().zip(raters).map(|(text, name)| Source::reader(format!("{name}.csv"), text.as_bytes()));
        prop_assert_eq!(&cells(&Dataset::read(sources, &options("value-col = 'label'")).unwrap().into_ratings().unwrap()), &wanted);
        let batches = [&long[..4], &[&long[..1], &long[4..]].concat()].map(|part| writers::delimited(&part.to_vec(), ","));
        let sources = batches.iter().zip(RATERS).map(|(text, name)| Source::reader(name, text.as_bytes()));
        prop_assert_eq!(&cells(&Dataset::read(sources, &options("")).unwrap().into_ratings().unwrap()), &wanted);

        let annotation = |(u, r): (usize, usize)| {
            format!(r#"{{"completed_by": "{}", "result": [{{"from_name": "q", "value": {{"choices": ["{}"]}}}}]}}"#, raters[r], units[u][r])
        };
        let task = |unit| format!(r#"{{"id": "{}", "annotations": [{}]}}"#, id(unit), rated().filter(|c| c.0 == unit).map(annotation).collect::<Vec<_>>().join(","));
        prop_assert_eq!(&cells_of(format!("[{}]", (0..units.len()).map(task).collect::<Vec<_>>().join(",")), ""), &wanted);

        let unnamed = |grid: &Grid, settings| tallies(&read(writers::delimited(grid, ","), settings).unwrap().into_ratings().unwrap());
        let labels: BTreeSet<&String> = units.iter().flatten().filter(|cell| !cell.is_empty()).collect();
        let count = |(unit, cells): (usize, &Vec<String>)| row(id(unit), labels.iter().map(|label| cells.iter().filter(|cell| cell == label).count()));
        let counts: Grid = [row("item", &labels)].into_iter().chain(units.iter().enumerate().map(count)).collect();
        let wanted = unnamed(&long, "");
        prop_assert_eq!(&unnamed(&counts, "layout = 'counts'"), &wanted);
        prop_assert_eq!(&unnamed(&body, "header-rows = 0; layout = 'wide'; unit-col = 1"), &wanted);
    }
}

#[test]
fn frequencies_and_a_cross_table_stand_for_their_units() {
    let of = |text, settings| tallies(&read(text, settings).unwrap().into_ratings().unwrap());
    let wanted = of("ana,ben\nno,no\nyes,no\nyes,yes\nyes,yes\n", "header-rows = 1");
    assert_eq!(
        of("ana,ben,n\nno,no,1\nyes,no,1\nyes,yes,2\nno,yes,0\n", "frequency-col = 'n'; header-rows = 1"),
        wanted
    );
    assert_eq!(of(",no,yes\nyes,1,2\nno,1,0\n", "layout = 'table'"), wanted);
    assert_eq!(of("no,yes,n\n2,0,1\n1,1,1\n0,2,2\n", "layout = 'counts'; frequency-col = 'n'"), wanted);
}

#[test]
fn a_large_file_is_read_whole_wherever_its_quotes_fall() {
    let note = |row: usize| if row.is_multiple_of(7) { "\"a, \"\"b\"\"\nc\r\nd\"" } else { "plain" };
    let line =
        |row: usize| format!("item-{},w{},{},{}\r\n", row * 7919 % 40_000, row / 40_000, row % 5, note(row));
    let text: String =
        ["item,coder,label,note\r\n".into()].into_iter().chain((0..120_000).map(line)).collect();
    let wanted = (0..120_000)
        .map(|row| format!("item-{} w{} {}", row * 7919 % 40_000, row / 40_000, row % 5))
        .collect();
    assert_eq!(cells_of(&text, ""), wanted);
    let error = read(text.clone() + "item-0,w0,1,x\r\n", "").unwrap_err();
    assert_eq!(error.place().line, Some(text.matches('\n').count() as u32 + 1));
}

#[test]
fn a_drafted_codebook_reads_the_same_again() {
    let text = "item,coder,topic,tone\n1,a,x y,1\n1,b,\"q\"\"z\",-9\n2,a,x y,2\n2,b,x y,3\n";
    let given = options("missing = [-9]");
    let first = Dataset::read([Source::reader("file", text.as_bytes())], &given).unwrap();
    let second = read(
        text,
        &coincide_data::Reader::new([Source::reader("file", text.as_bytes())])
            .draft_codebook(&given)
            .unwrap(),
    )
    .unwrap();
    let all = |dataset: &Dataset| {
        dataset
            .variables
            .iter()
            .map(|variable| (variable.name.clone(), cells(&variable.ratings)))
            .collect::<Vec<_>>()
    };
    assert_eq!((all(&first), first.variables.len()), (all(&second), 2));
}

/// The fast paths for large input must give what the general ones give for its parts.
#[test]
fn each_form_of_id_and_of_quoting_is_read_at_size() {
    type Id = fn(usize) -> String;
    let forms: [Id; 6] = [
        |unit| format!("u{unit}"),
        |unit| format!("item-{unit:06}"),
        |unit| if unit % 5000 == 4999 { format!("u0{}", unit - 1) } else { format!("u{unit}") },
        |unit| format!("{:x}, \"{unit}\" of a long name", unit * 2_654_435_761),
        |unit| format!("1.{unit}"),
        |unit| (unit * 1_000_003).to_string(),
    ];
    let orders: [fn(usize) -> (usize, usize); 3] = [
        |row| (row * 7919 % 20_000, row / 20_000),
        |row| (row / 3, row % 3),
        |row| (row % 20_000, row / 20_000),
    ];
    for (id, (place, end)) in forms
        .into_iter()
        .flat_map(|id| orders.into_iter().zip(["\n", "\r\n", "\n"]).map(move |order| (id, order)))
    {
        let field = |text: String| {
            if text.contains(',') || end.len() > 1 {
                format!("\"{}\"", text.replace('"', "\"\""))
            } else {
                text
            }
        };
        let rows = || (0..60_000).map(|row| (id(place(row).0), place(row).1, row % 11));
        let lines: String = rows()
            .map(|(unit, rater, value)| format!("{},w{rater},{}{end}", field(unit), field(value.to_string())))
            .collect();
        let ratings = read(format!("item,coder,label{end}{lines}"), "").unwrap().into_ratings().unwrap();
        assert_eq!(ratings.unit_count(), 20_000);
        assert!(
            cells(&ratings)
                == rows().map(|(unit, rater, value)| format!("{unit} w{rater} {value}")).collect()
        );
    }
}

#[test]
fn arrays_and_wide_files_give_the_ratings_of_their_rows() {
    let late = |row: usize, value: f64| if row == 2900 { value } else { (row % 3) as f64 };
    let kinds: [&dyn Fn(usize) -> f64; 6] = [
        &|cell| (cell * cell % 7) as f64 - 2.0,
        &|cell| late(cell, 9.0),
        &|cell| late(cell, 1.5),
        &|cell| late(cell, 1e300),
        &|cell| (cell as f64).sin(),
        &|cell| 1e15 + (cell * cell % 1009) as f64 / 8.0,
    ];
    for value in kinds {
        let array = ndarray::Array2::from_shape_fn((1000, 3), |(unit, rater)| {
            if (unit + rater) % 9 == 0 { f64::NAN } else { value(3 * unit + rater) }
        });
        let given = array.indexed_iter().filter(|cell| !cell.1.is_nan());
        let wanted: BTreeSet<String> = given
            .map(|((unit, rater), &x)| {
                format!("{} {} {}", unit + 1, rater + 1, coincide_data::format_number(x))
            })
            .collect();
        let by_columns = array.t().as_standard_layout().into_owned();
        for ratings in [array.view(), by_columns.t()].map(|view| Ratings::from_array(view).unwrap()) {
            assert!(
                cells(&ratings) == wanted
                    && ratings.scale().numbers().is_sorted_by(|a, b| a < b)
                    && ratings.assignments() == 3000
            );
        }
        let text: String =
            array.rows().into_iter().map(|row| format!("{},{},{}\n", row[0], row[1], row[2])).collect();
        assert!(
            cells_of(text, "header-rows = 0; raters = [1, 2, 3]; unit-col = []; missing = 'NaN'") == wanted
        );
    }
}
