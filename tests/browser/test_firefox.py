"""A smoke test in a second browser."""

import tempfile
import unittest
from pathlib import Path

import firefox
from page_case import TOWN, bake

# Once a frame has been painted: the selection, the matches, and how much of the picture is covered.
LOOK = """const done = arguments[0];
requestAnimationFrame(() => requestAnimationFrame(() => {
  const canvas = document.getElementById("plan");
  const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  const covered = pixels.filter((part, at) => at % 4 === 3 && part > 128).length / (pixels.length / 4);
  done([...["#inspector h2", "#matches"].map(each => document.querySelector(each).textContent.trim()), covered]);
}));"""


class Firefox(unittest.TestCase):
    def test_the_page_paints_and_takes_keys(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        bake("view", TOWN, "-o", folder / "town.html")
        send = self.enterContext(firefox.start(Path(tempfile.mkdtemp(dir=folder))))
        send("Navigate", url=(folder / "town.html").as_uri() + "#object=Lighthouse")
        enter = "\ue007"
        # It opens in 3D if this Firefox has WebGL 2, and on the plan if not.
        for keys, expected in [("", ["Lighthouse", ""]), ("1/saltkey" + enter, ["SaltKey #salt-key", "1 match"])]:
            presses = [{"type": kind, "value": key} for key in keys for kind in ["keyDown", "keyUp"]]
            send("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": presses}])
            *texts, covered = send("ExecuteAsyncScript", script=LOOK, args=[])
            self.assertEqual(texts, expected)
            self.assertGreater(covered, 0.1)
