//! Recognises a command or a library that is not installed, and says how to get it.

use parity_config::Step;

/// Where a script or a program ran, which decides the way out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place<'a> {
    Machine,
    /// The action's container, which cannot see what the runner has.
    Action,
    Image(&'a str),
}

const ON_THE_RUNNER: &str =
    "run parity on the runner, with the steps `mode: install`, `parity run` and `mode: publish`";

/// What the step's output says that it lacks, and the way out. Exit code 127 says so by itself.
pub fn of_step(step: &Step, place: Place<'_>, code: i32, output: &str) -> Option<String> {
    let lack = match code {
        127 => absent_library(output)
            .or_else(|| absent_command(output))
            .unwrap_or_else(|| "a command was not found".to_owned()),
        // A test may print such words too, so they count only where a missing toolchain is the likeliest cause.
        _ if place == Place::Action => absent_library(output).or_else(|| absent_command(output))?,
        _ => return None,
    };
    Some(match place {
        Place::Machine => format!("{lack}; install it, or give the step an `image:` that has it"),
        // What a side's build makes in another image may not start where the side runs.
        Place::Action if !step.is_of_a_side => format!(
            "{lack}; the action's container cannot see the runner's toolchains, so give the step an `image:` \
             that has it or, if a side needs it too, {ON_THE_RUNNER}"
        ),
        _ => format!("{lack}; {}", way_out(place)),
    })
}

/// For a side that lacks something.
pub fn way_out(place: Place<'_>) -> String {
    match place {
        Place::Machine => "install or build it first".to_owned(),
        Place::Action => {
            format!("the action's container cannot see the runner's toolchains, so {ON_THE_RUNNER}")
        }
        Place::Image(image) => format!("name an `image:` that has it in place of `{image}`"),
    }
}

/// From the complaint of the system's loader, which exits 1 for a version, like many a program.
pub fn absent_library(output: &str) -> Option<String> {
    let of_line = |line: &str| {
        if let Some((_, rest)) = line.split_once(": error while loading shared libraries: ") {
            return Some(format!("the library `{}` was not found", rest.split(':').next()?));
        }
        let (version, _) = line.split_once(": version `")?.1.split_once("' not found (required by ")?;
        Some(format!("a library of version `{version}` was not found"))
    };
    output.lines().find_map(of_line)
}

/// From the last complaint of bash, dash, `env`, make, or the wrappers of Maven and Gradle.
fn absent_command(output: &str) -> Option<String> {
    let of_line = |line: &str| {
        let is_starter = ["make", "env: ", "/usr/bin/env: "].iter().any(|name| line.starts_with(name));
        let before = (line.strip_suffix(": command not found").or(line.strip_suffix(": not found")))
            .or(line.strip_suffix(": No such file or directory").filter(|_| is_starter));
        let name = match before {
            Some(before) => before.rsplit(": ").next()?.trim_matches(['\'', '‘', '’']),
            None => line.contains("JAVA_HOME").then_some("java")?,
        };
        Some(format!("the command `{name}` was not found"))
    };
    output.lines().rev().find_map(of_line)
}
