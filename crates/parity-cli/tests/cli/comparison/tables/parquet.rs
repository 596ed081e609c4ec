//! Parquet files, as pyarrow and DuckDB write them.

use std::process::Command;

use crate::comparison::saved::CompareOptions;
use crate::project::{Project, Run};

/// `write` saves the rows with some cells or types changed.
const WRITERS: &str = r#"
import datetime as dt, decimal, duckdb, pyarrow as pa, pyarrow.parquet as pq
types = dict(
    id=pa.int64(), name=pa.string(), big=pa.uint64(), ratio=pa.float32(), total=pa.decimal128(12, 2), wide=pa.decimal128(30, 3),
    day=pa.date32(), at=pa.timestamp("ns"), utc=pa.timestamp("us", "UTC"), clock=pa.time64("us"), raw=pa.binary(), ok=pa.bool_(),
    tags=pa.list_(pa.list_(pa.int32())), who=pa.struct([("a", pa.string()), ("b", pa.list_(pa.int16()))]), extra=pa.map_(pa.string(), pa.float64()),
)
def row(n):
    if n % 7 == 3:
        return dict(id=n)
    return dict(
        id=n, name=f'é"{n}\n', big=2**64 - 1 - n, ratio=0.1, total=decimal.Decimal(-n) / 100, wide=decimal.Decimal(10**20 + n),
        day=dt.date(1969, 12, 31), at=-n, utc=dt.datetime(2032, 2, 29, 23, 59, 59, n), clock=dt.time(1, 2, 3), raw=b"\xff\0", ok=n % 2 == 0,
        tags=[[n, None], [], None][: n % 4], who=dict(a=None, b=[1] * (n % 3)), extra=[("k", float("inf")), ("l", None)],
    )
def table(cells={}, **other):
    return pa.Table.from_pylist([row(n) | cells if n == 601 else row(n) for n in range(1000)], pa.schema(types | other))
rows = table()
pq.write_table(rows, "arrow")
duckdb.sql("copy rows to 'duck' (format parquet, compression zstd)")
pq.write_table(rows.select(rows.column_names[::-1]), "gzip", row_group_size=77, compression="gzip", use_dictionary=False, data_page_version="2.0")
pq.write_table(rows, "lz4", compression="lz4", use_compliant_nested_type=False, store_decimal_as_integer=True, data_page_size=99)
pq.write_table(rows, "summed", compression="none", write_page_checksum=True)
pq.write_table(rows, "brotli", compression="brotli")
changes = dict(big=1, total=decimal.Decimal(1), day=dt.date(2000, 3, 1), at=-5000, raw=b"\xfe\0", tags=[[601, 0]], who=None)
changed = table(changes)
duckdb.sql("copy (from changed order by id desc) to 'changed' (format parquet)")
pq.write_table(table(id=pa.int32()), "narrow")
pq.write_table(rows.select(["at"]), "nanos")
pq.write_table(changed.select(["at"]), "int96", use_deprecated_int96_timestamps=True)
pq.write_table(rows.slice(0, 0), "empty")
for unit in ["s", "ms"]:
    pq.write_table(pa.table({"id": [1], "took": pa.array([5], pa.duration(unit))}), unit)
"#;

#[test]
#[ignore = "needs pyarrow and duckdb"]
fn two_libraries_write_the_same_table_and_each_change_is_named() {
    let project = Project::empty()
        .file("key.yaml", "- { unordered: $, key: id }")
        .file("no-id.yaml", "- ignore: $[*].id");
    assert!(
        Command::new("python3").args(["-c", WRITERS]).current_dir(project.root()).status().unwrap().success()
    );
    let diff = |more: &[&str]| -> Run { project.json(&[&["diff", "--as", "parquet"], more].concat()) };
    for other in ["duck", "gzip", "lz4", "summed"] {
        diff(&["arrow", other]).lists(&[]).reports("/trace/candidate/records", 1000);
    }
    let at = r#"$[601].at changed: "1969-12-31T23:59:59.999999399" | "1969-12-31T23:59:59.999995000""#;
    diff(&["arrow", "changed", "--rules", "key.yaml"]).lists(&[
        at,
        "$[601].big changed: 18446744073709551014 | 1",
        r#"$[601].day changed: "1969-12-31" | "2000-03-01""#,
        r#"$[601].raw changed: "\udcff\u0000" | "\udcfe\u0000""#,
        "$[601].tags[0][1] changed: null | 0",
        "$[601].total changed: -6.01 | 1.00",
        r#"$[601].who changed: {"a":null,"b":[1]} | null"#,
    ]);
    diff(&["nanos", "int96"]).lists(&[at]);
    diff(&["arrow", "narrow"]).lists(&["$[*].id changed: int64 | int32"]);
    diff(&["arrow", "narrow", "--rules", "no-id.yaml"]).lists(&[]);
    diff(&["s", "ms"]).lists(&["$[*].took changed: duration in seconds | duration in milliseconds"]);
    diff(&["empty", "empty"]).exits(3);
    diff(&["brotli", "brotli"]).exits(3).mentions("/error", "brotli");
    let mut damaged = std::fs::read(project.path("summed")).unwrap();
    damaged[100] ^= 1;
    std::fs::write(project.path("damaged"), damaged).unwrap();
    diff(&["damaged", "damaged"]).exits(3).mentions("/error", "CRC");
}

#[test]
fn what_is_not_parquet_is_never_a_match() {
    for bytes in [&b""[..], b"a,b\n1,2\n", b"PAR1\xFF\xFF\xFF\x7FPAR1", b"PAR1\0\x01\0\0\0PAR1"] {
        CompareOptions("parquet", "")
            .diff(bytes, bytes)
            .exits(3)
            .mentions("/error", "cannot be read as parquet");
    }
}
