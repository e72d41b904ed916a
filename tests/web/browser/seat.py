"""A player at a real page, who uses only what a person could."""

from functools import cache
from importlib.resources import files

from playwright.sync_api import expect

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@cache
def _axe():
    return files("axe_playwright_python").joinpath("axe.min.js").read_text()


class Seat:
    def __init__(self, page, link, scripted):
        self.page, self.link, self.scripted = page, link, scripted
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note_violation)
        page.goto(link)

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def follow(self, name):
        self.page.get_by_role("link", name=name).click()

    def sees(self, text, where="#story"):
        expect(self.page.locator(where)).to_contain_text(text)

    def catch_up(self, move):
        if not self.scripted:
            with self.page.expect_navigation():
                self.follow("look for new moves")
        expect(self.page.locator("body")).to_have_attribute("data-move", str(move))

    def form_for(self, prompt):
        """Wait for the form of the prompt with this id."""
        form = self.page.locator(f'form:has([name=prompt][value="{prompt}"])')
        expect(form).to_be_visible()
        return form

    def answer(self, prompt, do, **inputs):
        """Fill in a prompt's form with what `rehearse` says it should post, and send it."""
        form = self.form_for(prompt)
        if form.locator("details:not([open])").count():
            self.use(form.locator("summary"))
        send = form.locator("button.primary")
        for name, value in inputs.items():
            named = form.locator(f'[name="{name}"]:not([type=hidden]), .faces')
            if not value and name != "skip":
                continue
            if name == "skip" or named.first.evaluate("input => input.tagName") == "BUTTON":
                send = named.and_(form.locator(f'[value="{value}"]')) if value else named
            else:
                self._fill(form, named, value)
        for box in form.locator("[name=sure]").all():
            self.tick(box)
        self.use(send)
        expect(form).to_have_count(0)

    def _fill(self, form, named, value):
        kind = named.first.evaluate("input => input.closest('.grid-move') ? 'board' : input.type")
        values = value[1:] if isinstance(value, list) else [value]
        if kind in ("radio", "checkbox"):
            for each in values:
                self.tick(named.and_(form.locator(f'[value="{each}"]')))
        elif kind == "board" and self.scripted:
            for square in value.split():
                self.use(form.locator(f"[data-square={square}]"))
            for offer in form.locator(".instead").all():
                self.use(offer)
        elif kind in ("board", "select-one"):
            self.pick(named, value)
        else:
            self.write(named, " ".join(values))

    def use(self, control):
        control.click()

    def tick(self, box):
        box.check()

    def pick(self, menu, value):
        menu.select_option(value)

    def write(self, field, text):
        field.fill(text)

    def check_accessible(self):
        """Fail on anything that axe-core calls serious, or on a page wider than its screen."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(_axe())
        violations = self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert [
            (each["id"], node["html"], node["failureSummary"])
            for each in violations
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"][:3]
        ] == []
        width = self.page.evaluate("document.documentElement.scrollWidth")
        assert width <= self.page.viewport_size["width"]


class Typist(Seat):
    """A player with no pointer."""

    def __init__(self, seat):
        vars(self).update(vars(seat))
        self.keys = self.page.keyboard

    def reach(self, control, key="Tab", test="control => control === document.activeElement"):
        for _ in range(60):
            if control.evaluate(test):
                return
            self.keys.press(key)
        raise AssertionError(f"{key} does not reach {control}")

    def use(self, control):
        self.reach(control)
        self.keys.press("Enter")

    def tick(self, box):
        if box.get_attribute("type") == "radio":
            self.reach(box, test="radio => radio.name === document.activeElement.name")
        self.reach(box, "Tab" if box.get_attribute("type") == "checkbox" else "ArrowDown")
        self.keys.press("Space")

    def write(self, field, text):
        self.reach(field)
        self.keys.insert_text(text)
