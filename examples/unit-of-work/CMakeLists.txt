# cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_QMKIT_IS_INSTALLED && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(shout LANGUAGES CXX)

find_package(qmkit REQUIRED)
add_executable(shout shout.cpp)
target_link_libraries(shout PRIVATE qmkit::qm)
