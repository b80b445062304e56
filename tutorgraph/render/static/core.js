// What the other parts share. They are joined into one script, which runs after book.js has defined BOOK.
"use strict";

const root = document.documentElement;
const PAGE = BOOK.pages.find((page) => page.id === root.dataset.page) ?? BOOK.pages[0];
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const whenReady = (action) => document.addEventListener("DOMContentLoaded", action);
const label = (key, values = {}) => BOOK.labels[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const address = (page, anchor = "") => `${page.name}.html#${encodeURIComponent(anchor)}`;

/** Strings among the children become text, never markup. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Storage may be forbidden or full. Everything then still works, and is forgotten with the page.
const unsaved = new Map();

function load(key) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(`tutorgraph:${key}`));
  } catch {
    return null;
  }
}

function save(key, value) {
  try {
    localStorage.setItem(`tutorgraph:${key}`, JSON.stringify(value));
  } catch {
    unsaved.set(key, value);
  }
}

root.classList.add("js");
root.dataset.theme = load("theme") ?? "";
