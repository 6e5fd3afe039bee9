cmake_minimum_required(VERSION 3.21)
project(forts C)
find_package(bake 1.1 REQUIRED)

bake_add_scene(level SCENE level.json)
bake_add_header(components SCENE level.json)

add_executable(forts forts.c)
target_compile_features(forts PRIVATE c_std_11)
target_link_libraries(forts PRIVATE components bake::reader)
