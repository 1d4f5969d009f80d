cmake_minimum_required(VERSION 3.24)
project(plugins C)

add_library(codec SHARED codec.c)
add_library(flac SHARED flac.c)
target_link_libraries(flac PUBLIC codec)

add_executable(app main.c)
target_link_libraries(app PRIVATE flac codec)
target_link_options(app PRIVATE LINKER:--as-needed)
