-- Each relation that holds data: its name in reports and in SQL, its kind, its columns with their types, its key,
-- the columns that COPY loads, and the tables whose foreign keys refer to it. A partition's rows are its root's.
WITH RECURSIVE parts (whole, part, is_inside) AS (
    SELECT oid, typbasetype, false FROM pg_type WHERE typbasetype <> 0
    UNION ALL SELECT oid, typelem, true FROM pg_type WHERE typelem <> 0
    UNION ALL SELECT reltype, atttypid, true FROM pg_class c JOIN pg_attribute ON attrelid = c.oid WHERE c.oid >= 16384
), with_json (type, is_nested) AS (
    -- The types that are JSON, or that hold it in an array or a composite value.
    VALUES ('json'::regtype::oid, false), ('jsonb'::regtype::oid, false)
    UNION SELECT whole, is_nested OR is_inside FROM with_json JOIN parts ON part = type
)
SELECT
    CASE WHEN n.nspname = 'public' AND c.relname !~ '[.]' THEN c.relname::text ELSE c.oid::regclass::text END,
    c.oid::regclass::text,
    c.relkind::text,
    coalesce(a.names, '{}'),
    coalesce(a.types, '{}'),
    ARRAY(
        SELECT attname::text FROM pg_index JOIN pg_attribute ON attrelid = indrelid
        WHERE indrelid = c.oid AND indisprimary AND attnum = ANY (indkey[0:indnkeyatts - 1])
    ),
    coalesce(a.loaded, ''),
    ARRAY(
        SELECT coalesce(pg_partition_root(conrelid), conrelid::regclass)::text FROM pg_constraint
        WHERE contype = 'f' AND confrelid = c.oid
    )
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
CROSS JOIN LATERAL (
    SELECT
        array_agg(attname::text ORDER BY attnum) AS names,
        array_agg(
            CASE WHEN atttypid IN (SELECT type FROM with_json WHERE is_nested) AND atttypid <> 'json[]'::regtype
            THEN 'nested json' ELSE coalesce(nullif(typbasetype, 0), atttypid)::regtype::text END
            ORDER BY attnum
        ) AS types,
        string_agg(quote_ident(attname), ', ' ORDER BY attnum) FILTER (WHERE attgenerated = '') AS loaded
    FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
    WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
) a
WHERE c.oid >= 16384 AND c.relkind IN ('r', 'p', 'm', 'S') AND c.relpersistence <> 't'
    AND c.relispopulated AND NOT c.relispartition
ORDER BY 2
