"""Drives the panes of the page with the keyboard and the pointer."""

import json
import re
import subprocess
import sys

from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select

import chromium
from page_case import HARBOUR, PROJECT, PageCase, bake, point


def contrast(*colours: str) -> float:
    """As WCAG defines it, of two colours in CSS's rgb()."""
    def luminance(colour: str) -> float:
        parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return sum(weight * part for weight, part in zip([0.2126, 0.7152, 0.0722], linear)) + 0.05
    return max(map(luminance, colours)) / min(map(luminance, colours))


class Page(PageCase):
    def test_trees_show_what_baking_did(self) -> None:
        self.open(HARBOUR)
        self.assertEqual(self.names("authored")[:4], ["Town", "Building", "Window", "Helicopter"])
        self.assertEqual(self.texts("#authored .remark")[:4], ["stripped", "immobile", "immobile", "root"])
        self.assertEqual(self.names("baked")[:2], ["Building", "Window"])
        self.assertEqual(self.find("#baked-1").get_attribute("aria-level"), "1")
        self.assertFalse(self.find("#timeline").is_displayed())
        shapes = self.script("return data.outcomeWords.map(([name]) => GLYPHS[name][0])")
        self.assertEqual(len(set(shapes)), 7)

    def test_selection_says_what_explain_says(self) -> None:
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

    def test_keys_walk_a_tree_and_follow_links(self) -> None:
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

    def test_search_and_filters(self) -> None:
        self.open(HARBOUR)
        self.press("/", "WIND")
        self.assertEqual(self.names("authored"), ["Town", "Building", "Window", "Ship", "Cabin", "Window"])
        self.press(Keys.ENTER, Keys.ENTER)
        self.assertEqual(self.selected(), "Ship/Cabin/Window")
        self.press(Keys.ESCAPE, "ship/h")
        self.assertEqual(self.names("authored"), ["Ship", "Helicopter"])
        self.find("#clear").click()
        self.find("#outcomes-filter button:last-of-type").click()
        self.assertEqual((self.names("authored"), self.names("baked")), (["Town"], []))
        self.press(Keys.ESCAPE)
        Select(self.find("#component")).select_by_visible_text("Gun")
        self.assertEqual(self.find("#matches").text, "2 matches")

    def test_bytes_add_up_and_filter(self) -> None:
        self.open(HARBOUR)
        self.assertIn("The flags saved 108 B", self.find("#savings").text)
        self.assertEqual(self.texts("#by-component-0 > :not(.meter)"), ["LocalToWorld", "12", "768 B"])
        self.tab_to("by-archetype")
        self.press(Keys.DOWN, Keys.ENTER)
        self.assertEqual(self.texts("#baked .row:not(.context) > bdi"), ["Ship"])

    def test_diagnostics_lead_to_their_objects(self) -> None:
        scene = {"version": 1, "objects": [{"name": "A"}, {"name": "B", "components": {"Unheard": {}}}]}
        self.open(self.write("warned.json", scene))
        self.find("#tabs button").send_keys(Keys.RIGHT)
        self.press(Keys.TAB, Keys.DOWN)
        self.assertEqual(self.selected(), "B")
        self.assertIn("[no-baker]", self.find("#inspector").text)
        self.find("#flagged").click()
        self.assertEqual(self.names("authored"), ["B"])

    def test_names_and_values_stay_as_written(self) -> None:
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

    def test_bytes_count_what_a_component_owns(self) -> None:
        objects = [point(f"P{n}", [n, 0, 0], components={"Route": {"steps": [n] * 1000}}) for n in range(50)]
        self.open(self.scene(*objects, types={"Route": {"usage": "None", "fields": {"steps": "f32[]"}}}))
        self.assertEqual(self.texts("#by-component-0 > :not(.meter)"), ["Route", "50", "196.1 KiB"])

    def test_a_name_is_found_as_authored_and_as_a_path_spells_it(self) -> None:
        names = ["In/Out", "Pier #4", "C:\\art", "Plain"]
        self.open(self.scene(*[point(name, [0, 0, 0]) for name in names]))
        for wanted, shown in [("in/out", "In\\/Out"), ("in\\/out", "In\\/Out"), ("pier #4", "Pier \\#4"),
                              ("c:\\a", "C:\\\\art")]:
            self.press(Keys.ESCAPE, *([] if self.find("#search") == self.browser.switch_to.active_element else "/"))
            self.press(wanted)
            self.assertEqual(self.names("authored"), [shown])

    def test_a_link_to_an_unknown_object_says_so(self) -> None:
        self.open(HARBOUR, address="#object=Crate")
        self.script("location.hash = '#object=Ship/<b>Mast'")
        self.settle()
        self.assertIn("has no object Ship/<b>Mast", self.find("#inspector").text)
        self.assertEqual(self.texts("#authored [aria-selected=true]"), [])

    def test_an_archetype_replaces_a_component_as_the_filter(self) -> None:
        self.open(HARBOUR)
        Select(self.find("#component")).select_by_visible_text("Gun")
        self.find("#by-archetype-0").click()
        self.assertEqual(self.find("#matches").text, "1 match in one archetype")
        Select(self.find("#component")).select_by_visible_text("Gun")
        self.assertEqual(self.find("#matches").text, "2 matches")

    def test_the_inspector_starts_at_its_top(self) -> None:
        self.open(HARBOUR, address="#object=Crate")
        self.assertEqual(self.script("byId('inspector').scrollTop = 99; return byId('inspector').scrollTop"), 99)
        self.find("#authored-5").click()
        self.assertEqual(self.script("return byId('inspector').scrollTop"), 0)

    def test_a_matched_branch_opens(self) -> None:
        self.open(HARBOUR, address="#search=ship")
        self.assertEqual(self.names("authored"), ["Ship"])
        self.find("#authored-0 .expander").click()
        self.assertEqual(self.names("authored"), ["Ship", "Cabin", "Helicopter"])
        self.tab_to("authored")
        self.press(Keys.DOWN, Keys.RIGHT, Keys.RIGHT)
        self.assertEqual(self.selected(), "Ship/Cabin/Window")

    def test_dimmed_rows_can_be_read(self) -> None:
        self.open(HARBOUR)
        self.press("/", "rotor")
        self.find("#authored-0").click()
        for _ in ["light", "dark"]:
            names = self.browser.find_elements("css selector", "#authored .context > bdi")
            backgrounds = [self.find(each).value_of_css_property("background-color") for each in ["body", ".current"]]
            for name, background in zip([names[1], names[0]], backgrounds):
                self.assertEqual(name.value_of_css_property("opacity"), "1")
                self.assertGreaterEqual(contrast(name.value_of_css_property("color"), background), 4.5)
            self.find("#theme").click()

    def test_filters_and_the_theme_last_through_a_reload(self) -> None:
        self.open(HARBOUR)
        self.addCleanup(self.script, "localStorage.clear()")
        self.find("#theme").click()
        self.find("#outcomes-filter [value=child]").click()
        Select(self.find("#component")).select_by_visible_text("MeshRenderer")
        self.press(Keys.TAB, "2/", "o w", Keys.BACKSPACE, Keys.BACKSPACE, "w")
        self.reload_once_address_has("search=ow")
        self.assertEqual(self.names("authored"), ["Ship", "Cabin", "Window"])
        self.assertEqual(self.texts("#sides [aria-pressed=true], #component :checked"), ["MeshRenderer", "Front"])
        self.assertEqual(self.find("html").get_attribute("class"), "dark")

    def test_component_names_fit_a_small_window(self) -> None:
        self.addCleanup(chromium.resize, self.browser)
        chromium.resize(self.browser, 1093, 520)
        name = "CharacterControllerSettings"
        self.open(self.scene(point("A", [0, 0, 0], components={name: {}}), types={name: {"usage": "None"}}))
        cut = "return Array.from(document.querySelectorAll('#by-component bdi'), e => e.scrollWidth > e.clientWidth)"
        self.assertEqual(self.script(cut), [False, False])
        self.assertGreater(self.find("#by-archetype bdi").size["width"], 100)

    def test_an_empty_scene(self) -> None:
        self.open(self.write("empty.json", {"version": 1, "objects": []}), self.write("idle.json", {"ticks": 0}))
        self.tab_to("authored")
        self.press(Keys.DOWN, Keys.RIGHT, "f", "0", "]", "p", "/", "a", Keys.ENTER)
        self.assertEqual(self.find("#matches").text, "0 matches")

    def test_both_themes(self) -> None:
        self.open(HARBOUR)
        before = (self.find("body").value_of_css_property("background-color"), self.picture())
        self.addCleanup(self.script, "localStorage.clear()")
        self.find("#theme").click()
        self.settle()
        self.assertNotEqual(self.find("body").value_of_css_property("background-color"), before[0])
        self.assertNotEqual(self.picture(), before[1])

    def test_a_large_scene_makes_few_elements(self) -> None:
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
