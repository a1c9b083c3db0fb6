//! Ratings from values in memory.
#![allow(clippy::unwrap_used, reason = "a test may panic")]

use coincide_ratings::{Error, Ratings};

#[test]
fn labels_are_taken_as_written_and_texts_of_numbers_are_numbers() {
    let labels = Ratings::from_records([("u", "a", "NA"), ("u", "b", "na"), ("v", "a", "")]).unwrap();
    assert_eq!(labels.scale().labels(), ["NA", "na"]);
    assert_eq!((labels.unit(0).size(), labels.unit(1).size()), (2, 0));
    assert_eq!(Ratings::from_rows([["10", "9"], ["9.0", "2"]]).unwrap().scale().numbers(), [2.0, 9.0, 10.0]);
}

#[test]
fn single_precision_is_the_number_that_it_prints_as() {
    let rows = [[0.1f32, 0.3], [0.3, 2.0]];
    for ratings in [Ratings::from_rows(rows), Ratings::from_array(ndarray::arr2(&rows).view())] {
        assert_eq!(ratings.unwrap().scale().numbers(), [0.1, 0.3, 2.0]);
    }
}

#[test]
fn each_fault_says_where_it_is() {
    let twice = Ratings::from_records([("u", "a", 1), ("v", "a", 1), ("u", "a", 2)]);
    assert_eq!(twice.unwrap_err(), Error::Duplicate { unit: "u".into(), rater: "a".into() });
    assert_eq!(
        Ratings::from_records([("u", "a", 1), ("", "a", 1)]).unwrap_err(),
        Error::MissingId { record: 2 }
    );
    assert_eq!(Ratings::from_rows([vec![1, 2], vec![1]]).unwrap_err(), Error::Ragged { row: 2 });
    assert_eq!(Ratings::from_rows([[1.0], [f64::INFINITY]]).unwrap_err(), Error::NotFinite { row: 2 });
    assert_eq!(Ratings::from_rows(Vec::<Vec<u8>>::new()).unwrap_err(), Error::Empty);
}
