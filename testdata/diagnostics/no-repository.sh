GIT_DIR=nowhere bake diff --rev HEAD
