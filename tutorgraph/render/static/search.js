// Search by substring, which suits spaced and unspaced scripts alike. Each page's text is a script of its own,
// loaded when search is first opened: a page on file:// may not fetch.
const MAX_RESULTS = 40;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const searchable = [];

function addToSearch([position, parts]) {
  const page = BOOK.pages[position];
  searchable[position] = parts.map(([anchor, title, section, text]) => ({ page, anchor, title: title || page.title, section, text }));
}

const ACCENTED = { a: "àáâãäå", c: "ç", e: "èéêë", i: "ìíîï", n: "ñ", o: "òóôõö", u: "ùúûü", y: "ýÿ" };
const withAccents = (letter) => `[${letter}${ACCENTED[letter.toLowerCase()]}]`;

/** A word matches from its start and whatever its ending, so that "gradients" finds "gradient". */
function wordPattern(word) {
  const stem = /^[a-z]{5,}$/i.test(word) ? word.replace(/(?<=.{4})(ies|es|s|ing|ed|y)$/i, "") : word;
  const literal = stem.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/[aceinouy]/gi, withAccents);
  const spaced = /^[\p{L}\p{N}]/u.test(word) && !UNSPACED.test(word);
  return spaced ? `(?<![a-z0-9])${literal}\\p{sc=Latin}*` : literal;
}

const anyOf = (words) => new RegExp(words.map(wordPattern).join("|"), "giu");

function rank(words) {
  const patterns = words.map((word) => anyOf([word]));
  const phrase = new RegExp(words.map(wordPattern).join("\\s*"), "iu");
  const scored = searchable.flat().map((part) => {
    const scores = patterns.map(
      (pattern) => 4 * (part.title.search(pattern) >= 0) + Math.log1p(part.text.match(pattern)?.length ?? 0),
    );
    const together = 4 * phrase.test(part.title) + 2 * phrase.test(part.text);
    const at = part.text.search(phrase.test(part.text) ? phrase : patterns[scores.indexOf(Math.min(...scores))]);
    return { ...part, at, score: scores.every(Boolean) ? scores.reduce((a, b) => a + b, together) : 0 };
  });
  return scored.filter((part) => part.score).sort((a, b) => b.score - a.score);
}

function search(query) {
  const typed = query.split(/\s+/).filter(Boolean);
  const hits = typed.length ? rank(typed) : [];
  if (hits.length || !UNSPACED.test(query) || !Intl.Segmenter) return { words: typed, hits };
  const segments = [...new Intl.Segmenter("zh", { granularity: "word" }).segment(query)];
  const words = segments.filter((part) => part.isWordLike).map((part) => part.segment);
  return { words, hits: words.length ? rank(words) : [] };
}

function excerpt(text, at) {
  const reach = UNSPACED.test(text.slice(0, 200)) ? 26 : 54;
  const start = Math.max(at - reach, 0);
  let piece = text.slice(start, start + 3 * reach);
  if (start) piece = piece.replace(/^\p{sc=Latin}*[\s,.;]*/u, "…");
  return start + 3 * reach < text.length ? piece.replace(/\s*\p{sc=Latin}*$/u, "…") : piece;
}

function resultItem({ page, anchor, title, section, text, at }, words) {
  const href = address(page, anchor).replace("#", `?find=${encodeURIComponent(words.join(" "))}#`);
  const link = make("a", { href }, make("strong", {}, title), make("p", {}, excerpt(text, at)));
  markMatches(link, anyOf(words));
  const trail = [BOOK.pages[1] && page.title, section].filter((name) => name && name !== title);
  link.firstChild.after(make("small", {}, [...new Set(trail)].join(" › ")));
  return make("li", {}, link);
}

whenReady(() => {
  const dialog = one(".search");
  const input = one("input", dialog);
  let loading;

  const loadPage = ({ name }) =>
    new Promise((done) => document.head.append(make("script", { src: `reader/search/${name}.js`, onload: done, onerror: done })));

  input.oninput = async () => {
    await loading;
    const { words, hits } = search(input.value);
    const summary = hits.length ? label("results", { count: hits.length }) : label("no_results");
    one("[role=status]", dialog).textContent = words.length ? summary : "";
    one("ol", dialog).replaceChildren(...hits.slice(0, MAX_RESULTS).map((hit) => resultItem(hit, words)));
  };
  one(".find").onclick = () => {
    loading ??= Promise.all(BOOK.pages.map(loadPage));
    dialog.showModal();
    input.select();
  };
  dialog.onclick = ({ target }) => (target === dialog || target.closest("a, .close")) && dialog.close();
  dialog.onkeydown = (event) => {
    if (event.isComposing) return; // the keys are choosing among an input method's candidates
    const stops = [input, ...all("a", dialog)];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(document.activeElement) + step]?.focus();
    else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  };

  const sought = new URLSearchParams(location.search).get("find")?.split(" ").filter(Boolean);
  if (!sought?.length) return;
  const marks = markMatches(one("article"), anyOf(sought));
  addEventListener("load", () => {
    const from = one(":target") ?? one("article");
    const first = marks.find((mark) => from.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING);
    if (first?.getBoundingClientRect().bottom > innerHeight) first.scrollIntoView({ block: "center" });
  });
});
