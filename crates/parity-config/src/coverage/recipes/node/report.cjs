// Prints V8's coverage data as LCOV, with the files that no run loaded.
const fs = require("fs");
const path = require("path");
const { fileURLToPath } = require("url");

const sources = new Set(fs.readFileSync(process.env.COVERAGE_SOURCES, "utf8").split("\n"));
const files = new Map();

// A line counts if it has more than comments and brackets. `code` is the offsets of its words.
function linesOf(text) {
  const tokens = /\/\/.*|\/\*[^]*?\*\/|^#!.*|\\.|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[^]|[^`\\])*`|[\p{L}\p{N}_$]+|\n/gu;
  const lines = [{ start: 0, code: [], hits: 0 }];
  for (const { 0: token, index } of text.matchAll(tokens)) {
    if (!/^(\/[/*]|#!|\n)/.test(token)) lines[lines.length - 1].code.push(index);
    for (const end of token.matchAll(/\n/g)) lines.push({ start: index + end.index + 1, code: [], hits: 0 });
  }
  return lines;
}

function fileAt(name) {
  if (!files.has(name)) {
    const text = fs.readFileSync(name, "utf8");
    files.set(name, { length: text.length, lines: linesOf(text), functions: new Map() });
  }
  return files.get(name);
}

function add(file, functions) {
  // A range comes after those that hold it, and overrides them.
  const counts = new Uint8Array(file.length);
  for (const { functionName, ranges } of functions) {
    for (const { startOffset, endOffset, count } of ranges) counts.fill(count > 0, startOffset, endOffset);
    const { startOffset, endOffset, count } = ranges[0];
    if (!functionName || functionName.startsWith("<")) continue;
    const hits = file.functions.get(startOffset)?.hits || count;
    file.functions.set(startOffset, { name: functionName, end: endOffset - 1, hits });
  }
  for (const line of file.lines) line.hits ||= Number(line.code.some((offset) => counts[offset]));
}

for (const run of fs.readdirSync(process.env.COVERAGE_DIR)) {
  const folder = path.join(process.env.COVERAGE_DIR, run);
  for (const data of fs.readdirSync(folder).filter((name) => name.endsWith(".json"))) {
    for (const { url, functions } of JSON.parse(fs.readFileSync(path.join(folder, data), "utf8")).result) {
      const name = url.startsWith("file:") && fileURLToPath(url);
      const isWanted = name && (sources.has(name) || !name.includes("/node_modules/"));
      if (isWanted && fs.existsSync(name)) add(fileAt(name), functions);
    }
  }
}
for (const name of sources) if (/\.[cm]?js$/.test(name)) fileAt(name);

for (const [name, { lines, functions }] of files) {
  const lineOf = (offset) => lines.findIndex((line) => line.start > offset) >>> 0;
  const records = [`SF:${name}`];
  for (const [start, { name, end, hits }] of functions) {
    const [first, last] = [start, end].map((offset) => Math.min(lineOf(offset), lines.length));
    records.push(`FNL:${start},${first},${last}`, `FNA:${start},${hits},${name.replace(/\s+/g, " ")}`);
  }
  lines.forEach(({ code, hits }, index) => code.length && records.push(`DA:${index + 1},${hits}`));
  console.log(`${records.join("\n")}\nend_of_record`);
}
