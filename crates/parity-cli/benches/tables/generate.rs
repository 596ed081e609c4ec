//! Writes two exports of one table that differ by noise and by three planted faults.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// The noise is the order of the rows, the time of the export, and amounts that are off by less than a cent.
const RULES: &str =
    "- { unordered: $, key: id }\n- ignore: $[*].exported_at\n- { tolerance: '$[*].amount', abs: 0.01 }\n";
/// The same comparison.
const QUERY: &str = "\
SELECT coalesce(old.id, new.id) FROM read_csv('legacy.csv') old FULL JOIN read_csv('candidate.csv') new ON old.id = new.id
WHERE old.id IS NULL OR new.id IS NULL OR abs(old.amount - new.amount) > 0.01
    OR (old.customer, old.country, old.state) IS DISTINCT FROM (new.customer, new.country, new.state)";

/// The candidate loses one row, gains one and changes one amount.
pub(crate) fn write(rows: u64, folder: &Path) -> io::Result<()> {
    std::fs::write(folder.join("rules.yaml"), RULES)?;
    std::fs::write(folder.join("peer.sql"), QUERY)?;
    let mut shuffled: Vec<_> = (0..=rows).filter(|id| *id != rows / 3).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
    for (name, ids, side) in [("legacy.csv", Vec::from_iter(0..rows), 0), ("candidate.csv", shuffled, 1)] {
        let mut file = BufWriter::new(File::create(folder.join(name))?);
        writeln!(file, "id,customer,country,amount,state,exported_at")?;
        for id in ids {
            let mut rng = fastrand::Rng::with_seed(id);
            let thousandths =
                10 * rng.u64(..1_000_000) + side * if id == rows / 2 { 5000 } else { id % 2 * 4 };
            let (customer, country) = (rng.u32(..100_000), ["BR", "CH", "IN", "KE"][rng.usize(..4)]);
            let (state, whole, fraction) =
                (["sent", "late", "done"][rng.usize(..3)], thousandths / 1000, thousandths % 1000);
            writeln!(
                file,
                "{id},customer-{customer},{country},{whole}.{fraction:03},{state},2030-05-01T03:00:0{side}Z"
            )?;
        }
        // Otherwise the kernel writes the files out while the first run is being timed.
        file.into_inner()?.sync_all()?;
    }
    Ok(())
}
