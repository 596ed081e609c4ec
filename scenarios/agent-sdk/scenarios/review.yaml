defaults:
  timeout: 120
  env:
    OPENAI_API_KEY: not-a-real-key
    # Without these, the SDK sends traces to OpenAI, and litellm downloads a list of prices.
    OPENAI_AGENTS_DISABLE_TRACING: 1
    LITELLM_LOCAL_MODEL_COST_MAP: "True"
    # litellm makes pydantic warn on stderr.
    PYTHONWARNINGS: ignore::UserWarning:pydantic.main

cases:
  - name: finds-weaknesses
    description: The model lists the files, reads two at once, and reports two findings.
    argv: [shop]
    files:
      shop/db.js: |
        const password = 'example-only';
      shop/orders.js: |
        const db = require('./db');
        exports.order = (id) => db.query('SELECT * FROM orders WHERE id = ' + id);
    expect:
      exit_code: 0
      stdout: { contains: Two weaknesses. }

  - name: survives-a-rate-limit
    argv: [greeter]
    files: { greeter/greet.js: "console.log('Hello');\n" }
    faults: [{ before: 2, status: 429, headers: { retry-after: 1 } }]
    expect:
      exit_code: 0
      log: requests:model
      events: { count: 3 }
