// A query as patterns. Matching is by substring, which suits spaced and unspaced scripts alike.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const ACCENTED = { a: "àáâãäå", c: "ç", e: "èéêë", i: "ìíîï", n: "ñ", o: "òóôõö", u: "ùúûü", y: "ýÿ" };
const QUOTED = /["“”„«»「」]([^"“”„«»「」]+)["“”„«»「」]/g;
const BETWEEN_WORDS = "[\\s\\p{Pd}_,:;()\"“”，、：（）]*";
const SPACED_LETTER = "[\\p{sc=Latin}\\p{sc=Greek}\\p{sc=Cyrillic}\\d]";

/** The punctuation around a word goes, unless that is all there is. The signs of C++ and C# stay. */
function wordsOf(text) {
  const typed = text.split(/[\s\p{Pd}，、。？！]+/u).filter(Boolean);
  const words = typed.map((word) => word.replace(/^[\p{P}`]+|(?:(?!#)[\p{P}`])+$/gu, "")).filter(Boolean);
  return words.length ? words : typed;
}

function literal(word) {
  return word
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/[aceinouy]/g, (letter) => `[${letter}${ACCENTED[letter]}]`)
    .replace(/['’‘]/g, "['’‘]?");
}

const stem = (word) => word.replace(/(?<=^[a-z]{2,})['’]s$|(?<=^[a-z]{4,})(ies|es|s|ing|ed|y)$/i, "");
const isSpaced = (letter) => new RegExp(SPACED_LETTER, "u").test(letter);

/** The words in order. Loosely, each may end otherwise, so that "gradients" finds "gradient". */
function phrase(words, { loosely = false } = {}) {
  const parts = words.map((word) => (loosely && isSpaced(word.at(-1)) ? `${literal(stem(word))}(?:['’]s|\\p{sc=Latin}*)` : literal(word)));
  const before = isSpaced(words[0][0]) ? `(?<!${SPACED_LETTER})` : "";
  const after = !loosely && isSpaced(words.at(-1).at(-1)) ? `(?!${SPACED_LETTER})` : "";
  return before + parts.join(BETWEEN_WORDS) + after;
}

const [LOOSE, APART, SEGMENTED] = [2, 3, 4]; // places among the readings

/** The ways to read a query, from the closest. Each is a list of patterns, all of which must be found. */
function readings(query) {
  const words = wordsOf(query);
  if (!words.length) return [];
  const pattern = (source, flags = "giu") => new RegExp(source, flags);
  const quoted = [...query.matchAll(QUOTED)].map((match) => wordsOf(match[1])).filter((found) => found.length);
  const free = wordsOf(query.replace(QUOTED, " "));
  const apart = (loose) => [...quoted.map((found) => phrase(found)), ...loose.map((word) => phrase([word], { loosely: true }))];
  const segmenter = UNSPACED.test(query) && Intl.Segmenter && new Intl.Segmenter("zh", { granularity: "word" });
  const segments = (word) => (UNSPACED.test(word) ? [...segmenter.segment(word)].map((part) => part.segment) : word);
  return [
    /\p{Lu}\S*\p{Lu}/u.test(query) && [pattern(phrase(words), "gu")], // RED is not red
    [pattern(phrase(words))],
    !quoted.length && [pattern(phrase(words, { loosely: true }))],
    apart(free).map((source) => pattern(source)),
    segmenter && apart(free.flatMap(segments)).map((source) => pattern(source)),
  ].map((patterns) => patterns || []);
}

const anyOf = (patterns) => new RegExp(patterns.map((pattern) => pattern.source).join("|"), patterns[0].flags);
