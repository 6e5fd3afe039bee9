echo '{"objects": [{"usage": "Dynamic"}]}' >scene.json
echo 'this is not a shared object' >plugin.so
bake scene.json --plugin plugin.so
