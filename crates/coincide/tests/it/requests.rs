//! Options by their names, as front ends give them.

use serde_json::{Value, json};

use super::*;

fn request(command: Command, options: Value) -> Result<Request> {
    Request::new(command, options.as_object().unwrap().clone(), false)
}

#[test]
fn every_option_is_declared_once_with_its_help() {
    for command in Command::all() {
        let options = command.options();
        let names: std::collections::BTreeSet<&str> = options.iter().map(|option| &*option.name).collect();
        assert_eq!(names.len(), options.len(), "{command}");
        assert!(
            options.iter().all(|option| !option.help.is_empty() && !option.help.contains("--")),
            "{command}"
        );
    }
}

#[test]
fn options_reach_their_fields_and_a_wrong_one_is_named() {
    let options = json!({"example": "diagnoses", "candidate": 7, "coefficient": "alpha:ordinal", "recode": ["a=b"], "by": 2});
    let judge = request(Command::Judge, options).unwrap();
    assert_eq!((judge.reading.needed_level, judge.reading.by.as_deref()), (Some(Level::Ordinal), Some("2")));
    assert_eq!(
        (&judge.reading.needed_raters[0], &judge.reading.coding.recode["a"]),
        (&"7".into(), &"b".into())
    );
    let Job::Plan { design, .. } =
        request(Command::Plan, json!({"raters": ["4"], "level": "ratio"})).unwrap().job
    else {
        panic!()
    };
    assert_eq!((design.raters, design.level()), (4, Level::Ratio));
    for (options, says) in [
        (json!({"icc-unit": "both"}), "`icc-unit`: there is no"),
        (json!({"epsilon": 0.1}), "`epsilon` is no option"),
    ] {
        let error = request(Command::Estimate, options).unwrap_err().to_string();
        assert!(error.contains(says), "{error}");
    }
}

#[test]
fn two_values_need_no_level_unless_another_group_has_more() {
    let read = |text: &str| {
        let options = ReadOptions { by: Some("site".into()), ..ReadOptions::default() };
        Dataset::read([Source::reader("file", text.as_bytes())], &options).unwrap()
    };
    let binary = "id,site,r1,r2\n1,n,0,0\n2,n,1,1\n3,n,1,0\n4,s,1,1\n5,s,0,0\n";
    let alpha = Options { coefficient: vec!["alpha".parse().unwrap()], ..Options::default() };
    assert_eq!(estimate(&read(binary), &alpha).unwrap().rows.len(), 2);
    assert!(report(&read(binary), &Options::default()).unwrap().chapters[0].headline.is_some());
    assert_eq!(estimate(&read(&format!("{binary}6,s,2,2\n")), &alpha).unwrap().rows.len(), 8);
}
