// Holds the pages' storage in a browser that gives each local file its own. It answers only when opened from a disk.
"use strict";

const PREFIX = "tutorgraph:";

function report() {
  const ours = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
  parent.postMessage(ours.map(([key, text]) => [key.slice(PREFIX.length), text]), "*");
}

if (location.protocol === "file:" && parent !== window) {
  addEventListener("message", ({ source, data: [key, text] }) => {
    if (source !== parent) return;
    if (key) localStorage.setItem(PREFIX + key, text);
    else report();
  });
  addEventListener("storage", report);
  report();
}
