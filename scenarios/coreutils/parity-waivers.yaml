# Written by `parity accept`. A waiver covers only the differences whose digests it lists.
version: 2
waivers:
  - title: 'the candidate exits 127 where legacy succeeds: `applet not found`'
    cause: 00cb930a
    reason: BusyBox has no such applet. Rewrite the call, or install the tool beside it
    class: to-do
    examples:
      - in: tier4-pipelines/gnu-only-tools[printenv], stdout, line 1
        legacy: UTC\n
      - in: tier4-pipelines/gnu-only-tools[split], stderr, line 1
        candidate: 'split: applet not found\n'
    differences:
      tier4-pipelines/gnu-only-tools[comm]: input=4567d635b68c409a
        776cf6dd0d06df8ae4ecfb94785b9ce9 a7810cf92df33c230a8de7ad06684ea7 fb4a7779dab7d976a0bc967ace24e635
      tier4-pipelines/gnu-only-tools[join]: input=6df615f3f87a6e1a
        776cf6dd0d06df8ae4ecfb94785b9ce9 a7810cf92df33c230a8de7ad06684ea7 bf33380c1be42f9d4abca2f1149e499f
      tier4-pipelines/gnu-only-tools[split]: input=f82afb9378937e57
        776cf6dd0d06df8ae4ecfb94785b9ce9 ed8a88db749da3553d52e9237d5ad9eb 08238e300d5111a96111b2d0a66b05ac
        996d0015879207cb1ba00bac3cf78bd8
      tier4-pipelines/gnu-only-tools[install]: input=f799d02c50546b7d
        776cf6dd0d06df8ae4ecfb94785b9ce9 b3836f3401d020018b5a38505cb0082d f59022d1ab528e85212cce49e1b7998b
      tier4-pipelines/gnu-only-tools[numfmt]: input=d0cb5e8de3a820ac
        776cf6dd0d06df8ae4ecfb94785b9ce9 2c2abed9b2e94a44b093b4c5a4c499ab 4e35486ec8cb5fd33dbf7b3e497ebc0d
      tier4-pipelines/gnu-only-tools[printenv]: input=1afbc90fca1a8d65
        776cf6dd0d06df8ae4ecfb94785b9ce9 94d1d761f8e91bc0e87bfa6ffea4e53d 50a71144bc66250067105085af548d17
  - title: 'the candidate exits 1 where legacy succeeds: `unrecognized option …`'
    cause: c74dce76
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
    examples:
      - in: tier4-pipelines/gnu-only-options[stat-printf], stdout, line 1
        legacy: '81'
      - in: tier4-pipelines/gnu-only-options[stat-printf], stderr, line 1
        candidate: 'stat: unrecognized option ''--printf''\n'
    differences:
      tier4-pipelines/gnu-only-options[cut-complement]: input=e03ef4768817def9
        18e38ed709e7f508c721a439d6da905f ced849a6741b2b0133078b38c44c8757 03869d807faef7b79d374cf1c5ad0bcd
      tier4-pipelines/gnu-only-options[cp-backup]: input=e76b1a33dc7269f7
        18e38ed709e7f508c721a439d6da905f ac4050094d0989ade48df539722a89d5 f36dffde05fc74bba69341c41435d5cf
        66745560e3e71361abefeb5617f8c60a 9769711bb5fc0f110652d3b76dc83bdf
      tier4-pipelines/gnu-only-options[stat-printf]: input=45fb7c5798bf8bea
        18e38ed709e7f508c721a439d6da905f 5a8ef2143eb9e0c745dabbb6a5780184 d5db825de1ffdb60914c85bab8793299
  - title: 'the candidate exits 1 where legacy succeeds: `invalid option …`'
    cause: b72d83a7
    reason: BusyBox's applet lacks this option, and exits 1. Rewrite the call with the options that it has
    class: to-do
    examples:
      - in: tier2-values/seq[-f part%02g 2], stdout, line 1
        legacy: part01\npart02\n
      - in: tier4-pipelines/gnu-only-options[ln-relative], stderr, line 1
        candidate: 'ln: invalid option -- ''r''\n'
    differences:
      tier2-values/seq[-f part%02g 2]: input=218c216a63b39ef3
        18e38ed709e7f508c721a439d6da905f e19fe56e744a9cde94377276bd9f36cc 233fc07ee6481931fb1f71a14809f4d6
      tier4-pipelines/gnu-only-options[head-long-option]: input=88752394c176c1a7
        18e38ed709e7f508c721a439d6da905f d67fc8427b13a5e7a865db315b9065ea 7839cedaa7613fda4f4eebadf710e963
      tier4-pipelines/gnu-only-options[ln-relative]: input=b57b4726c9e0a147
        18e38ed709e7f508c721a439d6da905f e681d6b607891c1ec9e1c95e98ccd2bb e89320c53ed9acc8fc1f4e6c4e726082
  - title: 'the candidate exits 1 where legacy succeeds: `invalid …`'
    cause: 1a07205e
    reason: BusyBox's date reads neither ISO 8601 with a zone nor a relative date. Give the format with -D, and add seconds in the shell
    class: to-do
    examples:
      - in: tier2-values/parses-a-date[iso-8601], stdout, line 1
        legacy: 1709209800\n
      - in: tier2-values/parses-a-date[relative], stderr, line 1
        candidate: 'date: invalid date ''2024-02-29 +1 day''\n'
    differences:
      tier2-values/parses-a-date[iso-8601]: input=d889d4cccbba15db
        18e38ed709e7f508c721a439d6da905f 88db713b1548cd1e344ece2e58ac970c 4b3c65566fb23fc95130be485a9474c8
      tier2-values/parses-a-date[relative]: input=c7562abee184ffa7
        18e38ed709e7f508c721a439d6da905f 4f3351510b5dd36211903c746b2dc829 981253fc2dc14834bd33f3a9a7ae37d8
  - title: 'the candidate exits 1 where legacy succeeds: `invalid format`'
    cause: 184c16f5
    reason: BusyBox's printf has no %q. Quote with sed
    class: to-do
    examples:
      - in: tier2-values/printf[shell-quoting], stdout, line 1
        legacy: '''my file''\n'
      - in: tier2-values/printf[shell-quoting], stderr, line 1
        candidate: 'printf: %q\n: invalid format\n'
    differences:
      tier2-values/printf[shell-quoting]: input=9980b0f02ceee664
        18e38ed709e7f508c721a439d6da905f 8c6b2013cf4075b6ca9591fb2590d44f 4b3005f95b194fbf25e6ec0e8720b8f3
  - title: 'the candidate exits 1 where legacy succeeds: `BusyBox … multi-call binary`'
    cause: 74e5c5e8
    reason: BusyBox's dirname takes one name. Call it in a loop
    class: to-do
    examples:
      - in: tier2-values/paths[dirname-of-several], stdout, line 1
        legacy: a\nc\n
    differences:
      tier2-values/paths[dirname-of-several]: input=de7b4c2d21aecd2a
        18e38ed709e7f508c721a439d6da905f a0c023fdffc8a6a849b6eb7b1769b9e4
  - title: 'the candidate exits 2 where legacy succeeds: `unknown key option`'
    cause: 3e6fb1f4
    reason: BusyBox's sort has no h modifier on a key. Store sizes in bytes and sort with n
    class: to-do
    examples:
      - in: tier1-text/sorts-a-table[by-size], stderr, line 1
        candidate: 'sort: unknown key option\n'
      - in: tier1-text/sorts-a-table[by-size], stdout
        legacy: dns:53:eu:900K\ncache:6379:eu:64M
        candidate: ''
    differences:
      tier1-text/sorts-a-table[by-size]: input=187d5671aeb81a4c
        f92d61d8f06b92407ebc41813e8225db 6094b8320911aad7de88cd5b0e0480d1 f282c3d6456d42dd13bf9cee32f47e29
  - title: the text differs on stdout
    cause: 837915ef
    reason: BusyBox's date prints %N as it stands and exits 0, so arithmetic on the result breaks. Use whole seconds
    class: to-do
    examples:
      - in: tier2-values/tells-the-time-in-nanoseconds, stdout, line 1
        legacy: <seconds><nanoseconds>\n
        candidate: <seconds>%N\n
    differences:
      tier2-values/tells-the-time-in-nanoseconds: input=2f872f42852ba57f bfe2262196ba875928d569be360f0e16
  - title: numbers have the other sign on stdout
    cause: a52f3371
    reason: BusyBox's expr wraps at 64 bits with no error. Use bc for numbers that large
    class: to-do
    examples:
      - in: tier2-values/expr[past-64-bits], stdout, line 1
        legacy: 9223372036854775808\n
        candidate: -9223372036854775808\n
    differences:
      tier2-values/expr[past-64-bits]: input=4f38516aa5769390 adc897aa02f9162eef2734496b95d252
  - title: 'the candidate succeeds where legacy exits 1: `invalid input`'
    cause: 0f11e0e7
    reason: BusyBox's base64 skips a bad character and exits 0. Verify a checksum after decoding
    class: to-do
    examples:
      - in: tier5-errors/decodes-damaged-base64, stdout, line 1
        legacy: hel
        candidate: hello\n
      - in: tier5-errors/decodes-damaged-base64, stderr, line 1
        legacy: 'base64: invalid input\n'
    differences:
      tier5-errors/decodes-damaged-base64: input=76c76264433f326e
        9a8de35c9db5e1a7352e00bd4449bf0b 8ae79778e56772a634ebb7b11ec87fc6 f867483f00dba4cbcb27b72738238d70
  - title: both fail, but the candidate dies of SIGTERM where legacy exits 124
    cause: 438dded3
    reason: BusyBox's timeout becomes the command, which then dies of TERM. Scripts that test for 124 must accept 143 too
    class: to-do
    examples:
      - in: tier6-processes/times-out, exit_code
        legacy: '124'
        candidate: signal TERM
    differences:
      tier6-processes/times-out: input=0d3bcb6cd346c300 eb4da4adf3de99c41acf9935673589df
  - title: only the candidate writes anything in `leftovers`
    cause: 2543df50
    reason: GNU's timeout signals its whole process group. Under BusyBox only the command gets the signal, so a job must stop its own children
    class: to-do
    examples:
      - in: tier6-processes/timeout-passes-a-signal-to-the-whole-job, leftovers, line 1
        candidate: tail -f old.log\n
    differences:
      tier6-processes/timeout-passes-a-signal-to-the-whole-job: input=11e7868e8b12de96 313f7bbc0195b6da5a82196ac69c1434
  - title: the same lines come in another order on stdout
    cause: c0586494
    reason: BusyBox's sort -V puts 2.0.0~rc1 after 2.0.0, so a release candidate looks newest. Filter those out first
    class: to-do
    examples:
      - in: tier1-text/sorts-versions, stdout
        legacy: ~rc1\n2.0.0\n
        candidate: \n2.0.0~rc1\n
    differences:
      tier1-text/sorts-versions: input=ab357e1ea4e5c411 07124d9ce05449f2adc899eff8945edc
  - title: the spacing within lines differs on stdout
    cause: 80f01360
    reason: BusyBox pads wc's three counts to wider columns. Splitting on white space gives the same numbers
    class: intended
    examples:
      - in: tier1-text/counts[wc], stdout
        legacy: 3       4      16\n
        candidate: '  3         4        16\n'
    differences:
      tier1-text/counts[wc]: input=6ce236b9af0a49d4 0e090ca312519e36191f73810beca295
  - title: the candidate writes nothing on stdout
    cause: 4049eb39
    reason: For empty input GNU's paste -s prints a newline and BusyBox's prints nothing. Command substitution gives the same empty string
    class: intended
    examples:
      - in: tier1-text/reads-stdin[join-lines, corpus/empty.txt], stdout
        legacy: \n
        candidate: ''
    differences:
      tier1-text/reads-stdin[join-lines, corpus/empty.txt]: input=d3d8636b08aaa1c1 bc34c917a4409efefd9ea91aad9b1a78
  - title: the candidate drops text from a line or a string on stdout
    cause: 8fcb7c80
    reason: BusyBox's prompt does not name the kind of file. The answer has the same effect
    class: intended
    examples:
      - in: tier6-processes/removes-when-told-yes, stdout, line 1
        legacy: 'rm: remove regular file ''old.log''? y\n'
        candidate: 'rm: remove ''old.log''? y\n'
      - in: tier6-processes/keeps-when-told-no, stdout, line 1
        legacy: 'rm: remove regular file ''old.log''? n\n'
        candidate: 'rm: remove ''old.log''? n\n'
    differences:
      tier6-processes/removes-when-told-yes: input=62f34c5f8439b33a 2bd834ffa70110e40ad1bfea8a79ca30
      tier6-processes/keeps-when-told-no: input=97a7280163e6b4a7 f2ef0d5f313871a6a40584d37efeb45c
  - title: quotation marks differ on stdout
    cause: 41514a9e
    reason: On a terminal GNU's ls quotes a name with a space, and pads columns with tabs. Only people read this form
    class: intended
    examples:
      - in: tier6-processes/lists-on-a-terminal[one-a-line], stdout, line 8
        legacy: '''read me''\n'
        candidate: read me\n
      - in: tier6-processes/lists-on-a-terminal[in-columns], stdout, line 1
        legacy: ' api⇥   design   index\n build⇥   faq⇥   ''read me''\n changes   guide    usage\n'
        candidate: api      design   index\nbuild    faq      read me\nchanges  guide    usage\n
    differences:
      tier6-processes/lists-on-a-terminal[in-columns]: input=ca615654240e2abc 43ae57675e0bf6dca9064157386a4cd7
      tier6-processes/lists-on-a-terminal[one-a-line]: input=aa18ff6b2e1144d6 9c181baed71f460722e89985a8ddb690
  - title: the candidate drops text from a line or a string on stdout
    cause: 8fcb7c80
    reason: BusyBox's mv -v leaves out the word 'renamed'. The line is only for logs
    class: intended
    examples:
      - in: tier3-files/moves[verbosely], stdout, line 1
        legacy: renamed 'site/index.html' -> 'spare/index.html'\n
        candidate: '''site/index.html'' -> ''spare/index.html''\n'
    differences:
      tier3-files/moves[verbosely]: input=cde58ed89b03c27f 7c8b09d5577b58a5a2091674bb086ed5
  - title: both fail, but the candidate exits 1 where legacy exits 2
    cause: 08b353f8
    reason: BusyBox's ls words the error differently and exits 1 where GNU's exits 2. Both are failures to set -e
    class: intended
    examples:
      - in: tier5-errors/absent-file[ls absent], exit_code
        legacy: '2'
        candidate: '1'
    differences:
      tier5-errors/absent-file[ls absent]: input=c3e7ae9d73d5007a be69cb8eb67996fe34146deeb34a21bc
  - title: both fail, and word the error differently
    cause: 7ffb1863
    reason: BusyBox's ls words the error differently and exits 1 where GNU's exits 2. Both are failures to set -e
    class: intended
    examples:
      - in: tier5-errors/absent-file[ls absent], stderr, line 1
        legacy: 'ls: cannot access ''absent'': No such file or directory\n'
        candidate: 'ls: absent: No such file or directory\n'
    differences:
      tier5-errors/absent-file[ls absent]: input=c3e7ae9d73d5007a d1f92de90f862aeba6f8b8b77f577be5
  - title: 'the candidate exits 1 where legacy succeeds: `invalid number …`'
    cause: e445a530
    reason: GNU's printf takes an empty string for 0 and succeeds, which hides an unset variable. BusyBox's reports it
    class: legacy-bug
    examples:
      - in: tier2-values/printf[empty-number], stderr, line 1
        candidate: 'printf: invalid number ''''\n'
    differences:
      tier2-values/printf[empty-number]: input=ba734ac3a8d4a1a6
        18e38ed709e7f508c721a439d6da905f 995fa3556c1661025f15bb7c0d180eed
  - title: both fail, but only legacy says why
    cause: 7a5dfbd9
    reason: For a missing operand BusyBox prints only its usage text, which a rule removes. The exit code is the same
    class: intended
    examples:
      - in: tier5-errors/refuses[a-missing-operand], stderr, line 1
        legacy: 'basename: missing operand\n'
    differences:
      tier5-errors/refuses[a-missing-operand]: input=3738a829c79b63ad 55d36cfc2db1e6411facf88b4ec88b7c
  - title: both fail, and word the error differently
    cause: 7ffb1863
    reason: BusyBox's warning also counts the files that it checked. The exit code and the list of files are the same
    class: intended
    examples:
      - in: tier4-pipelines/catches-a-changed-file, stderr#3, line 1
        legacy: 'sha256sum: WARNING: 1 computed checksum did NOT match\n'
        candidate: 'sha256sum: WARNING: 1 of 2 computed checksums did NOT match\n'
    differences:
      tier4-pipelines/catches-a-changed-file: input=94e0f9abc71bbe4b 5a03b94c28dcbf1aea6bae69296c95e4
  - title: both fail, and word the error differently
    cause: 7ffb1863
    reason: BusyBox's sort -c words its finding differently, and counts lines from 0. The exit code is the same
    class: intended
    examples:
      - in: tier5-errors/answers-by-exit-code[is-not-sorted], stderr, line 1
        legacy: 'sort: notes.txt:2: disorder: a\n'
        candidate: Check line 1\n
    differences:
      tier5-errors/answers-by-exit-code[is-not-sorted]: input=722f2d2823c5860c ba71da202a1b13221555398c82d9ca43
  - title: both fail, and word the error differently
    cause: 7ffb1863
    reason: The same error in other words, with the same exit code
    class: intended
    examples:
      - in: tier5-errors/refuses[to-remove-a-folder], stderr, line 1
        legacy: 'rm: cannot remove ''full'': Is a directory\n'
        candidate: 'rm: ''full'' is a directory\n'
      - in: tier5-errors/absent-file[sort absent], stderr, line 1
        legacy: 'sort: cannot read: absent: No such file or directory\n'
        candidate: 'sort: absent: No such file or directory\n'
    differences:
      tier5-errors/absent-file[cat absent]: input=edc83b24da9eedb8 1f48631839cfa06dea92c6e7c7030f8f
      tier5-errors/absent-file[head absent]: input=6768d511eb5571cd df19c750a7dfa1c0c71ec4f54d10aae6
      tier5-errors/absent-file[sort absent]: input=56303259e1db9b80 1e60dc5aa8af627c92d4b8cb061fdf51
      tier5-errors/absent-file[rm absent]: input=b32f360695c30186 5caa487681c915b66f70d2bc69cabefa
      tier5-errors/absent-file[cp absent copy]: input=d049b1198f8b5de3 64f0e79fad92f3b5411028435c174961
      tier5-errors/absent-file[stat absent]: input=330e571fbb91fc08 a88063609d64bc8d483678a609b1c1a0
      tier5-errors/goes-on-after-an-absent-file: input=3843627642baa011 1f48631839cfa06dea92c6e7c7030f8f
      tier5-errors/refuses[a-folder-that-exists]: input=5afcd95f5246b7c0 3dbdbff022964c5b2c011b84fa2bb252
      tier5-errors/refuses[a-folder-that-is-not-empty]: input=17b7d36bac3f53be 447ac2f3746313dd5e859a7d80bc3119
      tier5-errors/refuses[to-remove-a-folder]: input=187b4591c25dcc9d 748b3f525c73faafd5e15f3206196594
      tier5-errors/refuses[to-link-over-a-file]: input=93327f55a198f71c 99bb2ffe6e2687e87bccb6bfe2851f89
