require("node:test")("word", () => require("node:assert").equal(require("./cli.js").word[0], "u"));
