"""Firefox, through Selenium, behind the few calls of Playwright's `Page` that shared tests make.

Playwright itself drives only its own build of Firefox.
"""

import re
import shutil
from contextlib import contextmanager
from types import SimpleNamespace


@contextmanager
def firefox():
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.enable_bidi = True
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


class FirefoxPage:
    def __init__(self, driver):
        self._driver = driver
        self._home = driver.current_window_handle
        driver.switch_to.new_window("tab")
        self.keyboard = SimpleNamespace(press=self._press)

    def close(self):
        self._driver.close()
        self._driver.switch_to.window(self._home)

    def goto(self, address):
        self._driver.get(address)

    def reload(self):
        self._driver.refresh()

    def evaluate(self, expression):
        return self._driver.execute_script(f"return {expression}")

    def set_viewport_size(self, size):
        tab = self._driver.current_window_handle
        self._driver.browsing_context.set_viewport(context=tab, viewport=size)

    def screenshot(self, path):
        self._driver.save_screenshot(path)

    def focus(self, selector):
        self._driver.execute_script("arguments[0].focus()", self._find(selector))

    def click(self, selector):
        self._find(selector).click()

    def dblclick(self, selector):
        self._actions().double_click(self._find(selector)).perform()

    def select_option(self, selector, value):
        from selenium.webdriver.support.select import Select

        Select(self._find(selector)).select_by_value(value)

    def _press(self, key):
        from selenium.webdriver import Keys

        if len(key) > 1:
            key = getattr(Keys, re.sub(r"\B([A-Z])", r"_\1", key).upper())
        self._actions().send_keys(key).perform()

    def _actions(self):
        from selenium.webdriver import ActionChains

        return ActionChains(self._driver, duration=0)

    def _find(self, selector):
        return self._driver.find_element("css selector", selector)
