echo '{"objects": [{"usage": "Dynamic"}]}' >scene.json
bake scene.json -o scene.json
