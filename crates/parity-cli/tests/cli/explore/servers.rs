//! Searches that vary the requests to servers.

use super::FOUND;
use crate::project::{PARITY_LAYER, Project};
use crate::servers::servers;

const ORDERS: &str = r#"
    my $user = $header{cookie} =~ /user=(\w+)/ ? $1 : '';
    return reply(200, '', "Set-Cookie: user=$1") if $path eq '/login' && $body =~ /^user=(\w+)$/;
    return reply(401, '') unless $user;
    if ("$method $path" eq 'POST /orders') {
        return reply(400, '') unless $body =~ /^\{"count":(-?\d+)\}$/ && IS_COUNT;
        push @owners, $user;
        return json(201, '{"id":' . @owners . '}');
    }
    my $id = "$method $path" =~ m{^GET /orders/(\d{1,3})$} ? $1 : 0;
    return reply(404, '') unless $id && $owners[$id - 1] && IS_OWN;
    reply(200, $owners[$id - 1])"#;
const FLOW: &str = "http:
- { post: /login, form: { user: ann } }
- { post: /login, form: { user: bob }, client: bob }
- { post: /orders, json: { count: 3 }, save: { id: $.body.id }, expect: { status: 201 } }
- get: /orders/${id}";

fn orders(is_count: &str, is_own: &str) -> String {
    ORDERS.replace("IS_COUNT", is_count).replace("IS_OWN", is_own)
}

fn right_orders() -> String {
    orders("$1 > 0", "$owners[$id - 1] eq $user")
}

impl Project {
    fn exploring_servers(self, tries: usize, of_sides: &str) -> Self {
        let side = |name| format!("{name}: {{ serve: perl ./{name}.pl, {of_sides} }}\n");
        let layer = format!("  - {{ name: explore, explore: {{ tries: {tries}, seed: 1 }} }}");
        self.file(
            "parity.yaml",
            format!("{}{}layers:\n{PARITY_LAYER}{layer}\n", side("legacy"), side("candidate")),
        )
    }
}

#[test]
fn a_value_that_only_legacy_refuses_is_found_though_nothing_is_then_saved() {
    let candidate = orders("$1 >= 0", "$owners[$id - 1] eq $user");
    let project = servers(&right_orders(), &candidate).case(FLOW).exploring_servers(120, "");
    let search = project.finds();
    assert_eq!(search.names(), ["post-orders-with-zero"]);
    assert_eq!(search.finds()[0]["title"], "the candidate answers 201 where legacy answers 400");
    assert_eq!(search.finds()[0]["severity"], "rejection");
    let found = project.read(FOUND);
    assert_eq!(found.matches("post:").count(), 2, "{found}");
    assert!(!found.contains("expect") && !found.contains("save"), "{found}");
}

#[test]
fn a_missing_check_of_ownership_is_found() {
    let project = servers(&right_orders(), &orders("$1 > 0", "1")).case(FLOW).exploring_servers(150, "");
    assert_eq!(project.finds().finds()[0]["title"], "the candidate answers 200 where legacy answers 404");
}

#[test]
fn servers_that_agree_give_no_find() {
    let project = servers(&right_orders(), &right_orders()).case(FLOW).exploring_servers(60, "");
    assert_eq!(project.finds_nothing().search()["tries"], 60);
}

#[test]
fn methods_paths_headers_and_repeats_are_varied() {
    for (condition, written) in [
        ("$method eq 'PUT'", "put: /"),
        ("$path eq '/a/b/'", "/a/b/"),
        ("$header{range}", "range"),
        ("$count > 1", "get: /a/b"),
    ] {
        let project = servers("reply(200, 'a')", &format!("reply(200, {condition} ? 'b' : 'a')"));
        let project = project.case("http: [get: /a/b]").exploring_servers(60, "");
        project.finds();
        assert!(project.read(FOUND).contains(written), "{}", project.read(FOUND));
    }
}

#[test]
fn a_body_that_is_no_longer_json_is_written_as_it_was_sent() {
    let candidate = r#"reply(200, $body =~ /"a".*"a"/ ? 'b' : $header{'content-type'})"#;
    let project = servers("reply(200, $header{'content-type'})", candidate);
    let project = project.case("http: [{ post: /, json: { a: 1, b: 2 } }]").exploring_servers(200, "");
    project.finds();
    assert!(project.read(FOUND).contains("application/json"));
}

#[test]
fn each_operation_of_the_description_is_tried() {
    let description = "openapi: 3.0.0\npaths: { /report: { get: { parameters: [{ name: wide, in: query, schema: { type: boolean } }] } } }";
    let project = servers("reply(200, 'a')", "reply(200, $path =~ /report.wide/ ? 'b' : 'a')");
    let project = project.file("api.yaml", description).exploring_servers(40, "openapi: api.yaml");
    assert_eq!(project.finds().names(), ["get-report-with-the-parameter-wide"]);
}

#[test]
fn a_request_on_which_legacy_fails_is_listed_apart() {
    let project = servers("reply($method eq 'GET' ? 200 : 500, 'a')", "reply(200, 'a')");
    let search = project.exploring_servers(40, "").finds_nothing();
    assert_eq!(search.search()["legacy_failures"][0]["how"], "answered 500");
}

#[test]
fn an_error_page_is_one_find_and_the_least_grave() {
    let answer = |page, put| {
        format!("$path ne '/a' ? reply(404, '{page}') : reply($method eq 'PUT' ? {put} : 200, '')")
    };
    let project = servers(&answer("gone", 200), &answer("absent", 405)).case("http: [get: /a]");
    let search = project.exploring_servers(30, "").finds();
    assert_eq!(
        Vec::from_iter(search.finds().iter().map(|find| find["title"].as_str().unwrap())),
        ["the candidate answers 405 where legacy answers 200", "both answer 404, with different error pages"]
    );
}

#[test]
fn nothing_is_sent_to_a_server_that_runs_already() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let config = format!(
        "legacy: {{ url: '{url}' }}\ncandidate: {{ serve: perl ./candidate.pl }}\nlayers:\n{PARITY_LAYER}"
    );
    let project = servers("", "reply(200, 'a')").file("parity.yaml", config);
    project.explore(&["--tries", "20"]).exits(3).says("a side has a `url`");
    assert!(listener.accept().is_err());
}

#[test]
fn a_request_with_a_secret_is_not_varied() {
    let project = servers("reply(200, 'a')", "reply(200, $path)").case("http: [get: /?key=s3cr3t-value-1]");
    let mut command = project.command(&["explore", "--tries", "20"]);
    project.finish(command.env("API_TOKEN", "s3cr3t-value-1")).exits(3).says("holds a secret");
}

#[test]
#[ignore = "needs nginx and Caddy"]
fn nginx_against_caddy() {
    let nginx = r#"cat >tmp/nginx.conf <<END
user root; daemon off; master_process off; pid $PWD/tmp/pid; error_log stderr; events {}
http {
    access_log off; types { text/plain txt; } charset utf-8;
    client_body_temp_path $PWD/tmp; proxy_temp_path $PWD/tmp; fastcgi_temp_path $PWD/tmp; uwsgi_temp_path $PWD/tmp; scgi_temp_path $PWD/tmp;
    server { listen 127.0.0.1:$PORT; root $PWD/site; }
}
END
exec nginx -e stderr -c "$PWD/tmp/nginx.conf""#;
    let caddy = r#"XDG_DATA_HOME=$TMPDIR XDG_CONFIG_HOME=$TMPDIR exec caddy file-server --root site --listen "127.0.0.1:$PORT""#;
    let sides = "legacy: { serve: ./legacy }\ncandidate: { serve: ./candidate }\n";
    let project = Project::pair(nginx, caddy)
        .file("parity.yaml", format!("{sides}layers:\n{PARITY_LAYER}"))
        .case("files: { site/docs/a.txt: hello }\nrules: [{ ignore: ['$[*].headers.etag', '$[*].headers.vary'] }]\nhttp: [get: /docs/a.txt]");
    project.run().matches();
    project.explore(&["--tries", "12"]).exits(1).says("the header `accept-ranges`");
    project.run_with(&[FOUND]).exits(1);
}
