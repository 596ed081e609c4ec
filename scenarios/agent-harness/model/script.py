"""What the scripted model says. A conversation is known by the first line of its last user message."""

Call = tuple[str, dict[str, object]]
# A turn is some tool calls, a last answer, or an HTTP status.
Turn = list[Call] | str | int


def read(path: str, line: object = 1) -> Call:
    return "read_file", {"path": path, "line": line}


def finding(path: str, line: int, cwe: int, title: str, evidence: str) -> Call:
    return "report_finding", {"path": path, "line": line, "cwe": cwe, "title": title, "evidence": evidence}


def note(title: str, body: str) -> Call:
    return "write_note", {"category": "progress", "title": title, "body": body}


def pages(*starts: int) -> list[Call]:
    return [read("access.log", start) for start in starts]


LIST: Call = ("list_files", {})
CHECK: Call = ("run_checks", {})
QUERY = finding("orders.js", 4, 89, "A query is built from input", "'... WHERE id = ' + id")
PASSWORD = finding("db.js", 1, 798, "A password is in the source", "const password = 'example-only'")
MARKUP = finding("page.js", 2, 79, "A name is not escaped", "'<h1>' + name")
TASKS = ["Look at orders.js.", "Look at db.js.", "Look at the pictures."]

SCRIPT: dict[str, list[Turn]] = {
    "Review shop.": [[LIST], [read("orders.js"), read("db.js")], [QUERY, PASSWORD], "Two weaknesses."],
    "Review shop in depth.": [
        [CHECK, note("Files read", "None yet.")],
        # Models do send numbers as text, and lines that do not exist.
        [read("orders.js", "1"), read("db.js", 0)],
        [read("orders.js"), read("db.js"), read("page.js")],
        [QUERY, PASSWORD, MARKUP, note("Files read", "All three scripts.")],
        "Three weaknesses, and the checks pass.",
    ],
    "Review the changes to shop.": [
        [LIST, read("page.js"), read("db.js")],
        [MARKUP],
        "The change adds one weakness.",
    ],
    "Review greeter.": [[read("greet.js")], "Nothing to report."],
    "Review remote:tokens.": [
        [read("token.js")],
        [finding("token.js", 1, 338, "A token can be guessed", "Math.random()")],
        "One weakness.",
    ],
    "Review slow-checks.": [[note("Plan", "Run the checks first."), CHECK]],
    "Review big-shop.": [[("delegate", {"tasks": TASKS})], "Two weaknesses. The pictures were not reviewed."],
    TASKS[0]: [[read("orders.js")], [QUERY, note("Orders", "One query is unsafe.")], "Found an injection."],
    TASKS[1]: [
        [LIST, read("db.js")],
        [PASSWORD, note("Database", "It has a password.")],
        "Found a password.",
    ],
    TASKS[2]: [[LIST], 400],
    "Review logs.": [pages(1, 9, 17, 25), pages(33, 41, 49, 57)],
    "Summarise this review.": ["the first 64 lines hold session ids."],
    "So far: the first 64 lines hold session ids.": [
        pages(65, 73, 81, 89),
        [finding("access.log", 1, 532, "Session ids are logged", "session=1")],
        "One weakness.",
    ],
}
