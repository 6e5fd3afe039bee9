"""The plans and the 3D view."""

import base64
import struct

from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select

from page_case import HARBOUR, TOWN, Json, PageCase, Vector, box, point

UNITY_SPHERE = "0000000000000000e000000000000000#10207"


def wedge(size: float, copies: int = 1) -> Json:
    """A glTF file of a level triangle that fills half of its bounds, or of that many on top of each other."""
    buffer = struct.pack("<9f", 0, 0, 0, size, 0, 0, 0, 0, size) + bytes([0, 1, 2]) * copies
    return {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "Wedge", "mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                           "min": [0, 0, 0], "max": [size, 0, size]},
                          {"bufferView": 1, "componentType": 5121, "count": 3 * copies, "type": "SCALAR"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 3 * copies}],
            "buffers": [{"byteLength": len(buffer),
                         "uri": "data:application/octet-stream;base64," + base64.b64encode(buffer).decode()}]}


def model(name: str, position: Vector, mesh: str, **keys: Vector) -> Json:
    return {"name": name, "position": position, "components": {"MeshRenderer": {"mesh": mesh}}, **keys}


class Picture(PageCase):
    default_address = ""

    def test_plan_pans_zooms_turns_and_picks(self) -> None:
        self.open(HARBOUR, address="#view=top")
        plan = self.find("#plan")
        self.click_at([2, 0.5, 0])
        self.assertEqual(self.selected(), "Crate")
        before = self.script("return plan.spotOf(10).x")
        self.actions().drag_and_drop_by_offset(plan, -40, 0).perform()
        self.assertAlmostEqual(self.script("return plan.spotOf(10).x"), before - 40, delta=1)
        pictures = []
        for key in ["0", "+", Keys.LEFT, "2", "3", "f"]:
            self.press(key)
            pictures.append(self.picture())
        self.assertEqual(len(set(pictures)), len(pictures))
        self.press("1", "0")
        self.script("plan.camera.centre = [0, 0, 0]; plan.camera.scale = 10")
        self.press(Keys.UP, Keys.UP, Keys.ENTER)
        self.assertEqual(self.selected(), "Ship/Helicopter")

    def test_plan_picks_from_a_view_that_is_not_painted_yet(self) -> None:
        self.open(HARBOUR, address="#object=Crate&view=top")
        self.script("plan.frameSelection(); plan.camera.zoom(100)")
        self.settle()
        self.script("plan.camera.centre = positionOf(2);"
                    "plan.surface.canvas.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'}))")
        self.assertEqual(self.selected(), "Town/Building/Window")

    def test_footprints_have_the_size_and_the_form_of_their_shapes(self) -> None:
        ball = point("Ball", [30, 0, 0], scale=[1, 4, 1], components={"SphereCollider": {"radius": 2}})
        log = point("Log", [0, 0, 30], components={"CapsuleCollider": {"radius": 4, "height": 30, "axis": "x"}})
        wall = point("Wall", [0, 0, 0], euler=[0, 45, 0], components={"BoxCollider": {"size": [24, 1, 4]}})
        self.open(self.scene(ball, log, wall), address="#view=top")
        inside = [[37, 0, 0.5], [-13, 0, 30], [9, 0, 33], [7, 0, -7]]
        outside = [[37, 0, 7], [-14.5, 0, 33.5], [9, 0, 35], [7, 0, 7]]
        self.assertEqual([self.is_filled(at) for at in inside + outside], [True] * 4 + [False] * 4)
        self.click_at([7, 0, -7])
        self.assertEqual(self.selected(), "Wall")

    def test_a_container_is_an_outline(self) -> None:
        self.open(HARBOUR, address="#view=top")
        self.assertIn("container", self.labels())
        self.press("2")
        self.click_at([-4, 6, 0])
        self.assertEqual((self.selected(), self.is_filled([-4, 6, 0])), ("Ship", False))

    def test_3d_orbits_and_picks_what_is_in_front(self) -> None:
        self.open(self.scene(box("Near", [0, 0, -10], [8, 8, 1]), box("Far", [0, 0, 10], [8, 8, 1])))
        self.assertEqual(self.texts("#sides [aria-pressed=true]"), ["3D"])
        self.script("plan.camera.yaw = plan.camera.pitch = 0; plan.camera.aim(); plan.fit()")
        self.settle()
        self.click_at([2, 2, -10])
        self.assertEqual(self.selected(), "Near")
        selected_colour = self.pixel([2, 2, -10])
        self.actions().move_to_element_with_offset(self.find("#plan"), -225, 0).click_and_hold() \
            .move_by_offset(450, 0).release().perform()
        self.settle()
        self.assertNotEqual(self.pixel([-1, 1, 10]), selected_colour)
        self.click_at([-1, 1, 10])
        self.assertEqual(self.selected(), "Far")

    def test_a_model_past_the_budget_is_its_bounds(self) -> None:
        self.write("wide.gltf", wedge(20))
        self.write("dense.gltf", wedge(10, 250000))
        self.open(self.scene(model("Dense", [30, 0, 0], "dense.gltf"), model("Wide", [0, 0, 0], "wide.gltf")))
        self.assertEqual([self.is_filled(at) for at in [[5, 0, 5], [15, 0, 15], [38, 0, 8]]], [True, False, True])
        self.assertEqual(self.find("#caveats").text, "1 shape shown as bounds")

    def test_a_mesh_of_unknown_size_is_not_given_one(self) -> None:
        objects = [model("Ball", [0, 0, 0], UNITY_SPHERE, scale=[10, 10, 10]),
                   model("Tower", [20, 0, 0], "tower.fbx", scale=[10, 10, 10])]
        self.open(self.write("first.json", {"version": 1, "objects": objects}), address="#object=Tower")
        self.assertEqual([self.is_filled([x, 3, 0]) for x in [0, 20]], [True, False])
        self.assertIn("1 mesh of unknown size", self.find("#caveats").text)
        self.assertIn("a mesh of unknown size", self.texts("#inspector dd"))

    def test_what_is_disabled_is_an_outline(self) -> None:
        self.open(self.scene(box("On", [0, 0, 0], [9, 9, 9]), {**box("Off", [20, 0, 0], [9, 9, 9]), "active": False}))
        self.assertEqual([self.is_filled([x, 3, 0]) for x in [0, 20]], [True, False])
        self.assertIn("disabled", self.labels())

    def test_an_absurdly_large_shape_is_left_out_of_3d(self) -> None:
        sky = point("Sky", [0, 0, 0], components={"SphereCollider": {"radius": 1e30}})
        self.open(self.scene(box("Hall", [0, 0, 0], [1, 1, 1]), sky), address="#object=Hall")
        self.press("f")
        self.assertEqual(self.script("return plan.shown.map(index => nameOf(shapes.owners[index]))"), ["Hall"])

    def test_the_ground_does_not_count_when_a_level_is_fitted(self) -> None:
        huts = [box(f"Hut{n}", [3 * n, 1, 0], [2, 2, 2]) for n in range(20)]
        self.open(self.scene(box("Ground", [0, 0, 0], [5000, 0, 5000]), *huts), address="#view=top")
        self.assertGreater(self.spot([57, 0, 0])[0] - self.spot([0, 0, 0])[0], 500)

    def test_a_frame_has_only_the_largest_shapes(self) -> None:
        huts = [box(f"Hut{n}", [n % 60 * 3, 0, n // 60 * 3], [2, 2, 2]) for n in range(3100)]
        self.open(self.scene(*huts, box("Hall", [-20, 0, 0], [9, 9, 9])), address="#view=top")
        self.assertEqual(self.script("return plan.shown.length"), 3000)
        self.assertTrue(self.is_filled([-20, 0, 2]))
        self.assertEqual(self.find("#caveats").text, "zoom in for the smaller shapes")

    def test_a_gltf_level_is_not_mirrored(self) -> None:
        self.open(self.write("level.gltf", wedge(10)), "--edition", "2", address="#view=top")
        self.assertGreater(self.spot([0, 0, 10])[1], self.spot([0, 0, 0])[1])
        self.press("m")
        self.assertLess(self.spot([0, 0, 10])[1], self.spot([0, 0, 0])[1])

    def test_streaming_cells(self) -> None:
        self.open(TOWN, address="#object=Lighthouse&view=top")
        self.assertLessEqual({"64 m cell", "1, -1", "-2, -1"}, set(self.labels()))
        self.assertIn("cell 1, -1", self.find("#inspector").text)
        before = self.picture()
        Select(self.find("#colouring")).select_by_value("section")
        self.settle()
        self.assertNotEqual(self.picture(), before)

    def test_the_plan_needs_no_webgl(self) -> None:
        source = "{const get = HTMLCanvasElement.prototype.getContext; HTMLCanvasElement.prototype.getContext = " \
                 "function (kind) { return kind === '2d' ? get.call(this, kind) : null; }}"
        script = self.browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": source})
        self.addCleanup(self.browser.execute_cdp_cmd, "Page.removeScriptToEvaluateOnNewDocument", script)
        self.open(self.scene(box("Hall", [0, 0, 0], [10, 10, 10])), address="#view=3d")
        self.press("4")
        self.assertEqual(self.texts("#sides [aria-pressed=true], #sides :disabled"), ["Top", "3D"])
        self.assertTrue(self.is_filled([3, 0, 3]))

    def test_labels_stay_when_the_selection_has_no_place(self) -> None:
        self.open(HARBOUR, address="#object=@Bullet&view=top")
        self.assertIn("Crate", self.labels())

    def test_objects_on_one_spot_are_counted_and_picked_in_turn(self) -> None:
        self.open(self.scene(*[point(name, [0, 0, 0]) for name in "ABC"], point("Apart", [9, 0, 9])))
        self.assertIn("A +2", self.labels())
        picked = []
        for _ in range(4):
            self.click_at([0, 0, 0])
            picked.append(self.selected())
        self.assertEqual(picked, ["A", "B", "C", "A"])
        self.assertEqual(self.texts("#inspector .link"), ["B", "C"])

    def test_a_filter_dims_the_rest_and_offers_to_frame_the_matches(self) -> None:
        self.open(self.scene(box("Hall", [0, 0, 0], [10, 10, 10]), box("Shed", [40, 0, 0], [4, 4, 4])))
        for side in "14":
            self.press(side, "0")
            bright = self.pixel([-3, 5, 3])
            self.find("#search").send_keys("shed")
            self.settle()
            self.assertTrue(self.is_filled([-3, 5, 3]))
            self.assertNotEqual(self.pixel([-3, 5, 3]), bright)
            self.find("#frame-matches").click()
            self.settle()
            self.assertEqual(self.script("return [0, 1].map(each => plan.isInSight(plan.spotOf(each)))"), [False, True])
            self.press(Keys.ESCAPE)
