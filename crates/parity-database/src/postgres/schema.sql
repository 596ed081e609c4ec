-- The name and the definition of each object that a user made. Those have an oid of 16384 or more.
-- Each catalog that is read here must be in `catalog.sql` too.
WITH relation AS MATERIALIZED (
    SELECT *, oid::regclass::text AS name FROM pg_class
    WHERE oid >= 16384 AND relpersistence <> 't' AND relkind <> 't' AND relnamespace <> 'pg_toast'::regnamespace
), object (name, definition) AS (
    SELECT
        CASE relkind
            WHEN 'v' THEN 'view ' WHEN 'm' THEN 'materialized view ' WHEN 'S' THEN 'sequence ' WHEN 'c' THEN 'type '
            WHEN 'i' THEN 'index ' WHEN 'I' THEN 'index ' ELSE 'table '
        END || name,
        concat_ws(
            ' ',
            CASE
                WHEN relkind IN ('v', 'm') THEN pg_get_viewdef(oid)
                WHEN relkind IN ('i', 'I') THEN pg_get_indexdef(oid)
                WHEN relkind = 'p' THEN 'partition by ' || pg_get_partkeydef(oid)
                WHEN relkind = 'S' THEN (
                    SELECT format('as %s start %s increment %s minvalue %s maxvalue %s cache %s cycle %s',
                        seqtypid::regtype, seqstart, seqincrement, seqmin, seqmax, seqcache, seqcycle)
                    FROM pg_sequence WHERE seqrelid = oid
                )
            END,
            CASE WHEN relkind IN ('r', 'p', 'f', 'c') THEN (
                SELECT '(' || string_agg(quote_ident(attname), ', ' ORDER BY attnum) || ')'
                FROM pg_attribute WHERE attrelid = oid AND attnum > 0 AND NOT attisdropped
            ) END,
            CASE WHEN relkind = 'S' THEN (
                SELECT 'owned by ' || pg_describe_object(refclassid, refobjid, refobjsubid) FROM pg_depend
                WHERE classid = 'pg_class'::regclass AND objid = oid AND deptype = 'a'
            ) END,
            pg_get_expr(relpartbound, oid),
            CASE WHEN relpersistence = 'u' THEN 'unlogged' END,
            CASE WHEN NOT relispopulated THEN 'with no data' END,
            CASE WHEN relrowsecurity THEN 'row level security' END,
            CASE WHEN relforcerowsecurity THEN 'forced' END,
            CASE WHEN relkind = 'r' AND relreplident <> 'd' THEN 'replica identity ' || relreplident::text END,
            'with ' || reloptions::text,
            'grants ' || relacl::text
        )
    FROM relation
    UNION ALL
    SELECT
        'column ' || name || '.' || quote_ident(attname),
        concat_ws(
            ' ',
            format_type(atttypid, atttypmod),
            CASE WHEN attcollation NOT IN (0, 100) THEN 'collate ' || attcollation::regcollation END,
            CASE WHEN attnotnull THEN 'not null' END,
            CASE attidentity WHEN 'a' THEN 'always as identity' WHEN 'd' THEN 'by default as identity' END,
            CASE WHEN atthasdef THEN CASE WHEN attgenerated = '' THEN 'default ' ELSE 'generated as ' END
                || (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum) END,
            'grants ' || attacl::text
        )
    FROM relation JOIN pg_attribute ON attrelid = relation.oid
    WHERE attrelid >= 16384 AND attnum > 0 AND NOT attisdropped
        AND (relkind IN ('r', 'p', 'f', 'c') OR atthasdef OR attacl IS NOT NULL)
    UNION ALL
    SELECT format('constraint %I on %s', conname, coalesce(name, contypid::regtype::text)), pg_get_constraintdef(c.oid)
    FROM pg_constraint c LEFT JOIN relation ON relation.oid = conrelid
    WHERE c.oid >= 16384 AND contype <> 'n' AND (name IS NOT NULL OR conrelid = 0)
    UNION ALL
    SELECT format('trigger %I on %s', tgname, name), pg_get_triggerdef(t.oid) || ' enabled ' || tgenabled::text
    FROM pg_trigger t JOIN relation ON relation.oid = tgrelid WHERE NOT tgisinternal
    UNION ALL
    SELECT format('disabled checks on %s', name), count(*)::text
    FROM pg_trigger JOIN relation ON relation.oid = tgrelid WHERE tgisinternal AND tgenabled <> 'O' GROUP BY name
    UNION ALL
    SELECT format('rule %I on %s', rulename, name), pg_get_ruledef(r.oid)
    FROM pg_rewrite r JOIN relation ON relation.oid = ev_class WHERE r.oid >= 16384 AND rulename <> '_RETURN'
    UNION ALL
    SELECT
        format('policy %I on %s', polname, name),
        concat_ws(' ', polcmd, polpermissive, polroles::regrole[], 'using ' || pg_get_expr(polqual, polrelid),
            'with check ' || pg_get_expr(polwithcheck, polrelid))
    FROM pg_policy JOIN relation ON relation.oid = polrelid
    UNION ALL
    SELECT format('%s inherits %s', name, inhparent::regclass), ''
    FROM pg_inherits JOIN relation ON relation.oid = inhrelid
    UNION ALL
    SELECT
        'function ' || oid::regprocedure,
        concat_ws(
            ' ',
            CASE WHEN prokind <> 'a' THEN pg_get_functiondef(oid) ELSE (
                SELECT concat_ws(' ', aggtransfn, aggfinalfn, aggtranstype::regtype, agginitval)
                FROM pg_aggregate WHERE aggfnoid = pg_proc.oid
            ) END,
            'grants ' || proacl::text
        )
    FROM pg_proc WHERE oid >= 16384 AND pronamespace::regnamespace::text !~ '^pg_temp_'
        -- An extension's version stands for its functions, of which there may be thousands.
        AND oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_proc'::regclass AND deptype = 'e')
    UNION ALL
    SELECT
        'type ' || oid::regtype,
        concat_ws(
            ' ',
            (SELECT 'enum ' || array_agg(enumlabel ORDER BY enumsortorder)::text FROM pg_enum WHERE enumtypid = t.oid),
            CASE WHEN typtype = 'd' THEN format_type(typbasetype, typtypmod) END,
            CASE WHEN typnotnull THEN 'not null' END,
            'default ' || typdefault
        )
    FROM pg_type t WHERE oid >= 16384 AND typtype <> 'c' AND (typcategory <> 'A' OR typtype = 'd')
    UNION ALL
    SELECT 'schema ' || quote_ident(nspname), coalesce('grants ' || nspacl::text, '')
    FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'
    UNION ALL
    SELECT 'extension ' || extname, extversion FROM pg_extension
    UNION ALL
    SELECT 'comment on ' || pg_describe_object(classoid, objoid, objsubid), description
    FROM pg_description WHERE objoid >= 16384
    UNION ALL
    SELECT 'setting ' || setting, '' FROM pg_db_role_setting, unnest(setconfig) setting
    WHERE setdatabase = (SELECT oid FROM pg_database WHERE datname = current_database())
    UNION ALL
    SELECT 'setting of the database', concat_ws(' ', 'connection limit', datconnlimit, 'template', datistemplate, 'grants ' || datacl::text)
    FROM pg_database WHERE datname = current_database() AND (datconnlimit <> -1 OR datistemplate OR datacl IS NOT NULL)
    UNION ALL
    SELECT pg_describe_object(tableoid, oid, 0), defaclacl::text FROM pg_default_acl
    UNION ALL
    -- Large objects are known by their content, since their numbers come from a counter of the whole server.
    SELECT 'large object ' || md5(lo_get(oid)), count(*)::text FROM pg_largeobject_metadata GROUP BY 1
    UNION ALL
    -- Of anything else, such as an operator or a cast, only the name.
    SELECT DISTINCT pg_describe_object(classid, objid, 0), '' FROM pg_depend
    WHERE objid >= 16384 AND classid <> ALL (
        '{pg_class,pg_attrdef,pg_constraint,pg_trigger,pg_rewrite,pg_policy,pg_proc,pg_type,pg_namespace,pg_extension,pg_default_acl}'::regclass[]
    )
)
SELECT name, definition FROM object ORDER BY name COLLATE "C", definition COLLATE "C"
