printf '%s\n' 'version https://git-lfs.github.com/spec/v1' 'oid sha256:44136fa3' 'size 2' >scene.json
bake scene.json
