//! Files that would otherwise need reshaping give the ratings of the plain one.

use coincide_data::{Doubt, ErrorKind, Reader};

use super::*;

#[track_caller]
fn gives(bytes: impl AsRef<[u8]>, settings: &str, wanted: &str) {
    let dataset = read(bytes, settings).unwrap_or_else(|error| panic!("{error}"));
    let of = |variable: &coincide_data::Variable| {
        format!("{}: {}", variable.name, Vec::from_iter(cells(&variable.ratings)).join("; "))
    };
    assert_eq!(dataset.variables.iter().map(of).collect::<Vec<_>>().join(" | "), wanted);
}

#[track_caller]
fn doubt(bytes: impl AsRef<[u8]>, settings: &str) -> Doubt {
    let error = read(bytes, settings).expect_err("it was read");
    error.question().unwrap_or_else(|| panic!("{error}")).doubt.clone()
}

#[test]
fn names_give_variables_raters_units_and_occasions() {
    gives(
        "id,word_choice_a,word_choice_b,tone_a,tone_b,seen_on\n7,1,2,3,4,x\n",
        "names = '{variable}_{rater}'",
        "word_choice: 7 a 1; 7 b 2 | tone: 7 a 3; 7 b 4",
    );
    gives(
        "id,Q1R1,Q1R2,Q2R1,Q2R2\n7,1,2,3,4\n",
        "names = '{variable}{rater}'",
        "Q1: 7 R1 1; 7 R2 2 | Q2: 7 R1 3; 7 R2 4",
    );
    gives(
        "id,tone,tone.1,pace,pace.1\n7,1,2,3,4\n",
        "names = '{variable}.{rater}'",
        "tone: 7 1 2; 7 first 1 | pace: 7 1 4; 7 first 3",
    );
    gives(
        "coder,s1-V,s1-A,s2-V,s2-A\nana,1,2,3,4\n",
        "names = '{unit}-{variable}'",
        "V: s1 ana 1; s2 ana 3 | A: s1 ana 2; s2 ana 4",
    );
    gives("id,p,q,r,s\n7,1,2,3,4\n", "raters-per-variable = 2", "p: 7 1 1; 7 2 2 | r: 7 1 3; 7 2 4");
    assert_eq!(read("id,a,b\n1,1,2\n", "names = '{rater}_{who}'").unwrap_err().kind(), ErrorKind::Options);
}

#[test]
fn one_raters_repeats_need_no_column_of_raters() {
    let wanted = "p / t1 unnamed 10; p / t2 unnamed 11; q / t1 unnamed 20; q / t2 unnamed 22";
    gives("id,t1,t2\np,10,11\nq,20,22\n", "names = '{occasion}'", &format!("rating: {wanted}"));
    let long = "id,visit,score\np,t1,10\np,t2,11\nq,t1,20\nq,t2,22\n";
    gives(long, "occasion-col = 'visit'", &format!("score: {wanted}"));
    gives(long, "occasion-col = 'visit'; value-col = ['score']", &format!("score: {wanted}"));
}

#[test]
fn repeats_without_a_column_are_numbered_in_order() {
    let text = "id,rater,score\np,a,1\np,b,2\np,a,3\nq,a,4\nq,b,5\nq,b,6\n";
    assert!(matches!(doubt(text, ""), Doubt::Repeat { .. }));
    gives(
        text,
        "occasion-col = ''",
        "score: p / 1 a 1; p / 1 b 2; p / 2 a 3; q / 1 a 4; q / 1 b 5; q / 2 b 6",
    );
}

#[test]
fn each_unit_may_have_its_own_rater_and_dates() {
    let text =
        "id,rater,date,score\np,a,2024-03-01,2\np,a,2024-01-09,1\nq,b,2024-01-02,7\nq,b,2024-02-02,8\n";
    gives(text, "occasion-col = 'date'", "score: p / 1 a 1; p / 2 a 2; q / 1 b 7; q / 2 b 8");
}

#[test]
fn a_named_rater_without_occasions_rates_on_the_first() {
    let settings = "names = '{rater}_{occasion}'; raters = ['human', 'model']";
    gives(
        "id,human,model_1,model_2\np,1,2,3\n",
        settings,
        "rating: p / 1 human 1; p / 1 model 2; p / 2 model 3",
    );
}

#[test]
fn long_data_keep_the_order_of_the_named_raters() {
    let text = "id,rater,score\np,a,1\np,b,2\np,c,2\nq,a,4\nq,b,5\nq,c,5\n";
    let ratings = read(text, "raters = ['c', 'a']").unwrap().into_ratings().unwrap();
    assert_eq!(Vec::from_iter(ratings.rater_names().unwrap().iter()), ["c", "a"]);
    assert_eq!(Vec::from_iter(cells(&ratings)), ["p a 1", "p c 2", "q a 4", "q c 5"]);
    assert_eq!(ratings.raters_of(0), [0, 1]);
}

#[test]
fn a_units_occasions_form_one_cluster_in_every_layout() {
    let layouts = [
        ("id,X1,X2,Y1,Y2\np,1,2,3,4\nq,5,6,7,8\n", "names = '{rater}{occasion}'"),
        ("id,visit,X,Y\np,1,1,3\np,2,2,4\nq,1,5,7\nq,2,6,8\n", "occasion-col = 'visit'"),
        (
            "id,visit,rater,score\np,1,X,1\np,2,X,2\nq,1,X,5\nq,2,X,6\np,1,Y,3\np,2,Y,4\nq,1,Y,7\nq,2,Y,8\n",
            "occasion-col = 'visit'",
        ),
    ];
    for (text, settings) in layouts {
        let ratings = read(text, settings).unwrap().into_ratings().unwrap();
        assert_eq!(tallies(&ratings), [["1", "3"], ["2", "4"], ["5", "7"], ["6", "8"]]);
        let subjects =
            (0..4).map(|unit| (ratings.unit_names().keys(unit)[0], ratings.clusters().unwrap()[unit]));
        assert_eq!(subjects.collect::<BTreeSet<_>>().len(), 2);
        assert_eq!(ratings.clusters().unwrap().iter().collect::<BTreeSet<_>>().len(), 2);
        let advice = read(text, "").err().map(|error| error.to_string()).unwrap();
        assert!(advice.contains("occasion") && !advice.contains("\"id\",\"visit\""), "{advice}");
    }
}

#[test]
fn rows_and_columns_are_chosen_in_any_layout() {
    let survey =
        "Export\nwho,age,Q1,Q2,Q3\nName,Age,First,Second,Third\nana,30,1,2,3\nben,41,2,2,1\nmean,35,1,2,2\n";
    let framed = "layout = 'raters-in-rows'; rater-col = 'who'; header-line = 2; rows = '4:5'";
    for choice in ["value-col = 'Q1:Q2'", "value-col = 'q*'; ignore = 'Q3'", "ignore = ['age', '#5']"] {
        gives(survey, &format!("{framed}; {choice}"), "rating: Q1 ana 1; Q1 ben 2; Q2 ana 2; Q2 ben 2");
    }
    gives("id,Q*,Q1,x\n1,1,2,3\n", "raters = ['Q*', 'x']", "rating: 1 Q* 1; 1 x 3");
    for inapplicable in [
        "sheet = 'a'",
        "layout = 'wide'; rater-col = 'a'",
        "layout = 'long'; frequency-col = 'a'",
        "raters = ['a', 'b']; by = 'a'",
    ] {
        assert_eq!(
            read("id,a,b\n1,1,2\n", inapplicable).unwrap_err().kind(),
            ErrorKind::Options,
            "{inapplicable}"
        );
    }
}

#[test]
fn repeats_are_merged_and_a_gap_never_wins() {
    let text = "item,coder,score\n1,a,1\n1,a,2\n1,a,\n1,b,\n1,b,4\n1,b,-99\n";
    gives(text, "duplicates = 'mean'; missing = -99", "score: 1 a 1.5; 1 b 4");
    gives(text, "duplicates = 'first'; missing = -99", "score: 1 a 1; 1 b 4");
    gives(text, "duplicates = 'last'; missing = -99", "score: 1 a 2; 1 b 4");
    let sets =
        read("item,coder,code\n1,a,x\n1,a,y\n1,b,Y\n1,b,x\n2,a,x\n", "duplicates = 'set'; case = 'fold'");
    let ratings = sets.unwrap().into_ratings().unwrap();
    assert_eq!((ratings.unit(0).values[0], ratings.scale().sets().len()), (ratings.unit(0).values[1], 2));
}

#[test]
fn blanks_codes_and_quantities_are_asked_about_or_read() {
    let ticks = "id,a,b\n1,1,1\n2,,1\n3,,\n";
    assert_eq!(doubt(ticks, ""), Doubt::Blanks);
    gives(ticks, "blank = 0", "rating: 1 a 1; 1 b 1; 2 a 0; 2 b 1; 3 a 0; 3 b 0");
    assert_eq!(
        doubt("id,a,b\n1,1,2\n2,3,3\n3,4,9\n4,5,4\n", ""),
        Doubt::MissingCodes { codes: vec!["9".into()] }
    );
    gives("id,a,b\n1,10%,15%\n2,80%,80%\n", "", "rating: 1 a 10; 1 b 15; 2 a 80; 2 b 80");
    gives("id,a,b\n1,don't,don’t\n2,don't,yes\n", "", "rating: 1 a don't; 1 b don't; 2 a don't; 2 b yes");
}

#[test]
fn an_answer_about_one_variable_leaves_the_others_alone() {
    let text = "item,coder,grade,count\n1,a,1,8\n1,b,2,9\n2,a,3,10\n2,b,9,7\n";
    let error = read(text, "").unwrap_err();
    let answer = &error.question().unwrap().answers[0].options;
    assert_eq!(
        (answer.coding.missing.clone(), answer.ignore.clone()),
        (Some(vec!["9".into()]), Some(vec!["count".into()]))
    );
    let draft = Reader::new([Source::reader("file", text.as_bytes())]).draft_codebook(&options("")).unwrap();
    assert!(
        draft.contains("[variables.\"grade\"]\n# missing = [\"9\"]")
            && draft.matches("# missing").count() == 1,
        "{draft}"
    );
}

#[test]
fn nested_records_give_the_ratings_of_their_entries() {
    let documents = [
        (
            r#"[{"id": "x", "v": [{"worker": "a", "s": 1}, {"worker": "b", "s": 2}]}, {"id": "y", "v": [{"worker": "b", "s": 3}]}]"#,
            "",
        ),
        (
            r#"[{"id": "x", "who": ["a", "b"], "s": [1, 2]}, {"id": "y", "who": ["b", "a"], "s": [3, null]}]"#,
            "rater-col = 'who'",
        ),
        ("id,coders,s\nx,a;b,1;2\ny,b,3\nz,c;d,;\n", "rater-col = 'coders'"),
        (r#"{"x": {"a": 1, "b": 2}, "y": {"b": 3}}"#, ""),
        (r#"{"columns": ["a", "b"], "index": ["x", "y"], "data": [[1, 2], [NaN, 3]]}"#, ""),
    ];
    for (text, settings) in documents {
        assert_eq!(Vec::from_iter(cells_of(text, settings)), ["x a 1", "x b 2", "y b 3"], "{text}");
    }
    let scores = r#"[{"id": 1, "s": [4, 4, 2]}, {"id": 2, "s": [1, 1]}]"#;
    assert_eq!(doubt(scores, ""), Doubt::Lists { column: "s".into() });
    let anonymous = read(scores, "rater-col = ''").unwrap().into_ratings().unwrap();
    assert_eq!((tallies(&anonymous), anonymous.rater_count()), (writers::grid("1,1\n2,4,4"), 0));
    let spans =
        r#"[{"id": 1, "coder": "a", "s": [[0, 4, "x"]]}, {"id": 1, "coder": "b", "s": [[0, 5, "x"]]}]"#;
    assert!(read(spans, "").unwrap_err().to_string().contains("spans"));
}

#[test]
fn label_studio_keeps_items_models_and_ground_truth_apart() {
    let answer = |item: u32, score: u32| {
        format!(r#"{{"from_name": "q", "item_index": {item}, "value": {{"rating": {score}}}}}"#)
    };
    let export = format!(
        r#"[{{"id": 1, "data": {{"site": "n"}}, "predictions": [{{"model_version": "m", "result": [{}]}}], "annotations": [
            {{"completed_by": 5, "result": [{}, {}]}}, {{"completed_by": 6, "ground_truth": true, "result": [{}]}}]}}]"#,
        answer(0, 1),
        answer(0, 2),
        answer(1, 3),
        answer(1, 4),
    );
    assert_eq!(doubt(&export, ""), Doubt::GroundTruth { annotations: 1 });
    let ratings = read(&export, "ground-truth = 'rater'; predictions = true; where = 'data.site=n'")
        .unwrap()
        .into_ratings()
        .unwrap();
    assert_eq!(tallies(&ratings), [["1", "2"], ["3", "4"]]);
    assert_eq!(Vec::from_iter(ratings.rater_names().unwrap().iter()), ["5", "ground truth", "m"]);
}

#[test]
fn a_workbook_says_what_its_cells_hide() {
    let book = |change: &dyn Fn(&mut rust_xlsxwriter::Worksheet)| {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let sheet = workbook.add_worksheet();
        sheet.write_row(0, 0, ["id", "ana", "ben", "cy"]).unwrap();
        sheet.write_row_matrix(1, 0, [[1, 2, 3, 2], [2, 4, 4, 5]]).unwrap();
        change(sheet);
        workbook.save_to_buffer().unwrap()
    };
    assert_eq!(
        doubt(book(&|sheet| _ = sheet.set_column_hidden(3).unwrap()), ""),
        Doubt::Hidden { column: "cy".into() }
    );
    let uncalculated = read(book(&|sheet| _ = sheet.write_formula(1, 2, "=1+2").unwrap()), "");
    assert!(uncalculated.unwrap_err().to_string().contains("never calculated"));
    let merged =
        book(&|sheet| _ = sheet.merge_range(2, 1, 2, 3, "1", &rust_xlsxwriter::Format::new()).unwrap());
    gives(merged, "", "rating: 1 ana 2; 1 ben 3; 1 cy 2; 2 ana 1; 2 ben 1; 2 cy 1");
}

#[test]
fn a_stray_quote_swallows_no_row() {
    let text = "id\ttext\ta\tb\n1\t\"so it goes\tx\tx\n2\tplain\ty\tx\n3\tthe end\"\ty\ty\n4\tmore\tx\tx\n";
    assert_eq!(doubt(text, ""), Doubt::UnclosedQuote);
    assert_eq!(cells_of(text, "quotes = 'none'").len(), 8);
}

#[test]
fn files_are_paired_by_position_on_request_and_named_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (name, text) in [("ana.csv", "tag\nx\ny\n"), ("ben.csv", "tag\nx\nx\n"), ("cy.csv", "tag\nx\n")] {
        std::fs::write(path(name), text).unwrap();
    }
    let read = |names: [&str; 2], settings| {
        Dataset::read(names.map(|name| Source::path(path(name))), &options(settings))
    };
    assert_eq!(read(["ana.csv", "ben.csv"], "").unwrap_err().question().unwrap().doubt, Doubt::NoIds);
    let paired = read(["ana.csv", "ben.csv"], "unit-col = []").unwrap().into_ratings().unwrap();
    assert_eq!(tallies(&paired), [["x", "x"], ["x", "y"]]);
    assert_eq!(read(["ana.csv", "cy.csv"], "unit-col = []").unwrap_err().kind(), ErrorKind::Ragged);
    assert!(read(["ana.csv", "./ana.csv"], "").unwrap_err().to_string().contains("twice"));
}

#[test]
fn an_array_that_is_no_table_of_raters_raises_a_question() {
    let grade =
        |unit: usize, rater: usize| (unit * 7 % 5 + usize::from((unit + rater).is_multiple_of(4))) as f64;
    let ask = |rows, columns, cell: &dyn Fn(usize, usize) -> f64| {
        let array = ndarray::Array2::from_shape_fn((rows, columns), |(row, column)| cell(row, column));
        let error = Dataset::from_array(array.view(), &ReadOptions::default()).err()?;
        Some(error.question().unwrap().answers[0].options.settings()[0].value.clone().unwrap().to_string())
    };
    assert_eq!(ask(30, 3, &grade), None);
    assert_eq!(ask(30, 3, &|unit, rater| ((unit * unit + rater * unit / 3) % 4) as f64), None);
    assert_eq!(ask(3, 200, &|rater, unit| grade(unit, rater)).unwrap(), r#""raters-in-rows""#);
    assert_eq!(ask(3, 6, &|rater, unit| grade(unit, rater)).unwrap(), r#""raters-in-rows""#);
    assert_eq!(ask(30, 3, &|unit, category| [3.0, 0.0, 0.0][(unit + category) % 3]).unwrap(), r#""counts""#);
    assert_eq!(
        ask(2, 2, &|row, column| if row == column { 20.0 } else { 3.0 + row as f64 }).unwrap(),
        r#""table""#
    );
    assert_eq!(
        ask(40, 4, &|unit, column| if column == 0 { unit as f64 } else { grade(unit, column) }).unwrap(),
        r#"["1"]"#
    );
    let triple =
        |row: usize, column: usize| [(row / 20) as f64, (row % 20) as f64, grade(row % 20, row / 20)][column];
    assert_eq!(ask(60, 3, &triple).unwrap(), r#""1""#);
}
