//! Counts the verified rows, overall and by subsystem, phase, owner and status.

use std::collections::HashMap;

use parity_report::{Coverage, InventoryReport, Proof, RowReport, SubsystemCoverage};

pub(super) fn report(file: &str, rows: Vec<RowReport>) -> InventoryReport {
    InventoryReport {
        file: file.to_owned(),
        coverage: coverage(&rows),
        subsystems: by(&rows, |row| &row.subsystem),
        phases: by(&rows, |row| &row.phase),
        owners: by(&rows, |row| &row.owner),
        statuses: by(&rows, |row| &row.status),
        rows,
        changes: None,
    }
}

fn coverage<'a>(rows: impl IntoIterator<Item = &'a RowReport>) -> Coverage {
    let (verified, total) = rows.into_iter().fold((0, 0), |(verified, total), row| {
        (verified + usize::from(row.proof == Proof::Verified), total + 1)
    });
    Coverage { verified, total, rate: verified as f64 / usize::max(total, 1) as f64 }
}

fn by(rows: &[RowReport], column: fn(&RowReport) -> &str) -> Vec<SubsystemCoverage> {
    let mut groups: HashMap<&str, Vec<&RowReport>> = HashMap::new();
    for row in rows {
        groups.entry(column(row)).or_default().push(row);
    }
    rows.iter()
        .filter_map(|row| groups.remove_entry(column(row)))
        .map(|(name, rows)| SubsystemCoverage { name: name.to_owned(), coverage: coverage(rows) })
        .collect()
}
