touch rock.fbx
echo '{"edition": 2, "objects": [{"components": {"MeshRenderer": {"mesh": "rock.fbx"}}}]}' > level.json
bake check level.json
