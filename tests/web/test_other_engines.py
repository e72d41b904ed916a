"""A turn of FreePlayer in Safari's engine and in Firefox's, driven by WebDriver."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.support.wait import WebDriverWait

from tests.postgres import do_without
from tests.web.serving import PATIENCE

pytestmark = pytest.mark.slow


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or do_without(names[0])


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    browsers = sorted(Path("/usr/lib").glob("*/webkit2gtk-4*/MiniBrowser"))
    options, driver = webdriver.WebKitGTKOptions(), program("WebKitWebDriver")
    options.binary_location = str(browsers[0] if browsers else do_without("WebKit's MiniBrowser"))
    options.add_argument("--automation")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = {**os.environ, "DISPLAY": f":{screen.stdout.readline().strip()}"}
            with webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver, env=env)) as it:
                yield it
        finally:
            screen.terminate()


class Screen:
    def __init__(self, driver):
        self.driver = driver
        wait = WebDriverWait(driver, PATIENCE, 0.05, [WebDriverException])
        self.until = lambda condition: wait.until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_element("css selector", selector))

    def sees(self, text, where):
        self.until(lambda: text in self.find(where).text)

    def tap(self, selector):
        def tapped():
            control = self.find(selector)
            self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", control)
            return control.value_of_css_property("pointer-events") != "none" and not control.click()

        self.until(tapped)


@pytest.mark.parametrize("engine", [webkit, firefox])
def test_a_turn_is_played(new_table, engine):
    table = new_table("freeplayer", setup="salt_road", seed=1)
    session = table.session
    with engine() as driver:
        bo = Screen(driver)
        driver.get(table.links["Bo"])
        bo.tap("[data-prompt=challenge] summary")
        bo.find("[name='field.goal']").send_keys("Free the mules")
        session.say("Ana", "The wind drops.")
        bo.sees("The wind drops.", "#feed")
        driver.refresh()
        bo.until(lambda: bo.find("[name='field.goal']").get_property("value") == "Free the mules")
        bo.find("[name='field.plan']").send_keys("At night.")
        bo.tap("[data-prompt=challenge] button.primary")
        bo.sees("Free the mules", "#feed")

        session.answer("Ana", 3, prompt="scope")
        bo.tap("[data-prompt=tone] [value=add]")
        bo.tap("[data-prompt=tone] button.primary")
        bo.tap("[data-prompt=bid] [value='2']")
        bo.tap("[data-prompt=bid] button.primary")
        bo.until(lambda: table.last.key == "bid")
        assert (table.last.value, table.last.secret) == (2, "sealed")
        session.answer("Ana", 1, prompt="bid")
        bo.find("[data-prompt=momentum] textarea").send_keys("A link has rusted")

        bo.tap(".pause button")
        bo.sees("kept while the table is paused", "#unsent")
        bo.tap(".paused button")
        bo.tap("[data-prompt=momentum] button.primary")
        bo.sees("A link has rusted", "#feed")
        bo.find(".composer textarea").send_keys("The mules stir.")
        bo.tap(".composer [name=narrate]")
        bo.sees("The mules stir.", "#feed")
    assert table.last.kind == "say"
