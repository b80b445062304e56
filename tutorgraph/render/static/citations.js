// A citation opens its passage, with the quote marked.
whenReady(() => {
  const evidence = JSON.parse(one("#the_evidence").textContent);
  const panel = one(".evidence");
  let opener;

  function open(link) {
    const { number, verdict, quote, crops, original } = evidence[link.dataset.citation];
    Object.assign(one(".verdict"), { className: `verdict ${verdict}`, textContent: label(verdict) });
    one(".found").replaceChildren(one(`#passage_${number}`).content.cloneNode(true));
    const passage = one(".passage", panel);
    if (!markQuote(passage, quote).length && quote) passage.prepend(make("p", {}, make("mark", {}, quote)));
    if (crops) showAsPrinted(passage, crops);
    if (original) one(".place", panel).append(" ", make("a", { href: original, target: "_blank" }, label("open_original")));
    if (opener) opener.ariaExpanded = "false";
    opener = link;
    link.ariaExpanded = "true";
    link.focus({ preventScroll: true }); // closing the panel returns the focus to where it was
    panel.togglePopover(true);
    place(link);
    passage.scrollTop = crops ? 0 : (one("mark", passage)?.offsetTop ?? 0) - 48;
    panel.focus({ preventScroll: true });
  }

  /** The crops come first. The text stays, since a phone shows a full line of print too small to read. */
  function showAsPrinted(passage, crops) {
    const pieces = crops.flatMap(({ src, width, page }, index) => [
      make("img", { src, width: 1.5 * width, alt: index ? "" : label("as_printed"), onload: () => place(opener) }),
      page === crops[index + 1]?.page ? "" : make("small", {}, page),
    ]);
    passage.prepend(make("figure", { className: "printed" }, ...pieces), make("p", { className: "kicker" }, label("as_text")));
  }

  function place(link) {
    Object.assign(panel.style, { top: "", left: "" });
    if (getComputedStyle(panel).position === "fixed") {
      // On a phone it is a sheet, and the claim is moved clear of it.
      scrollBy(0, Math.max(link.getBoundingClientRect().bottom + 16 - panel.getBoundingClientRect().top, 0));
      return;
    }
    const [mark, text] = [link, one("main")].map((element) => element.getBoundingClientRect());
    const { offsetWidth: width, offsetHeight: height } = panel;
    const top = mark.bottom + height + 24 < innerHeight ? mark.bottom + 14 : Math.max(mark.top - height - 8, 8);
    const left = Math.min(Math.max(mark.left - width / 2, text.left), text.right - width);
    Object.assign(panel.style, { top: `${top + scrollY}px`, left: `${left + scrollX}px` });
  }

  one("main").addEventListener("click", (event) => {
    const link = event.target.closest("[data-citation]");
    if (!link) return;
    event.preventDefault();
    open(link);
  });
  one(".close", panel).onclick = () => panel.hidePopover();
  panel.addEventListener("toggle", () => (opener.ariaExpanded = String(panel.matches(":popover-open"))));

  for (const link of all(".mark .unsupported, .mark .doubtful")) {
    const { claim, verdict } = evidence[link.dataset.citation];
    markQuote(link.closest("p, li, tr, figcaption, section, article"), claim, `claim ${verdict}`);
  }
});
