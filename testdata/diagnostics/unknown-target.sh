echo '{"targets": {"server": {"without": ["Light"]}}}' > level.json
bake level.json --target sever
