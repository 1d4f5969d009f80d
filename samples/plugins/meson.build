project('plugins', 'c')

codec = shared_library('codec', 'codec.c')
flac = shared_library('flac', 'flac.c', link_with: codec)

executable('app', 'main.c',
  link_with: [flac, codec],
)
