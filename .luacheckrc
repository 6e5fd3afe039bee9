-- The .lua files define globals for expressions to call, and use those of bake-expressions(7).
std = "lua54"
allow_defined_top = true
ignore = {"131"} -- a global that only an expression reads
read_globals = {"all", "data", "distance", "find", "inside", "near", "self", "target", "vec"}
