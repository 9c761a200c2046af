"""Somebody at the page, who finds things by their roles and names, as a screen reader does.

A view stays on the screen until the next has loaded, and views have controls in common: the lobby shows a game's moves
too. So whatever leads to another view also waits for it.
"""

import re
from urllib.parse import urljoin

from playwright.sync_api import expect

# An analysis has a low priority, so on a busy machine it may take as long as the server allows it.
PATIENCE_MS = 120_000
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
ANIMATED = {"reduced_motion": "no-preference"}
MARKUP = ["<img src=x onerror=alert(1)>", "</div><script>alert(2)</script>", "\"'&amp; <b>bold</b>"]

_NO_REMATCH_YET = "404.*/rematch"
_REPORT_VIOLATIONS = "addEventListener('securitypolicyviolation', (e) => console.error('CSP', e.violatedDirective))"


class Visitor:
    def __init__(self, page, base):
        self.page, self.base = page, base
        self.requests, self._faults, self._excused = [], [], []

    @classmethod
    def arriving(cls, context, base):
        """The first tab of a browser. It hears of the faults and requests of all the others."""
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(_REPORT_VIOLATIONS)
        visitor = cls(context.new_page(), base)
        note = visitor._faults.append
        context.on("console", lambda message: message.type == "error" and note(_located(message)))
        context.on("weberror", lambda fault: note(str(fault.error)))
        context.on("dialog", lambda dialog: (note(f"a script ran: {dialog.message}"), dialog.dismiss()))
        context.on("request", lambda request: visitor.requests.append(request))
        return visitor

    def start_afresh(self):
        self.page.evaluate("localStorage.clear(), sessionStorage.clear()")
        for record in (self.requests, self._faults, self._excused):
            record.clear()

    def excuse(self, *texts):
        """Chromium logs every failed request as an error, so a test that causes one says so."""
        self._excused += texts

    def faults(self):
        failed = [f"Failed to load resource: .*{text}" for text in [_NO_REMATCH_YET, *self._excused]]
        own = (self.base, "data:", "blob:")
        strays = [f"a request went to {request.url}" for request in self.requests if not request.url.startswith(own)]
        return strays + [fault for fault in self._faults if not any(re.match(text, fault) for text in failed)]

    def go(self, address):
        self.page.goto(urljoin(self.base, address))
        return self

    def new_tab(self, address):
        return Visitor(self.page.context.new_page(), self.base).go(address)

    def close(self):
        """Closes the tab as its user would, so that the page hears of it."""
        with self.page.expect_event("close"):
            self.page.close(run_before_unload=True)

    def find(self, role, name):
        return self.page.get_by_role(role, name=name, exact=True)

    def press(self, name):
        self.find("button", name).click()

    def sees(self, *texts):
        """Letter case counts, or "Locked in" would be seen at once, in "It is secret until both are locked in"."""
        shown = self.page.locator("main:not([inert]), dialog[open], #trouble")
        for text in texts:
            # Playwright misreads a pattern that has two quotation marks in a row.
            pattern = re.compile(re.escape(text).replace("'", r"\x27")) if isinstance(text, str) else text
            expect(shown.get_by_text(pattern).filter(visible=True).first).to_be_visible()

    def hears(self, text):
        expect(self.page.get_by_role("log")).to_contain_text(text)

    def is_reminded(self, text):
        reminder = self.find("complementary", "Reminder").get_by_text(text)
        expect(reminder).to_be_in_viewport()

    def hide(self):
        """A headless browser's tabs are never hidden, so this tells the page that it is."""
        self.page.evaluate("Object.defineProperty(document, 'hidden', {value: true, configurable: true})")
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def start(self, opponent="A friend", name="", **choices):
        for label, option in choices.items():
            self.find("combobox", label.capitalize().replace("_", " ")).select_option(label=option)
        self.page.get_by_role("radio", name=opponent).check()
        self.page.get_by_label("Your name").fill(name)
        self.press("Start the match")
        return self.at_the_table()

    def at_the_table(self):
        expect(self.page.locator("main > .table")).to_be_visible()
        return self

    def invite_link(self):
        return self.link("Send this link to your friend")

    def join(self, name=""):
        self.page.get_by_label("Your name").fill(name)
        self.press("Join the match")
        return self.at_the_table()

    def play(self, move):
        self.sees("Choose your move")
        self.press(move)

    def match_id(self):
        self.at_the_table()
        return re.search(r"match=([\w-]+)", self.page.url)[1]

    def link(self, name):
        return self.find("textbox", name).input_value()

    def answer(self, name):
        """An answer takes effect as its dialog is removed, which is a moment after the click."""
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()
        expect(self.page.locator("dialog")).to_have_count(0)

    def has_score(self, near, far):
        expect(self.page.locator(".score")).to_have_text([str(near), str(far)])

    def has_verified(self, number, sentence, mark="verified by this browser"):
        last = self.find("region", "Last round")
        expect(last).to_contain_text(f"Round {number} {mark}")
        expect(last).to_contain_text(sentence)

    def has_verdict(self, verdict):
        expect(self.page.locator(".results:not([aria-busy]) .verdict h2")).to_have_text(verdict)

    def paste_rules(self, text):
        self.press("Paste rules")
        self.find("textbox", "Rules").fill(text)
        self.press("Read")


def _located(message):
    return f"{message.text} {message.location['url']}" if message.text.startswith("Failed to load") else message.text


def about(name, rest="", before=""):
    """A sentence with a name in it, which the page wraps in marks that isolate its direction."""
    return f"{before}\u2068{name}\u2069{rest}"


def circle(names, **more):
    """Three moves, each of which beats the next."""
    return {"rules": [{"winner": a, "loser": b} for a, b in zip(names, [*names[1:], names[0]], strict=True)], **more}
