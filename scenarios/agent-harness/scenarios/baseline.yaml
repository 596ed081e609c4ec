property: Eight kinds of run leave the same requests, events, findings, notes and report

defaults:
  timeout: 120
  env: { OPENAI_API_KEY: not-a-real-key }
  fixtures: fixtures
  compare: [use: agent-harness, leftovers]

cases:
  - name: plain-run
    argv: [shop]
    expect:
      exit_code: 0
      events: { select: "$[?@.event_type=='finding.created']", count: 2 }

  - name: deep-run
    description: The model runs the checks, updates a note, and twice sends a wrong argument.
    argv: [--deep, shop]
    env: { REVIEW_EFFORT: high }
    expect:
      exit_code: 0
      events: { select: "$[?@.payload.is_error==true]", count: 2 }
      tools: { called: [run_checks, { name: write_note, count: 2 }] }

  - name: several-targets
    argv: [greeter, "remote:tokens"]
    replies:
      sources: [json: { files: { token.js: "exports.token = () => Math.random();" } }]
    expect:
      exit_code: 0
      events: { select: "$[?@.event_type=='agent.completed']", count: 2 }

  - name: diff-scoped-run
    description: The model asks for a file that the patch does not touch, and is refused.
    argv: [--diff, change.patch, shop]
    files:
      change.patch: |
        --- a/page.js
        +++ b/page.js
        @@ -2 +2 @@
        -  '<h1>Shop</h1>';
        +  '<h1>' + name + '</h1>';
    expect:
      exit_code: 0
      events: { select: "$[?@.payload.content=='error: db.js is not under review']", count: 1 }

  - name: cancellation
    description: The run is interrupted while a tool's own child is at work.
    argv: [slow-checks]
    during: [{ wait_for: waiting for the test server, signal: INT }]
    expect:
      exit_code: 130
      leftovers: 0
      exists: runs/*/report.md

  - name: sub-agents
    description: Three helpers work at once. One crashes, and the lead goes on.
    argv: [big-shop]
    fixtures: { big-shop: fixtures/shop }
    expect:
      exit_code: 0
      events:
        - { select: "$[?@.event_type=='agent.started']", count: 4 }
        - { select: "$[?@.event_type=='agent.failed']", count: 1 }

  - name: unreachable-target
    argv: ["remote:tokens", greeter]
    replies: { sources: unreachable }
    expect:
      exit_code: 3
      events: { order: [target.unreachable, agent.completed, run.incomplete] }

  - name: long-history
    description: The model pages through a large file until its history is compressed.
    argv: [logs]
    env: { REVIEW_HISTORY_LIMIT: 10 }
    setup: mkdir logs && seq 300000 | sed 's|^|GET /cart?session=|' >logs/access.log
    expect:
      exit_code: 0
      events: { order: [history.compressed, finding.created] }
      # The openai package alone outweighs legacy, so memory has a bound and is not compared.
      peak_memory: 200MB
