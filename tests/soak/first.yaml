# The soak reloads this project and second.yaml by turns.
include: [common.yaml]
buses:
  sfx: {max_real_voices: 12, sends: [{to: hall, level_db: -9}], effects: [{type: peak}, {type: low_pass}]}
  near: {parent: sfx, while_paused: hold, curves: [{parameter: wet, low_pass_hz: [[0, 22000], [1, 300]]}]}
  music: {effects: [{type: compressor, sidechain: voice}, {type: high_shelf, gain_db: -3}]}
  voice: {ducks: {music: -9, sfx: -3}}
  hall: {effects: [{type: reverb}]}
states:
  place:
    tunnel: {mode: offset, buses: {music: -6}, effects: {hall.reverb.decay: 4}, parameters: {wet: 1}}
    outside: {buses: {music: 0, sfx: -3}, switches: {surface: road}, transition: 0.1}
