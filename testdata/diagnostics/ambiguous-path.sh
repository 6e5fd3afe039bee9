echo '{"types": {"Door": {"usage": [], "fields": {"key": "entity"}}},
       "objects": [{"name": "Key"}, {"components": {"Door": {"key": "Key"}}}]}' > room.json
echo '{"prefabs": {"Room": {"file": "room.json"}},
       "objects": [{"name": "Key"}, {"prefab": "Room"}]}' > house.json
bake check house.json
