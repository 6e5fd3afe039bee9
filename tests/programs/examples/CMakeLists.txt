cmake_minimum_required(VERSION 3.21)
project(examples C)
find_package(bake 1.1 REQUIRED)

add_library(route MODULE route.c)
target_link_libraries(route PRIVATE bake::plugin)

bake_add_scene(patrol SCENE patrol.json OPTIONS --plugin $<TARGET_FILE:route> DEPENDS route)
bake_add_header(components SCENE patrol.json OPTIONS --plugin $<TARGET_FILE:route> DEPENDS route)

add_executable(game game.c)
target_link_libraries(game PRIVATE components bake::reader)

add_executable(tool tool.c)
target_link_libraries(tool PRIVATE bake::bake)
# With bake_USE_STATIC_LIBS, it is the program that has the functions that plugins call.
set_target_properties(tool PROPERTIES ENABLE_EXPORTS TRUE)
