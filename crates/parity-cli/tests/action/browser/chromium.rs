//! Headless Chromium, driven over the DevTools protocol's pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::Engine;
use serde_json::{Value, json};
use tempfile::TempDir;

pub(super) struct Chromium {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<String>,
    sent: u64,
    events: Vec<Value>,
    _profile: TempDir,
}

impl Chromium {
    pub(super) fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command.args([
            "-c",
            r#"exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#,
            "sh",
            "--headless",
            "--no-sandbox",
        ]);
        // No name resolves, so even a page that asks for another host reaches none.
        command.args([
            "--remote-debugging-pipe",
            "--disable-gpu",
            "--hide-scrollbars",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ]);
        command
            .args(["--disable-background-networking", "--no-proxy-server"])
            .arg(format!("--user-data-dir={}", profile.path().display()));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser =
            Self { child, replies, session: None, sent: 0, events: Vec::new(), _profile: profile };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].clone();
        let attached = browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        browser.session = attached["sessionId"].as_str().map(str::to_owned);
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.view(1280, "light");
        browser
    }

    pub(super) fn call(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut message = json!({ "id": self.sent, "method": method, "params": params });
        self.session.iter().for_each(|session| message["sessionId"] = session.as_str().into());
        write!(self.child.stdin.as_mut().unwrap(), "{message}\0").unwrap();
        let sent = self.sent;
        let reply = self.until(|message| message["id"] == sent);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].clone()
    }

    fn until(&mut self, is_awaited: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended, or is not installed");
            let message: Value = serde_json::from_slice(&bytes).unwrap();
            assert_ne!(
                message["method"], "Page.javascriptDialogOpening",
                "a program's output ran as a script"
            );
            if is_awaited(&message) {
                return message;
            }
            self.events.push(message);
        }
    }

    pub(super) fn view(&mut self, width: u32, scheme: &str) {
        self.call(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": 860, "deviceScaleFactor": 1, "mobile": false }),
        );
        self.call(
            "Emulation.setEmulatedMedia",
            json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] }),
        );
    }

    pub(super) fn open(&mut self, file: &Path) {
        let earlier = self.events.len();
        self.call("Page.navigate", json!({ "url": format!("file://{}", file.display()) }));
        let is_loaded = |event: &Value| event["method"] == "Page.loadEventFired";
        if !self.events[earlier..].iter().any(is_loaded) {
            self.until(is_loaded);
        }
    }

    pub(super) fn eval(&mut self, expression: &str) -> Value {
        let result =
            self.call("Runtime.evaluate", json!({ "expression": expression, "returnByValue": true }));
        assert!(result["exceptionDetails"].is_null(), "{expression}: {result}");
        result["result"]["value"].clone()
    }

    /// What each element that is shown says.
    pub(super) fn texts(&mut self, selector: &str) -> Vec<String> {
        let shown = format!(
            "[...document.querySelectorAll({selector:?})].filter(it => it.checkVisibility()).map(it => it.innerText ?? it.textContent)"
        );
        serde_json::from_value(self.eval(&shown)).unwrap()
    }

    pub(super) fn click(&mut self, selector: &str) {
        self.eval(&format!("document.querySelector({selector:?}).click()"));
    }

    /// Replaces what a field holds.
    pub(super) fn type_in(&mut self, selector: &str, text: &str) {
        self.eval(&format!("(it => (it.focus(), it.select()))(document.querySelector({selector:?}))"));
        self.call("Input.insertText", json!({ "text": text }));
    }

    /// Every error in the console, and every request that was not for a file, since the last call.
    pub(super) fn complaints(&mut self) -> Vec<Value> {
        let is_complaint = |event: &Value| match event["method"].as_str().unwrap_or_default() {
            "Runtime.exceptionThrown"
            | "Runtime.consoleAPICalled"
            | "Log.entryAdded"
            | "Network.loadingFailed" => event["params"]["canceled"] != true,
            "Network.requestWillBeSent" => !["file:", "data:"]
                .iter()
                .any(|own| event["params"]["request"]["url"].as_str().unwrap().starts_with(own)),
            _ => false,
        };
        self.events.drain(..).filter(is_complaint).collect()
    }

    pub(super) fn screenshot(&mut self, file: &Path) {
        let image = self.call("Page.captureScreenshot", json!({}));
        std::fs::write(
            file,
            base64::prelude::BASE64_STANDARD.decode(image["data"].as_str().unwrap()).unwrap(),
        )
        .unwrap();
    }
}

impl Drop for Chromium {
    /// It ends, with its helpers, when its pipe closes.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let _ = self.child.wait();
    }
}
