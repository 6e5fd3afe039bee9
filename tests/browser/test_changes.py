"""What the page shows of a comparison with an older version."""

import subprocess

from selenium.webdriver import Keys

from page_case import PageCase, box, point

SIZE = [8, 8, 8]
HALL = box("Hall", [-30, 0, 0], SIZE)
FLAG = point("Flag", [0, 9, 0])
OLD = [HALL, {**box("Mast", [0, 0, -30], SIZE), "children": [FLAG]}, box("Buoy", [30, 0, 0], SIZE, Light={}),
       {"name": "Yard", "children": [point("Shed", [30, 0, 30]), point("Well", [-30, 0, 30])]}]
NEW = [HALL, {**box("Mast", [0, 0, 0], SIZE), "children": [FLAG]}, box("Buoy", [30, 0, 0], SIZE, Light={"range": 3}),
       {"name": "Yard", "children": [point("Well", [-30, 0, 30])]}, box("Kiosk", [0, 0, 30], SIZE)]


class Changes(PageCase):
    def compare(self, address: str = "") -> None:
        self.open(self.scene(*NEW), "--against", self.scene(*OLD, name="old.json"), address=address)

    def test_the_tree_marks_each_change_and_keeps_what_was_removed(self) -> None:
        self.compare()
        self.assertEqual(list(zip(self.names("authored"), self.texts("#authored .remark"))),
                         [("Hall", "immobile"), ("Mast", "moved"), ("Flag", "moved"), ("Buoy", "changed"),
                          ("Yard", "changes below"), ("Well", "immobile"), ("Shed", "removed"), ("Kiosk", "added")])
        self.assertEqual(self.texts("#baked [aria-label$=added] > bdi"), ["Kiosk"])
        self.assertNotIn("Shed", self.names("baked"))
        self.find("#changes-filter [value=removed]").click()
        self.assertEqual(self.names("authored"), ["Yard", "Shed"])

    def test_the_picture_colours_each_change_and_shows_old_places(self) -> None:
        self.compare()
        for side in "14":
            self.press(side)
            hall, mast, buoy, kiosk = [self.pixel([x, 4, z])[:3] for x, z in [(-32, 2), (-2, 2), (28, 2), (-2, 32)]]
            self.assertLess(max(hall) - min(hall), 20)
            self.assertEqual([colour.index(max(colour)) for colour in [buoy, kiosk, mast]], [0, 1, 2])
            self.assertIn("was here", self.labels())
            self.click_at([30, 0, 30])
            self.assertEqual(self.selected(), "Yard/Shed")
            self.click_at([2, 4, -28])
            self.assertEqual((self.selected(), self.texts("#inspector dd")[:2]), ("Mast", ["0, 0, -30", "0, 0, 0"]))

    def test_a_cause_leads_to_its_objects(self) -> None:
        self.compare()
        [row] = [row for row in self.browser.find_elements("css selector", "#changes .row") if "Mast moved" in row.text]
        row.click()
        self.assertEqual((self.selected(), self.names("authored")), ("Mast", ["Mast", "Flag"]))
        self.press(Keys.ENTER)
        self.assertFalse(self.script("return plan.isInSight(plan.spotOf(0))"))
        self.reload_once_address_has("cause=")
        self.assertEqual(self.find("#matches").text, "2 matches of one cause")

    def test_an_object_leads_to_its_cause(self) -> None:
        self.compare("#object=Buoy")
        self.assertIn("Buoy: Light.range 0 -> 3", self.find("#changes .current").text)
        self.find("#authored-6").click()
        self.assertIn("Yard/Shed", self.find("#changes .current").text)
        self.reload_once_address_has("removed=Yard/Shed")
        self.find("#bytes-tab").click()
        self.find("#inspector section .link").click()
        self.assertEqual((self.selected(), self.find("#changes").is_displayed()), ("Yard/Shed", True))

    def test_a_revision_with_no_differences(self) -> None:
        self.scene(HALL)
        for command in ["init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm first"]:
            subprocess.run(["git", *command.split()], cwd=self.folder, check=True)
        self.open("scene.json", "--rev", "HEAD")
        self.assertEqual(self.texts("#changes .row"), ["No differences"])
        self.assertIn("against HEAD", self.find("#summary").text)
