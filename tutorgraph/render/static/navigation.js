// The contents, the keys, the theme, and the comforts of a long page.
function followReading() {
  const links = all(".sections a");
  const parts = links.map((link) => document.getElementById(link.getAttribute("href").slice(1)));
  let shown = -1;
  addEventListener("scroll", () => {
    const index = parts.findLastIndex((part) => part.getBoundingClientRect().top < innerHeight / 3);
    if (index === shown) return;
    shown = index;
    links.forEach((link, other) => (link.ariaCurrent = other === index ? "location" : null));
  });
}

/** The contents are a drawer where there is no room for them beside the text. */
function placeContents() {
  const contents = one(".contents");
  const roomy = matchMedia("(min-width: 66rem)");
  const place = () => (contents.popover = roomy.matches ? null : "auto");
  const centre = () => (contents.scrollTop = (one("[aria-current=page]")?.offsetTop ?? 0) - contents.clientHeight / 3);
  roomy.addEventListener("change", place);
  contents.addEventListener("toggle", centre);
  contents.onclick = ({ target }) => contents.popover && target.closest("a") && contents.hidePopover();
  place();
  requestAnimationFrame(centre);
}

/** Whatever is too wide scrolls by itself, and the keyboard can reach it. */
function containWideParts() {
  const width = one("article").clientWidth - 48;
  const unbreakable = all("article :not(.katex-display) > .katex > .katex-html > *");
  for (const run of unbreakable.filter((run) => run.offsetWidth > width)) run.closest(".katex").classList.add("scrolls");
  for (const part of all(".scrolls").filter((part) => part.scrollWidth > part.clientWidth)) part.tabIndex = 0;
}

function addCopyButton(listing) {
  const button = make("button", { className: "button copy" }, label("copy"));
  button.onclick = async () => {
    await navigator.clipboard.writeText(one("code", listing).textContent);
    button.textContent = label("copied");
    setTimeout(() => (button.textContent = label("copy")), 1500);
  };
  listing.append(button);
}

function onKey(event) {
  const command = event.ctrlKey || event.metaKey;
  if (event.target.closest("input:not([type=checkbox]), dialog, video") || event.altKey) return;
  if (event.key === (command ? "k" : "/")) {
    event.preventDefault();
    one(".find").click();
  } else if (!command && !event.shiftKey && !event.target.closest(".scrolls, .panel, .evidence")) {
    const side = ["ArrowLeft", "ArrowRight"].indexOf(event.key);
    if (side >= 0) one(`.turn [rel=${side === Number(root.dir === "rtl") ? "prev" : "next"}]`)?.click();
  }
}

whenReady(() => {
  placeContents();
  followReading();
  if (navigator.clipboard) all("article .listing").forEach(addCopyButton);
  one(".theme").onclick = () => {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
    save("theme", root.dataset.theme);
  };
  document.addEventListener("keydown", onKey);
  new ResizeObserver(() => requestAnimationFrame(containWideParts)).observe(one("article"));
});

addEventListener("beforeprint", () => {
  const closed = all("details:not([open], .withheld)");
  for (const details of closed) details.open = true;
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
