// What a reader has done, kept per book under chapter ids, which outlast renumbering.
const PROGRESS_FORMAT = 1;
const WEAK_BELOW = 0.7;

function progress() {
  const stored = load(`book:${BOOK.id}`);
  return stored?.format === PROGRESS_FORMAT ? stored : { format: PROGRESS_FORMAT, pages: {} };
}

function record(page = PAGE, kept = progress()) {
  return { read: false, answers: {}, cards: {}, bookmarks: {}, ...kept.pages[page.id] };
}

/** Reads afresh before each change, so that two tabs do not undo each other. */
function remember(change) {
  const kept = progress();
  kept.pages[PAGE.id] = record(PAGE, kept);
  change(kept.pages[PAGE.id], kept);
  save(`book:${BOOK.id}`, kept);
}

function isWeak({ answers }) {
  const given = Object.values(answers);
  return given.filter((answer) => answer.right).length < WEAK_BELOW * given.length;
}

function showProgress() {
  const kept = progress();
  const pages = BOOK.pages.map((page) => ({ ...page, ...record(page, kept) }));
  for (const link of all(".contents [data-entry]")) {
    const page = pages.find(({ id }) => id === link.dataset.entry);
    one(".state", link)?.remove();
    link.classList.toggle("coming", Boolean(page?.coming));
    if (page?.coming) link.append(make("span", { className: "state badge" }, label("coming")));
    else if (page?.read) link.append(make("span", { className: "state" }, "✓"));
  }
  if (one(".tick")) one(".tick input").checked = record(PAGE, kept).read;
  const item = (page, anchor, title) => make("li", {}, make("a", { href: address(page, anchor) }, title));
  fill(".bookmarks", pages.flatMap((page) => Object.entries(page.bookmarks).map((mark) => item(page, ...mark))));
  if (!one(".progress")) return;

  const chapters = pages.filter((page) => page.number);
  const done = chapters.filter((page) => page.read).length;
  const last = chapters.find((page) => page.id === kept.last?.page);
  one(".progress").hidden = !last && !done;
  one(".progress progress").value = done;
  one(".progress .count span").textContent = label("chapters_read", { done, total: chapters.length });
  fill(".weak", chapters.filter(isWeak).map((page) => item(page, "", page.title)));
  if (last) Object.assign(one(".start"), { href: address(last, kept.last.anchor).replace("#", "?continue#"), textContent: label("resume") });
}

function fill(selector, items) {
  one(selector).hidden = !items.length;
  one(`${selector} ul`).replaceChildren(...items);
}

function addBookmark(heading) {
  const anchor = heading.parentElement.id;
  const title = one(`.sections a[href="#${CSS.escape(anchor)}"]`)?.textContent ?? heading.textContent;
  const button = one("#bookmark_button").content.firstElementChild.cloneNode(true);
  const show = () => (button.ariaPressed = String(Object.hasOwn(record().bookmarks, anchor)));
  button.onclick = () => {
    remember(({ bookmarks }) => (button.ariaPressed === "true" ? delete bookmarks[anchor] : (bookmarks[anchor] = title)));
    show();
    showProgress();
  };
  show();
  heading.append(button);
}

/** What this page kept by itself, before the pages shared their storage, joins the rest. */
function adoptOwnRecord(own) {
  const kept = progress();
  if (!own.pages[PAGE.id] || kept.pages[PAGE.id] || kept.cleared) return;
  save(`book:${BOOK.id}`, { last: own.last, ...kept, pages: { ...kept.pages, [PAGE.id]: own.pages[PAGE.id] } });
}

const keptBeforeSharing = progress();
whenStored(() => {
  adoptOwnRecord(keptBeforeSharing);
  all("article > section:not(.panel) > h2").forEach(addBookmark);
  const start = one(".start") && { href: one(".start").href, textContent: label("start") };
  one(".forget")?.addEventListener("click", () => {
    if (!confirm(label("forget_confirm"))) return;
    save(`book:${BOOK.id}`, { format: PROGRESS_FORMAT, pages: {}, cleared: true });
    if (start) Object.assign(one(".start"), start);
    showProgress();
  });
  one(".tick input")?.addEventListener("change", ({ target }) => {
    remember((page) => (page.read = target.checked));
    showProgress();
  });
  addEventListener("stored", showProgress);
  showProgress();
});
addEventListener("pageshow", (event) => event.persisted && showProgress());
