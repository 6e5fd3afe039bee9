mkdir levels
bake check levels
