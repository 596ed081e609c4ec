//! Passes one stream of the program on to the caller as it comes, and copies it.

use std::fs::File;
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::process::Stdio;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionread, retry_on_intr};

use super::copy::StreamCopy;

const RELAY_ARGUMENT: &str = "__relay";

pub(super) struct Relayed {
    pub(super) copy: StreamCopy,
    /// Why the caller did not take it all.
    pub(super) refusal: Option<io::Error>,
}

/// When the caller refuses, the pipe closes, and the program meets that as it would have.
pub(super) fn relay(
    pipe: PipeReader,
    caller: File,
    ended: &PipeReader,
    closes_with_caller: bool,
    mut copy: StreamCopy,
) -> Relayed {
    let refusal = pass_on(pipe, caller, ended, closes_with_caller, &mut copy).err();
    Relayed { copy, refusal }
}

fn pass_on(
    mut pipe: PipeReader,
    mut caller: File,
    ended: &PipeReader,
    closes_with_caller: bool,
    copy: &mut StreamCopy,
) -> io::Result<()> {
    let mut chunk = vec![0; 1 << 16];
    // Once the program has ended, only what the pipe held then is its own.
    let mut left = None;
    while left != Some(0) {
        if left.is_none() {
            let mut sources = vec![PollFd::new(&pipe, PollFlags::IN), PollFd::new(ended, PollFlags::empty())];
            sources.extend(closes_with_caller.then(|| PollFd::new(&caller, PollFlags::empty())));
            retry_on_intr(|| poll(&mut sources, None))?;
            if !sources[1].revents().is_empty() {
                left = Some(ioctl_fionread(&pipe)?);
                continue;
            }
            if sources[0].revents().is_empty() {
                return Ok(());
            }
        }
        let length = pipe.read(&mut chunk)?;
        if length == 0 {
            return Ok(());
        }
        write_patiently(&mut caller, &chunk[..length])?;
        copy.push(&chunk[..length]);
        left = left.map(|left| left.saturating_sub(length as u64));
    }
    let mut state = [PollFd::new(&pipe, PollFlags::IN)];
    poll(&mut state, Some(&Timespec::default()))?;
    if state[0].revents() != PollFlags::HUP {
        // Something that the program left running may go on printing after the caller has its exit code.
        let mut helper = crate::files::helper(RELAY_ARGUMENT);
        let _ = crate::files::spawn_detached(helper.stdin(pipe).stdout(caller).stderr(Stdio::null()));
    }
    Ok(())
}

/// Passes a stream on, if this process was started for that.
pub fn serve_if_helper() -> Option<io::Result<()>> {
    (std::env::args_os().nth(1)? == RELAY_ARGUMENT)
        .then(|| io::copy(&mut io::stdin(), &mut io::stdout()).map(drop))
}

pub(super) fn has_no_reader(caller: &File) -> io::Result<bool> {
    Ok(poll(&mut [PollFd::new(caller, PollFlags::empty())], Some(&Timespec::default()))? > 0)
}

/// Waits until the file is ready, and returns false if the program has ended instead.
pub(super) fn await_either((file, event): (&impl AsFd, PollFlags), ended: &impl AsFd) -> io::Result<bool> {
    let mut sources = [PollFd::new(file, event), PollFd::new(ended, PollFlags::empty())];
    retry_on_intr(|| poll(&mut sources, None))?;
    Ok(sources[1].revents().is_empty())
}

/// The caller's end may have been set not to block.
fn write_patiently(caller: &mut File, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match caller.write(bytes) {
            Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
            Ok(written) => bytes = &bytes[written..],
            Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {
                retry_on_intr(|| poll(&mut [PollFd::new(caller, PollFlags::OUT)], None))?;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
