: >scene.json
bake scene.json
