//! `openapi` on a side.

use super::twins;
use crate::project::{Project, column};

const API: &str = "openapi: 3.0.3
servers: [{ url: /api }]
paths:
  /orders/{id}:
    get: { summary: Shows an order, tags: [orders] }
    delete: {}
  /orders/new:
    get: {}
  /stock/{item}:
    get: {}
";

fn described(api: &str) -> Project {
    twins("reply(200, $path)").serving("openapi: api.yaml", "").file("api.yaml", api)
}

#[test]
fn a_draft_has_a_row_for_each_operation_and_names_those_without_a_case() {
    let case = "each: { env: { ID: [new] } }\nhttp: [get: '/api/orders/${ID}?a=1', delete: /api/orders/7, get: /stock/1]";
    let project = described(API).case(case);
    let draft = || project.finish(&mut project.command(&["inventory", "draft"])).exits(0);
    draft()
        .says("4 new rows")
        .says("unreached GET /api/orders/{id}")
        .says("unreached GET /api/stock/{item}")
        .says("2 of 4 operations");
    let rows = project.read("features.csv");
    let row = "operation:GET:/api/orders/{id},orders,The operation `GET /api/orders/{id}`: Shows an order,api.yaml,";
    assert!(rows.contains(row), "{rows}");
    draft().says("0 new rows").says("2 of 4 operations");
    assert_eq!(project.read("features.csv"), rows);
}

#[test]
fn two_descriptions_of_one_operation_give_one_row_even_before_any_case() {
    let port = r#"{"swagger": "2.0", "basePath": "/api", "paths": {"/orders/{n}": {"get": {}, "put": {}}}}"#;
    let sides = "legacy: { serve: old, openapi: api.yaml }\ncandidate: { serve: new, openapi: port.json }\n";
    let config = format!("{sides}layers: [{{ name: parity, scenarios: scenarios/ }}]");
    let project = Project::empty().file("api.yaml", API).file("port.json", port).file("parity.yaml", config);
    project.finish(&mut project.command(&["inventory", "draft"])).exits(0).says("5 new rows").says("0 of 5");
}

#[test]
fn a_bad_description_is_refused() {
    for (api, fact) in [
        ("", "not a description"),
        ("openapi: 4.0.0", "not a description"),
        ("{\"openapi\": \"3.1.0\",\n]", "not valid JSON"),
        ("openapi: 3.1.0\npaths: {}", "no operations"),
        ("openapi: 3.1.0\npaths: { /a: { $ref: other.yaml } }", "the `$ref` of `/a` refers to nothing"),
    ] {
        described(api).run().exits(2).has_error(fact).says("api.yaml");
    }
    twins("").serving("openapi: gone.yaml", "").run().exits(2).has_error("cannot read");
    let of_a_program =
        "legacy: { command: a, openapi: api.yaml }\nlayers: [{ name: a, scenarios: scenarios }]";
    described(API).file("parity.yaml", of_a_program).run().exits(2).has_error("`openapi` is for a server");
    let api = "openapi: 3.1.0\npaths: { /: { get: { parameters: [$ref: 'b.yaml#/p'] } } }";
    described(api).run().matches().warns("`b.yaml#/p` is not in this file");
}

#[test]
fn only_an_operation_that_a_search_loses_weakens_the_gate() {
    const SEARCH: &str = "  - { name: explore, explore: { tries: 1 }, skip: Slow }";
    let (fewer, renamed) = (API.replace("    delete: {}\n", ""), API.replace("{id}", "{number}"));
    for (layer, key, api, expected) in [
        (SEARCH, "openapi: new.yaml", &*fewer, &["the search no longer tries `DELETE /api/orders/{id}`"][..]),
        (SEARCH, "openapi: new.yaml", &renamed, &[]),
        ("", "", "", &[]),
    ] {
        let project = described(API).serving("openapi: api.yaml", layer);
        project.commit();
        let run = project.file("new.yaml", api).serving(key, layer).run_with(&["--since", "HEAD"]);
        let changes = &run.report["weakening"]["changes"];
        assert_eq!(if changes.is_null() { Vec::new() } else { column(changes, "message") }, expected);
        assert!(run.report["weakening"].is_object() && run.report["weakening"]["unknown"].is_null());
    }
}
