name: raysum
channels:
  - conda-forge
dependencies:
  # Compilers and build tools
  - gxx_linux-64=14.4
  - cuda-version=12.9
  - cuda-nvcc=12.9
  - cuda-cudart-dev=12.9
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  # The oldest C library that the program runs with
  - sysroot_linux-64=2.28
  # Libraries
  - qt6-main=6.11
  - vtk=9.7
  - libitk-devel=5.4
  - tbb-devel=2023.1
  - libhwy=1.4
  - zlib=1.3
  - isa-l=2.32
  - openjpeg=2.5
  - bzip2=1.0
  - zstd=1.5
  - blosc=1.21
  - libzip=1.12
  - libtiff=4.7
  - hdf5=1.14
  - libpng=1.6
  - libjpeg-turbo=3.2
  - eigen=5.0
  - cli11=2.7
  # The default build is under the GPL, which the CUDA runtime may not be shipped under.
  - ffmpeg=9.0=lgpl*
  # Asked for by the CMake packages of Qt, VTK and ITK
  - expat=2.8
  - libboost-headers=1.90
  - libgl-devel=1.7
  - liblzma-devel=5.8
  - libopengl-devel=1.7
