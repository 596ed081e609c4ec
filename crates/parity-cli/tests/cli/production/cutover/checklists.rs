//! The smoke checklist, the rows that it proves, and the team's sign-off.

use std::fs;

use super::{releasing, with_gates};
use crate::inventory::HEADER;
use crate::project::{Project, column};

const SMOKE: &str = "# Smoke\n\n- [ ] It starts\n- [ ] It starts *again*\n  after a reboot (proves F-2, F-3)\n  - [ ] With no network\n- A note\n\n```\n- [ ] An example\n```\n";

fn smoking(gates: &[&str], more: &str) -> Project {
    let rows = "F-1,,,,only,,,both\nF-2,,,,,,,parity-verified\nF-3,,,,only,,,both\n";
    let project = Project::pair("echo hi", "echo  hi").file("smoke.md", SMOKE);
    let project = project.file("f.csv", format!("{}\n{rows}", HEADER.trim()));
    releasing(project, gates, &format!("{more}\ninventory: f.csv"))
}

#[track_caller]
fn tick(project: &Project, platform: &str, copy: impl AsRef<[u8]>, code: i32) {
    fs::write(project.path("keys/copy.md"), copy).unwrap();
    project.receipt("smoke", &["--platform", platform, "--checklist", "keys/copy.md"]).exits(code);
    project.sign(&format!("smoke.{platform}"), "qa");
}

fn ticked() -> String {
    SMOKE.replacen("[ ]", "[x]", 3)
}

#[test]
fn each_platform_signs_off_and_only_then_are_the_items_rows_verified() {
    let project = smoking(&["smoke: { platforms: [linux, macos] }", "inventory"], "  platforms: linux");
    let run = project.run().exits(0);
    assert_eq!(column(&run.report["inventory"]["rows"], "proof"), ["verified", "not-run", "not-run"]);
    project.run_on("linux").exits(0);
    tick(&project, "linux", ticked(), 0);
    project.holds("smoke", "no receipt for `macos`").blocks("inventory", "2 rows are waiting for the smoke");
    tick(&project, "macos", ticked(), 0);
    project.decides("go").finds("inventory", "3 of 3 rows verified");
}

#[test]
fn a_tick_does_not_outweigh_a_failing_case() {
    let project = smoking(&["smoke", "inventory"], "").script("candidate", "echo ho");
    project.commit();
    project.run_on("linux").exits(1);
    tick(&project, "linux", ticked(), 0);
    project.holds("inventory", "2 rows are failed: `F-1`, `F-3`");
}

#[test]
fn every_item_must_be_there_and_ticked() {
    let project = smoking(&["smoke"], "");
    for mark in ["[ ]", "[]", "[-]", "[n/a]", "[FAILED]"] {
        tick(&project, "linux", ticked().replace("[x] With", &format!("{mark} With")), 1);
        project.holds("smoke", "has the status `failed`");
    }
    tick(&project, "linux", ticked().replacen("- [x] It starts\n", "", 1), 0);
    project.holds("smoke", "has no tick for `It starts`");
    let annotated = ticked().replace("[x] With no network", "[X ]\u{a0} With no network: slow, but fine");
    let utf16: Vec<u8> = format!("\u{feff}{}", annotated.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    tick(&project, "linux", utf16, 0);
    project.decides("go");
}

#[test]
fn a_checklist_that_could_prove_nothing_is_bad_input() {
    with_gates(&["smoke"]).holds("smoke", "has no smoke checklist");
    with_gates(&["smoke: { checklist: gone.md }"])
        .parity(&["check"])
        .exits(2)
        .has_error_at("parity.yaml", "`gone.md`");
    let faults = [
        ("Nothing yet", "smoke.md", "no item"),
        ("\n- [x] Done", "smoke.md:2", "ticked"),
        ("- [ ] A (proves F-22)", "smoke.md:1", "`F-2`?"),
    ];
    for (text, place, fact) in faults {
        smoking(&["smoke"], "")
            .file("smoke.md", text)
            .parity(&["cutover"])
            .exits(2)
            .has_error_at(place, fact);
    }
    let project = with_gates(&["signoff"]).file("keys/empty.md", "All fine");
    project
        .receipt("signoff", &["--checklist", "keys/empty.md"])
        .exits(2)
        .has_error_at("empty.md", "no item");
}

#[test]
fn an_empty_box_that_markdown_does_not_take_for_an_item_is_not_passed_over() {
    let take = |rest: &str| {
        let project = with_gates(&["signoff"]).file("keys/list.md", format!("- [x] A\n{rest}\n"));
        project.receipt("signoff", &["--checklist", "keys/list.md"])
    };
    for rest in ["-[ ] B", "[ ] B", "• [ ] B", "- ☐ B", "| B | [ ] |"] {
        take(rest).exits(2).has_error_at("list.md:2", "box");
    }
    take("\n# More\n    - [ ] B").exits(2).has_error_at("list.md:4", "box");
    take("-\u{a0}[ ] B").exits(1);
    take("\nPut an x in each [ ].\n\n<!--\n- [ ] Later\n-->").exits(0);
}

#[test]
fn a_producer_is_known_by_githubs_private_address_too() {
    let project = with_gates(&["signoff"]).file("keys/agreed.md", "- [x] We agree");
    let producer = "--producer=12+qa@users.noreply.github.com";
    project.parity(&["receipt", producer, "--gate", "signoff", "--checklist", "keys/agreed.md"]).exits(0);
    project.sign("signoff", "qa");
    project.holds("signoff", "signed only by its own producer");
}

#[test]
fn a_row_has_no_proof_from_a_checklist_that_is_switched_off() {
    smoking(&["inventory"], "").run().exits(1).reports("/inventory/rows/*/proof", "no-test");
}

#[test]
fn sign_off_takes_as_many_different_reviewers_as_the_config_asks() {
    let project = with_gates(&["signoff: { approvals: 2 }"]).file("keys/agreed.md", "- [x] We agree");
    project.receipt("signoff", &["--checklist", "keys/agreed.md"]).exits(0);
    ["qa", "qa", "dev"].into_iter().for_each(|person| project.sign("signoff", person));
    let signature = |ending| project.path(&format!("parity-evidence/signoff.receipt.json.{ending}"));
    fs::copy(signature("sig"), signature("copy.sig")).unwrap();
    project.holds("signoff", "signed by 1 of 2 reviewers");
    project.sign("signoff", "lead");
    project.decides("go").finds("signoff", "`lead@example.com`");
}
