//! The paths among a call's arguments, and what the shadowing side is given in their place.

use std::ffi::OsString;
use std::os::unix::fs::FileTypeExt;
use std::path::Path;

use super::Dropped;
use super::places::Places;
use super::watch::Watch;

/// Fails for those with which the call cannot be repeated.
pub(super) fn repeatable(arguments: &[OsString], places: &Places) -> Result<Vec<String>, Dropped> {
    let refuse = |why: &str| Dropped("arguments", format!("one of them {why}"));
    let each = arguments.iter().map(|argument| {
        let argument = argument.to_str().ok_or_else(|| refuse("is not UTF-8"))?;
        // A second reader would find nothing there, or take what was meant for the next call.
        if is_read_once(&places.absolute(split_option(argument).1.as_ref())) {
            return Err(refuse("names a pipe or an open file, which cannot be read twice"));
        }
        Ok(argument.to_owned())
    });
    each.collect()
}

fn is_read_once(path: &Path) -> bool {
    match ["/dev/fd", "/proc/self/fd"].into_iter().find_map(|folder| path.strip_prefix(folder).ok()) {
        Some(descriptor) => !["0", "1", "2"].map(Path::new).contains(&descriptor),
        None => !is_the_kernels(path) && path.metadata().is_ok_and(|it| it.file_type().is_fifo()),
    }
}

/// Such as `/dev/null` and `/dev/stdout`, for which no copy could stand.
pub(super) fn is_the_kernels(path: &Path) -> bool {
    ["/dev", "/proc", "/sys"].iter().any(|folder| path.starts_with(folder)) && !path.starts_with("/dev/shm")
}

/// What stands before the path in an argument such as `--out=a.txt`, and the path.
pub(super) fn split_option(argument: &str) -> (&str, &str) {
    argument.split_at(argument.find('=').filter(|_| argument.starts_with('-')).map_or(0, |at| at + 1))
}

/// An argument that names a watched path outside the caller's folder, or by its full path, names its copy.
pub(super) fn lead_inside(argument: &str, places: &Places, watch: &Watch) -> String {
    let (option, written) = split_option(argument);
    let real = places.absolute(written.as_ref());
    if (written.starts_with('/') || written.starts_with("..")) && watch.expects(&real) {
        let slash = if written.ends_with('/') { "/" } else { "" };
        format!("{option}{}{slash}", places.in_sandbox(&real))
    } else {
        argument.to_owned()
    }
}
