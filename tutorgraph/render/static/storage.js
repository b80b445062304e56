// Local storage. It may be forbidden or full; everything then still works, and is forgotten with the page.
const PREFIX = "tutorgraph:";
const held = new Map();
let sharedFrame;

function load(key) {
  try {
    return JSON.parse(held.get(key) ?? localStorage.getItem(PREFIX + key));
  } catch {
    return null;
  }
}

function save(key, value) {
  const text = JSON.stringify(value);
  if (sharedFrame) {
    held.set(key, text);
    sharedFrame.postMessage([key, text], "*");
  }
  try {
    localStorage.setItem(PREFIX + key, text);
  } catch {
    held.set(key, text);
  }
}

/** Firefox gives each local file a storage of its own, so the pages share that of one hidden frame. */
function shareStorage(done) {
  const frame = make("iframe", { src: "reader/shared.html", hidden: true });
  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    sharedFrame = source;
    for (const [key, text] of data) held.set(key, text);
    dispatchEvent(new Event("stored"));
    done();
  });
  // A page that Back has woken slept through what the others saved.
  addEventListener("pageshow", () => sharedFrame?.postMessage([], "*"));
  document.body.append(frame);
  setTimeout(done, 3000); // if storage is forbidden, the frame never answers
}

const storageReady = new Promise((done) =>
  whenReady(() => (location.protocol === "file:" && navigator.userAgent.includes("Firefox") ? shareStorage(done) : done())),
);
const whenStored = (action) => storageReady.then(action);

// Before the first paint, and again in case another page has switched it.
const applyTheme = () => (root.dataset.theme = load("theme") ?? "");
applyTheme();
whenStored(() => applyTheme() && save("theme", root.dataset.theme));
