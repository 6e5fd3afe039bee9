echo '{"objects": [{"usage": ["Dynamic"]}]}' > level.json
echo '{"format": "bake-project", "scenes": ["*.json", "levles/*.glb"]}' > bake.json
bake check
