//! Failures are marked on the line of their scenario, their inventory row or their test.

use serde_json::Value;

use crate::job::{BROKEN, CONFIG, FAITHFUL, Job, config_with_step};
use crate::stand_in::Response;
use crate::step::assert_has;

fn annotations(job: &Job) -> Vec<Value> {
    job.github.check("gate", &job.head)["annotations"].as_array().cloned().unwrap_or_default()
}

fn places(job: &Job) -> Vec<String> {
    annotations(job)
        .iter()
        .map(|it| format!("{}:{}", it["path"].as_str().unwrap(), it["start_line"]))
        .collect()
}

#[test]
fn a_case_and_its_row_are_marked_from_the_repositorys_top() {
    let mut job = Job::new(&[BROKEN]);
    std::fs::create_dir(job.workspace.join("app")).unwrap();
    let moved = ["scenarios/greeting.yaml", "features.csv", "legacy.sh"]
        .map(|name| (format!("app/{name}"), job.read(name)));
    let moved: Vec<_> = moved.iter().map(|(name, text)| (&**name, &**text)).collect();
    job.push(&[&moved[..], &[("app/parity.yaml", CONFIG), ("app/candidate.sh", BROKEN.1)]].concat());
    job.action().with("config", "app/parity.yaml").run().exits(1).is_quiet();
    assert_eq!(places(&job), ["app/scenarios/greeting.yaml:3", "app/features.csv:3"]);
    assert_has(annotations(&job)[0]["message"].as_str().unwrap(), "- hello world\n+ hello nobody");
    assert_has(
        &job.github.page("parity/pr/7/inventory.html"),
        &format!("/org/app/blob/{}/app/legacy.sh\"", job.merge),
    );
}

#[test]
fn a_test_is_found_however_its_runner_names_the_file() {
    let case = |name: &str, file: &str| {
        format!(r#"<testcase name="{name}" file="{file}" line="4"><failure/></testcase>"#)
    };
    let cases = [
        case("near", "test_a.py"),
        case("far", "/in/a/container/tests/test_b.py"),
        case("lost", "nowhere.py"),
    ];
    let junit = format!("<testsuite>{}</testsuite>", cases.concat());
    let config = config_with_step("cp results out.xml\nreports: out.xml");
    let job = Job::on_base(&[
        FAITHFUL,
        ("parity.yaml", &config),
        ("results", &junit),
        ("tests/test_a.py", ""),
        ("tests/test_b.py", ""),
    ]);
    job.action().run().exits(1).is_quiet();
    assert_eq!(places(&job), ["tests/test_a.py:4", "tests/test_b.py:4", "parity.yaml:8"]);
}

#[test]
fn without_the_check_they_go_to_the_log_as_one_command_each() {
    let cases: String = (0..12).map(|n| format!("  - {{ name: 'a,b::{n}%' }}\n")).collect();
    let candidate = "echo; echo '::warning::forged'; echo '##[error]forged'";
    let job = Job::new(&[("candidate.sh", candidate), ("scenarios/a, b.yaml", &format!("cases:\n{cases}"))]);
    job.github.state().permissions = vec!["contents: read"];
    let ended = job.action().run().exits(1);
    let (remarks, annotations) = ended.remarks_and_annotations();
    assert_eq!((remarks.len(), annotations.len()), (1, 10), "{}", ended.log);
    assert_has(
        annotations[0],
        "::error file=scenarios/a%2C b.yaml,line=2,title=fail%3A case a%2C b/a%2Cb%3A%3A0%25::the two sides",
    );
    assert!(annotations.iter().all(|line| !line.contains("##[")));
}

#[test]
fn a_new_difference_among_thousands_that_are_accepted_is_the_one_that_is_shown() {
    let lines = |edit: &str| format!("[ -n \"$1\" ] || seq 6002 | sed '{edit}'; echo\n");
    let mut job = Job::new(&[("legacy.sh", &lines("")), ("candidate.sh", &lines("1~2s/$/0/; 6001s/0$//"))]);
    assert_eq!((job.parity_run(&[]), job.parity(&["accept", "--reason", "Known"])), (1, 0));
    job.push(&[("candidate.sh", &lines("1~2s/$/0/; 6001s/.*/brand new/"))]);
    job.action().run().exits(1);
    let messages: String = annotations(&job).iter().map(|it| it["message"].as_str().unwrap()).collect();
    assert_has(&messages, "- 6001\n+ brand new");
}

#[test]
fn a_check_whose_annotations_are_refused_is_completed_without_them() {
    let job = Job::new(&[BROKEN]);
    job.github.intercept(("PATCH", "/check-runs/"), 1, |_| Response::error(422, "Validation Failed"));
    let ended = job.action().run().exits(1);
    assert_eq!(job.github.gate(&job.head), ["failure", "failure"]);
    assert_eq!((annotations(&job).len(), ended.remarks_and_annotations().1.len()), (0, 2));
}
