echo '{"objects": [{"usage": "Dynamic"}]}' >scene.json
bake scene.json -o whole.bin
head -c 200 whole.bin >cut.bin
bake inspect cut.bin
