//! The shadow log: one record a line, each ending in a checksum of the rest.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use flate2::read::MultiGzDecoder;
use parity_files::{Diagnostic, files};

use super::{Record, lines};

const BEGINNING: &[u8] = b"{\"parity_shadow\":";
const BLANK_CHECKSUM: [u8; 20] = *b",\"crc32\":\"00000000\"}";
const CHECKSUM_BYTES: usize = BLANK_CHECKSUM.len();
/// Without the eight digits and the closing marks.
const CHECKSUM_KEY: &[u8] = BLANK_CHECKSUM.split_at(CHECKSUM_BYTES - 10).0;
const LOCK_ATTEMPTS: usize = 20;
const PACKED: [&str; 9] = ["tgz", "gz", "xz", "zst", "bz2", "lz4", "zip", "tar", "7z"];

pub enum Line {
    Whole(Record),
    /// It is not as it was written, and may still be readable.
    Altered(Option<Record>),
    /// Its writer was stopped partway.
    Torn,
    Foreign,
}

pub fn line_of(record: &Record) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(record)?;
    line.pop();
    line.extend(checksum(&line));
    line.push(b'\n');
    Ok(line)
}

fn checksum(start: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let mut end = BLANK_CHECKSUM;
    let _ = hex::encode_to_slice(crc32fast::hash(start).to_be_bytes(), &mut end[CHECKSUM_KEY.len()..][..8]);
    end
}

/// One write adds the whole line, so that the lines of many processes never mix.
pub fn append(path: &Path, record: &Record) -> io::Result<()> {
    match fs::metadata(path) {
        // A pipe or a terminal could keep the caller waiting, or show it the record.
        Ok(found) if !found.is_file() => return Err(io::ErrorKind::InvalidInput.into()),
        Ok(_) => {}
        Err(_) => path.parent().map_or(Ok(()), fs::create_dir_all)?,
    }
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let mut line = line_of(record)?;
    // The lock serves only to tell a torn line from one that is being written, and is never worth a wait.
    let is_alone = (0..LOCK_ATTEMPTS)
        .any(|_| file.try_lock().inspect_err(|_| std::thread::sleep(Duration::from_micros(100))).is_ok());
    let mut last = [b'\n'];
    if let Some(offset) = file.metadata()?.len().checked_sub(1)
        && is_alone
    {
        file.read_at(&mut last, offset)?;
    }
    if last != [b'\n'] {
        line.insert(0, b'\n');
    }
    file.write_all(&line)
}

/// Whether a folder's file is taken for a log: `NAME.jsonl`, that as a rotation renames it, or what begins as one.
pub fn is_log(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let mut start = Vec::new();
    name.rsplit_once(".jsonl").is_some_and(|(_, ending)| is_of_a_rotation(ending))
        || open(path)
            .and_then(|log| log.take(64).read_to_end(&mut start))
            .is_ok_and(|_| start.windows(BEGINNING.len()).any(|window| window == BEGINNING))
}

/// Whether it is by its name an archive, or compressed.
pub fn is_packed(path: &Path) -> bool {
    path.extension().is_some_and(|ending| PACKED.iter().any(|packed| ending.eq_ignore_ascii_case(packed)))
}

/// Such as `.1` or `-20260301.gz`.
fn is_of_a_rotation(ending: &str) -> bool {
    let ending = PACKED.iter().find_map(|packed| ending.strip_suffix(packed)).unwrap_or(ending);
    ending.chars().all(|it| it.is_ascii_digit() || ".-_".contains(it))
}

/// The log if it is there, and what rotation has made of it in its folder.
pub fn with_rotations(log: &Path) -> Vec<PathBuf> {
    let name = log.file_name().unwrap_or_default().to_string_lossy();
    let beside =
        fs::read_dir(log.with_file_name(".")).into_iter().flatten().flatten().map(|it| it.file_name());
    let rotations =
        beside.filter(|it| it.to_string_lossy().strip_prefix(&*name).is_some_and(is_of_a_rotation));
    let mut logs: Vec<_> = rotations.map(|it| log.with_file_name(it)).filter(|it| it.is_file()).collect();
    logs.sort();
    logs
}

fn open(path: &Path) -> io::Result<BufReader<Box<dyn Read>>> {
    let mut file = BufReader::new(File::open(path)?);
    let is_gzip = file.fill_buf()?.starts_with(&[0x1f, 0x8b]);
    Ok(BufReader::with_capacity(
        1 << 18,
        if is_gzip { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) },
    ))
}

/// Gives `visit` each line that is not blank, with its number. The file may be compressed with gzip.
pub fn read(path: &Path, visit: &mut dyn FnMut(usize, &Line)) -> Result<(), Diagnostic> {
    open(path).and_then(|log| lines::read(log, classify, visit)).map_err(|error| {
        Diagnostic::new(format!("cannot read this log: {}", files::describe(&error)))
            .in_file(path)
            .help("check the path, or copy it again from its host")
    })
}

fn classify(line: &[u8]) -> Line {
    let (start, end) = line.split_at(line.len().saturating_sub(CHECKSUM_BYTES));
    let parsed = match str::from_utf8(line) {
        Ok(text) => serde_json::from_str::<Record>(text),
        Err(_) => serde_json::from_slice(line),
    };
    let begins_as_ours = line.starts_with(BEGINNING) || BEGINNING.starts_with(line);
    // Past that point a record has lost nothing, so to skip it as torn could hide a mismatch.
    let reached_checksum = || end.windows(CHECKSUM_KEY.len()).any(|window| window == CHECKSUM_KEY);
    match parsed {
        Ok(record) if end == checksum(start) => Line::Whole(record),
        Ok(record) => Line::Altered(Some(record)),
        Err(error) if begins_as_ours && error.is_eof() && !reached_checksum() => Line::Torn,
        Err(_) if begins_as_ours || end.starts_with(CHECKSUM_KEY) => Line::Altered(None),
        Err(_) => Line::Foreign,
    }
}
