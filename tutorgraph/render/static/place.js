// The reader's place: a paragraph for each chapter, and the chapter that was read last.
const LOOK_UP_SCREENS = 2; // whoever follows a link and moves no farther than this has only looked something up

/** The first paragraph that begins in view, or else the one that fills the window. */
function currentPlace() {
  const parts = all("article :is(p, li, h3, h4, h5, h6, figure, section)[id]").filter((part) => part.checkVisibility());
  const edge = one(".bar").offsetHeight;
  const next = parts.findIndex((part) => part.getBoundingClientRect().top >= edge);
  const isNear = next >= 0 && parts[next].getBoundingClientRect().top < innerHeight / 3;
  const part = isNear ? parts[next] : parts.at(next < 0 ? -1 : Math.max(next - 1, 0));
  return { anchor: part?.id ?? "", section: part?.closest("section")?.id ?? "" };
}

/** A paragraph that has been rewritten since gives way to its section. */
function elementAt(place) {
  return place && (document.getElementById(place.anchor) ?? document.getElementById(place.section));
}

function keepPlace() {
  const { place, read } = record();
  const isContinued = location.search === "?continue";
  let isLookUp = Boolean(location.hash) && !isContinued;
  let start, timer;

  function note() {
    clearTimeout(timer);
    timer = null;
    const moved = Math.abs(scrollY - start);
    if (!(moved > (isLookUp ? LOOK_UP_SCREENS * innerHeight : 8))) return;
    [isLookUp, start] = [false, scrollY];
    const place = scrollY ? currentPlace() : undefined;
    remember((page, kept) => {
      page.place = place;
      kept.last = { page: PAGE.id, anchor: place?.anchor ?? "" };
    });
  }

  // The browser may not have reached the address's own target yet, and its scrolling there is not reading.
  const resumes = isContinued || (!location.hash && !read && !scrollY);
  if (isFreshVisit()) ((resumes && elementAt(place)) || targetOfAddress())?.scrollIntoView();
  if (!isLookUp) {
    remember((_, kept) => {
      if (!kept.last || kept.pages[kept.last.page]?.read) kept.last = { page: PAGE.id, anchor: place?.anchor ?? "" };
    });
  }
  start = scrollY;
  addEventListener("arrived", () => ([isLookUp, start] = [true, scrollY]));
  addEventListener("scroll", () => (timer ??= setTimeout(note, 150)));
  addEventListener("pagehide", note);
  document.addEventListener("visibilitychange", note);
}

whenStored(() => {
  if (PAGE.coming || !(PAGE.number || BOOK.pages.length === 1)) return;
  keepPlace();
  one("[aria-current=page]")?.addEventListener("click", (event) => {
    event.preventDefault(); // opening the page again would only return to the same place
    scrollTo(0, 0);
  });
});
