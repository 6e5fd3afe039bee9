printf '%s\n' '{' '<<<<<<< ours' '"name": "port"' '=======' '"name": "harbour"' '>>>>>>> theirs' '}' >scene.json
bake scene.json
