//! What is inferred with no options, and said.

use coincide_data::Layout;

use super::*;

#[track_caller]
fn check(text: &str, layout: Layout, [units, raters, ratings]: [usize; 3], says: &str) {
    let dataset = read(text, "").unwrap_or_else(|error| panic!("{error}"));
    let found = &dataset.variables[0].ratings;
    assert_eq!(
        (dataset.reading.layout, found.unit_count(), found.rater_count(), cells(found).len()),
        (layout, units, raters, ratings)
    );
    assert!(notes(&dataset).contains(says), "{:?}", dataset.reading.notes);
}

#[test]
fn ids_row_numbers_and_remarks_are_never_raters() {
    check("ana,id,ben,comment\n1,1,2,fine\n2,2,2,\n3,3,4,hard one\n", Layout::Wide, [3, 2, 6], "comment");
    check("id,human,judge\n1,a,a\n2,b,a\n3,b,b\n", Layout::Wide, [3, 2, 6], "");
    check("text,ana,ben\nfirst post,x,x\nsecond post,y,x\nthird post,y,y\n", Layout::Wide, [3, 2, 6], "");
}

#[test]
fn repeated_ids_are_long_and_distinct_coders_are_rows() {
    check("id,judge,score\n1,a,1\n1,b,2\n2,a,3\n2,b,3\n", Layout::Long, [2, 2, 4], "");
    check("coder,u1,u2,u3\nana,1,2,3\nben,1,2,\n", Layout::RatersInRows, [3, 2, 5], "");
    check("item coder label\n1  a x\n1 b  y\n", Layout::Long, [1, 2, 2], "");
}

#[test]
fn a_closing_row_of_totals_is_skipped_and_listed() {
    check("id,a,b\n1,1,2\n2,3,3\n3,4,2\n4,2,2\nTotal,10,9\n", Layout::Wide, [4, 2, 8], "Total");
    check("id,a,b\n1,1,2\n2,3,3\n3,4,2\n4,2,2\n,2.5,2.25\n", Layout::Wide, [4, 2, 8], "totals, means");
}

#[test]
fn ids_stay_text_and_composite_keys_stay_apart() {
    check("item,coder,label\n1.1,a,x\n1.10,a,y\n1.1,b,x\n01.1,b,y\n", Layout::Long, [3, 2, 4], "");
    let text = "p,q,coder,label\na|b,c,r,x\na,b|c,r,y\n";
    assert_eq!(read(text, "unit-col = ['p', 'q']").unwrap().into_ratings().unwrap().unit_count(), 2);
}

#[test]
fn markers_are_missing_but_none_is_a_label() {
    check("id,a,b\n1,None,None\n2,N/A,x\n3,x,#DIV/0!\n4,null,.\n", Layout::Wide, [4, 2, 4], "N/A");
    assert_eq!(cells_of("id,a,b\n1,NA,EU\n", "categories = ['NA', 'EU']").len(), 2);
}

#[test]
fn filters_groups_and_recodes_apply() {
    let text = "item,coder,wave,label\n1,a,x,1\n1,b,x,2\n1,c,x,9\n1,a,y,2\n1,b,y,2\n";
    assert_eq!(
        cells_of(text, "where = 'wave=x'; raters = ['A', 'c']; recode = { 9 = 3 }"),
        ["1 a 1".into(), "1 c 3".into()].into()
    );
    let groups = read(text, "by = 'wave'; missing = []").unwrap().variables;
    assert_eq!(
        groups
            .iter()
            .map(|group| (group.group.as_deref().unwrap(), group.ratings.rater_count()))
            .collect::<Vec<_>>(),
        [("x", 3), ("y", 2)]
    );
}

#[test]
fn one_file_per_rater_is_joined_by_id_and_lists_the_unmatched() {
    let files = [("ana.csv", "id,frame\n1,x\n2,y\n3,y\n"), ("ben.csv", "id,frame\n2,y\n1,x\n")];
    let dataset = Dataset::read(
        files.map(|(name, text)| Source::reader(name, text.as_bytes())),
        &options("value-col = 'frame'"),
    )
    .unwrap();
    assert!(notes(&dataset).contains("\"3\""));
    assert!(cells(&dataset.variables[0].ratings).contains("1 ben x"));
}

#[test]
fn files_with_the_same_units_are_raters_unless_their_columns_may_be() {
    let twice = |text: &'static str| {
        Dataset::read(["ana.csv", "ben.csv"].map(|name| Source::reader(name, text.as_bytes())), &options(""))
    };
    let variables = twice("id,topic,has_ad,has_source\n1,x,0,1\n2,y,1,1\n3,y,1,0\n").unwrap().variables;
    let found: Vec<_> =
        variables.iter().map(|variable| (&*variable.name, variable.ratings.rater_count())).collect();
    assert_eq!(found, [("topic", 2), ("has_ad", 2), ("has_source", 2)]);
    assert!(twice("id,cy,dee\n1,1,2\n2,2,2\n").unwrap_err().to_string().contains("file name"));
}

const SIX: &str = "1,1,2\n2,4,3\n3,2,2\n4,5,3\n5,3,4\n6,2,1\n";

fn files(texts: [&str; 2], settings: &str) -> Result<Dataset, Error> {
    Dataset::read(
        ["ana.csv", "gpt.csv"]
            .into_iter()
            .zip(texts)
            .map(|(name, text)| Source::reader(name, text.as_bytes())),
        &options(settings),
    )
}

#[test]
fn totals_anywhere_and_derived_columns_are_left_out() {
    for body in [
        format!("{SIX}Total,17,15\nMissing,0,0\n"),
        format!("Total,17,15\n{SIX}"),
        SIX.replace("\n4,", "\nTotal A,7,7\n4,") + "Total B,10,8\n",
    ] {
        check(&format!("id,ana,ben\n{body}"), Layout::Wide, [6, 2, 12], "Total");
    }
    check("word,ana,ben\nmean,1,2\ntotal,4,3\nkind,2,2\nnice,5,3\n", Layout::Wide, [4, 2, 8], "");
    check(
        "id,ana,ben,Schnitt\n1,1,2,1.5\n2,4,3,3.5\n3,2,2,2\n4,3,4,3.5\n",
        Layout::Wide,
        [4, 2, 8],
        "Schnitt",
    );
    check("id,ana,ben,__index_level_0__\n1,1,2,0\n2,4,3,1\n4,2,2,3\n", Layout::Wide, [3, 2, 6], "index");
    assert_eq!(
        read(",ja,nein,Insg\nja,20,5,25\nnein,10,15,25\nInsg,30,20,50\n", "layout = 'table'")
            .unwrap()
            .variables[0]
            .ratings
            .scale()
            .len(),
        2
    );
}

#[test]
fn doubtful_tables_are_asked_about() {
    let cases = [
        (
            "item,pos,neg,neu\n1,3,0,0\n2,1,2,0\n3,0,3,0\n4,0,0,3\n5,2,1,0\n6,0,0,2\n",
            "",
            r#"layout = "counts""#,
        ),
        ("Name,Essay 1,Essay 2,Essay 3\nana,1,4,2\nben,2,3,2\n", "", r#"layout = "raters-in-rows""#),
        ("id,ana,ben,gold\n1,x,x,x\n2,y,x,y\n3,y,y,y\n", "", r#"ignore = ["gold"]"#),
        ("id,ana,ben,text-davinci\n1,1,2,1\n2,4,3,4\n3,2,2,2\n", "", "text-davinci"),
        ("id,ana,ben\n1,1.1,1.10\n2,1.10,1.1\n3,1.2,1.2\n", "level = 'nominal'", "two codes"),
        (&format!("id,ana,ben\n{SIX}7,88,88\n"), "", r#"missing = ["88"]"#),
        (
            "item,rater,left,right,winner\n1,a,p,q,l\n1,a,p,r,l\n1,a,q,r,l\n1,b,p,q,l\n1,b,p,r,r\n1,b,q,r,l\n2,a,p,q,r\n2,b,p,q,r\n",
            "",
            r#"unit-col = ["item","left","right"], cluster = "item""#,
        ),
        ("Essay,RA,Score\n1,1,2\n2,1,4\n1,2,2\n2,2,4\n", "", r#"rater-col = "RA""#),
        ("item,rater,criterion,score\n1,a,p,1\n1,a,q,2\n1,b,p,1\n1,b,q,3\n", "", r#"by = "criterion""#),
    ];
    for (text, settings, says) in cases {
        let error = read(text, settings).expect_err(text).to_string();
        assert!(error.contains(says), "{error}");
    }
    let first = ",text,label\n0,one post,1\n1,another,2\n2,a third,3\n";
    let second = ",text,label\n0,a third,3\n1,one post,1\n2,another,2\n";
    assert!(
        files([first, second], "value-col = 'label'")
            .unwrap_err()
            .to_string()
            .contains(r#"unit-col = ["text"]"#)
    );
    assert!(
        files(["id,tone,pace\n1,1,3\n2,2,1\n", "id,tone,pace\n001,1,3\n002,2,1\n"], "")
            .unwrap_err()
            .to_string()
            .contains("spelling")
    );
}

#[test]
fn rated_columns_are_variables_whatever_their_names() {
    let text =
        "essay,rater,Content,Style,source,confidence\n1,a,1,2,1,3\n1,b,2,2,1,1\n2,a,3,3,2,2\n2,b,3,1,2,3\n";
    assert_eq!(
        read(text, "").unwrap().variables.iter().map(|variable| &*variable.name).collect::<Vec<_>>(),
        ["Content", "Style", "source"]
    );
    check("id,coder,tone,pace\n1,ana,1,3\n2,ana,2,1\n3,ana,3,2\n", Layout::Long, [3, 1, 3], "");
    assert!(cells_of("id,ana,gpt\n1,True,1\n2,FALSE,0\n", "").contains("2 ana 0"));
    assert_eq!(
        read(",Coder 1,,Coder 2,\nid,topic,tone,topic,tone\n1,x,1,x,2\n", "header-rows = 2")
            .unwrap()
            .variables[1]
            .name,
        "tone"
    );
}

#[test]
fn a_models_file_joins_a_crowds_and_sheets_can_be_raters() {
    let both = files(["item,worker,label\n1,a,x\n1,b,x\n2,a,y\n", "item,label\n1,x\n2,x\n"], "").unwrap();
    assert!(cells(&both.variables[0].ratings).contains("2 gpt x"));
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for name in ["ana", "Dr. B"] {
        workbook
            .add_worksheet()
            .set_name(name)
            .unwrap()
            .write_row_matrix(0, 0, [["id", "label"], ["1", "x"], ["2", "y"]])
            .unwrap();
    }
    assert!(cells_of(workbook.save_to_buffer().unwrap(), "sheet = 'all'").contains("2 Dr. B y"));
}

#[test]
fn a_file_without_header_rows_can_be_stacked_on_one_with_two() {
    let texts = [",tone,\nid,a,b\n1,1,2\n", "{\"id\": 2, \"x\": 1, \"y\": 2}\n"];
    assert_eq!(files(texts, "header-rows = 2").unwrap().into_ratings().unwrap().unit_count(), 2);
}

#[test]
fn a_rater_whose_few_units_lie_outside_the_sample_is_kept() {
    let row = |unit: usize| {
        let label = ["x", "y", "z"][unit % 3];
        format!("{unit},{label},{label},{}\n", if unit == 4321 { label } else { "" })
    };
    check(
        &format!("id,ana,ben,cy\n{}", (0..9000).map(row).collect::<String>()),
        Layout::Wide,
        [9000, 3, 18_001],
        "",
    );
}

#[test]
fn a_variable_with_one_disagreement_outside_the_sample_is_kept() {
    let row = |row: usize| {
        let unit = row / 3;
        let rater = row % 3;
        format!(
            "{unit},r{rater},site{},{},{}\n",
            unit % 7,
            ["no", "yes"][usize::from(row == 4322)],
            (unit + rater / 2) % 5
        )
    };
    let dataset =
        read(format!("item,coder,site,sarcasm,tone\n{}", (0..9000).map(row).collect::<String>()), "")
            .unwrap();
    assert_eq!(Vec::from_iter(dataset.variables.iter().map(|variable| &*variable.name)), ["sarcasm", "tone"]);
}

#[test]
fn sets_of_codes_share_a_scale_with_single_codes() {
    let text = format!("ana,ben\n{}", "0,0;1\n1,0;1\n0;1,0;1\n1,1\n".repeat(3));
    assert_eq!(cells_of(text, "separator = ';'; layout = 'wide'").len(), 24);
}
