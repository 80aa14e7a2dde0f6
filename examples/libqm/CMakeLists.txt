# cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_QMKIT_IS_INSTALLED && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(round_trip LANGUAGES CXX)

find_package(qmkit REQUIRED)
add_executable(round_trip round_trip.cpp)
target_link_libraries(round_trip PRIVATE qmkit::qm)
