use super::*;
use crate::scenario::http::{Body, encode_fields};

fn operations(text: &str) -> Vec<Operation> {
    parse(text, "api.yaml", None).unwrap().operations
}

/// The body of a request with this schema, among these others.
fn body(schema: &str, others: &str) -> String {
    let content = format!("{{ content: {{ application/json: {{ schema: {schema} }} }} }}");
    let text = format!(
        "openapi: 3.1.0\npaths: {{ /: {{ post: {{ requestBody: {content} }} }} }}\ns: {{ {others} }}"
    );
    match operations(&text).remove(0).example.body {
        Body::Json(json) => json,
        other => format!("{other:?}"),
    }
}

#[test]
fn a_value_is_one_that_its_schema_allows() {
    for (schema, expected) in [
        ("{ type: integer, example: 7, default: 8 }", "7"),
        ("{ type: string, default: null, enum: [null, b] }", r#""b""#),
        ("{ anyOf: [{ type: 'null' }, { type: boolean }] }", "true"),
        ("{ type: ['null', integer], exclusiveMinimum: 10, multipleOf: 5 }", "15"),
        ("{ type: integer, maximum: 0, exclusiveMaximum: true }", "-1"),
        ("{ type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }", "0.5"),
        ("{ type: string, maxLength: 2 }", r#""ex""#),
        ("{ type: string, format: date }", r#""2024-01-31""#),
        (r"{ type: string, pattern: '^(?:[A-Z]{3}|x)-\d{2,4}\.[^a]?$' }", r#""AAA-00.""#),
        (r"{ type: string, pattern: '^[\w-]+$', minLength: 3 }", r#""aaa""#),
        ("{ type: array, minItems: 2, items: { const: '${x}' } }", r#"["$${x}","$${x}"]"#),
        (
            "{ allOf: [{ required: [a, id] }, { properties: { a: { type: integer }, b: { type: object }, id: { readOnly: true } } }] }",
            r#"{"a":1,"b":{}}"#,
        ),
    ] {
        assert_eq!(body(schema, ""), expected, "{schema}");
    }
}

#[test]
fn a_schema_that_holds_itself_ends() {
    let tree = "t: { required: [kids], properties: { kids: { type: array, items: { $ref: '#/s/t' } } } }";
    assert_eq!(body("{ $ref: '#/s/t' }", tree), r#"{"kids":[]}"#);
    let sum = "e: { oneOf: [{ required: [l], properties: { l: { $ref: '#/s/e' } } }, { type: integer }] }";
    assert_eq!(body("{ $ref: '#/s/e' }", sum), r#"{"l":1}"#);
    assert_eq!(body("{ $ref: '#/s/a' }", "a: { $ref: '#/s/a' }"), r#""example""#);
    let wide = |it| format!("n{it}: {{ minItems: 1000, items: {{ $ref: '#/s/n{}' }} }}", it + 1);
    assert_eq!(body("{ $ref: '#/s/n0' }", &Vec::from_iter((0..9).map(wide)).join(", ")), "None");
}

#[test]
fn parameters_go_where_the_description_says() {
    let text = "openapi: 3.0.3
servers: [{ url: 'https://{host}/api/{v}/', variables: { host: { default: h }, v: { default: v2 } } }]
paths:
  /files/{name}.{kind}:
    parameters: [{ $ref: '#/p/a~1b' }, { name: n, in: query, required: true, example: 1 }]
    get:
      parameters:
        - { name: n, in: query, required: true, explode: false, example: [2, 3] }
        - { name: tag, in: query, example: [x, y] }
        - { name: X-Shop, in: header, required: true, schema: { enum: [north] } }
        - { name: X-Trace, in: header }
p: { a/b: { name: name, in: path, examples: { one: { value: a/b } } } }";
    let [operation] = &operations(text)[..] else { panic!() };
    assert_eq!(operation.path, "/api/v2/files/{name}.{kind}");
    assert_eq!(operation.example.target(), "/api/v2/files/a%2Fb.1?n=2%2C3");
    assert_eq!(operation.example.headers, [("x-shop".to_owned(), "north".to_owned())]);
    assert_eq!(encode_fields(&operation.optional_query), "tag=x&tag=y");
    assert!(operation.matches("GET", &operation.example.target()));
    for other in
        ["/api/v2/files/a", "/api/v2/files/.b", "/api/v2/files/a.", "/api/v2/files/a.b/", "/files/a.b"]
    {
        assert!(!operation.matches("GET", other), "{other}");
    }
    assert_eq!(
        parse(text, "", Some("http://h:1/api/")).unwrap().operations[0].path,
        "/v2/files/{name}.{kind}"
    );
}

#[test]
fn swagger_has_its_body_among_its_parameters() {
    let all = operations(
        r#"{"swagger": "2.0", "basePath": "/v1", "info": {"title": "\ud83d\ude00"}, "paths": {"/pets": {
            "post": {"parameters": [{"in": "body", "name": "pet", "schema": {"properties": {"age": {"type": "integer"}}}}]},
            "put": {"parameters": [{"in": "formData", "name": "photo", "type": "file"}]}}}}"#,
    );
    assert_eq!(all[0].name(), "POST /v1/pets");
    assert!(matches!(&all[0].example.body, Body::Json(json) if json == r#"{"age":1}"#));
    assert!(matches!(&all[1].example.body, Body::Multipart(parts) if parts[0].filename.is_some()));
}
