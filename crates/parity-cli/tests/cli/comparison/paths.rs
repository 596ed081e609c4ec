//! A mistyped path is refused with its right spelling, and patterns in paths are I-Regexp.

use serde_json::json;

use crate::comparison::saved::CompareOptions;
use crate::project::{Project, column};

fn ignoring(path: &str) -> String {
    format!("- ignore: {}", json!(path))
}

#[test]
fn a_mistyped_path_is_refused_with_the_right_spelling() {
    for (path, advice) in [
        ("$.a ", "cannot end in a blank"),
        ("$. a", "write `$.name`"),
        ("$.a.[0]", "write `$.a[0]`"),
        ("$.$ref", "`['$ref']`"),
        ("$[id]", "`['id']`"),
        ("$[@.id]", "`[?@.id]`"),
        ("$[01]", "write `1`"),
        ("$.a.length()", "`$[?length(@.items) > 1]`"),
        ("$['a\tb']", r"is written `\t`"),
        (r#"$['a\"b']"#, "takes no backslash"),
        (r"$['\ud83d']", "half of a surrogate pair"),
        ("$[?@.zip==01234]", "write `1234`, or `'01234'` for text"),
        ("$[?@.a==-.5]", "write `-0.5`"),
        ("$[?@.a==+1.e3]", "write `1e3`"),
        ("$[?@.a==True]", "lower case"),
        ("$[?@.trace-id==1]", "`['a-b']`"),
        ("$[?@.a and @.b]", "`&&`"),
        ("$[?length(@.a) && @.b]", "compare it"),
        ("$[?!@.a==1]", "`!(@.a == 1)`"),
        ("$[?@.a =~ /x/]", "`match(@.name, 'a.*')`"),
        ("$[?size(@.a)==1]", "no function `size`"),
        ("$[?count (@.*)==1]", "write `count(`"),
        ("$[?match(@.a,'x')==true]", "tests by themselves"),
        (r"$[?match(@.a,'\\d+')]", "write `[0-9]`"),
        (r"$[?search(@.a,'a\\/b')]", "write `[/]`"),
        ("$[?match(@.a,'(?i)x')]", "`[Aa]`"),
        ("$[?match(@.a,'*.tmp')]", "`.*`"),
        ("$[?match(@.a,'a{,3}')]", "`{0,2}`"),
        ("$[?match(@.a,'[[:alpha:]]')]", r"`\\[`"),
        ("$[?match(@.a,'[z-a]')]", "`[a-z]`"),
        ("$[?match(@.a,'a)|(b')]", "closes nothing"),
        (r"$[?match(@.a,'\\p{Greek}')]", r"`\\p{L}`"),
        ("$[?match(@.a,'(a{9999}){9999}')]", "too large"),
    ] {
        CompareOptions("json", &ignoring(path)).diff("1", "1").exits(2).has_error_at("rules.yaml:1", advice);
    }
}

#[test]
fn a_pattern_in_a_path_takes_only_what_i_regexp_says() {
    for (test, taken, left) in [
        ("match(@,'a.b')", "a\u{2028}b", "a\rb"),
        ("search(@,'^ok$')", "ok", "error\nok"),
        ("match(@,'a|b')", "b", "ab"),
        ("match(@,'[a&&b~~-]+')", "a&b~-", "c"),
        (r"match(@,'\\p{Lu}[^\\p{L}]{1,2}\\.[$]')", "É12.$", "Éé.$"),
        (r"match(@,'[ \t\r\n](x|)*')", "\txx", "xx"),
    ] {
        let rules = ignoring(&format!("$[?{test}]"));
        CompareOptions("json", &rules).equal(&json!([1, taken]).to_string(), "[1]");
        CompareOptions("json", &rules).diff(json!([1, left]).to_string(), "[1]").exits(1);
    }
}

#[test]
fn a_path_or_a_condition_may_be_a_yaml_block() {
    CompareOptions("json", "- ignore: >\n    $[?@ == 2 ||\n    @ == 3]\n").equal("[1,2]", "[1,3]");
    let expect = "events:\n  - select: $[*]\n    every: |\n      @.n > 0\n";
    let project = Project::empty().file("log.jsonl", "{\"n\":1}\n").file("expect.yaml", expect);
    project.json(&["assert", "log.jsonl", "--expect", "expect.yaml"]).exits(0);
}

#[test]
fn the_path_of_a_difference_works_as_a_rule() {
    let keys = ["", "0", "a-b", "a b ", "it's", "\"", "\\", "\t\n\u{1}\u{7f}", "é😀", "$", "*"];
    let [legacy, candidate] = [1, 2].map(|value| {
        let members = keys.map(|key| (key.to_owned(), json!([value])));
        json!({ "same": 0, "in": serde_json::Map::from_iter(members) }).to_string()
    });
    let run = CompareOptions("json", "[]").diff(&legacy, &candidate).exits(1);
    let paths = column(&run.report["differences"], "path");
    assert_eq!(paths.len(), keys.len());
    CompareOptions("json", &format!("- ignore: {}", json!(paths)).replace('\u{7f}', "\\x7f"))
        .equal(&legacy, &candidate);
}
