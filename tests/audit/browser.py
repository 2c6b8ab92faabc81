"""This starts the system's Chromium or Firefox with no window, and gives a tab that is driven alike in both."""

import json
import re
import shutil
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager
from itertools import count

from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FIREFOX = next(filter(None, map(shutil.which, ["firefox-esr", "firefox"])), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


class Tab:
    def until(self, condition):
        deadline = time.monotonic() + 30
        while not self.value(f"Boolean({condition})"):
            assert time.monotonic() < deadline, condition
            time.sleep(0.05)

    def visible(self, selector):
        return self.value(f"all({selector!r}).filter(e => e.checkVisibility()).map(e => e.textContent.trim())")

    def choose(self, box, label):
        self.value(f"{box}.value = [...{box}.options].find(option => option.text === {label!r}).value")
        self.value(f"{box}.dispatchEvent(new Event('change', {{ bubbles: true }}))")

    def click(self, selector):
        self.value(f"document.querySelector({selector!r}).click()")

    def settle(self):
        """Waits for some frames, in which the page may still move."""
        self.value("(async () => { for (let n = 0; n < 12; n++) await new Promise(requestAnimationFrame) })()")


class ChromiumTab(Tab):
    def __init__(self, browser):
        self._page = browser.new_page()
        self.value, self.reload = self._page.evaluate, self._page.reload

    def open(self, address, width=900, height=700):
        self._page.set_viewport_size({"width": width, "height": height})
        self._page.goto("about:blank")
        self._page.goto(address)

    def printed(self):
        return self._page.pdf()


class FirefoxTab(Tab):
    """Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi to the system's."""

    def __init__(self, socket):
        self._socket, self._ids = socket, count(1)
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._socket.recv(timeout=60))
        assert answer["type"] == "success", answer
        return answer["result"]

    def _do(self, command, **params):
        return self._send(f"browsingContext.{command}", context=self._context, **params)

    def open(self, address, width=900, height=700):
        self._do("navigate", url="about:blank", wait="complete")
        self._do("setViewport", viewport={"width": width, "height": height})
        self._do("navigate", url=address, wait="complete")

    def reload(self):
        self._do("reload", wait="complete")

    def value(self, script):
        expression = f"Promise.resolve({script}).then(value => JSON.stringify(value ?? null))"
        answer = self._send(
            "script.evaluate", expression=expression, target={"context": self._context}, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def printed(self):
        return b64decode(self._do("print")["data"])


@contextmanager
def firefox_tab(profile):
    """`profile` is an empty folder."""
    said = profile / "said.txt"
    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with said.open("w") as errors, subprocess.Popen(command, stdout=errors, stderr=errors) as process:
        try:
            deadline = time.monotonic() + 90
            while not (listening := re.search(r"listening on (ws://\S+)\n", said.read_text())):
                assert time.monotonic() < deadline, said.read_text()
                time.sleep(0.1)
            with connect(f"{listening[1]}/session", proxy=None, max_size=None) as socket:
                yield FirefoxTab(socket)
        finally:
            process.terminate()
