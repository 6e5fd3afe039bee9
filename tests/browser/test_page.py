"""Drives the page of `bake view` with the keyboard and the pointer."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

import chromium

PROJECT = Path(__file__).resolve().parents[2]
BAKE = Path(os.environ.get("BAKE_BUILD", PROJECT / "build")) / "bake"
HARBOUR = PROJECT / "testdata/harbour.json"
REPLAY = PROJECT / "testdata/harbour.replay.json"


def bake(*arguments, status=0):
    result = subprocess.run([BAKE, *arguments], capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return result.stdout


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.browser = chromium.start(tempfile.mkdtemp(dir=folder.name))
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        # Exceptions show here, and so does anything that the page's policy had to block.
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertEqual(self.script("return performance.getEntriesByType('resource').length"), 0)

    def write(self, name, content):
        (self.folder / name).write_text(json.dumps(content))
        return self.folder / name

    def open(self, *inputs, status=0, address=""):
        page = self.folder / f"{self._testMethodName}.html"
        bake("view", *inputs, "-o", page, status=status)
        self.browser.get(page.as_uri() + address)
        self.settle()

    def script(self, source, *arguments):
        return self.browser.execute_script(source, *arguments)

    def settle(self):
        self.browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.script("return Array.from(document.querySelectorAll(arguments[0]), e => e.textContent)", selector)

    def names(self, tree):
        return self.texts(f"#{tree} .row > bdi")

    def selected(self):
        return self.script("return pathOf(state.selected)")

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        self.settle()

    def tab_to(self, name):
        for _ in range(60):
            if self.script("return document.activeElement.id") == name:
                return
            ActionChains(self.browser).send_keys(Keys.TAB).perform()
        self.fail(f"Tab does not reach {name}")

    def picture(self):
        return self.script("return document.getElementById('plan').toDataURL()")

    def test_trees_show_what_baking_did(self):
        self.open(HARBOUR)
        self.assertEqual(self.names("authored")[:4], ["Town", "Building", "Window", "Helicopter"])
        self.assertEqual(self.texts("#authored .remark")[:4], ["stripped", "immobile", "immobile", "root"])
        self.assertEqual(self.names("baked")[:2], ["Building", "Window"])
        self.assertEqual(self.find("#baked-1").get_attribute("aria-level"), "1")
        self.assertFalse(self.find("#timeline").is_displayed())
        shapes = self.script("return data.outcomeWords.map(([name]) => GLYPHS[name][0])")
        self.assertEqual(len(set(shapes)), 7)

    def test_selection_says_what_explain_says(self):
        self.open(HARBOUR)
        self.tab_to("authored")
        for _ in range(13):
            self.press(Keys.DOWN)
            answer = json.loads(bake("explain", HARBOUR, self.selected(), "--format", "json"))
            [shown] = self.texts("#inspector")
            places = [f"harbour.json:{each['line']}:{each['column']}"
                      for each in [answer, *answer["requests"]] if "line" in each]
            for words in [answer["because"], *places, *answer["systems"], *(c["text"] for c in answer["changes"])]:
                self.assertIn(words, shown)
            self.assertEqual(self.texts(".outcome-summary b"), [answer["outcome"]])
            self.assertEqual(self.texts(".component bdi"), list(answer["components"]))
            values = self.script("return Array.from(document.querySelectorAll('.component + dl dd > *'),"
                                 " e => e.title || e.textContent)")
            self.assertEqual([json.loads(value) for value in values],
                             [value for fields in answer["components"].values() for value in fields.values()])
        self.assertEqual(self.selected(), "@Bullet/Trail")

    def test_keys_walk_a_tree_and_follow_links(self):
        self.open(HARBOUR)
        self.tab_to("authored")
        self.press(Keys.DOWN, Keys.LEFT)
        self.assertEqual(self.names("authored")[:2], ["Town", "Ship"])
        self.press(Keys.DOWN, Keys.RIGHT, Keys.RIGHT)
        self.assertEqual(self.selected(), "Ship/Cabin/Window")
        self.assertEqual(self.texts("#baked [aria-selected=true] > bdi"), ["Window"])
        self.tab_to("inspector")
        self.press(Keys.TAB, Keys.TAB, Keys.ENTER)
        self.assertEqual(self.selected(), "Ship")
        self.press("?")
        self.assertTrue(self.find("#keys").is_displayed())

    def test_search_and_filters(self):
        self.open(HARBOUR)
        self.press("/", "WIND")
        self.assertEqual(self.names("authored"), ["Town", "Building", "Window", "Ship", "Cabin", "Window"])
        self.press(Keys.ENTER, Keys.ENTER)
        self.assertEqual(self.selected(), "Ship/Cabin/Window")
        self.press(Keys.ESCAPE, "ship/h")
        self.assertEqual(self.names("authored"), ["Ship", "Helicopter"])
        self.find("#clear").click()
        self.find("#outcomes button:last-of-type").click()
        self.assertEqual((self.names("authored"), self.names("baked")), (["Town"], []))
        self.press(Keys.ESCAPE)
        Select(self.find("#component")).select_by_visible_text("Gun")
        self.assertEqual(self.find("#matches").text, "2 matches")

    def test_plan_pans_zooms_turns_and_picks(self):
        self.open(HARBOUR)
        plan = self.find("#plan")
        x, y = self.script("return [plan.x(10) - plan.surface.width / 2, plan.y(10) - plan.surface.height / 2]")
        ActionChains(self.browser).move_to_element_with_offset(plan, int(x), int(y)).click().perform()
        self.assertEqual(self.selected(), "Crate")
        before = self.script("return plan.x(10)")
        ActionChains(self.browser).drag_and_drop_by_offset(plan, -40, 0).perform()
        self.assertAlmostEqual(self.script("return plan.x(10)"), before - 40, delta=1)
        pictures = []
        for key in ["0", "+", Keys.LEFT, "2", "3", "f"]:
            self.press(key)
            pictures.append(self.picture())
        self.assertEqual(len(set(pictures)), len(pictures))
        self.press("1", *[Keys.UP] * 7, "-", "-", "-", Keys.ENTER)
        self.assertEqual(self.selected(), "Ship/Helicopter")

    def test_plan_picks_from_a_view_that_is_not_painted_yet(self):
        self.open(HARBOUR, address="#object=Crate")
        self.script("plan.frameSelection(); plan.camera.zoom(100)")
        self.settle()
        self.script("plan.camera.pan(plan.surface.width / 2 - plan.x(2), plan.surface.height / 2 - plan.y(2));"
                    "plan.surface.canvas.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'}))")
        self.assertEqual(self.selected(), "Town/Building/Window")

    def test_bytes_add_up_and_filter(self):
        self.open(HARBOUR)
        self.assertIn("The flags saved 108 B", self.find("#savings").text)
        self.assertEqual(self.texts("#by-component-0 > :not(.meter)"), ["LocalToWorld", "12", "768 B"])
        self.tab_to("by-archetype")
        self.press(Keys.DOWN, Keys.ENTER)
        self.assertEqual(self.texts("#baked .row:not(.context) > bdi"), ["Rotor", "Rotor"])

    def test_diagnostics_lead_to_their_objects(self):
        scene = {"version": 1, "objects": [{"name": "A"}, {"name": "B", "components": {"Unheard": {}}}]}
        self.open(self.write("warned.json", scene))
        self.find("#tabs button").send_keys(Keys.RIGHT)
        self.press(Keys.TAB, Keys.DOWN)
        self.assertEqual(self.selected(), "B")
        self.assertIn("[no-baker]", self.find("#inspector").text)
        self.find("#flagged").click()
        self.assertEqual(self.names("authored"), ["B"])

    def test_timeline_scrubs_and_plays(self):
        self.open(HARBOUR, REPLAY, address="#object=Crate&tick=50")
        self.assertEqual(self.texts("#inspector dd")[:4], ["2, 0.5, 5", "none", "Ship", "sea"])
        self.find("#tick").send_keys(Keys.RIGHT * 15)
        self.assertEqual(self.texts("#inspector dd")[:4], ["2, 0.5, 6.5", "none", "Ship", "port"])
        self.assertIn("attached to", self.texts("#inspector dt"))
        self.press("p")
        WebDriverWait(self.browser, 60).until(lambda _: self.find("#clock").text.startswith("120 / 120"))
        self.assertEqual(self.find("#play").text, "Play")
        self.assertNotIn("attached to", self.texts("#inspector dt"))
        WebDriverWait(self.browser, 60).until(lambda browser: browser.current_url.endswith("#object=Crate&tick=120"))

    def test_spawned_entities_come_on_their_tick(self):
        self.open(HARBOUR, REPLAY, address="#object=Shot/Trail&tick=54")
        self.assertIn("It does not exist", self.find("#inspector").text)
        self.press(".")
        self.assertEqual(self.texts("#inspector dd")[:2], ["0, 2, 15.5", "Shot"])

    def test_a_recording_plays_as_its_replay_did(self):
        recording = self.folder / "harbour.jsonl"
        bake("simulate", HARBOUR, REPLAY, "--record", recording)
        self.open(HARBOUR, "--verify", recording, address="#object=Crate&tick=50")
        self.assertEqual(self.texts("#inspector dd")[:3], ["2, 0.5, 5", "none", "Ship"])
        self.assertNotIn("authority", self.texts("#inspector dt"))

    def test_failed_expectations_are_marked(self):
        replay = {"ticks": 40, "steps": [{"tick": 30, "expect": {"entity": "Ship", "position": [9, 9, 9]}}]}
        self.open(HARBOUR, self.write("failing.json", replay), status=1)
        marks = self.find("#marks")
        x = self.script("return timeline.x(30) - timeline.surface.width / 2")
        ActionChains(self.browser).move_to_element_with_offset(marks, int(x), -12).click().perform()
        self.assertEqual((self.selected(), self.find("#tick").get_attribute("value")), ("Ship", "30"))
        self.assertIn("expected position [9, 9, 9]", self.find("#events .current").text)
        self.press("[")
        self.assertEqual(self.find("#tick").get_attribute("value"), "0")

    def test_names_and_values_stay_as_written(self):
        name = "<img src=x onerror=alert(1)><!--<script>&amp;\u202e"
        text = '</script>", "x": [' + "a" * 200
        fields = {"big": "u64", "text": "string"}
        scene = {"version": 1, "name": name, "types": {"T": {"usage": ["Dynamic"], "fields": fields}},
                 "objects": [{"name": name, "components": {"T": {"big": 2**64 - 1, "text": text}}}]}
        self.open(self.write("markup.json", scene))
        self.find("#authored-0").click()
        self.assertEqual(self.names("authored") + self.texts("h1"), [name, name])
        self.assertEqual(self.texts("#inspector dd")[-2:], [str(2**64 - 1), json.dumps(text)])
        self.assertEqual(self.texts("img"), [])

    def test_an_empty_scene(self):
        self.open(self.write("empty.json", {"version": 1, "objects": []}), self.write("idle.json", {"ticks": 0}))
        self.tab_to("authored")
        self.press(Keys.DOWN, Keys.RIGHT, "f", "0", "]", "p", "/", "a", Keys.ENTER)
        self.assertEqual(self.find("#matches").text, "0 matches")

    def test_both_themes(self):
        self.open(HARBOUR)
        before = (self.find("body").value_of_css_property("background-color"), self.picture())
        self.find("#theme").click()
        self.settle()
        self.assertNotEqual(self.find("body").value_of_css_property("background-color"), before[0])
        self.assertNotEqual(self.picture(), before[1])

    def test_a_large_scene_makes_few_elements(self):
        city = self.folder / "city.json"
        subprocess.check_output([sys.executable, PROJECT / "tests/bench/city.py", "100000", city])
        self.open(city)
        self.assertIn("100,000 objects", self.find("#summary").text)
        self.press("/", "_")
        self.tab_to("authored")
        self.press(Keys.END)
        self.assertEqual(self.script("return state.selected"), 99999)
        self.assertTrue(self.find("#authored .current").is_displayed())
        self.assertLess(self.script("return document.querySelectorAll('*').length"), 2000)
        self.assertLess(self.script("return plan.drawn.length"), 20000)
