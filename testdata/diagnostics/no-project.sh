echo '{"objects": [{"usage": ["Dynamic"]}]}' > level.json
bake check level.json --project gmae
