"""The little that a test needs of a tab, alike in Chromium and in Firefox.

Playwright drives only its own build of Firefox, so the system's is driven through Marionette.
"""

import gc
import os
import shutil
import socket
import time
import uuid

from tests.browser.lab import PATIENCE_MS, free_port

FIND = """const find = (css, text = "") =>
    [...document.querySelectorAll(css)].filter((each) => each.textContent.includes(text));"""


def find_firefox():
    return os.environ.get("LSQ_FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")


class Tab:
    """A subclass gives `goto`, `reload`, `type`, `_run` and `_click_at`."""

    def js(self, expression, *args):
        """The expression's value. It can use `args`, and `find(css, text)` for a list."""
        return self._run(f"(args) => {{ {FIND} return {expression}; }}", list(args))

    def wait(self, expression, *args):
        deadline = time.monotonic() + 1.5 * PATIENCE_MS / 1000
        while not (value := self.js(expression, *args)):
            if time.monotonic() > deadline:
                outputs = self.js("find('.jp-OutputArea-output').map((each) => each.textContent)")
                shown = "\n".join(text[:150] for text in outputs)
                raise AssertionError(f"Never true: {expression} with {args}. Outputs:\n{shown}")
            time.sleep(0.2)
        return value

    def expect(self, css, text=""):
        self.wait("find(...args).length", css, text)

    def click(self, css, text=""):
        """A real click on the first match, once it is in sight and has stopped moving."""
        place = """find(...args).slice(0, 1).map((element) => {
            element.scrollIntoView({block: "nearest"});
            const {left, top, width, height} = element.getBoundingClientRect();
            const middle = [left + width / 2, top + height / 2].map(Math.round);
            return element.contains(document.elementFromPoint(...middle)) && middle;
        })[0]"""
        before, now = None, self.wait(place, css, text)
        while now != before:
            time.sleep(0.1)
            before, now = now, self.wait(place, css, text)
        self._click_at(*now)

    def click_until(self, outcome, css, text=""):
        """In a long notebook, cells that come into sight can push a target from under a click."""
        for _ in range(6):
            self.click(css, text)
            time.sleep(0.2)
            if self.js("find(...args).length", outcome, text):
                return
        raise AssertionError(f"Clicks on {css} {text} never gave {outcome}")

    def open_notebook(self, server, path):
        workspace = uuid.uuid4().hex
        self.goto(f"{server.url}/lab/workspaces/{workspace}/tree/{path}?token={server.token}")
        self.expect("#jp-main-statusbar", "| Idle")
        return self

    def menu(self, title, item):
        self.click(".lm-MenuBar-item", title)
        self.click(".lm-Menu-itemLabel", item)

    def run_all(self, widgets):
        self.js("find('.lsq').map((old) => (old.dataset.old = true))")
        self.menu("Run", "Run All Cells")
        self.wait("find('.lsq[data-fresh=true]:not([data-old])').length === args[0]", widgets)


class ChromiumTab(Tab):
    def __init__(self, context):
        self.page = context.new_page()
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.goto, self.reload, self.type = (
            self.page.goto,
            self.page.reload,
            self.page.keyboard.type,
        )
        self._run, self._click_at = self.page.evaluate, self.page.mouse.click


class Firefox:
    def __init__(self, folder):
        from marionette_driver.marionette import Marionette

        # Whatever is not for this machine goes to a port of ours at which nobody listens.
        self._dead_end = socket.socket()
        self._dead_end.bind(("127.0.0.1", 0))
        host, port = self._dead_end.getsockname()
        offline = {
            "network.dns.disabled": True,
            "network.proxy.type": 1,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            **{f"network.proxy.{kind}": host for kind in ("http", "ssl")},
            **{f"network.proxy.{kind}_port": port for kind in ("http", "ssl")},
        }
        self.driver = Marionette(
            port=free_port(),
            bin=find_firefox(),
            headless=True,
            prefs=offline,
            workspace=str(folder),
            gecko_log=str(folder / "firefox.log"),
        )
        self.driver.start_session()
        self.driver.set_window_rect(width=1366, height=900)
        self._first = self.driver.current_window_handle

    def close_tabs(self):
        for handle in set(self.driver.window_handles) - {self._first}:
            self.driver.switch_to_window(handle)
            self.driver.close()
        self.driver.switch_to_window(self._first)

    def stop(self):
        self.driver.quit()
        self.driver.cleanup()
        del self.driver
        gc.collect()  # its profile cannot tidy up as late as Python's exit
        self._dead_end.close()


class FirefoxTab(Tab):
    def __init__(self, firefox):
        self._driver = firefox.driver
        self._handle = self._driver.open("tab")["handle"]

    @property
    def driver(self):
        """Marionette, with this tab in front."""
        if self._driver.window != self._handle:
            self._driver.switch_to_window(self._handle)
        return self._driver

    def goto(self, url):
        self.driver.navigate(url)

    def reload(self):
        self.driver.refresh()

    def type(self, text):
        keys = self.driver.actions.sequence("key", "keyboard")
        keys.send_keys(text.replace("\n", "\ue006").replace("\t", "\ue004")).perform()

    def _run(self, function, args):
        return self.driver.execute_script(
            f"return ({function})(arguments[0])", [args], sandbox=None
        )

    def _click_at(self, x, y):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(x, y).click().perform()
