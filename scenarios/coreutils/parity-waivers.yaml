# Written by `parity accept`. A waiver covers only the difference that has its digest.
version: 1
waivers:
  - case: tier4-pipelines/gnu-only-tools[comm]
    target: exit_code
    legacy: '0'
    candidate: '127'
    digest: 776cf6dd0d06df8ae4ecfb94785b9ce9
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[comm]
    target: stdout
    legacy: db\nweb\n
    digest: a7810cf92df33c230a8de7ad06684ea7
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[comm]
    target: stderr
    candidate: 'comm: applet not found\n'
    digest: fb4a7779dab7d976a0bc967ace24e635
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[join]
    target: exit_code
    legacy: '0'
    candidate: '127'
    digest: 776cf6dd0d06df8ae4ecfb94785b9ce9
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[join]
    target: stdout
    legacy: db\nweb\n
    digest: a7810cf92df33c230a8de7ad06684ea7
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[join]
    target: stderr
    candidate: 'join: applet not found\n'
    digest: bf33380c1be42f9d4abca2f1149e499f
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[split]
    target: exit_code
    legacy: '0'
    candidate: '127'
    digest: 776cf6dd0d06df8ae4ecfb94785b9ce9
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[split]
    target: stderr
    candidate: 'split: applet not found\n'
    digest: ed8a88db749da3553d52e9237d5ad9eb
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[split]
    target: fs:xaa
    legacy: web:8080:eu:512M\ndb:5432:us:2G\ncache:6379:eu:64M\n
    digest: 08238e300d5111a96111b2d0a66b05ac
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[split]
    target: fs:xab
    legacy: queue:5672:us:1G\ndns:53:eu:900K\n
    digest: 996d0015879207cb1ba00bac3cf78bd8
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[install]
    target: exit_code
    legacy: '0'
    candidate: '127'
    digest: 776cf6dd0d06df8ae4ecfb94785b9ce9
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[install]
    target: stderr
    candidate: 'install: applet not found\n'
    digest: b3836f3401d020018b5a38505cb0082d
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[install]
    target: fs:etc/services
    legacy: web:8080:eu:512M\ndb:5432:us:2G\ncache:6379:eu:64M\nqueue:5672:us:1G\ndns:53:eu:900K\n
    digest: f59022d1ab528e85212cce49e1b7998b
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[numfmt]
    target: exit_code
    legacy: '0'
    candidate: '127'
    digest: 776cf6dd0d06df8ae4ecfb94785b9ce9
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[numfmt]
    target: stdout
    legacy: 1.0M\n
    digest: 2c2abed9b2e94a44b093b4c5a4c499ab
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[numfmt]
    target: stderr
    candidate: 'numfmt: applet not found\n'
    digest: 4e35486ec8cb5fd33dbf7b3e497ebc0d
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[printenv]
    target: exit_code
    legacy: '0'
    candidate: '127'
    digest: 776cf6dd0d06df8ae4ecfb94785b9ce9
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[printenv]
    target: stdout
    legacy: UTC\n
    digest: 94d1d761f8e91bc0e87bfa6ffea4e53d
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier4-pipelines/gnu-only-tools[printenv]
    target: stderr
    candidate: 'printenv: applet not found\n'
    digest: 50a71144bc66250067105085af548d17
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
  - case: tier2-values/seq[-f part%02g 2]
    target: exit_code
    legacy: '0'
    candidate: '1'
    digest: 18e38ed709e7f508c721a439d6da905f
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier2-values/seq[-f part%02g 2]
    target: stdout
    legacy: part01\npart02\n
    digest: e19fe56e744a9cde94377276bd9f36cc
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier2-values/seq[-f part%02g 2]
    target: stderr
    candidate: 'seq: invalid option -- ''f''\n'
    digest: 233fc07ee6481931fb1f71a14809f4d6
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[cut-complement]
    target: exit_code
    legacy: '0'
    candidate: '1'
    digest: 18e38ed709e7f508c721a439d6da905f
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[cut-complement]
    target: stdout
    legacy: web:eu:512M\ndb:us:2G\ncache:eu:64M\nqueue:us:1G\ndns:eu:900K\n
    digest: ced849a6741b2b0133078b38c44c8757
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[cut-complement]
    target: stderr
    candidate: 'cut: unrecognized option ''--complement''\n'
    digest: 03869d807faef7b79d374cf1c5ad0bcd
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[head-long-option]
    target: exit_code
    legacy: '0'
    candidate: '1'
    digest: 18e38ed709e7f508c721a439d6da905f
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[head-long-option]
    target: stdout
    legacy: web:8080:eu:512M\n
    digest: d67fc8427b13a5e7a865db315b9065ea
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[head-long-option]
    target: stderr
    candidate: 'head: invalid option -- ''-''\n'
    digest: 7839cedaa7613fda4f4eebadf710e963
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[cp-backup]
    target: exit_code
    legacy: '0'
    candidate: '1'
    digest: 18e38ed709e7f508c721a439d6da905f
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[cp-backup]
    target: stderr
    candidate: 'cp: unrecognized option ''--backup=numbered''\n'
    digest: ac4050094d0989ade48df539722a89d5
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[cp-backup]
    target: fs:running.txt
    candidate: cache\n
    digest: f36dffde05fc74bba69341c41435d5cf
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[cp-backup]
    target: fs:running.txt
    legacy: queue\n
    digest: 66745560e3e71361abefeb5617f8c60a
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[cp-backup]
    target: fs:running.txt.~1~
    legacy: cache\ndb\nweb\n
    digest: 9769711bb5fc0f110652d3b76dc83bdf
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[ln-relative]
    target: exit_code
    legacy: '0'
    candidate: '1'
    digest: 18e38ed709e7f508c721a439d6da905f
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[ln-relative]
    target: stderr
    candidate: 'ln: invalid option -- ''r''\n'
    digest: e681d6b607891c1ec9e1c95e98ccd2bb
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[ln-relative]
    target: fs:link
    legacy: a link to services.txt
    digest: e89320c53ed9acc8fc1f4e6c4e726082
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[stat-printf]
    target: exit_code
    legacy: '0'
    candidate: '1'
    digest: 18e38ed709e7f508c721a439d6da905f
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[stat-printf]
    target: stdout
    legacy: '81'
    digest: 5a8ef2143eb9e0c745dabbb6a5780184
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier4-pipelines/gnu-only-options[stat-printf]
    target: stderr
    candidate: 'stat: unrecognized option ''--printf''\n'
    digest: d5db825de1ffdb60914c85bab8793299
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
  - case: tier2-values/parses-a-date[iso-8601]
    target: exit_code
    legacy: '0'
    candidate: '1'
    digest: 18e38ed709e7f508c721a439d6da905f
    reason: BusyBox's date reads neither ISO 8601 with a zone nor a relative date. Give the format with -D, and add seconds in the shell
    class: to-do
  - case: tier2-values/parses-a-date[iso-8601]
    target: stdout
    legacy: 1709209800\n
    digest: 88db713b1548cd1e344ece2e58ac970c
    reason: BusyBox's date reads neither ISO 8601 with a zone nor a relative date. Give the format with -D, and add seconds in the shell
    class: to-do
  - case: tier2-values/parses-a-date[iso-8601]
    target: stderr
    candidate: 'date: invalid date ''2024-02-29T12:30:00Z''\n'
    digest: 4b3c65566fb23fc95130be485a9474c8
    reason: BusyBox's date reads neither ISO 8601 with a zone nor a relative date. Give the format with -D, and add seconds in the shell
    class: to-do
  - case: tier2-values/parses-a-date[relative]
    target: exit_code
    legacy: '0'
    candidate: '1'
    digest: 18e38ed709e7f508c721a439d6da905f
    reason: BusyBox's date reads neither ISO 8601 with a zone nor a relative date. Give the format with -D, and add seconds in the shell
    class: to-do
  - case: tier2-values/parses-a-date[relative]
    target: stdout
    legacy: 1709251200\n
    digest: 4f3351510b5dd36211903c746b2dc829
    reason: BusyBox's date reads neither ISO 8601 with a zone nor a relative date. Give the format with -D, and add seconds in the shell
    class: to-do
  - case: tier2-values/parses-a-date[relative]
    target: stderr
    candidate: 'date: invalid date ''2024-02-29 +1 day''\n'
    digest: 981253fc2dc14834bd33f3a9a7ae37d8
    reason: BusyBox's date reads neither ISO 8601 with a zone nor a relative date. Give the format with -D, and add seconds in the shell
    class: to-do
  - case: tier2-values/printf[shell-quoting]
    target: exit_code
    legacy: '0'
    candidate: '1'
    digest: 18e38ed709e7f508c721a439d6da905f
    reason: BusyBox's printf has no %q. Quote with sed
    class: to-do
  - case: tier2-values/printf[shell-quoting]
    target: stdout
    legacy: '''my file''\n'
    digest: 8c6b2013cf4075b6ca9591fb2590d44f
    reason: BusyBox's printf has no %q. Quote with sed
    class: to-do
  - case: tier2-values/printf[shell-quoting]
    target: stderr
    candidate: 'printf: %q\n: invalid format\n'
    digest: 4b3005f95b194fbf25e6ec0e8720b8f3
    reason: BusyBox's printf has no %q. Quote with sed
    class: to-do
  - case: tier2-values/paths[dirname-of-several]
    target: exit_code
    legacy: '0'
    candidate: '1'
    digest: 18e38ed709e7f508c721a439d6da905f
    reason: BusyBox's dirname takes one name. Call it in a loop
    class: to-do
  - case: tier2-values/paths[dirname-of-several]
    target: stdout
    legacy: a\nc\n
    digest: a0c023fdffc8a6a849b6eb7b1769b9e4
    reason: BusyBox's dirname takes one name. Call it in a loop
    class: to-do
  - case: tier1-text/sorts-a-table[by-size]
    target: exit_code
    legacy: '0'
    candidate: '2'
    digest: f92d61d8f06b92407ebc41813e8225db
    reason: BusyBox's sort has no h modifier on a key. Store sizes in bytes and sort with n
    class: to-do
  - case: tier1-text/sorts-a-table[by-size]
    target: stdout
    legacy: dns:53:eu:900K\ncache:6379:eu:64M
    candidate: ''
    digest: 6094b8320911aad7de88cd5b0e0480d1
    reason: BusyBox's sort has no h modifier on a key. Store sizes in bytes and sort with n
    class: to-do
  - case: tier1-text/sorts-a-table[by-size]
    target: stderr
    candidate: 'sort: unknown key option\n'
    digest: f282c3d6456d42dd13bf9cee32f47e29
    reason: BusyBox's sort has no h modifier on a key. Store sizes in bytes and sort with n
    class: to-do
  - case: tier2-values/tells-the-time-in-nanoseconds
    target: stdout
    legacy: <seconds><nanoseconds>\n
    candidate: <seconds>%N\n
    digest: bfe2262196ba875928d569be360f0e16
    reason: BusyBox's date prints %N as it stands and exits 0, so arithmetic on the result breaks. Use whole seconds
    class: to-do
  - case: tier2-values/expr[past-64-bits]
    target: stdout
    legacy: 9223372036854775808\n
    candidate: -9223372036854775808\n
    digest: adc897aa02f9162eef2734496b95d252
    reason: BusyBox's expr wraps at 64 bits with no error. Use bc for numbers that large
    class: to-do
  - case: tier5-errors/decodes-damaged-base64
    target: exit_code
    legacy: '1'
    candidate: '0'
    digest: 9a8de35c9db5e1a7352e00bd4449bf0b
    reason: BusyBox's base64 skips a bad character and exits 0. Verify a checksum after decoding
    class: to-do
  - case: tier5-errors/decodes-damaged-base64
    target: stdout
    legacy: hel
    candidate: hello\n
    digest: 8ae79778e56772a634ebb7b11ec87fc6
    reason: BusyBox's base64 skips a bad character and exits 0. Verify a checksum after decoding
    class: to-do
  - case: tier5-errors/decodes-damaged-base64
    target: stderr
    legacy: 'base64: invalid input\n'
    digest: f867483f00dba4cbcb27b72738238d70
    reason: BusyBox's base64 skips a bad character and exits 0. Verify a checksum after decoding
    class: to-do
  - case: tier6-processes/times-out
    target: exit_code
    legacy: '124'
    candidate: signal TERM
    digest: eb4da4adf3de99c41acf9935673589df
    reason: BusyBox's timeout becomes the command, which then dies of TERM. Scripts that test for 124 must accept 143 too
    class: to-do
  - case: tier6-processes/timeout-passes-a-signal-to-the-whole-job
    target: leftovers
    candidate: tail -f old.log\n
    digest: 313f7bbc0195b6da5a82196ac69c1434
    reason: GNU's timeout signals its whole process group. Under BusyBox only the command gets the signal, so a job must stop its own children
    class: to-do
  - case: tier1-text/sorts-versions
    target: stdout
    legacy: ~rc1\n2.0.0\n
    candidate: \n2.0.0~rc1\n
    digest: 07124d9ce05449f2adc899eff8945edc
    reason: BusyBox's sort -V puts 2.0.0~rc1 after 2.0.0, so a release candidate looks newest. Filter those out first
    class: to-do
  - case: tier1-text/counts[wc]
    target: stdout
    legacy: 3       4      16\n
    candidate: '  3         4        16\n'
    digest: 0e090ca312519e36191f73810beca295
    reason: BusyBox pads wc's three counts to wider columns. Splitting on white space gives the same numbers
    class: intended
  - case: tier1-text/reads-stdin[join-lines, corpus/empty.txt]
    target: stdout
    legacy: \n
    candidate: ''
    digest: bc34c917a4409efefd9ea91aad9b1a78
    reason: For empty input GNU's paste -s prints a newline and BusyBox's prints nothing. Command substitution gives the same empty string
    class: intended
  - case: tier6-processes/removes-when-told-yes
    target: stdout
    legacy: 'rm: remove regular file ''old.log''? y\n'
    candidate: 'rm: remove ''old.log''? y\n'
    digest: 2bd834ffa70110e40ad1bfea8a79ca30
    reason: BusyBox's prompt does not name the kind of file. The answer has the same effect
    class: intended
  - case: tier6-processes/keeps-when-told-no
    target: stdout
    legacy: 'rm: remove regular file ''old.log''? n\n'
    candidate: 'rm: remove ''old.log''? n\n'
    digest: f2ef0d5f313871a6a40584d37efeb45c
    reason: BusyBox's prompt does not name the kind of file. The answer has the same effect
    class: intended
  - case: tier6-processes/lists-on-a-terminal[in-columns]
    target: stdout
    legacy: ' api⇥   design   index\n build⇥   faq⇥   ''read me''\n changes   guide    usage\n'
    candidate: api      design   index\nbuild    faq      read me\nchanges  guide    usage\n
    digest: 43ae57675e0bf6dca9064157386a4cd7
    reason: On a terminal GNU's ls quotes a name with a space, and pads columns with tabs. Only people read this form
    class: intended
  - case: tier6-processes/lists-on-a-terminal[one-a-line]
    target: stdout
    legacy: '''read me''\n'
    candidate: read me\n
    digest: 9c181baed71f460722e89985a8ddb690
    reason: On a terminal GNU's ls quotes a name with a space, and pads columns with tabs. Only people read this form
    class: intended
  - case: tier3-files/moves[verbosely]
    target: stdout
    legacy: renamed 'site/index.html' -> 'spare/index.html'\n
    candidate: '''site/index.html'' -> ''spare/index.html''\n'
    digest: 7c8b09d5577b58a5a2091674bb086ed5
    reason: BusyBox's mv -v leaves out the word 'renamed'. The line is only for logs
    class: intended
  - case: tier5-errors/absent-file[ls absent]
    target: exit_code
    legacy: '2'
    candidate: '1'
    digest: be69cb8eb67996fe34146deeb34a21bc
    reason: BusyBox's ls words the error differently and exits 1 where GNU's exits 2. Both are failures to set -e
    class: intended
  - case: tier5-errors/absent-file[ls absent]
    target: stderr
    legacy: 'ls: cannot access ''absent'': No such file or directory\n'
    candidate: 'ls: absent: No such file or directory\n'
    digest: d1f92de90f862aeba6f8b8b77f577be5
    reason: BusyBox's ls words the error differently and exits 1 where GNU's exits 2. Both are failures to set -e
    class: intended
  - case: tier2-values/printf[empty-number]
    target: exit_code
    legacy: '0'
    candidate: '1'
    digest: 18e38ed709e7f508c721a439d6da905f
    reason: GNU's printf takes an empty string for 0 and succeeds, which hides an unset variable. BusyBox's reports it
    class: legacy-bug
  - case: tier2-values/printf[empty-number]
    target: stderr
    candidate: 'printf: invalid number ''''\n'
    digest: 995fa3556c1661025f15bb7c0d180eed
    reason: GNU's printf takes an empty string for 0 and succeeds, which hides an unset variable. BusyBox's reports it
    class: legacy-bug
  - case: tier5-errors/refuses[a-missing-operand]
    target: stderr
    legacy: 'basename: missing operand\n'
    digest: 55d36cfc2db1e6411facf88b4ec88b7c
    reason: For a missing operand BusyBox prints only its usage text, which a rule removes. The exit code is the same
    class: intended
  - case: tier4-pipelines/catches-a-changed-file
    target: stderr#3
    legacy: 'sha256sum: WARNING: 1 computed checksum did NOT match\n'
    candidate: 'sha256sum: WARNING: 1 of 2 computed checksums did NOT match\n'
    digest: 5a03b94c28dcbf1aea6bae69296c95e4
    reason: BusyBox's warning also counts the files that it checked. The exit code and the list of files are the same
    class: intended
  - case: tier5-errors/answers-by-exit-code[is-not-sorted]
    target: stderr
    legacy: 'sort: notes.txt:2: disorder: a\n'
    candidate: Check line 1\n
    digest: ba71da202a1b13221555398c82d9ca43
    reason: BusyBox's sort -c words its finding differently, and counts lines from 0. The exit code is the same
    class: intended
  - case: tier5-errors/absent-file[cat absent]
    target: stderr
    legacy: 'cat: absent: No such file or directory\n'
    candidate: 'cat: can''t open ''absent'': No such file or directory\n'
    digest: 1f48631839cfa06dea92c6e7c7030f8f
    reason: The same error in other words, with the same exit code
    class: intended
  - case: tier5-errors/absent-file[head absent]
    target: stderr
    legacy: 'head: cannot open ''absent'' for reading: No such file or directory\n'
    candidate: 'head: absent: No such file or directory\n'
    digest: df19c750a7dfa1c0c71ec4f54d10aae6
    reason: The same error in other words, with the same exit code
    class: intended
  - case: tier5-errors/absent-file[sort absent]
    target: stderr
    legacy: 'sort: cannot read: absent: No such file or directory\n'
    candidate: 'sort: absent: No such file or directory\n'
    digest: 1e60dc5aa8af627c92d4b8cb061fdf51
    reason: The same error in other words, with the same exit code
    class: intended
  - case: tier5-errors/absent-file[rm absent]
    target: stderr
    legacy: 'rm: cannot remove ''absent'': No such file or directory\n'
    candidate: 'rm: can''t remove ''absent'': No such file or directory\n'
    digest: 5caa487681c915b66f70d2bc69cabefa
    reason: The same error in other words, with the same exit code
    class: intended
  - case: tier5-errors/absent-file[cp absent copy]
    target: stderr
    legacy: 'cp: cannot stat ''absent'': No such file or directory\n'
    candidate: 'cp: can''t stat ''absent'': No such file or directory\n'
    digest: 64f0e79fad92f3b5411028435c174961
    reason: The same error in other words, with the same exit code
    class: intended
  - case: tier5-errors/absent-file[stat absent]
    target: stderr
    legacy: 'stat: cannot statx ''absent'': No such file or directory\n'
    candidate: 'stat: can''t stat ''absent'': No such file or directory\n'
    digest: a88063609d64bc8d483678a609b1c1a0
    reason: The same error in other words, with the same exit code
    class: intended
  - case: tier5-errors/goes-on-after-an-absent-file
    target: stderr
    legacy: 'cat: absent: No such file or directory\n'
    candidate: 'cat: can''t open ''absent'': No such file or directory\n'
    digest: 1f48631839cfa06dea92c6e7c7030f8f
    reason: The same error in other words, with the same exit code
    class: intended
  - case: tier5-errors/refuses[a-folder-that-exists]
    target: stderr
    legacy: 'mkdir: cannot create directory ''full'': File exists\n'
    candidate: 'mkdir: can''t create directory ''full'': File exists\n'
    digest: 3dbdbff022964c5b2c011b84fa2bb252
    reason: The same error in other words, with the same exit code
    class: intended
  - case: tier5-errors/refuses[a-folder-that-is-not-empty]
    target: stderr
    legacy: 'rmdir: failed to remove ''full'': Directory not empty\n'
    candidate: 'rmdir: ''full'': Directory not empty\n'
    digest: 447ac2f3746313dd5e859a7d80bc3119
    reason: The same error in other words, with the same exit code
    class: intended
  - case: tier5-errors/refuses[to-remove-a-folder]
    target: stderr
    legacy: 'rm: cannot remove ''full'': Is a directory\n'
    candidate: 'rm: ''full'' is a directory\n'
    digest: 748b3f525c73faafd5e15f3206196594
    reason: The same error in other words, with the same exit code
    class: intended
  - case: tier5-errors/refuses[to-link-over-a-file]
    target: stderr
    legacy: 'ln: failed to create symbolic link ''notes.txt'': File exists\n'
    candidate: 'ln: notes.txt: File exists\n'
    digest: 99bb2ffe6e2687e87bccb6bfe2851f89
    reason: The same error in other words, with the same exit code
    class: intended
