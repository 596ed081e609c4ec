property: The file tools leave the same tree

defaults:
  fixtures: { site: fixtures/site }
  files:
    site/home.html: { link: index.html }
    site/deploy.sh: { text: "#!/bin/sh\necho deployed\n", executable: true }
    current: { link: site }
    spare/:

cases:
  - name: copies
    argv: [cp]
    each:
      argv:
        a-file: [site/index.html, spare]
        a-tree: [-R, site, copy]
        as-an-archive: [-a, site, copy]
        through-links: [-RL, site, copy]
        with-parents: [--parents, site/docs/changes.md, spare]
        without-overwriting: [-n, site/index.html, site/deploy.sh]
        verbosely: [-v, site/index.html, spare]

  - name: moves
    argv: [mv]
    each:
      argv:
        a-tree: [site/docs, spare]
        over-a-file: [site/index.html, site/deploy.sh]
        over-an-empty-folder: [-T, site/docs, spare]
        verbosely: [-v, site/index.html, spare]

  - name: removes
    each:
      argv:
        a-tree: [rm, -r, site/docs]
        a-link-and-not-its-target: [rm, -r, current]
        what-is-absent: [rm, -f, absent]
        an-empty-folder: [rmdir, spare]

  - name: creates
    each:
      argv:
        folders: [mkdir, -p, a/b/c, site]
        an-empty-file: [touch, stamp]
        a-file-of-zeros: [truncate, -s, 1K, blank]
        a-slice: [dd, if=site/index.html, of=slice, bs=1, skip=4, count=4, status=none]
        a-switched-link: [ln, -sfn, spare, current]

  - name: inspects
    each:
      argv:
        names: [ls, site]
        kinds: [ls, -F, site]
        a-tree: [ls, -R, site]
        a-size: [stat, -c, "%n %s %F", site/index.html]
        a-link: [readlink, current]
        a-real-path: [realpath, current/home.html]
        a-path-that-is-absent: [readlink, -f, current/new.html]

  - name: sets-modes
    description: A tree's comparison sees only the executable bit, so `stat` shows the rest.
    pipeline: chmod 640 site/index.html && $PROGRAM site/index.html && stat -c %a site/index.html
    argv: [chmod]
    each:
      argv: [755, "u+x,g-r", a=r, g=u]

  - name: sets-a-time
    runs:
      - argv: [touch, -d, "2020-01-02 03:04:05", site/index.html]
      - argv: [cp, -p, site/index.html, kept.html]
      - argv: [stat, -c, "%Y", kept.html]
        expect: { stdout: { line: "1577934245" } }

  - name: switches-a-release
    description: The usual way to replace a link with no moment at which it is absent.
    runs:
      - argv: [cp, -a, site, release-2]
      - argv: [ln, -s, release-2, next]
      - argv: [mv, -T, next, current]
      - argv: [rm, -r, site]
    expect: { exists: release-2/index.html, absent: [next, site] }
    compare: [exit_code, stderr, effects]

  - name: tees-to-two-files
    argv: [tee, -a, site/docs/changes.md, new.log]
    stdin: "Second release.\n"
    compare: [exit_code, stdout, effects]
