echo '{"objects": [{"name": "Door", "usage": ["Dynamic"], "static": true}]}' > house.json
bake check -q house.json --write-baseline known.json
echo '{"objects": [{"name": "Door", "usage": ["Dynamic"]}]}' > house.json
bake check house.json --baseline known.json
