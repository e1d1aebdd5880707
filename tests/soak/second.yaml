include: [common.yaml]
buses:
  sfx: {volume_db: -3, effects: [{type: high_pass, cutoff_hz: 80}, {type: low_shelf}]}
  near: {parent: echo}
  echo: {sends: [{to: hall, pre_fader: true}], effects: [{type: delay, feedback: 0.4}]}
  music: {parent: sfx}
  voice: {ducks: {sfx: -6}, duck_time: unscaled, effects: [{type: compressor}]}
  hall: {effects: [{type: reverb, decay: 0.6}, {type: low_pass, cutoff_hz: 6000}]}
events:
  extra: {play: {layers: [step, packed_song]}, bus: echo}
states:
  place:
    tunnel: {buses: {echo: 3}, effects: {echo.delay.time: 0.05}}
  menu:
    paused: {mode: offset, buses: {sfx: -80}}
