//! The site in a real browser, opened from disk. With `SCREENSHOTS` set to a folder, each page is saved there.

mod chromium;
mod migration;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use self::chromium::Chromium;
use self::migration::HOSTILE;
use crate::step::{assert_has, wait_until};

#[test]
#[ignore = "needs Chromium"]
fn the_site_works() {
    let (job, site) = migration::published();
    let mut browser = Chromium::start();
    let kinds = every_page_is_sound(&mut browser, &site);
    let expected = "audit base cases causes corrections differences gaps history index inventory layers overlooked review unproven weakened";
    assert_eq!(Vec::from_iter(kinds).join(" "), expected);
    every_page_is_sound(&mut browser, &job.workspace.join(".parity/book"));
    only_a_site_has_a_sidebar(&mut browser, &site, &job.workspace.join(".parity/book"));
    hostile_output_is_text(&mut browser, &site);
    the_table_filters_and_sorts(&mut browser, &site);
    the_search_finds_across_reports(&mut browser, &site);
    differences_stand_side_by_side(&mut browser, &site);
    assert_eq!(browser.complaints(), [] as [Value; 0]);
    it_reads_without_scripts(&mut browser, &site);
    if let Some(folder) = std::env::var_os("SCREENSHOTS") {
        take_screenshots(&mut Chromium::start(), &site, Path::new(&folder));
    }
}

fn pages(site: &Path) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(site).into_iter().map(|entry| entry.unwrap().into_path());
    files
        .filter(|file| file.extension().is_some_and(|it| it == "html") && !file.ends_with("toc.html"))
        .collect()
}

/// Returns the kinds of page that there were.
fn every_page_is_sound(browser: &mut Chromium, site: &Path) -> BTreeSet<String> {
    browser.view(360, "light");
    for page in pages(site) {
        browser.open(&page);
        assert_eq!(browser.complaints(), [] as [Value; 0], "{page:?}");
        let is_too_wide =
            "[...document.querySelectorAll('main, main .table-wrapper')].some(it => it.scrollWidth > 360)";
        assert_eq!(browser.eval(is_too_wide), false, "{page:?} is wider than a phone");
        let foreign = "document.querySelectorAll('main :is(script, iframe, textarea, img:not(.shield), [onerror])').length";
        assert_eq!(browser.eval(foreign), 0, "{page:?}");
        for link in browser.eval("[...document.links].map(it => it.href)").as_array().unwrap() {
            let link = link.as_str().unwrap();
            let Some(local) = link.strip_prefix("file://") else {
                assert!(
                    link.starts_with("http://127.0.0.1:") && link.contains("/org/app/"),
                    "{link} in {page:?}"
                );
                continue;
            };
            let (file, anchor) = local.split_once('#').unwrap_or((local, ""));
            let target = std::fs::read_to_string(file).unwrap_or_else(|_| panic!("{link} in {page:?}"));
            let anchor = percent_encoding::percent_decode_str(anchor).decode_utf8_lossy();
            assert!(Path::new(file).starts_with(site), "{link} in {page:?}");
            assert!(anchor.is_empty() || target.contains(&format!("id=\"{anchor}\"")), "{link} in {page:?}");
        }
    }
    browser.view(1280, "light");
    pages(site).iter().map(|page| page.file_stem().unwrap().to_string_lossy().into_owned()).collect()
}

fn only_a_site_has_a_sidebar(browser: &mut Chromium, site: &Path, book: &Path) {
    for (folder, has_sidebar) in [(&*site.join("pr/7"), true), (book, false)] {
        browser.open(&folder.join("index.html"));
        assert_eq!(browser.eval("document.querySelector('.sidebar').checkVisibility()"), has_sidebar);
        assert_eq!(browser.eval("document.querySelector('.page-wrapper').offsetLeft > 0"), has_sidebar);
    }
}

fn hostile_output_is_text(browser: &mut Chromium, site: &Path) {
    for (page, place) in [
        ("pr/8/differences.html", ".difference"),
        ("pr/8/unproven.html", ".crumbs"),
        ("index.html", "td"),
        ("index.html", ".chapter a"),
    ] {
        browser.open(&site.join(page));
        let shown = browser.texts(place).join(" ");
        HOSTILE.iter().for_each(|text| assert_has(&shown, &text.replace('\u{1b}', "␛")));
    }
}

fn the_table_filters_and_sorts(browser: &mut Chromium, site: &Path) {
    let ids = |browser: &mut Chromium| browser.texts("tbody b").join(" ");
    browser.open(&site.join("pr/7/inventory.html"));
    browser.click("th button");
    browser.click("th button");
    assert_eq!(ids(browser), "F-12 F-11 F-10 F-2 F-1");
    browser.type_in(".filter input", "CORE invoices");
    assert_eq!(
        (ids(browser), browser.texts(".filter output").concat()),
        ("F-2 F-1".to_owned(), "2 of 5".to_owned())
    );
    browser.type_in(".filter input", " ");
    browser.eval("(it => (it.value = 'verified', it.dispatchEvent(new Event('input', { bubbles: true }))))(document.querySelector('select'))");
    assert_eq!(ids(browser), "F-12");
}

fn the_search_finds_across_reports(browser: &mut Chromium, site: &Path) {
    let finds = |browser: &mut Chromium, links: &[&str]| {
        let browser = std::cell::RefCell::new(browser);
        let links: Vec<_> =
            links.iter().map(|link| format!("file://{}", site.join(link).display())).collect();
        wait_until(|| {
            browser
                .borrow_mut()
                .eval("[...document.querySelectorAll('#mdbook-searchresults a')].map(it => it.href)")
                == json!(links)
        });
    };
    browser.open(&site.join("pr/7/layers.html"));
    browser.click("#mdbook-search-toggle");
    browser.type_in("#mdbook-searchbar", "subtracts REFUNDS");
    finds(browser, &["pr/7/inventory.html#feature-2"]);

    browser.open(&site.join("index.html"));
    browser.click("#mdbook-search-toggle");
    browser.type_in("#mdbook-searchbar", "subtracts");
    finds(browser, &["branch/main/inventory.html#feature-2"]);
    browser.type_in("#mdbook-searchbar", "invoice totals #7");
    finds(browser, &["pr/7/index.html"]);
    browser.type_in("#mdbook-searchbar", "F-13 <script>");
    browser.click(".search-panel button");
    finds(browser, &["pr/8/inventory.html#feature-6"]);
    assert_has(&browser.texts("#mdbook-searchresults").concat(), HOSTILE[1]);
}

fn differences_stand_side_by_side(browser: &mut Chromium, site: &Path) {
    browser.open(&site.join("pr/7/differences.html"));
    let corner = |side: &str| {
        format!("(it => [it.left, it.top])(document.querySelector('.sides .{side}').getBoundingClientRect())")
    };
    let [legacy, candidate] = ["legacy", "candidate"].map(|side| browser.eval(&corner(side)));
    assert!(legacy[0].as_f64() < candidate[0].as_f64() && legacy[1] == candidate[1], "{legacy} {candidate}");
    assert_eq!(browser.texts(".sides mark")[..2], ["50", "5"]);
    let trace = browser.texts(".trace div").join(" ");
    assert_has(&trace, r#"[2] {"type":"rounded"} [3] {"type":"ledger.posted"} [4] {"type":"mailed"}"#);
}

fn it_reads_without_scripts(browser: &mut Chromium, site: &Path) {
    browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    browser.open(&site.join("pr/7/inventory.html"));
    assert_eq!((browser.texts("tbody tr").len(), browser.texts(".filter").len()), (5, 0));
    assert_eq!(browser.texts("tbody .badge")[..2], ["✗ failed", "✗ failed"]);
    assert!(browser.texts(".tabs a").len() > 8);
    browser.open(&site.join("index.html"));
    assert_eq!(browser.texts("main svg").len(), 2);
}

fn take_screenshots(browser: &mut Chromium, site: &Path, folder: &Path) {
    for (name, width, scheme) in [("light", 1280, "light"), ("dark", 1280, "dark"), ("narrow", 390, "light")]
    {
        browser.view(width, scheme);
        for page in pages(site) {
            browser.open(&page);
            let path =
                page.strip_prefix(site).unwrap().with_extension("").to_string_lossy().replace('/', "-");
            browser.screenshot(&folder.join(format!("{path}-{name}.png")));
        }
    }
}
