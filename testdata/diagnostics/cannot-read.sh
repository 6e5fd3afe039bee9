bake absent.json
