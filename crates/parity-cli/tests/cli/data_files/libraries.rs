//! Files that different libraries wrote. `writers.py` writes each kind twice, and then with one change at a time.

use super::is_damaged;
use crate::project::Project;
use crate::servers::servers;

fn written(kind: &str) -> Project {
    Project::empty()
        .file("writers.py", include_str!("writers.py"))
        .after(&format!("python3 writers.py {kind}"))
}

/// Each change is the name of its file, and the one place at which it shows.
fn check(format: &str, changes: &[(&str, &str)]) -> Project {
    let project = written(format);
    project.json(&["diff", "one", "two"]).exits(1).mentions("/hint", &format!("`as: {format}`"));
    project.diff_as(format, "one", "two").exits(0);
    for (change, place) in changes {
        project.diff_as(format, "one", change).differs_at(&[&format!("one{place}")]);
    }
    project
}

#[test]
#[ignore = "needs Python's openpyxl and XlsxWriter"]
fn workbooks() {
    let project = check(
        "xlsx",
        &[
            ("value", " $.Orders[1].total"),
            ("type", " $.Orders[0].id"),
            ("date", " $.Orders[0].placed"),
            ("formula", " $.Orders[1].gross.formula"),
            ("result", " $.Orders[1].gross.value"),
            ("stray", " $.Orders[0]['#H']"),
            ("hidden", " $[':sheets'][1].state"),
            ("comment", " $[':sheets'][1].comments.A1"),
            ("link", " $[':sheets'][1].links.A4"),
            ("name", " $[':names'].Rate"),
            ("chart", " $[':parts']"),
        ],
    );
    for alike in ["from-1904", "shared"] {
        project.diff_as("xlsx", "one", alike).exits(0);
    }
    for (legacy, candidate) in [
        ("chart", "columns"),
        ("enforced", "advised"),
        ("locked", "password"),
        ("locked", "sortable"),
        ("locked", "unlocked"),
        ("locked", "open-range"),
        ("picture-at-B2", "picture-at-B3"),
    ] {
        project.diff_as("xlsx", legacy, candidate).exits(1);
    }
    is_damaged(&project, "xlsx", ["one", "unstyled"], "unknown style");
    is_damaged(&project, "xlsx", ["one", "misplaced"], "out of order");
    is_damaged(&project.after("head -c 3000 one >cut"), "xlsx", ["one", "cut"], "damaged zip");
}

#[test]
#[ignore = "needs Python, and Java's jar"]
fn zip_archives() {
    let changes = [
        ("content", "/d/a.txt $"),
        ("mode", "/b.txt $"),
        ("repeat", "/(repeat 2)/b.txt $"),
        ("escape", "/../b.txt $"),
    ];
    let project = check("archive", &changes);
    project.diff_as("archive", "one", "tar").exits(0);
    project.diff_as("archive", "one", "program").differs_at(&["one/(bytes before the archive) $"]);
    project.diff_as("archive", "marked", "unmarked").differs_at(&["marked/é.txt $"]);
    is_damaged(&project, "archive", ["one", "flipped"], "b.txt");
    is_damaged(&project, "archive", ["one", "lying"], "headers of `d/a.txt` disagree");
}

#[test]
#[ignore = "needs Python's Pillow and PyPNG"]
fn images() {
    let changes = [
        ("pixel", " $.pixels"),
        ("opacity", " $.pixels"),
        ("deep", " $.pixels"),
        ("size", " $.size"),
        ("turned", " $.orientation"),
    ];
    let project =
        check("image", &changes).after("cat one two >both; head -c -20 one >cut; head -c -20 jpeg >cut-jpeg");
    project.diff_as("image", "one", "both").differs_at(&["one $.rest"]);
    project.diff_as("image", "jpeg", "progressive").exits(0);
    project
        .diff_as("image", "one", "pixel")
        .notes("one", "1 of 1200 pixels differs, by up to 3 of 255, in rows 7 to 7 and columns 5 to 5");
    for (damaged, cause) in [("cut", "damaged PNG"), ("cut-jpeg", "damaged JPEG"), ("moving", "an animation")]
    {
        is_damaged(&project, "image", ["one", damaged], cause);
    }
    let copy = |name| format!(r#"cp "$PROJECT_ROOT/{name}" a.png"#);
    let case = |abs| {
        format!("compare: [{{ target: 'fs:a.png', as: image, rules: [{{ tolerance: $, abs: {abs} }}] }}]")
    };
    let project =
        project.script("legacy", &copy("one")).script("candidate", &copy("pixel")).config("").case(&case(3));
    project.run().matches().reports("/rules/0/hidden", 1);
    let project = project.case(&case(2));
    project
        .finish(&mut project.command(&["run"]))
        .exits(1)
        .mentions("/cases/0/differences/0/pictures/difference", "iVBOR");
    project.after(r#"grep -rq '<img alt="difference" src="data:image/png;base64,iVBOR' .parity/book"#);
}

#[test]
#[ignore = "needs Python's lxml, html5lib, Beautiful Soup, tomli-w and TOML Kit"]
fn markup() {
    check("xml", &[("changed", " $.orders.order[1].total")]);
    check("html", &[("changed", " $.html.body[0].table[0].tbody[0].tr[1].td[1]")]);
    check("toml", &[("changed", " $.orders[1].total")]);
}

#[test]
#[ignore = "needs Python's openpyxl and XlsxWriter"]
fn a_workbook_in_a_response_is_compared_by_its_cells() {
    let files = written("xlsx");
    let answer = |name| format!("reply(200, slurp('{}'))", files.path(name).display());
    servers(&answer("one"), &answer("two")).run().matches();
    servers(&answer("one"), &answer("value"))
        .run()
        .exits(1)
        .differs_in("responses $[0].binary_body.xlsx.Orders[1].total");
}
