# Audits every link of a project that has no word of regaudit in it:
#   cmake -DCMAKE_PROJECT_TOP_LEVEL_INCLUDES=PREFIX/share/regaudit/cmake/audit-all.cmake ...
find_package(regaudit REQUIRED PATHS "${CMAKE_CURRENT_LIST_DIR}" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
regaudit_audit_all()
