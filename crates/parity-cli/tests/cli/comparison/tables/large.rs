//! Tables that are too large to load, and the summary by column.

use std::io::Write;

use parity_diff::Packing;
use serde_json::json;

use crate::comparison::saved::CompareOptions;
use crate::project::Project;

const BY_ID: &str = "{ unordered: $, key: id }, { ignore: '$[*].at' }, { tolerance: '$[*].sum', abs: 0.01 }";

#[test]
fn the_summary_counts_every_row_and_column_that_differs() {
    let legacy = r#"awk 'BEGIN { print "id,sum,name,at"; for (n = 0; n < 60000; n++) print n "," n ".5,a,1" }' >out.csv"#;
    let candidate = r#"awk 'BEGIN { print "at,id,sum,name"
        for (n = 60002; n > 1; n--) print "2," n "," n (n % 100 ? ".501" : n == 700 ? ".75" : ".6") (n == 9 ? ",b" : ",a") }' >out.csv"#;
    let project = Project::pair(legacy, candidate)
        .case(&format!("compare: [{{ target: 'fs:out.csv', as: csv, rules: [{BY_ID}] }}]"));
    let columns =
        json!([{ "name": "sum", "rows": 599, "largest_difference": "0.25" }, { "name": "name", "rows": 1 }]);
    let table = json!({ "target": "fs:out.csv", "path": "$", "missing": 2, "extra": 3, "changed": 600, "columns": columns });
    project
        .finish(&mut project.command(&["run", "--verbose"]))
        .exits(1)
        .reports("/cases/0/tables", [table])
        .says("fs:out.csv: 600 rows changed; the candidate lacks 2 rows; legacy lacks 3 rows")
        .says("sum differs in 599 rows, by up to 0.25");
    assert!(project.read(".parity/book/differences.html").contains("name differs in 1 row"));
}

/// Its rows are few and long, so that it is quick to read.
#[test]
fn a_table_past_the_limit_of_loading_is_compared_and_identical_ones_are_equal_under_any_rule() {
    let project =
        Project::empty().file("key.yaml", format!("[{BY_ID}]")).file("whole.yaml", "- rename: $[*].id");
    let filler = "x".repeat(1 << 20);
    for (name, last) in [("l", 1), ("c", 2)] {
        let mut file = std::fs::File::create(project.path(name)).unwrap();
        writeln!(file, "id,sum,at").unwrap();
        (0..257).for_each(|id| writeln!(file, "{id},{},{filler}", if id == 256 { last } else { 0 }).unwrap());
    }
    let diff = |candidate, rules| project.json(&["diff", "l", candidate, "--as", "csv", "--rules", rules]);
    diff("c", "key.yaml").lists(&[r#"$[256].sum changed: "1" | "2""#]);
    diff("c", "whole.yaml").exits(3).mentions("/error", "256 MiB");
    diff("l", "whole.yaml").lists(&[]);
}

#[test]
fn a_packed_table_is_streamed_and_its_damage_is_found() {
    let packed = |packing: Packing, last: u8| {
        packing.pack(format!("a,b\n{}1,{last}\n", "0,0\n".repeat(2000)).as_bytes()).unwrap()
    };
    let (terms, legacy) = (CompareOptions("csv", ""), packed(Packing::Gzip, 1));
    terms.diff(&legacy, packed(Packing::Zstd, 2)).lists(&[r#"$[2000].b changed: "1" | "2""#]);
    terms.diff(&legacy, &legacy[..legacy.len() - 3]).exits(1).notes("l", "damaged gzip");
}

#[test]
fn ten_thousand_unordered_items_pair_under_a_relative_tolerance() {
    let mut random = fastrand::Rng::with_seed(1);
    let legacy: Vec<[f64; 2]> = (0..10_000).map(|_| [(); 2].map(|()| 100.0 + 100.0 * random.f64())).collect();
    let mut candidate: Vec<_> =
        legacy.iter().map(|item| item.map(|it| it * (0.99 + 0.02 * random.f64()))).collect();
    random.shuffle(&mut candidate);
    let terms = CompareOptions("json", "- unordered: $\n- { tolerance: '$[*][*]', rel: 5% }");
    terms.equal(&json!(legacy).to_string(), &json!(candidate).to_string());
    candidate[0][1] = 999.0;
    terms.diff(json!(legacy).to_string(), json!(candidate).to_string()).exits(1);
}
