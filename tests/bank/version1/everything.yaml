# The project that everything.bank was built from.
include: [pcm.yaml]

events:
  vorbis: {play: {clip: 600_vorbis.wav, encoding: vorbis}}
  vorbis_streamed: {play: {clip: 300_then_900_vorbis.wav, encoding: vorbis, stream: true}}
