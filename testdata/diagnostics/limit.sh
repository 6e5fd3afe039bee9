{ echo '{"objects": ['; yes '{"children": [' | head -n 1025; yes ']}' | head -n 1026; } >deep.json
bake deep.json
