"""Opens a report in headless Chromium, uses it, and prints what the browser shows."""

import argparse
import base64
import itertools
import json
import subprocess
import tempfile
from pathlib import Path

INSPECT = """(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const width = (element) => element.getBoundingClientRect().width;
  const page = document.documentElement;
  const facts = {
    elements: [...new Set(all('*').map((element) => element.localName))].sort().join(' '),
    handlers: all('*').flatMap((e) => e.getAttributeNames()).filter((n) => /^on/.test(n)).length,
    requests: performance.getEntriesByType('resource').length,
    overflows: page.scrollWidth > page.clientWidth,
    bars: all('rect').filter((bar) => width(bar) > 0).length,
    peaks: all('.peak').length,
    deadLinks: all('a').filter((a) => !document.querySelector(a.getAttribute('href'))).length,
  };
  const text = document.body.innerText;
  const [plot] = all('svg');
  if (plot) {
    const before = width(plot);
    all('label')[0].click();
    facts.zoom = Math.round(width(plot) / before);
  }
  return Object.entries(facts).map((fact) => fact.join(': ')).join('\\n') + '\\n' + text;
})()"""


class Browser:
    """Speaks the DevTools protocol over a pipe."""

    def __init__(self, profile):
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--hide-scrollbars"]
        flags += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        flags += ["--remote-debugging-pipe", f"--user-data-dir={profile}"]
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.ids = itertools.count()
        self.unread = b""
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)

    def wait_for(self, key, value):
        while True:
            while b"\0" not in self.unread:
                chunk = self.process.stdout.read1()
                assert chunk, "Chromium has exited"
                self.unread += chunk
            text, _, self.unread = self.unread.partition(b"\0")
            message = json.loads(text)
            assert message.get("method") != "Page.javascriptDialogOpening", "a script ran"
            if message.get(key) == value:
                return message

    def send(self, method, **params):
        request = {"id": next(self.ids), "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        return request["id"]

    def call(self, method, **params):
        return self.wait_for("id", self.send(method, **params))["result"]

    def close(self):
        self.session = {}
        self.send("Browser.close")
        self.process.communicate(timeout=60)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("report", type=Path)
parser.add_argument("--screenshot", type=Path)
args = parser.parse_args()

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
    browser = Browser(profile)
    try:
        size = {"width": 1100, "height": 700, "deviceScaleFactor": 1, "mobile": False}
        browser.call("Emulation.setDeviceMetricsOverride", **size)
        browser.call("Page.enable")
        browser.send("Page.navigate", url=args.report.resolve().as_uri())
        browser.wait_for("method", "Page.loadEventFired")
        if args.screenshot:
            picture = browser.call("Page.captureScreenshot")["data"]
            args.screenshot.write_bytes(base64.b64decode(picture))
        print(browser.call("Runtime.evaluate", expression=INSPECT)["result"]["value"])
    finally:
        browser.close()
