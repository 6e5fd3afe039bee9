printf '\0\0\0\0\0\0\0\0\0\0\0\26\0\0\0\0' >Level.unity
bake Level.unity
