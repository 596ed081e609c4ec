//! An image in a registry that asks for a login, which the runner has made and the action's container lacks.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::{DEBIAN, action_image, in_container};
use crate::job::{FAITHFUL, Job, config_with_step, output_of};
use crate::step::{assert_has, wait_until};

const PASSWORD: &str = "of-the-tests";
/// The user `runner`, with the password's bcrypt hash.
const USERS: &str = "runner:$2b$04$xn78bevecviCO5ZP8UUQAux0hWvW.1/4A6H.gM5oGGuPhlGc8w0L6";

struct Registry {
    server: Child,
    address: String,
}

impl Registry {
    fn start(folder: &Path) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let config = format!(
            "version: 0.1\nhttp: {{ addr: '{address}' }}\nstorage: {{ filesystem: {{ rootdirectory: data }} }}\n\
             auth: {{ htpasswd: {{ realm: tests, path: users }} }}\n"
        );
        fs::write(folder.join("config.yml"), config).unwrap();
        fs::write(folder.join("users"), USERS).unwrap();
        let mut command = Command::new("docker-registry");
        command.args(["serve", "config.yml"]).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
        let registry = Self { server: command.spawn().unwrap(), address };
        wait_until(|| TcpStream::connect(&registry.address).is_ok());
        registry
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

#[test]
#[ignore = "needs Docker and docker-registry"]
fn it_is_pulled_with_the_runners_login_which_no_step_sees() {
    action_image();
    let folder = tempfile::tempdir().unwrap();
    let registry = Registry::start(folder.path());
    let (image, login) = (format!("{}/private", registry.address), folder.path().join("login"));
    let docker = |words: &[&str]| output_of(Command::new("docker").arg("--config").arg(&login).args(words));
    docker(&["login", "--username=runner", "--password", PASSWORD, &registry.address]);
    docker(&["tag", DEBIAN, &image]);
    docker(&["push", &image]);
    let forget = || docker(&["image", "rm", &image]);
    forget();

    let steps = format!("\"true\"\nimage: {image}");
    let config = config_with_step(&steps)
        .replace("  - name: parity", "      - run: test ! -e ~/.docker/config.json\n  - name: parity");
    let job = Job::on_base(&[FAITHFUL, ("parity.yaml", &config)]);
    assert_has(&in_container(job.action()).wait().exits(3).log, "if it is private, log in");

    in_container(job.action().env("DOCKER_CONFIG", login.to_str().unwrap())).wait().exits(0);
    forget();
    // The runner's home holds its work folder.
    fs::rename(&login, job.root.path().join(".docker")).unwrap();
    in_container(job.action()).wait().exits(0);
    forget();
}
