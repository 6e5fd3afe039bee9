touch horn.wav
echo '{"types": {"Sound": {"usage": [], "fields": {"clip": "asset"}}},
       "objects": [{"components": {"Sound": {"clip": "Horn.wav"}}}]}' > level.json
bake check level.json
