//! XML, HTML and TOML: what counts, and what does not.

use super::is_damaged;
use crate::comparison::saved::CompareOptions;
use crate::project::Project;
use crate::servers::servers;

const XML: CompareOptions<'_> = CompareOptions("xml", "[]");
const HTML: CompareOptions<'_> = CompareOptions("html", "[]");
const TOML: CompareOptions<'_> = CompareOptions("toml", "[]");

#[test]
fn the_spelling_of_xml_does_not_count() {
    for [legacy, candidate] in [
        [
            r#"<a xmlns="u" x="1" y='2'><b/></a>"#,
            "<?xml version='1.0'?>\r\n<p:a y=\"2\" x=\"1\" xmlns:p='u'>\r\n  <p:b></p:b>\r\n</p:a>",
        ],
        ["<a>&lt;é&#38;</a>", "<a><![CDATA[<]]>&#xE9;<!-- why -->&amp;</a>"],
        ["<!DOCTYPE a [<!ENTITY who 'Ann'>]><a>&who;</a>", "<a>Ann</a>"],
        ["<a xmlns:p='u' name='see p:x now'/>", "<a name='see p:x now'/>"],
        ["<a xmlns:p='u' t='p:x'>p:y</a>", "<a xmlns:q='u' t='q:x'>q:y</a>"],
    ] {
        XML.equal(legacy, candidate);
    }
    let utf16 = Vec::from_iter("\u{feff}<a>é</a>".encode_utf16().flat_map(u16::to_le_bytes));
    XML.diff(utf16, b"<?xml version='1.0' encoding='ISO-8859-1'?><a>\xE9</a>").exits(0);
}

#[test]
fn all_else_in_xml_counts() {
    XML.differ(
        "<all><order id='1'><total>5</total></order><order id='2'><total>7</total></order></all>",
        "<all><order id='1'><total>5</total></order><order id='2'><total>7.0</total></order></all>",
        &[r#"$.all.order[1].total changed: "7" | "7.0""#],
    );
    for [legacy, candidate] in [
        ["<a xmlns='u'/>", "<a xmlns='v'/>"],
        ["<a xmlns:p='u'><p:b/></a>", "<a xmlns:p='u'><b/></a>"],
        ["<a xmlns:p='u' p:x='1'/>", "<a x='1'/>"],
        ["<a xmlns:p='u' t='p:x'/>", "<a xmlns:p='v' t='p:x'/>"],
        ["<a xmlns:p='u' select='p:x/p:y'/>", "<a xmlns:p='v' select='p:x/p:y'/>"],
        [
            "<s:element xmlns:s='http://www.w3.org/2001/XMLSchema' xmlns='u' type='Order'/>",
            "<s:element xmlns:s='http://www.w3.org/2001/XMLSchema' xmlns='v' type='Order'/>",
        ],
        ["<a><b/><c/></a>", "<a><c/><b/></a>"],
        ["<a><b/><c/><b/></a>", "<a><b/><b/><c/></a>"],
        ["<a><b/><b/></a>", "<a><b/></a>"],
        ["<a>x<b/></a>", "<a><b/>x</a>"],
        ["<a> x</a>", "<a>x</a>"],
        ["<a> </a>", "<a/>"],
        ["<p><b>x</b> <b>y</b></p>", "<p><b>x</b><b>y</b></p>"],
        ["<p>x<b>y</b>\n<b>z</b></p>", "<p>x<b>y</b><b>z</b></p>"],
        ["<a xml:space='preserve'>\n<b/></a>", "<a xml:space='preserve'><b/></a>"],
        ["<?xml-stylesheet href='s'?><a/>", "<a/>"],
        ["<!DOCTYPE a SYSTEM 'one.dtd'><a/>", "<!DOCTYPE a SYSTEM 'two.dtd'><a/>"],
        ["<!DOCTYPE a [<!ATTLIST a x CDATA '1'>]><a/>", "<!DOCTYPE a [<!ATTLIST a x CDATA '2'>]><a/>"],
    ] {
        assert_eq!(XML.diff(legacy, candidate).code, Some(1), "{legacy} and {candidate}");
    }
}

#[test]
fn rules_act_on_the_values_of_xml() {
    let rules = r#"[{ ignore: $..debug }, { tolerance: $..total, abs: 0.1 }, { unordered: $.all.order },
        { match: 'T\d+', replace: <TIME> }]"#;
    CompareOptions("xml", rules).equal(
        "<all><debug/><order at='T1'><total>5</total></order><order><total>7</total></order></all>",
        "<all><order><total>7.05</total></order><order at='T2'><total>5</total></order></all>",
    );
    // The placeholder of the sandbox's path would read as a tag.
    Project::pair(r#"echo "<a>$PWD</a>""#, r#"echo "<a >$PWD/x</a>""#)
        .case("as: xml")
        .run()
        .differs(&[r#"stdout $.a changed: "<SANDBOX_ROOT>" | "<SANDBOX_ROOT>/x""#]);
}

#[test]
fn damaged_or_hostile_markup_never_matches() {
    let long = format!("<!DOCTYPE a [<!ENTITY x '{}'>]><a>{}</a>", "x".repeat(100_000), "&x;".repeat(10_000));
    for (format, damaged, cause) in [
        ("xml", "<a><b/>", "the text ends too soon"),
        ("xml", "<a/><a/>", "line 1, column 5"),
        ("xml", "<a>x & y</a>", "line 1, column 6"),
        ("xml", "", "no element"),
        ("xml", "<?xml version='1.0' encoding='utf-16'?><a/>", "declares the encoding `utf-16`"),
        ("xml", "<!DOCTYPE a [<!ENTITY x SYSTEM 'whole'>]><a>&x;</a>", "unknown entity"),
        ("xml", "<?xml version='1.0' encoding='US-ASCII'?><a>é</a>", "has other bytes"),
        ("html", "<h2>Orders</h2><tr><td>1</td><td>23</td></tr>", "in no table"),
        ("html", "<td>1</td></tr><tr><td>2</td>", "in no table"),
        ("xml", &long, "limit of 256 MiB"),
        ("xml", &("<a>".repeat(50_000) + &"</a>".repeat(50_000)), "limit of 128"),
        ("html", &"<div>".repeat(200_000), "limit of 128"),
        ("html", "<a></a><a href='x", "the text ends inside a tag"),
    ] {
        is_damaged(
            &Project::empty().file("whole", "<a></a>").file("bad", damaged),
            format,
            ["whole", "bad"],
            cause,
        );
    }
}

#[test]
fn html_is_what_a_browser_makes_of_it() {
    HTML.equal(
        "<!DOCTYPE html><title>T</title><ul><li><a href=/x class=k>a &amp; b</a><li>&eacute; <input disabled></ul>",
        "<!doctype html>\n<html>\n <head>\n  <title> T </title>\n </head>\n <body>\n  <UL>\n   <li>\n    \
         <a class='k' href=\"/x\">\n a  &#38; b\n</a>\n</li><!-- two --><li>é <input disabled='disabled' /></li></UL></body></html>",
    );
    HTML.equal(
        "<style>p{white-space:pre}</style>\n<p>a</p>\n<p>b</p>\n",
        "<style>p{white-space:pre}</style><p>a</p><p>b</p>",
    );
    HTML.equal(
        "<p title=\"<td>\"><script>f('<tr>')</script>",
        "<p title=\"<td>\"><script>f('<tr>')</script></p>",
    );
    let sheet = "<style>/* <td> */ p{color:red} pre, pre.x code{white-space:pre-wrap}</style>";
    HTML.equal(
        &format!("{sheet}<li title='<tr>'>\n  <a>a</a></li>"),
        &format!("{sheet}<li title='<tr>'><a>a</a></li>"),
    );
    HTML.differ(
        "<tr><td>1</td><td>2</td></tr>",
        "<tr><td>1</td><td>3</td></tr>",
        &[r#"$.tr.td[1] changed: "2" | "3""#],
    );
    for (selector, code) in
        [("nav > LI:hover", 1), ("p, .x", 1), ("ul [class]", 1), ("ul > *", 1), ("li p", 0), ("li.y", 0)]
    {
        let page = |space| {
            format!(
                "<style>{selector} {{ display: inline-block }}</style><ul><li class=x>a</li>{space}<li class=x>b"
            )
        };
        assert_eq!(HTML.diff(page(" "), page("")).code, Some(code), "{selector}");
    }
    for [legacy, candidate] in [
        ["<p class=d-inline>a</p> <p class=d-inline>b", "<p class=d-inline>a</p><p class=d-inline>b"],
        ["<b>a</b> <b>b</b>", "<b>a</b><b>b</b>"],
        ["<p><img src=a> <img src=b>", "<p><img src=a><img src=b>"],
        ["<pre>a  <b>b  c</b></pre>", "<pre>a  <b>b c</b></pre>"],
        ["<textarea>a  b</textarea>", "<textarea>a b</textarea>"],
        ["<script>f('a  b')</script>", "<script>f('a b')</script>"],
        ["<p style='white-space: pre'>a  b", "<p style='white-space: pre'>a b"],
        ["<style>p{white-space:pre-wrap}</style><p>a  b", "<style>p{white-space:pre-wrap}</style><p>a b"],
        [
            "<style>p{white-space:pre}</style><p><b>a</b>\n  <b>b</b>",
            "<style>p{white-space:pre}</style><p><b>a</b> <b>b</b>",
        ],
        ["<style>p{white-space:pre}</style><p>  <b>a</b>", "<style>p{white-space:pre}</style><p><b>a</b>"],
        ["<p>a&nbsp;b", "<p>a b"],
        ["<td class=x>1</td>", "<td class=y>1</td>"],
        ["<body class=x>", "<body class=y>"],
        ["<template><p>a</template>", "<template><p>b</template>"],
        ["<!DOCTYPE html><html><p>a", "<html><p>a"],
        ["<p><!--[if mso]>a<![endif]-->", "<p><!--[if mso]>b<![endif]-->"],
    ] {
        assert_eq!(HTML.diff(legacy, candidate).code, Some(1), "{legacy} and {candidate}");
    }
}

#[test]
fn toml_is_its_value_with_its_types() {
    TOML.equal(
        "# Why.\n[a]\nn = 0x10\nf = 1e1\nat = 2024-01-02 03:04:05.000+00:00\n[[b]]\ns = 'x'\n",
        "b = [{ s = \"x\" }]\na.at = 2024-01-02T03:04:05Z\na.f = +10.0\na.n = 1_6",
    );
    TOML.differ("a = 1", "a = 1.0", &["$.a changed: 1 | 1.0"]);
    TOML.differ("a = 2024-01-02", "a = '2024-01-02'", &[r#"$.a changed: 2024-01-02 | "2024-01-02""#]);
    is_damaged(&Project::empty().file("a", "a = 1").file("b", "a = 1\na = 1"), "toml", ["a", "b"], "line 2");
}

#[test]
fn bodies_are_read_as_xml_where_the_case_says_so() {
    let answer = |body| format!("reply(200, '{body}', 'Content-Type: application/xml')");
    let project = servers(&answer("<a x=\"1\" y=\"2\"/>"), &answer("<a y=\"2\" x=\"1\"></a>"));
    project.run().exits(1).hints("`as: xml`");
    let case = "http: [get: /]\ncompare: [{ target: responses, as: xml }]";
    project.case(case).run().matches();
    servers(&answer("<a><b>1</b></a>"), &answer("<a><b>2</b></a>"))
        .case(case)
        .run()
        .differs(&[r#"responses $[0].body.a.b changed: "1" | "2""#]);
}

#[test]
fn a_format_for_a_path_that_lacks_its_folder_gets_a_hint() {
    Project::pair("mkdir out; echo '<a/>' >out/a.xml", "mkdir out; echo '<a></a>' >out/a.xml")
        .cases("adjust: [{ target: 'fs:a.xml', as: xml }]\ncases: [name: only]")
        .run()
        .exits(1)
        .hints("did you mean `fs:out/a.xml`?");
}
