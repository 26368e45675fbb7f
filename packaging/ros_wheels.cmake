# Lets gait_msgs build against ROS's wheels. CMake includes it after project(gait_msgs).
find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module NumPy)

# The wheels' prefix is three folders above site-packages, in an isolated build too.
execute_process(
  COMMAND "${Python3_EXECUTABLE}" -c
    "import ament_package, pathlib; print(pathlib.Path(ament_package.__file__).parents[4], end='')"
  OUTPUT_VARIABLE wheels_prefix
  COMMAND_ERROR_IS_FATAL ANY)
set(ENV{AMENT_PREFIX_PATH} "${wheels_prefix}")
list(PREPEND CMAKE_PREFIX_PATH "${wheels_prefix}")

# Their exported targets name the include folders of the machine that built them.
file(GLOB exports "${wheels_prefix}/share/*/cmake/*.cmake")
foreach(export IN LISTS exports)
  file(READ "${export}" before)
  string(REGEX REPLACE "/[^;\"\n ]*/numpy/_?core/include" "${Python3_NumPy_INCLUDE_DIRS}"
    after "${before}")
  string(REGEX REPLACE "/opt/(python|_internal)/[^;\"\n]*/include/python[0-9.]+"
    "${Python3_INCLUDE_DIRS}" after "${after}")
  if(NOT after STREQUAL before)
    file(WRITE "${export}" "${after}")
  endif()
endforeach()
