// Shows where the reader is, in the sidebar and in a row of tabs that a phone must scroll.
(() => {
    "use strict";
    const first = new URL("index.html", location.href).href;
    // mdBook marks a report only on its first page.
    if (path_to_root !== "") {
        [...document.querySelectorAll("#mdbook-sidebar a")].find((link) => link.href === first)?.classList.add("active");
    }
    const tab = document.querySelector(".tabs [aria-current]");
    tab?.parentElement.scrollTo(tab.offsetLeft - 100, 0);
})();
