// Lets the reader filter and sort each table of the class `sortable`. Without it, all rows are shown.
(() => {
    "use strict";
    const tables = [...document.querySelectorAll("table.sortable")];
    const rows = tables.flatMap((table) => [...table.tBodies[0].rows]);
    if (rows.length < 2) return;

    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const statusOf = (row) => row.querySelector(".badge")?.textContent.replace(/^\W+|\s\d+$/g, "") ?? "";

    function addFilter() {
        const where = document.querySelector(".pager") ? "this page's rows" : "rows";
        const words = make("input", { type: "search", placeholder: `Filter ${where}`, ariaLabel: `Filter ${where}` });
        const status = make("select", { ariaLabel: "Status" });
        const statuses = [...new Set(rows.map(statusOf))].filter(Boolean).sort();
        status.append(new Option("Any status", ""), ...statuses.map((name) => new Option(name)));
        const count = make("output");
        const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase());
        const apply = () => {
            const wanted = words.value.toLowerCase().split(/\s+/);
            rows.forEach((row, index) => {
                const hasStatus = status.value === "" || statusOf(row) === status.value;
                row.hidden = !hasStatus || !wanted.every((word) => texts[index].includes(word));
            });
            count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
        };
        const bar = make("div", { className: "filter", oninput: apply });
        bar.append(words, status, count);
        const first = tables[0].parentElement;
        (tables.length === 1 ? first : document.querySelector("main h2") ?? first).before(bar);
        apply();
    }

    function addSorting(table, heading, column) {
        const order = new Intl.Collator(undefined, { numeric: true });
        const key = (row) => row.cells[column].dataset.sort ?? row.cells[column].textContent;
        const sort = () => {
            const direction = heading.ariaSort === "ascending" ? -1 : 1;
            table.querySelectorAll("th").forEach((other) => other.removeAttribute("aria-sort"));
            heading.ariaSort = direction === 1 ? "ascending" : "descending";
            const body = table.tBodies[0];
            body.append(...[...body.rows].sort((one, other) => direction * order.compare(key(one), key(other))));
        };
        heading.replaceChildren(make("button", { type: "button", textContent: heading.textContent, onclick: sort }));
    }

    addFilter();
    for (const table of tables) {
        table.querySelectorAll("th").forEach((heading, column) => addSorting(table, heading, column));
    }
})();
