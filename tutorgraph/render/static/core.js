// What the other parts share. They are joined into one script, which runs after book.js has defined BOOK.
"use strict";

const root = document.documentElement;
const PAGE = BOOK.pages.find((page) => page.id === root.dataset.page) ?? BOOK.pages[0];
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const whenReady = (action) => document.addEventListener("DOMContentLoaded", action);
const isFreshVisit = () => performance.getEntriesByType("navigation")[0]?.type === "navigate"; // not a reload, nor Back
const targetOfAddress = () => one(":target") ?? document.getElementById(location.hash.slice(1));
const label = (key, values = {}) => BOOK.labels[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const address = (page, anchor = "") => `${page.name}.html#${encodeURIComponent(anchor)}`;

/** Strings among the children become text, never markup. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The second click of a double click, tap or Enter must not land on a control that the first one brought there.
const DOUBLE_CLICK_MS = 500;
let lastClick;

function ignoreSecondClick(event) {
  if (!event.isTrusted) return;
  const { timeStamp: time, clientX: x, clientY: y } = event;
  const control = event.target.closest("a, button, summary, label, .cards");
  const isClose = lastClick && time - lastClick.time < DOUBLE_CLICK_MS && Math.hypot(x - lastClick.x, y - lastClick.y) < 20;
  const isSecond = event.detail > 1 || (isClose && lastClick.control?.checkVisibility() === false);
  if (isSecond && control && lastClick?.control && (control !== lastClick.control || control.matches(".cards"))) {
    event.preventDefault();
    event.stopPropagation();
  } else lastClick = { time, x, y, control };
}

addEventListener("click", ignoreSecondClick, true);
root.classList.add("js");
