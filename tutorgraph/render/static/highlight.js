// Finding Markdown text in the HTML that was made from it. Only letters and digits are compared,
// and a formula counts as its TeX, so markup on either side makes no difference.
const LETTER = /[\p{L}\p{N}]/gu;
const UNRENDERED = /\[\^[\w-]+\]|\]\([^)\s]*\)|^\s*\d+[.)] |^\s*(?:```|~~~).*|<br ?\/?>|&\w+;/gm;
const lettersOf = (text) => (text.match(LETTER) ?? []).join("");

/** The text nodes and whole formulas under an element. */
function* pieces(element) {
  for (const node of element.childNodes) {
    if (node.nodeType === Node.TEXT_NODE) yield { node, text: node.data };
    else if (node.matches(".katex")) yield { node, text: one("annotation", node).textContent, whole: true };
    else if (!node.matches(".mark, .flag, svg, button:not(.option), .letter")) yield* pieces(node);
  }
}

/** Wraps the characters from `start` to `end` of the pieces' joined text in <mark>, and returns the marks. */
function markSpan(found, start, end, className = "") {
  const marks = [];
  let offset = 0;
  for (const { node, text, whole } of found) {
    const [from, to] = [Math.max(start - offset, 0), Math.min(end - offset, text.length)];
    offset += text.length;
    if (from >= to || /^\s*\n\s*$/.test(text)) continue;
    const range = new Range();
    if (whole) range.selectNode(node);
    else {
      range.setStart(node, from);
      range.setEnd(node, to);
    }
    marks.push(make("mark", { className }));
    range.surroundContents(marks.at(-1));
  }
  return marks;
}

function markQuote(element, markdown, className) {
  const found = [...pieces(element)];
  const text = found.map((piece) => piece.text).join("");
  const letters = lettersOf(text);
  const readings = [markdown.replace(UNRENDERED, ""), markdown].map(lettersOf); // in code, everything is rendered
  const wanted = readings.find((reading) => reading && letters.includes(reading));
  if (!wanted) return [];
  const first = letters.indexOf(wanted);
  const places = [...text.matchAll(LETTER)].flatMap(({ 0: letter, index }) => (letter[1] ? [index, index + 1] : [index]));
  const end = places[first + wanted.length - 1] + 1;
  return markSpan(found, places[first], end + text.slice(end).match(/^[.!?%)”"。！？）]*/)[0].length, className);
}

/** Returns the marks in order. A match may run through emphasis and links, and is marked only once. */
function markMatches(element, pattern) {
  const found = [...pieces(element)].map((piece) => (piece.whole ? { ...piece, text: one("math", piece.node).firstChild.firstChild.textContent } : piece));
  const matches = [...found.map((piece) => piece.text).join("").matchAll(pattern)];
  // From the end, so that a mark does not shift the matches still to come.
  for (const { 0: text, index } of matches.reverse()) markSpan(found, index, index + text.length, "sought");
  for (const inner of all(".sought .sought", element)) inner.replaceWith(...inner.childNodes);
  return all(".sought", element);
}
