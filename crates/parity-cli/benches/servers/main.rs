//! Times 1,000 requests to each of two kept servers, beside other clients that only send them.
//!
//! It needs nginx and curl. Hurl is timed too if it is on `PATH`.

use std::error::Error;
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

type Outcome<T> = Result<T, Box<dyn Error>>;

const REQUESTS: usize = 1000;
const ROUNDS: usize = 7;
const NGINX: &str = "nginx -e stderr -p . -c nginx.conf";
const SETTINGS: &str = r#"daemon off; user root; master_process off; pid tmp/pid; events {} http { access_log off;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  server { listen 127.0.0.1:${PORT}; default_type application/json; return 200 '{"path": "$uri", "total": 12.5}'; } }"#;

fn main() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let (folder, port) = (folder.path(), TcpListener::bind("127.0.0.1:0")?.local_addr()?.port());
    write_files(folder, port)?;
    let mut nginx = command(NGINX, folder).spawn()?;
    while TcpStream::connect(("127.0.0.1", port)).is_err() && nginx.try_wait()?.is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    let measured = measure(folder);
    nginx.kill()?;
    nginx.wait()?;
    measured
}

fn write_files(folder: &Path, port: u16) -> Outcome<()> {
    let lines = |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let side = format!("{{ serve: {NGINX}, reuse: true, evidence: synthetic }}");
    let defaults = serde_json::json!({ "files": { "nginx.conf": SETTINGS } });
    let requests = |count| lines(count, &|it| format!("      - get: /{it}\n"));
    let cases = |count: usize| {
        "cases:\n".to_owned()
            + &lines(count, &|it| format!("  - name: c{it}\n    http:\n{}", requests(REQUESTS / count)))
    };
    std::fs::create_dir(folder.join("tmp"))?;
    for (name, text) in [
        ("nginx.conf", SETTINGS.replace("${PORT}", &port.to_string())),
        (
            "parity.yaml",
            format!(
                "legacy: {side}\ncandidate: {side}\ndefaults: {defaults}\nlayers: [{{ name: parity, scenarios: 1.yaml }}]\n"
            ),
        ),
        ("1.yaml", cases(1)),
        ("100.yaml", cases(100)),
        ("1000.yaml", cases(1000)),
        ("requests.curl", lines(2 * REQUESTS, &|it| format!("url = http://127.0.0.1:{port}/{it}\n"))),
        ("requests.hurl", lines(2 * REQUESTS, &|it| format!("GET http://127.0.0.1:{port}/{it}\nHTTP 200\n"))),
    ] {
        std::fs::write(folder.join(name), text)?;
    }
    Ok(())
}

fn measure(folder: &Path) -> Outcome<()> {
    let parity = |cases| format!("{} run --no-book --jobs 1 {cases}.yaml", env!("CARGO_BIN_EXE_parity"));
    let mut workloads = vec![
        ("parity, in one case", parity(1)),
        ("parity, in 100 cases", parity(100)),
        ("parity, in 1,000 cases", parity(1000)),
        ("curl, on one connection", "curl --silent --fail --config requests.curl".to_owned()),
    ];
    if command("hurl --version", folder).status().is_ok() {
        workloads.push(("Hurl", "hurl --no-output requests.hurl".to_owned()));
    }
    let mut times = vec![Vec::new(); workloads.len()];
    // The workloads take turns, so that a machine whose speed drifts treats them alike.
    for _ in 0..ROUNDS {
        for ((_, words), times) in workloads.iter().zip(&mut times) {
            let started = Instant::now();
            if !command(words, folder).status()?.success() {
                return Err(format!("`{words}` failed").into());
            }
            times.push(started.elapsed());
        }
    }
    let mut out = std::io::stdout();
    writeln!(out, "| 2,000 requests from | Median |\n|---|--:|")?;
    for ((name, _), times) in workloads.iter().zip(&mut times) {
        times.sort();
        writeln!(out, "| {name} | {:.2} s |", times[ROUNDS / 2].as_secs_f64())?;
    }
    Ok(())
}

fn command(words: &str, folder: &Path) -> Command {
    let mut words = words.split(' ');
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words).current_dir(folder).env("no_proxy", "127.0.0.1").env_remove("LD_LIBRARY_PATH");
    command.stdout(Stdio::null());
    command
}
