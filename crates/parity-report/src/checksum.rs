//! The last field of `report.json`, by which a cutover tells that the file is as it was written.

use sha2::{Digest, Sha256};

use super::Report;

const KEY: &[u8] = b",\n  \"checksum\": \"";
const END: &[u8] = b"\"\n}\n";
const BYTES: usize = KEY.len() + 64 + END.len();

impl Report {
    /// What was made from an altered report gets no checksum, so that rewriting cannot clear it.
    pub fn to_json(&self) -> serde_json::Result<Vec<u8>> {
        let mut json = serde_json::to_vec_pretty(self)?;
        if self.may_be_altered {
            json.push(b'\n');
        } else {
            json.truncate(json.len() - "\n}".len());
            json.extend(ending(&json));
        }
        Ok(json)
    }
}

pub(super) fn holds(json: &[u8]) -> bool {
    let (start, end) = json.split_at(json.len().saturating_sub(BYTES));
    end.starts_with(KEY) && end == ending(start)
}

fn ending(start: &[u8]) -> Vec<u8> {
    [KEY, hex::encode(Sha256::digest(start)).as_bytes(), END].concat()
}
