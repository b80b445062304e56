"""One small interface to a tab of Chromium or Firefox, with real pointer and key events in both.

Playwright drives only its own build of Firefox, so the system's is driven by WebDriver BiDi.
"""

import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

HEIGHT = 800
PATIENCE = 20  # seconds
KEYS = {"Enter": "\ue007", "End": "\ue010", "Escape": "\ue00c"}
PREFERENCES = {
    "security.fileuri.strict_origin_policy": True,  # as users have it; automation would turn it off
    "general.smoothScroll": False,
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Tab:
    def __init__(self, folder):
        self.folder = folder

    def open(self, path):
        self.navigate(f"{self.folder.as_uri()}/{path}")
        self.arrive(path.partition(".html")[0])

    def arrive(self, name):
        self.wait(f"location.pathname.endsWith('{name}.html') && document.readyState === 'complete'")
        self.run("storageReady.then(() => new Promise(requestAnimationFrame))")

    def wait(self, expression):
        """Returns the expression's value as soon as it is truthy. A page that is being left may fail to answer."""
        deadline, value = time.monotonic() + PATIENCE, None
        while time.monotonic() < deadline:
            try:
                if value := self.run(expression):
                    return value
            except self.errors as error:
                value = error
            time.sleep(0.03)
        raise AssertionError(f"{expression} gave {value}")

    def texts(self, selector):
        visible = f"all({selector!r}).filter((e) => e.checkVisibility({{visibilityProperty: true}}))"
        return self.run(f"{visible}.map((e) => e.textContent.trim())")

    def centre(self, selector):
        self.wait(f"all({selector!r}).some((e) => e.checkVisibility())")
        return self.run(f"""(() => {{
            const element = all({selector!r}).find((e) => e.checkVisibility());
            element.scrollIntoView({{block: "nearest"}});
            // Firefox does not scroll to a part of a drawing.
            scrollBy(0, Math.max(element.getBoundingClientRect().bottom - innerHeight, 0));
            const box = element.getClientRects()[0];
            return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
        }})()""")

    def click(self, selector, count=1, pointer="mouse"):
        self.press_at(*self.centre(selector), count, pointer)

    def in_view(self, selector):
        return 40 <= self.run(f"one({selector!r}).getBoundingClientRect().top") < HEIGHT - 20


class ChromiumTab(Tab):
    def __init__(self, browser, folder, width):
        from playwright.sync_api import Error

        super().__init__(folder)
        self.page = browser.new_page(viewport={"width": width, "height": HEIGHT}, has_touch=width < 500)
        self.errors, self.troubles = Error, []
        self.page.on("pageerror", self.troubles.append)
        self.navigate, self.run, self.close = self.page.goto, self.page.evaluate, self.page.close
        self.type = self.page.keyboard.insert_text

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def press_at(self, x, y, count, pointer):
        if pointer == "touch":
            self.page.touchscreen.tap(x, y)
        else:
            self.page.mouse.click(x, y, click_count=count)


class FirefoxTab(Tab):
    errors = RuntimeError

    def __init__(self, firefox, folder, width):
        super().__init__(folder)
        self.send, self.troubles = firefox.send, firefox.troubles
        self.user = self.send("browser.createUserContext")["userContext"]
        self.context = self.send("browsingContext.create", type="tab", userContext=self.user)["context"]
        self.send("browsingContext.setViewport", context=self.context, viewport={"width": width, "height": HEIGHT})

    def navigate(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def run(self, expression):
        code = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        reply = self.send("script.evaluate", expression=code, target={"context": self.context}, awaitPromise=True)
        if reply["type"] == "exception":
            raise RuntimeError(reply["exceptionDetails"]["text"])
        return json.loads(reply["result"]["value"])

    def perform(self, **source):
        self.send("input.performActions", context=self.context, actions=[source])

    def press_at(self, x, y, count, pointer):
        presses = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}] * count
        moves = [{"type": "pointerMove", "x": x, "y": y}]
        self.perform(type="pointer", id=pointer, parameters={"pointerType": pointer}, actions=moves + presses)

    def press(self, *keys):
        self.type("".join(KEYS[key] for key in keys))

    def type(self, text):
        actions = [{"type": kind, "value": letter} for letter in text for kind in ("keyDown", "keyUp")]
        self.perform(type="key", id="keys", actions=actions)

    def close(self):
        self.send("browser.removeUserContext", userContext=self.user)


class Firefox:
    def __init__(self, socket):
        self.socket, self.sent, self.troubles = socket, 0, []

    def send(self, method, **params):
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(3 * PATIENCE))).get("id") != self.sent:
            if message.get("method") == "log.entryAdded" and message["params"]["level"] == "error":
                self.troubles.append(message["params"]["text"])
        if message["type"] == "error":
            raise RuntimeError(message["message"])
        return message["result"]


@contextmanager
def running_chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@contextmanager
def running_firefox(program, profile):
    settings = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(settings))
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with (profile / "log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            deadline = time.monotonic() + 3 * PATIENCE
            while not (address := re.search(r"ws://\S+(?=\n)", said := (profile / "log").read_text())):
                assert process.poll() is None and time.monotonic() < deadline, said
                time.sleep(0.1)
            with connect(f"{address[0]}/session", proxy=None, max_size=None, open_timeout=PATIENCE) as socket:
                firefox = Firefox(socket)
                firefox.send("session.new", capabilities={})
                firefox.send("session.subscribe", events=["log.entryAdded"])
                yield firefox
        finally:
            process.terminate()
