//! What Linux says in `/proc` about how processes are related. A thread's id serves as its process's.

use std::fs;
use std::path::Path;

/// `None` for a process that is gone.
pub fn parent_of(pid: i32) -> Option<i32> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The name, in brackets, may hold any byte. The state and the parent follow it.
    let fields = str::from_utf8(stat.rsplit(|byte| *byte == b')').next()?).ok()?;
    fields.split_whitespace().nth(1)?.parse().ok()
}

/// Those of all its threads, and those that have ended and are not yet reaped.
pub fn children_of(pid: i32) -> Vec<i32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists: Vec<_> = threads.flat_map(|it| fs::read_to_string(it.path().join("children"))).collect();
    lists.iter().flat_map(|list| list.split_whitespace()).flat_map(str::parse).collect()
}

/// A kernel can be built without what `children_of` reads.
pub fn lists_children() -> bool {
    Path::new("/proc/thread-self/children").exists()
}

/// The number after `name` in a file such as `status` or `fdinfo`.
pub fn number(text: &str, name: &str) -> Option<i64> {
    text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
}
