echo '{"objects": []}' > level.json
bake check level.json --baseline level.json
