use parity_report::{CodeCoverage, FileCoverage};

use super::{ClaimedRow, parse, unreached_rows};

fn read(text: &str) -> Result<Vec<FileCoverage>, String> {
    parse(text.as_bytes(), &|name| name.strip_prefix("/src/").map(str::to_owned))
}

/// `f` on lines 1 to 3 ran, and `g` on lines 5 to 7 was only defined.
const LINES: &str = "DA:1,1\nDA:2,3,checksum\nDA:3,0\nDA:5,1\nDA:6,0\nDA:7,0\nend_of_record\n";

fn lcov(functions: &str) -> String {
    format!("TN:\nSF:/src/a.py\n{functions}{LINES}SF:/usr/b.py\nDA:1,1\nend_of_record\n")
}

#[test]
fn every_dialect_reads_alike() {
    let lines = |hits: &[(u8, u8)]| -> String {
        let each = hits.iter().map(|(line, hits)| format!("<line number='{line}' hits='{hits}'/>"));
        format!("<lines>{}</lines>", each.collect::<String>())
    };
    let cobertura = format!(
        "<?xml version='1.0'?><!DOCTYPE coverage SYSTEM 'coverage-04.dtd'><coverage><sources><source>/lib</source><source>/src</source></sources>\
         <packages><package><classes><class filename='a.py'><methods><method name='f'>{}</method><method name='g(a, b)'>{}</method></methods>{}</class></classes></package></packages></coverage>",
        lines(&[(1, 1), (3, 0)]),
        lines(&[(5, 0)]),
        lines(&[(1, 1), (2, 3), (3, 0), (5, 1), (6, 0), (7, 0)]),
    );
    let plain = lcov("FN:1,f\nFN:5,g(a, b)\nFNDA:1e3,f\nFNDA:0,g(a, b)\n");
    for text in [
        lcov("FN:1,3,f\nFNDA:1,f\nFN:5,7,g(a, b)\nFNDA:0,g(a, b)\n"),
        lcov("FNL:0,1,3\nFNA:0,0,f\nFNA:0,1,f<int>\nFNL:1,5\nFNA:1,0,g(a, b)\n"),
        format!("\u{feff}Reading data\r\n{}", plain.replace('\n', "\r\n")),
        format!("{plain}SF:/src/a.py\nFN:1,f\nDA:2,0\nend_of_record"),
        cobertura,
    ] {
        let [file] = &read(&text).unwrap()[..] else { panic!("{text}") };
        assert_eq!(
            (&*file.file, &file.reached[..], &file.unreached[..]),
            ("a.py", &[1, 2, 5][..], &[3, 6, 7][..])
        );
        let functions: Vec<_> = file.functions.iter().map(|it| (&*it.name, it.span(), it.reached)).collect();
        assert_eq!(functions, [("f", 1..=3, true), ("g(a, b)", 5..=7, false)], "{text}");
        assert_eq!(file.gaps(), [3..=3, 6..=7]);
    }
}

#[test]
fn a_damaged_report_is_refused() {
    for (text, fact) in [
        ("", "empty"),
        ("Name Stmts Miss", "neither"),
        ("SF:/src/a\nDA:1,1\n", "cut short"),
        ("SF:/src/a\nDA:1,1\nSF:/src/b\nend_of_record", "line 3"),
        ("SF:/src/a\nDA:1,many\nend_of_record", "line 2"),
        ("DA:1,1", "line 1"),
        ("<coverage><packages>", "cut short"),
        ("<report name='JaCoCo'/>", "another kind"),
        ("<coverage><project/></coverage>", "another kind"),
    ] {
        assert!(read(text).unwrap_err().contains(fact), "{text}");
    }
}

#[test]
fn a_row_is_flagged_by_the_place_that_it_names() {
    let text = lcov("FN:1,3,f\nFNDA:1,f\nFN:5,7,Store.g\n") + "SF:/src/old/c.py\nDA:1,0\nend_of_record";
    let coverage = CodeCoverage { files: read(&text).unwrap(), ..CodeCoverage::default() };
    let flagged =
        |source_ref| unreached_rows(&coverage, [ClaimedRow { id: "F", source_ref }].into_iter()).pop();
    for place in
        ["a.py:3", "a.py:5", "a.py#L5-L7", "a.py::g", "a.py (Store.g)", "old/c.py", "./old/", "old/c.py:9"]
    {
        assert_eq!(flagged(place).map(|row| row.source_ref).as_deref(), Some(place));
    }
    for place in [
        "a.py",
        "a.py:2",
        "a.py:2-7",
        "a.py:4",
        "a.py::f",
        "a.py::other",
        "new.rs:3",
        "ol",
        "https://a.py:3",
        "",
    ] {
        assert_eq!(flagged(place), None, "{place}");
    }
    assert_eq!(flagged("a.py:2, 6").unwrap().source_ref, "6");
}
