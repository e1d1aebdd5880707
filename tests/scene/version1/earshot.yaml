# The project of the stored scenes. The tests make its clips: tones of 0.5 s, and one impulse.
earshot: 1
settings: {max_real_voices: 12}
parameters:
  rpm: {min: 0, max: 9000, default: 3000, unit: RPM, ease: {up: 0.1, down: 0.2}}
  volume: {min: -40, max: 0, default: 0, unit: dB}
switches:
  surface: {values: [asphalt, grass], default: asphalt}
attenuations:
  flat: {volume_db: [[0, 0]], max_distance: 10000}
buses:
  music: {effects: [{type: low_pass}]}
  world: {sends: [{to: room, level_db: -12}]}
  dialogue: {ducks: {music: -9}}
  room: {effects: [{type: reverb, decay: 0.4}]}
containers:
  scale: {sequence: [300.wav, 500.wav, 1000.wav], auto_advance: false}
events:
  tick: {play: impulse.wav}
  once: {play: impulse.wav, cooldown: 0.25}
  tone: {play: {clip: 1000.wav, loop: true, curves: [{parameter: volume, volume_db: [[-40, -40], [0, 0]]}]}}
  siren: {play: {clip: 1000.wav, loop: true, attenuation: flat}}
  theme: {play: {clip: 300.wav, loop: true}, bus: music}
  note: {play: scale, bus: dialogue}
  engine:
    bus: world
    play:
      blend: [{clip: 300.wav, root: 2000}, {clip: 1000.wav, root: 6000}]
      by: rpm
      follow: rpm
      loop: true
      attenuation: default
  tyres:
    bus: world
    play: {switch: surface, cases: {asphalt: 500.wav, grass: 300.wav}, on_change: crossfade, loop: true}
  bark:
    max_instances: 3
    bus: world
    play: {random: [300.wav, 500.wav, 1000.wav], random_pitch_cents: [-300, 300], attenuation: default}
states:
  place:
    cave: {mode: offset, buses: {music: -6}, effects: {music.low_pass.cutoff_hz: 400}, transition: 0.2}
    field: {mode: offset, effects: {music.low_pass.cutoff_hz: 22000}}
