# A project of its own, since Driftline needs neither Geant4 nor Pythia. ../README.md has the commands.
cmake_minimum_required(VERSION 3.20)
project(simulate_collisions CXX)

find_package(Geant4 11.2 REQUIRED)
find_path(PYTHIA_INCLUDE Pythia8/Pythia.h REQUIRED)
find_path(PYTHIA_XML ParticleData.xml PATH_SUFFIXES share/Pythia8/xmldoc HINTS ${PYTHIA_INCLUDE}/.. REQUIRED)
find_library(PYTHIA_LIBRARY pythia8 REQUIRED)

add_executable(simulate_collisions simulate_collisions.cpp)
target_compile_features(simulate_collisions PRIVATE cxx_std_20)
target_compile_definitions(simulate_collisions PRIVATE PYTHIA_XML="${PYTHIA_XML}")
target_include_directories(simulate_collisions SYSTEM PRIVATE ${PYTHIA_INCLUDE})
target_link_libraries(simulate_collisions PRIVATE Geant4::G4physicslists Geant4::G4run ${PYTHIA_LIBRARY})
