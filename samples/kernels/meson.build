project('kernels', 'cpp')

kernel_library = static_library('kernels', 'registry.cc', 'add.cc', 'mul.cc')

executable('app', 'main.cc',
  link_with: kernel_library,
)
