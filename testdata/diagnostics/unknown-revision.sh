git init -q
bake diff --rev origin/main...HEAD
