rule_sets:
  agent-names:
    - use: uuids
      at: names
    - match: '(?<![0-9A-Za-z])(?:[0-9]{8}[T_-][0-9]{6}|[0-9]{8,}(?=/|$))(?![0-9A-Za-z])'
      replace: <ID>
      at: names
      reason: Output folders and files are named with the time
    - match: '(?<![0-9A-Za-z])(?=[0-9]*[a-f])[0-9a-f]{8,}(?![0-9A-Za-z])'
      replace: <ID>
      at: names
      ids: agent-output
      reason: Output folders and files are named with a random id

  agent-events:
    - ignore: ['$[*].timestamp', '$[*].trace_id', '$[*].span_id', '$[*].parent_span_id', '$[*].payload.duration_ms']
      reason: Times and tracing ids differ in every run
    - ignore: [$..prompt_tokens, $..completion_tokens, $..input_tokens, $..output_tokens, $..total_tokens]
      reason: Tokens are compared as sums
    - rename: [$..agent_id, $..parent_id, $..message_id, $..call_id, $..tool_call_id, $..run_id, $..finding_id, $..note_id]
      reason: Ids are random, but must refer to the same things
    - interleaved: $
      by: [actor.agent_id, agent_id]
      reason: Agents work at the same time

  agent-tool-calls:
    - select: $[?@.event_type=='tool.execution.started']
      fields: { name: actor.tool_name, args: payload.args }
      optional: true
      reason: The tool calls in the event log
    - shape: $[*].args
      reason: Arguments keep their keys and types
    - unordered: $
      key: name
      reason: The same tools, as often

  agent-tool-arguments:
    - select: $[?@.event_type=='tool.execution.started']
      fields: { name: actor.tool_name, args: payload.args }
      optional: true
      reason: The tool calls in the event log
    - rename: [$..agent_id, $..message_id, $..finding_id, $..note_id]
      reason: A call may name an agent, a message, a finding or a note by its random id
    - unordered: $
      key: name
      reason: Agents work at the same time

  agent-input-tokens:
    - sum: [$..prompt_tokens, $..input_tokens]
      optional: true
      reason: Tokens sent, under either spelling
    - { tolerance: $, rel: 5%, reason: Prompts may differ a little }

  agent-output-tokens:
    - sum: [$..completion_tokens, $..output_tokens]
      optional: true
      reason: Tokens received, under either spelling
    - { tolerance: $, rel: 5%, reason: Replies may differ a little }

  agent-total-tokens:
    - { sum: $..total_tokens, optional: true, reason: 'All tokens, where the log adds them up' }
    - { tolerance: $, rel: 5%, reason: Prompts and replies may differ a little }

  agent-findings:
    - ignore: ['$[*].timestamp', '$[*].created_at']
      reason: A finding's time differs in every run
    - { ignore: ['$[*].id', '$[*].finding_id'], ids: agent-finding, reason: A finding's id is random }
    - { ignore: '$[*].agent_id', ids: agent-finder, reason: An agent's id is random }
    - unordered: $
      key: [target, endpoint, cve]
      reason: Findings pair by what they are about

  agent-report-headings:
    - select: $[?@.type=='heading'].text
      optional: true
      reason: The report's outline
    - { distinct: $, reason: Sections may come in another order }

  agent-report-length:
    - { length: $, reason: The wording may differ }
    - { tolerance: $, rel: 10%, reason: The report says about as much }

  agent-report-weaknesses:
    - { extract: 'CWE-\d+', rest: ignore, optional: true, reason: The weaknesses that the report names }
    - { unordered: $, reason: 'Each as often, in any order' }

  agent-notes:
    - ignore: ['$[*].timestamp', '$[*].created_at', '$[*].updated_at']
      reason: A note's times differ in every run
    - rename: ['$[*].id', '$[*].note_id', '$[*].agent_id']
      reason: An update must still refer to the same note
    - interleaved: $
      by: [category, title]
      reason: Notes pair by category and title, and the changes to one note keep their order
    - { fuzzy: ['$[*].body', '$[*].content'], min: 0.95, reason: The wording may differ a little }

  agent-pages:
    - use: agent-names
    - { fuzzy: $, min: 0.95, reason: The wording may differ a little }

targets:
  exit-code: exit_code
  stdout: { target: stdout, rules: [use: [ansi, timestamps, uuids]] }
  stderr: { target: stderr, rules: [{ presence: $, reason: The wording of errors may differ }] }
  events: { target: 'fs:**/events.jsonl', as: jsonl, merge: true, extra: review, rules: [use: agent-events] }
  tool-calls: { target: 'fs:**/events.jsonl', as: jsonl, merge: true, rules: [use: agent-tool-calls] }
  tool-arguments: { target: 'fs:**/events.jsonl', as: jsonl, merge: true, rules: [use: agent-tool-arguments] }
  input-tokens: { target: 'fs:**/events.jsonl', as: jsonl, merge: true, rules: [use: agent-input-tokens] }
  output-tokens: { target: 'fs:**/events.jsonl', as: jsonl, merge: true, rules: [use: agent-output-tokens] }
  total-tokens: { target: 'fs:**/events.jsonl', as: jsonl, merge: true, rules: [use: agent-total-tokens] }
  findings: { target: 'fs:**/{findings.json,findings/*.json}', as: json, merge: true, optional: true, rules: [use: agent-findings] }
  findings-table: { target: 'fs:**/findings.csv', as: csv, merge: true, optional: true, rules: [use: agent-findings] }
  report-headings: { target: 'fs:**/report.md', as: markdown, optional: true, rules: [use: [agent-names, agent-report-headings]] }
  report-length: { target: 'fs:**/report.md', as: text, optional: true, rules: [use: [agent-names, agent-report-length]] }
  report-weaknesses: { target: 'fs:**/report.md', as: text, optional: true, rules: [use: [agent-names, agent-report-weaknesses]] }
  notes: { target: 'fs:**/notes.jsonl', as: jsonl, merge: true, optional: true, rules: [use: agent-notes] }
  pages: { target: 'fs:**/pages', as: text, optional: true, rules: [use: agent-pages] }
  other-files: { target: files, rules: [use: agent-names] }
