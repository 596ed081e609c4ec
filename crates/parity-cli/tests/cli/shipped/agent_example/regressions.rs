//! The mistakes that a rewrite of an agent makes, as edits to a copy of the example.

use crate::project::Project;

pub(crate) struct Regression {
    /// Two that share a number are two forms of one kind.
    pub(crate) number: u8,
    pub(crate) what: &'static str,
    /// A file, a text that it has once, and what takes its place.
    edits: &'static [(&'static str, &'static str, &'static str)],
    /// A case that shows it.
    pub(crate) case: &'static str,
    /// Differences that point at the cause, as `describe` spells them.
    pub(crate) signs: &'static [&'static str],
}

impl Regression {
    pub(crate) fn plant(&self, mut example: Project) -> Project {
        for (file, right, wrong) in self.edits {
            let text = example.read(file);
            assert_eq!(text.matches(right).count(), 1, "`{}` no longer applies to {file}", self.what);
            example = example.file(file, text.replace(right, wrong));
        }
        example
    }
}

const CONVERSATION: &str = "candidate/conversation.py";
const JOURNAL: &str = "candidate/journal.py";
const SETTINGS: &str = "candidate/settings.py";
const TOOLBOX: &str = "candidate/toolbox.py";
const WORKSPACE: &str = "candidate/workspace.py";

pub(crate) const REGRESSIONS: &[Regression] = &[
    Regression {
        number: 1,
        what: "a tool is no longer registered",
        edits: &[(TOOLBOX, "ReportFinding, WriteNote)", "ReportFinding)")],
        case: "plain-run",
        signs: &["requests:model $[0].body.tools[4] missing: …write_note"],
    },
    Regression {
        number: 2,
        what: "a tool's arguments validate differently",
        edits: &[(TOOLBOX, "strict=True, ", "")],
        case: "deep-run",
        signs: &[
            r#"requests:model $[2].body.messages[6].content changed: "error: invalid arguments: line" | "1: const"#,
        ],
    },
    Regression {
        number: 3,
        what: "a tool's output changes shape",
        edits: &[(TOOLBOX, r#""\n".join(context.workspace.files())"#, "str(context.workspace.files())")],
        case: "plain-run",
        signs: &[
            r#"requests:model $[1].body.messages[3].content changed: "check.sh\ndb.js… | "['check.sh', 'db.js'"#,
        ],
    },
    Regression {
        number: 4,
        what: "a cache marker is lost",
        edits: &[(CONVERSATION, r#"prompt_cache_key="review-1","#, "")],
        case: "plain-run",
        signs: &[r#"requests:model $[0].body.prompt_cache_key missing: "review-1" | -"#],
    },
    Regression {
        number: 5,
        what: "notes are no longer updated",
        edits: &[(JOURNAL, r#"self.run.log("notes.jsonl""#, r#"known or self.run.log("notes.jsonl""#)],
        case: "deep-run",
        signs: &[r#"fs:**/notes.jsonl $[1] missing: …"update""#],
    },
    Regression {
        number: 5,
        what: "passwords are no longer scrubbed",
        edits: &[(JOURNAL, r#"PASSWORD.sub("[redacted]", text)"#, "text")],
        case: "plain-run",
        signs: &["fs:**/{findings.json,findings/*.json} $[…].evidence changed: …[redacted]… | …example-only"],
    },
    Regression {
        number: 6,
        what: "an event type is no longer emitted",
        edits: &[(JOURNAL, r#"self.emit("note.saved", {"note_id": note_id})"#, "")],
        case: "sub-agents",
        signs: &[r#"fs:**/events.jsonl $[…] missing: …"note.saved""#],
    },
    Regression {
        number: 7,
        what: "cancellation leaves an orphan",
        edits: &[(WORKSPACE, "os.killpg(process.pid, SIGKILL)", "process.kill()")],
        case: "cancellation",
        signs: &["leftovers $ …| sleep 600"],
    },
    Regression {
        number: 8,
        what: "memory leaks",
        edits: &[
            (WORKSPACE, "LINES_PER_PAGE = 8", "LINES_PER_PAGE = 8\nCACHE = {}"),
            (WORKSPACE, "islice(lines,", "islice(CACHE.setdefault((name, first), list(lines)),"),
        ],
        case: "long-history",
        signs: &["expect:peak_memory $ changed: - | … bytes"],
    },
    Regression {
        number: 9,
        what: "one agent's messages reach the model in another order",
        edits: &[(
            CONVERSATION,
            "for call in calls:",
            r#"for call in calls[::-1] if self.journal.name == "helper-1" else calls:"#,
        )],
        case: "sub-agents",
        signs: &[
            r#"requests:model $[…].body.messages[5] extra: - | {"content":"created""#,
            r#"requests:model $[…].body.messages[6] missing: {"content":"created""#,
        ],
    },
    Regression {
        number: 9,
        what: "one agent's messages reach the log in another order",
        edits: &[
            (
                CONVERSATION,
                r#"self._remember({"role": "user", "content": task})"#,
                r#"self.messages.append({"role": "user", "content": task})
        late = {"message_id": new_id(), "role": "user", "content": task}
        if self.journal.name != "helper-2":
            self.journal.emit("message.added", late)"#,
            ),
            (
                CONVERSATION,
                r#"self.journal.emit("agent.completed", {})"#,
                r#"if self.journal.name == "helper-2":
                        self.journal.emit("message.added", late)
                    self.journal.emit("agent.completed", {})"#,
            ),
        ],
        case: "sub-agents",
        signs: &[
            "fs:**/events.jsonl $[…] missing: …Look at db.js.",
            "fs:**/events.jsonl $[…] extra: …Look at db.js.",
        ],
    },
    Regression {
        number: 10,
        what: "a stored file's schema drifts",
        edits: &[(
            JOURNAL,
            "model_dump_json(indent=2)",
            r#"model_dump_json(indent=2).replace('"path":', '"file":')"#,
        )],
        case: "diff-scoped-run",
        signs: &[
            r#"fs:**/{findings.json,findings/*.json} $[0].path missing: "page.js" | -"#,
            r#"fs:**/{findings.json,findings/*.json} $[0].file extra: - | "page.js""#,
        ],
    },
    Regression {
        number: 11,
        what: "a variable is no longer read",
        edits: &[(SETTINGS, r#"getenv("REVIEW_EFFORT")"#, "None")],
        case: "deep-run",
        signs: &[r#"requests:model $[0].body.reasoning_effort missing: "high" | -"#],
    },
    Regression {
        number: 12,
        what: "the exit code changes",
        edits: &[("candidate/main.py", r#""incomplete": 3"#, r#""incomplete": 1"#)],
        case: "unreachable-target",
        signs: &["exit_code $ changed: 3 | 1"],
    },
    Regression {
        number: 13,
        what: "the console format changes",
        edits: &[("candidate/main.py", "== {target}", "[{target}]")],
        case: "several-targets",
        signs: &["stdout $ changed: …== greeter… | …[greeter]"],
    },
    Regression {
        number: 14,
        what: "a prompt section is dropped",
        edits: &[(SETTINGS, r#""Evidence": "Report only what you have read, with its CWE number.","#, "")],
        case: "plain-run",
        signs: &[r#"requests:model $[0].body.messages[0].content changed: …# Evidence… | …weaknesses.""#],
    },
    Regression {
        number: 15,
        what: "a sub-agent's crash hangs its parent",
        edits: &[
            (
                CONVERSATION,
                "answer = await asyncio.create_task(helper.run(task), name=name)",
                "mailbox = asyncio.Queue()
            running = asyncio.create_task(helper.run(task))
            running.add_done_callback(lambda done: mailbox.put_nowait(done.result()))
            answer = await mailbox.get()",
            ),
            // Only so that the test need not wait two minutes.
            ("scenarios/baseline.yaml", "timeout: 120", "timeout: 25"),
        ],
        case: "sub-agents",
        signs: &["exit_code $ changed: 0 | …time", "requests:model $[…] missing: …helper-3 failed"],
    },
    Regression {
        number: 16,
        what: "a request goes to the wrong model",
        edits: &[(
            CONVERSATION,
            "self._complete(self.settings.helper_model,",
            "self._complete(self.settings.lead_model,",
        )],
        case: "long-history",
        signs: &[r#"requests:model $[2].body.model changed: "small" | "large""#],
    },
];
