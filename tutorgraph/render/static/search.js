// Search. Each page's text is a script of its own, loaded when search is first opened: a page on file:// may not fetch.
const RESULTS_AT_ONCE = 40;
const IN_A_CHAPTER = 10; // points, which put the lesson before the glossary and the overview
const searchable = [];

function addToSearch([position, parts]) {
  const page = BOOK.pages[position];
  searchable[position] = parts.map(([anchor, title, section, paragraphs]) => {
    const text = paragraphs.map((paragraph) => paragraph[1]).join("\n");
    return { page, anchor, title: title || page.title, section, paragraphs, text };
  });
}

function hit(part, patterns, reading) {
  const has = (text) => patterns.filter((pattern) => text.search(pattern) >= 0).length;
  if (!patterns.length || has(`${part.title}\n${part.text}`) < patterns.length) return null;
  const any = anyOf(patterns);
  // The paragraph with most of the words; the heading only if no paragraph has as many.
  const prose = part.paragraphs.filter(([, text]) => text !== part.title);
  const best = (first, other) => (has(other[1]) > has(first[1]) ? other : first);
  const [anchor, text] = [...prose, [part.anchor, part.title]].reduce(best);
  if (reading === SEGMENTED && has(text) < patterns.length) return null;
  const named = has(part.title) === patterns.length ? 2 + (3 * part.title.match(any)[0].length) / part.title.length : 0;
  const score = named + has(text) + Math.log1p(part.text.match(any)?.length ?? 0) + (part.page.number ? IN_A_CHAPTER : 0);
  return { ...part, anchor, text: text === part.title ? (prose[0]?.[1] ?? "") : text, any, reading, score };
}

function search(query) {
  const hits = new Map();
  readings(query).forEach((patterns, reading) => {
    if (reading === SEGMENTED && hits.size) return; // a last resort, since its pieces are short
    for (const part of searchable.flat()) {
      const found = !hits.has(part) && hit(part, patterns, reading);
      if (found) hits.set(part, found);
    }
  });
  return [...hits.values()].sort((a, b) => a.reading - b.reading || b.score - a.score);
}

function excerpt(text, at) {
  const reach = UNSPACED.test(text.slice(0, 200)) ? 26 : 54;
  const start = Math.max(at - reach, 0);
  let piece = text.slice(start, start + 3 * reach);
  if (start) piece = piece.replace(/^\p{sc=Latin}*[\s,.;]*/u, "…");
  return start + 3 * reach < text.length ? piece.replace(/\s*\p{sc=Latin}*$/u, "…") : piece;
}

function resultItem({ page, anchor, title, section, text, any, reading }, query) {
  const href = address(page, anchor).replace("#", `?${new URLSearchParams({ find: query, reading })}#`);
  const link = make("a", { href }, make("strong", {}, title), make("p", {}, excerpt(text, text.search(any))));
  for (const part of link.children) markMatches(part, any);
  const trail = [BOOK.pages[1] && page.title, section].filter((name) => name && name !== title);
  link.firstChild.after(make("small", {}, [...new Set(trail)].join(" › ")));
  return make("li", {}, link);
}

/** Marks what a search or a term's link came for, and brings it into view. */
function showSought({ scrolls }) {
  const asked = new URLSearchParams(location.search);
  const target = targetOfAddress() ?? one("article");
  const taught = Object.keys(BOOK.terms).filter((term) => !location.search && BOOK.terms[term] === address(PAGE, target.id));
  const patterns = taught.length
    ? taught.flatMap((term) => readings(term.split(/ \(|（/)[0])[LOOSE] ?? [])
    : readings(asked.get("find") ?? "")[asked.get("reading") ?? APART];
  if (!patterns?.length) return;
  // A phrase is marked wherever it stands. Words that were found apart are marked only where they are together.
  const isLocal = taught.length || patterns.length > 1;
  const everywhere = () => markMatches(one("article"), anyOf(patterns));
  const local = isLocal ? markMatches(target, anyOf(patterns)) : [];
  const marks = local.length || taught.length ? local : everywhere();
  const first = marks.find((mark) => target.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING) ?? target;
  for (let folded = first.closest("details"); folded; folded = folded.parentElement.closest("details")) folded.open = true;
  first.dispatchEvent(new Event("reveal", { bubbles: true })); // a card or a step comes to the front
  if (!scrolls) return;

  target.scrollIntoView();
  const { bottom, right } = first.getBoundingClientRect();
  if (first !== target && (bottom > 0.8 * innerHeight || right > innerWidth || first.closest(".scrolls"))) {
    first.scrollIntoView({ block: "center", inline: "nearest" });
  }
  dispatchEvent(new Event("arrived"));
}

whenReady(() => {
  const dialog = one(".search");
  const input = one("input", dialog);
  const list = one("ol", dialog);
  const more = make("button", { className: "button more" }, label("more_results"));
  let loading, waiting;

  const loadPage = ({ name }) =>
    new Promise((done) => document.head.append(make("script", { src: `reader/search/${name}.js`, onload: done, onerror: done })));

  function showMore() {
    more.parentElement?.remove();
    const items = waiting.splice(0, RESULTS_AT_ONCE).map((found) => resultItem(found, input.value));
    list.append(...items, ...(waiting.length ? [make("li", {}, more)] : []));
    return items;
  }

  more.onclick = () => one("a", showMore()[0]).focus();
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && more.isConnected && showMore(), { root: list }).observe(more);
  input.oninput = async () => {
    await loading;
    waiting = search(input.value);
    const summary = waiting.length ? label("results", { count: waiting.length }) : label("no_results");
    one("[role=status]", dialog).textContent = input.value.trim() ? summary : "";
    list.replaceChildren();
    showMore();
  };
  one(".find").onclick = () => {
    loading ??= Promise.all(BOOK.pages.map(loadPage));
    dialog.showModal();
    input.select();
  };
  dialog.onclick = ({ target }) => (target === dialog || target.closest("a, .close")) && dialog.close();
  dialog.onkeydown = (event) => {
    if (event.isComposing) return; // the keys are choosing among an input method's candidates
    const stops = [input, ...all("a, .more", list)];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(document.activeElement) + step]?.focus();
    else if (event.key === "Enter" && event.target === input) loading.then(() => one("a", list)?.click());
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  };
});

whenStored(() => showSought({ scrolls: isFreshVisit() }));
// Another result of the same search, on this page, does not load it again.
addEventListener("hashchange", () => one(":target[id^=p_]") && showSought({ scrolls: true }));
