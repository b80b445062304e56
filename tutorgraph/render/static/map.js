// The concept map. Pointing at a concept picks out what it builds on, and what builds on it.
function runMap(map) {
  const card = make("div", { className: "concept", hidden: true, role: "status" });
  const conceptAt = (element) => element.closest("[data-concept]");
  let tapped, pointer;

  function trace(concept) {
    const chosen = concept?.dataset.concept;
    const related = new Set([chosen]);
    map.classList.toggle("tracing", Boolean(concept));
    for (const arrow of all("[data-before]", map)) {
      const ends = [arrow.dataset.before, arrow.dataset.after];
      if (arrow.classList.toggle("traced", ends.includes(chosen))) ends.forEach((end) => related.add(end));
    }
    for (const other of all("[data-concept]", map)) other.classList.toggle("traced", related.has(other.dataset.concept));
  }

  /** A finger cannot point, so its first tap picks a concept out and offers the links. */
  function pick(concept) {
    tapped = concept;
    card.hidden = !concept;
    trace(concept);
    if (!concept) return;
    const drawing = concept.closest("svg");
    const link = (to, text, className = "") => make("a", { href: to.getAttribute("href"), className }, text);
    const needed = all(`[data-after="${concept.dataset.concept}"]`, drawing)
      .map((arrow) => one(`[data-concept="${arrow.dataset.before}"]`, drawing))
      .flatMap((before) => [label("separator"), link(before, before.ariaLabel)]);
    card.replaceChildren(make("strong", {}, concept.ariaLabel), link(concept, label("go_to_lesson"), "button primary"));
    if (needed.length) card.append(make("p", {}, label("builds_on"), label("colon"), ...needed.slice(1)));
  }

  for (const type of ["pointerover", "focusin"]) map.addEventListener(type, ({ target }) => trace(conceptAt(target) ?? tapped));
  for (const type of ["pointerout", "focusout"]) map.addEventListener(type, () => trace(tapped));
  map.onpointerdown = (event) => (pointer = event.pointerType);
  map.onclick = (event) => {
    const concept = conceptAt(event.target);
    if (card.contains(event.target) || !event.detail || !["touch", "pen"].includes(pointer) || (concept && concept === tapped)) return;
    event.preventDefault();
    pick(concept);
  };
  map.append(card);
}

whenReady(() => all(".map").forEach(runMap));
