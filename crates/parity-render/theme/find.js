// The search. Each report's `search.js` lists its items, and the root's lists the reports.
(() => {
    "use strict";
    const MAX_RESULTS = 50;
    const root = new URL(path_to_root || ".", location.href);
    const here = new URL(".", location.href);
    // By folder, in the order in which their results are shown. A list that is still loading is null.
    const lists = new Map();

    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const toggle = make("button", { id: "mdbook-search-toggle", className: "icon-button", type: "button" });
    Object.assign(toggle, { textContent: "Search", title: "Search (/)", ariaExpanded: "false" });
    const field = make("input", { id: "mdbook-searchbar", type: "search", ariaLabel: "Search" });
    field.placeholder = "A case, a feature, a test, a rule or a pull request";
    const tally = make("output");
    const widen = make("button", { type: "button", hidden: true });
    const results = make("ul", { id: "mdbook-searchresults" });
    const panel = make("div", { className: "searchbar-outer search-panel", role: "search", hidden: true });
    panel.append(field, tally, widen, results);
    document.querySelector(".left-buttons").append(toggle);
    document.getElementById("mdbook-content").before(panel);

    function load(folder) {
        if (lists.has(folder.href)) return;
        lists.set(folder.href, null);
        document.head.append(make("script", { src: new URL("search.js", folder) }));
    }

    const reports = () => (lists.get(root.href)?.reports ?? []).map(([path, isFirst]) => [new URL(`${path}/`, root), isFirst]);

    window.paritySearch = (list) => {
        lists.set(new URL(".", document.currentScript.src).href, list);
        reports().filter(([, isFirst]) => isFirst && here.href === root.href).forEach(([folder]) => load(folder));
        show();
    };

    function matches(words) {
        const has = (text) => words.every((word) => text.toLowerCase().includes(word));
        return [...lists].flatMap(([folder, list]) => {
            const found = (list?.items ?? []).filter(([title, , text]) => has(`${title} ${text}`));
            found.sort((one, other) => has(other[0]) - has(one[0]));
            const report = folder === here.href ? "" : list?.title;
            return found.map(([title, link, text]) => ({ title, text, report, href: new URL(link, folder) }));
        });
    }

    function show() {
        const words = field.value.toLowerCase().split(/\s+/).filter(Boolean);
        const found = words.length > 0 ? matches(words) : [];
        const item = ({ title, text, report, href }) => {
            const line = make("li");
            line.append(make("a", { textContent: title, href, onclick: () => setOpen(false) }));
            line.append(make("span", { className: "teaser", textContent: report ? `In ${report}: ${text}` : text }));
            return line;
        };
        results.replaceChildren(...found.slice(0, MAX_RESULTS).map(item));
        const shown = found.length > MAX_RESULTS ? `, of which ${MAX_RESULTS} are shown` : "";
        tally.value = words.length > 0 ? `${found.length} found${shown}` : "";
        const others = reports().filter(([folder]) => !lists.has(folder.href)).length;
        widen.textContent = `Search ${others} more ${others === 1 ? "report" : "reports"}`;
        widen.hidden = others === 0 || words.length === 0;
    }

    function setOpen(isOpen) {
        panel.hidden = !isOpen;
        toggle.ariaExpanded = String(isOpen);
        if (!isOpen) return;
        [here, root].forEach(load);
        scrollTo(0, 0);
        field.focus();
    }

    toggle.onclick = () => setOpen(panel.hidden);
    field.oninput = show;
    widen.onclick = () => reports().forEach(([folder]) => load(folder));
    document.addEventListener("keydown", (event) => {
        if (event.key === "Escape") setOpen(false);
        if (event.key === "Enter" && event.target === field) results.querySelector("a")?.click();
        if (event.key === "/" && !event.target.matches("input, select")) {
            event.preventDefault();
            setOpen(true);
        }
    });
})();
