find_package(ament_cmake_python REQUIRED)
set(BOXPUSH_SCRIPT_TEMPLATE "${CMAKE_CURRENT_LIST_DIR}/script.py.in")

# Installs an executable that calls `main(arguments)` of a Python module.
function(boxpush_script name destination module arguments)
  set(script "${PROJECT_BINARY_DIR}/scripts/${name}")
  configure_file("${BOXPUSH_SCRIPT_TEMPLATE}" "${script}" @ONLY FILE_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  install(PROGRAMS "${script}" DESTINATION "${destination}")
endfunction()

# Has `colcon test` run pytest on a folder. The whole workspace is sourced, since tests use other
# packages' verbs; as test_depend, those would be built on every robot.
function(boxpush_tests name folder)
  if(NOT BUILD_TESTING OR NOT EXISTS "${PROJECT_SOURCE_DIR}/${folder}")
    return()
  endif()
  string(REGEX REPLACE "/${PROJECT_NAME}$" "" workspace "${CMAKE_INSTALL_PREFIX}")
  set(results "${AMENT_TEST_RESULTS_DIR}/${PROJECT_NAME}/${name}.xunit.xml")
  ament_add_test(${name} TIMEOUT 3600 RESULT_FILE "${results}"
    COMMAND bash -c [[source "$0/local_setup.bash" && exec "$@"]] "${workspace}"
      "${Python3_EXECUTABLE}" -m pytest "${PROJECT_SOURCE_DIR}/${folder}" "--junit-xml=${results}")
endfunction()

# Installs the project's Python package, its launch/ and config/ folders, and one executable
# for `ros2 run` per module in its verbs/ and per *_node.py in its nodes/. Registers its tests.
macro(boxpush_python_package)
  ament_python_install_package(${PROJECT_NAME})
  foreach(folder launch config)
    if(EXISTS "${PROJECT_SOURCE_DIR}/${folder}")
      install(DIRECTORY ${folder} DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)
    endif()
  endforeach()
  file(GLOB verbs CONFIGURE_DEPENDS ${PROJECT_NAME}/verbs/[a-z]*.py)
  foreach(file ${verbs})
    get_filename_component(verb "${file}" NAME_WE)
    boxpush_script(${verb} lib/${PROJECT_NAME} boxpush_core.cli "['${verb}', *sys.argv[1:]]")
  endforeach()
  set(first_import "import boxpush_ros  # First: it notes the parent process.")
  file(GLOB nodes CONFIGURE_DEPENDS ${PROJECT_NAME}/nodes/*_node.py)
  foreach(file ${nodes})
    get_filename_component(node "${file}" NAME_WE)
    boxpush_script(${node} lib/${PROJECT_NAME} ${PROJECT_NAME}.nodes.${node} "")
  endforeach()
  unset(first_import)
  boxpush_tests(pytest test)
endmacro()
