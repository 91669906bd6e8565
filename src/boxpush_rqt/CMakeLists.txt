cmake_minimum_required(VERSION 3.20)
project(boxpush_rqt)

find_package(ament_cmake REQUIRED)
find_package(boxpush_core REQUIRED)

boxpush_python_package()
install(FILES plugin.xml DESTINATION share/${PROJECT_NAME})

ament_package()
