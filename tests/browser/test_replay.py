"""Replays and recordings on the page."""

import json

from selenium.webdriver import Keys
from selenium.webdriver.support.ui import WebDriverWait

from page_case import HARBOUR, REPLAY, Json, PageCase, bake, box, point


def misplaced(tick: int, entity: str) -> Json:
    return {"tick": tick, "expect": {"entity": entity, "position": [9, 9, 9]}}


class Replay(PageCase):
    def test_timeline_scrubs_and_plays(self) -> None:
        self.open(HARBOUR, REPLAY, address="#object=Crate&tick=50")
        self.assertEqual(self.texts("#inspector dd")[:4], ["2, 0.5, 5", "none", "Ship", "sea"])
        self.find("#tick").send_keys(Keys.RIGHT * 15)
        self.assertEqual(self.texts("#inspector dd")[:4], ["2, 0.5, 6.5", "none", "Ship", "port"])
        self.assertIn("attached to", self.texts("#inspector dt"))
        self.press("p")
        WebDriverWait(self.browser, 60).until(lambda _: self.find("#clock").text.startswith("120 / 120"))
        self.assertEqual(self.find("#play").text, "Play")
        self.assertNotIn("attached to", self.texts("#inspector dt"))
        WebDriverWait(self.browser, 60).until(lambda browser: "#object=Crate&tick=120&" in browser.current_url)

    def test_spawned_entities_come_on_their_tick(self) -> None:
        self.open(HARBOUR, REPLAY, address="#object=Shot/Trail&tick=54")
        self.assertIn("It does not exist", self.find("#inspector").text)
        self.press(".")
        self.assertEqual(self.texts("#inspector dd")[:2], ["0, 2, 15.5", "Shot"])

    def test_a_recording_plays_as_its_replay_did(self) -> None:
        recording = self.folder / "harbour.jsonl"
        bake("simulate", HARBOUR, REPLAY, "--record", recording)
        self.open(HARBOUR, "--verify", recording, address="#object=Crate&tick=50")
        self.assertEqual(self.texts("#inspector dd")[:3], ["2, 0.5, 5", "none", "Ship"])
        self.assertNotIn("authority", self.texts("#inspector dt"))

    def test_failed_expectations_are_marked(self) -> None:
        replay = {"ticks": 40, "steps": [{"tick": 30, "expect": {"entity": "Ship", "position": [9, 9, 9]}}]}
        self.open(HARBOUR, self.write("failing.json", replay), status=1, address="#tick=0")
        marks = self.find("#marks")
        x = self.script("return timeline.x(30) - timeline.surface.width / 2")
        self.actions().move_to_element_with_offset(marks, int(x), -12).click().perform()
        self.assertEqual((self.selected(), self.find("#tick").get_attribute("value")), ("Ship", "30"))
        self.assertIn("expected position [9, 9, 9]", self.find("#events .current").text)
        self.press("[")
        self.assertEqual(self.find("#tick").get_attribute("value"), "0")

    def test_a_failed_replay_opens_on_its_first_failure(self) -> None:
        replay = self.write("failing.json", {"ticks": 40, "steps": [misplaced(30, "Ship"), misplaced(20, "Crate")]})
        self.open(HARBOUR, replay, status=1)
        self.assertEqual((self.selected(), self.find("#tick").get_attribute("value")), ("Crate", "20"))
        self.assertIn("expected position", self.find("#events .current").text)
        self.open(HARBOUR, replay, status=1, address="#object=Town")
        self.assertEqual((self.selected(), self.find("#tick").get_attribute("value")), ("Town", "0"))

    def test_a_failed_recording_opens_on_its_first_failure(self) -> None:
        recording = self.folder / "wrong.jsonl"
        scene = self.scene(point("Rock", [0, 0, 0]), point("Post", [5, 0, 0], usage=["Dynamic"]))
        stale = {"path": "Post", "components": {"LocalTransform": {"position": [6, 0, 0]}}}
        lines = [{"format": "bake-recording", "version": 1, "dt": 0.02}, {"tick": 7, "entities": [stale]}, {"tick": 9}]
        recording.write_text("".join(json.dumps(line) + "\n" for line in lines))
        self.open(scene, "--verify", recording, status=1)
        self.assertEqual((self.selected(), self.find("#tick").get_attribute("value")), ("Post", "7"))

    def test_every_event_of_a_tick_is_a_step(self) -> None:
        steps = [misplaced(5, "Ship"), misplaced(5, "Crate"), misplaced(5, "Ship/Cabin"), misplaced(8, "Ship")]
        self.open(HARBOUR, self.write("failing.json", {"ticks": 9, "steps": steps}), status=1, address="#tick=1")
        visited = []
        for key in "]]]][[":
            self.press(key)
            visited.append(self.selected())
        self.assertEqual(visited, ["Ship", "Crate", "Ship/Cabin", "Ship", "Ship/Cabin", "Crate"])

    def test_spawned_entities_are_searched_and_filtered(self) -> None:
        steps = [{"tick": 1, "do": "spawn", "prefab": "@Bullet", "name": "Shot"}, misplaced(2, "Shot/Trail")]
        self.open(HARBOUR, self.write("shot.json", {"ticks": 3, "steps": steps}), status=1, address="#tick=0")
        self.press("/", "shot", Keys.ENTER)
        self.assertEqual((self.selected(), self.names("baked")), ("Shot", ["Shot", "Shot/Trail"]))
        self.press(Keys.ESCAPE)
        self.find("#flagged").click()
        self.assertEqual(self.names("baked"), ["Shot/Trail"])

    def test_a_position_agrees_with_its_failure_after_a_shift_of_the_origin(self) -> None:
        raft = point("Raft", [100000, 0, 0], components={"Motion": {"velocity": [0.001, 0, 0]}})
        steps = [{"tick": 1, "do": "shiftOrigin", "delta": [-100000, 0, 0]}, misplaced(3, "Raft")]
        self.open(self.scene(raft), self.write("far.json", {"ticks": 4, "dt": 1, "steps": steps}), status=1)
        self.assertIn("[0.003, 0, 0]", self.find("#inspector").text)
        self.assertEqual(self.texts("#inspector dd")[:3], ["0.003, 0, 0", "none", "-100000, 0, 0"])

    def test_shapes_move_and_turn_with_the_tick(self) -> None:
        beam = box("Beam", [0, 0, 0], [20, 2, 2], Motion={"velocity": [0, 0, 30], "angularVelocity": [0, 90, 0]})
        self.open(self.scene(beam), self.write("turn.json", {"ticks": 1, "dt": 1}))
        for side in "14":
            for tick, filled in [(",", [True, False, False]), (".", [False, True, False])]:
                self.press(side, tick)
                self.assertEqual([self.is_filled(at) for at in [[8, 0, 0], [0, 0, 38], [8, 0, 30]]], filled)
