"""What the tests of the page share: one Chromium, and ways to write a page, drive it and read it."""

import atexit
import functools
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from selenium.webdriver import ActionChains, Chrome, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.ui import WebDriverWait

import chromium

Json = dict[str, Any]
Vector = list[float]

PROJECT = Path(__file__).resolve().parents[2]
BAKE = Path(os.environ.get("BAKE_BUILD", PROJECT / "build")) / "bake"
HARBOUR = PROJECT / "testdata/harbour.json"
REPLAY = PROJECT / "testdata/harbour.replay.json"
TOWN = PROJECT / "testdata/town/levels/harbour.json"
# What Chromium says when pixels are read back: by a test, or by itself for want of a GPU.
READBACK_ADVICE = re.compile("GPU stall due to ReadPixels|willReadFrequently")


def bake(*arguments: str | Path, status: int = 0, folder: Path | None = None) -> str:
    result = subprocess.run([BAKE, *arguments], capture_output=True, text=True, cwd=folder)
    assert result.returncode == status, result.stderr
    return result.stdout


def box(name: str, position: Vector, size: Vector, **components: Json) -> Json:
    """An object that has RenderBounds, and so needs edition 2."""
    bounds = {"min": [-part / 2 for part in size], "max": [part / 2 for part in size]}
    return {"name": name, "position": position, "components": {"RenderBounds": bounds, **components}}


def point(name: str, position: Vector, **keys: Any) -> Json:
    return {"name": name, "position": position, "usage": ["Renderable"], **keys}


@functools.cache
def shared_browser() -> Chrome:
    profile = tempfile.TemporaryDirectory()
    atexit.register(profile.cleanup)
    browser = chromium.start(profile.name)
    atexit.register(browser.quit)
    return browser


class PageCase(unittest.TestCase):
    # With no GPU, 3D is slow, so a page opens on the plan unless its address or its test case wants otherwise.
    default_address = "&view=top"

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.browser = shared_browser()

    def tearDown(self) -> None:
        # Exceptions show here, and so does anything that the page's policy had to block.
        log = [line["message"] for line in self.browser.get_log("browser")]
        self.assertEqual([line for line in log if not READBACK_ADVICE.search(line)], [])
        self.assertEqual(self.script("return performance.getEntriesByType('resource').length"), 0)

    def write(self, name: str, content: Json) -> Path:
        (self.folder / name).write_text(json.dumps(content))
        return self.folder / name

    def open(self, *inputs: str | Path, status: int = 0, address: str = "") -> None:
        page = self.folder / f"{len(list(self.folder.iterdir()))}.html"
        bake("view", *inputs, "-o", page, status=status, folder=self.folder)
        self.browser.get(page.as_uri() + (address or "#") + self.default_address)
        self.settle()

    def scene(self, *objects: Json, name: str = "scene.json", **keys: Any) -> Path:
        return self.write(name, {"edition": 2, "objects": objects, **keys})

    def reload_once_address_has(self, part: str) -> None:
        WebDriverWait(self.browser, 60, 0.05).until(lambda browser: part in browser.current_url)
        self.browser.refresh()
        self.settle()

    def script(self, source: str, *arguments: Any) -> Any:
        return self.browser.execute_script(source, *arguments)

    def settle(self) -> None:
        self.browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def find(self, selector: str) -> WebElement:
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector: str) -> list[str]:
        return self.script("return Array.from(document.querySelectorAll(arguments[0]), e => e.textContent)", selector)

    def names(self, tree: str) -> list[str]:
        return self.texts(f"#{tree} .row > bdi")

    def selected(self) -> str:
        return self.script("return pathOf(state.selected)")

    def actions(self) -> ActionChains:
        return ActionChains(self.browser, duration=0)

    def press(self, *keys: str) -> None:
        self.actions().send_keys(*keys).perform()
        self.settle()

    def tab_to(self, name: str) -> None:
        for _ in range(60):
            if self.script("return document.activeElement.id") == name:
                return
            self.actions().send_keys(Keys.TAB).perform()
        self.fail(f"Tab does not reach {name}")

    def picture(self) -> str:
        return self.script("return document.getElementById('plan').toDataURL()")

    def spot(self, position: Vector) -> Vector:
        """Where a position in the world is on the canvas."""
        return self.script("const {x, y} = plan.camera.project(arguments[0]); return [x, y]", position)

    def click_at(self, position: Vector) -> None:
        x, y = self.spot(position)
        plan = self.find("#plan")
        offset = round(x - plan.size["width"] / 2), round(y - plan.size["height"] / 2)
        self.actions().move_to_element_with_offset(plan, *offset).click().perform()
        self.settle()

    def pixel(self, position: Vector) -> list[int]:
        return self.script("return Array.from(plan.surface.context.getImageData(...arguments[0], 1, 1).data)",
                           self.spot(position))

    def is_filled(self, position: Vector) -> bool:
        """Whether a shape is painted there. A line or a label would leave gaps."""
        return self.script("const [x, y] = arguments[0]; return plan.surface.context.getImageData(x - 2, y - 2, 5, 5)"
                           ".data.every((part, at) => at % 4 < 3 || part > 30)", self.spot(position))

    def labels(self) -> list[str]:
        """All the text that is painted on the canvas."""
        return self.script("const texts = []; plan.surface.context.fillText = text => texts.push(text);"
                           "plan.surface.repaint(); delete plan.surface.context.fillText; return texts")
