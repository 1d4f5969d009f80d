cmake_minimum_required(VERSION 3.24)
project(kernels CXX)

add_library(kernels STATIC registry.cc add.cc mul.cc)
add_executable(app main.cc)
target_link_libraries(app PRIVATE kernels)

find_package(regaudit REQUIRED)
regaudit_audit(app EXPECT Add Mul)
