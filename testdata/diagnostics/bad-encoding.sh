printf '{"name": "Caf\351"}' >latin-1.json
bake latin-1.json
