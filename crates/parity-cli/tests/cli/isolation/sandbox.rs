//! What a tested program finds around it: folders, variables, arguments and input.

use crate::project::{Project, Run};

/// What legacy printed. The candidate prints nothing, so that the report keeps the text.
fn seen(run: Run) -> String {
    run.exits(1).case()["legacy"]["stdout"].as_str().unwrap().to_owned()
}

fn probe(script: &str, fields: &str) -> Project {
    Project::pair(script, "").case(fields)
}

#[test]
fn both_sides_get_a_fresh_sandbox_at_the_same_path() {
    Project::twins("ls -A . ..; pwd | cksum; touch mine ../beside")
        .run_with(&["--allow-side-effects"])
        .matches();
    Project::twins("ls -A . ..; pwd | cksum; touch mine tmp/mine").run().matches();
}

#[test]
fn home_and_the_temporary_folders_are_in_the_sandbox() {
    let project = probe("echo $SANDBOX_ROOT $PROJECT_ROOT $PWD; ls -d $HOME $TMPDIR; echo $TMP $TEMP", "");
    let expected = "<SANDBOX_ROOT> <PROJECT_ROOT> <SANDBOX_ROOT>\n<SANDBOX_ROOT>/home\n<SANDBOX_ROOT>/tmp\n\
                    <SANDBOX_ROOT>/tmp <SANDBOX_ROOT>/tmp\n";
    assert_eq!(seen(project.run()), expected);
}

#[test]
fn the_sandbox_lies_outside_the_project_and_is_removed() {
    let project =
        Project::twins("pwd >\"$PROJECT_ROOT/where\"; echo done").open_to_sides().file("inside/.keep", "");
    project.finish(project.command(&["run", "--no-book"]).env("TMPDIR", project.path("inside"))).matches();
    let sandbox = std::path::PathBuf::from(project.read("where").trim());
    assert!(!sandbox.starts_with(project.root()));
    assert!(!sandbox.ancestors().nth(2).unwrap().exists());
}

#[test]
fn credentials_command_files_and_user_folders_are_withheld() {
    let withheld = [
        "GITHUB_TOKEN",
        "INPUT_CONFIG",
        "ACTIONS_RUNTIME_TOKEN",
        "GITHUB_OUTPUT",
        "GITHUB_ENV",
        "XDG_CONFIG_HOME",
    ];
    let project = probe("env | grep =marked", "");
    let mut command = project.command(&["run", "--no-book"]);
    command
        .envs(withheld.map(|name| (name, format!("marked-{name}"))))
        .env("GITHUB_ACTIONS", "true")
        .env("KEPT", "marked");
    assert_eq!(seen(project.finish(&mut command)), "KEPT=marked\n");
}

#[test]
fn toolchain_managers_still_find_the_real_home() {
    let project = probe("echo $RUSTUP_HOME $PYENV_ROOT", "").file("me/.rustup/x", "").file("me/.pyenv/x", "");
    let mut command = project.command(&["run", "--no-book"]);
    command.env("HOME", project.path("me")).env_remove("RUSTUP_HOME").env_remove("PYENV_ROOT");
    assert_eq!(seen(project.finish(&mut command)), "<PROJECT_ROOT>/me/.rustup <PROJECT_ROOT>/me/.pyenv\n");
}

#[test]
fn env_values_expand_the_roots_and_the_starting_variables() {
    let project =
        probe("echo \"$A\"", "env: { A: '${SANDBOX_ROOT}:${PROJECT_ROOT}:${HOME}:${UNSET_HERE}:$HOME' }");
    let run = project.finish(project.command(&["run", "--no-book"]).env("HOME", "/users/me"));
    assert_eq!(seen(run), "<SANDBOX_ROOT>:<PROJECT_ROOT>:/users/me::$HOME\n");
}

#[test]
fn arguments_expand_only_the_roots_and_stay_as_typed() {
    let argv = r#"argv: ['${SANDBOX_ROOT}/a b', '${HOME}', '\${PROJECT_ROOT}', '$(id)', '', 1.10, 007, no, true, ~, ./x]"#;
    let expected = r"[<SANDBOX_ROOT>/a b][${HOME}][\${PROJECT_ROOT}][$(id)][][1.10][007][no][true][~][./x]";
    assert_eq!(seen(probe("printf '[%s]' \"$@\"", argv).run()), expected);
}

#[test]
fn setup_expands_the_roots_even_in_a_quoted_heredoc() {
    let setup = "setup: |\n  cat >f <<'END'\n  ${SANDBOX_ROOT} ${HOME} \\${SANDBOX_ROOT}\n  END";
    assert_eq!(seen(probe("cat f", setup).run()), "<SANDBOX_ROOT> ${HOME} \\${SANDBOX_ROOT}\n");
}

#[test]
fn no_command_in_setup_reads_the_script_as_its_input() {
    assert_eq!(seen(probe("ls done", "setup: [cat, touch done]\nstdin: for the program").run()), "done\n");
}

#[test]
fn cwd_is_created_and_stdin_is_given() {
    assert_eq!(
        seen(probe("pwd; cat", "cwd: ${SANDBOX_ROOT}/a/b\nstdin: \"y\\n\"").run()),
        "<SANDBOX_ROOT>/a/b\ny\n"
    );
}

#[test]
fn a_cwd_that_a_link_leads_outside_is_refused() {
    let project = Project::twins("").case("setup: ln -s \"$PROJECT_ROOT\" out\ncwd: out/made");
    project.run().errs("leads outside the sandbox");
    assert!(!project.path("made").exists());
}

#[test]
fn a_program_is_found_on_the_cases_own_path() {
    let fields = "setup: mkdir bin; printf '#!/bin/sh\\necho mine' >bin/tool; chmod +x bin/tool\nenv: { PATH: '${SANDBOX_ROOT}/bin:${PATH}' }";
    assert_eq!(seen(probe("", fields).run_with(&["--legacy", "tool"])), "mine\n");
}

#[test]
fn any_word_of_a_command_that_begins_with_a_dot_is_in_the_project() {
    let project = probe("", "").file("my lib/app.sh", "echo \"$0 $1\"");
    assert_eq!(
        seen(project.run_with(&["--legacy", "sh './my lib/app.sh' x"])),
        "<PROJECT_ROOT>/my lib/app.sh x\n"
    );
}

#[test]
fn defaults_merge_env_and_replace_the_rest() {
    let project = Project::pair("echo $A $B $C \"$@\"; cat", "")
        .config("defaults: { env: { A: config, B: config, C: config }, argv: [config], stdin: config }")
        .cases("defaults: { env: { B: file, C: file }, argv: [file] }\ncases:\n  - { name: only, env: { C: case } }\n");
    assert_eq!(seen(project.run()), "config file case file\nconfig");
}
