# An Earshot capture.
duration: 0.500000        
project: earshot.yaml
seed: 8417392011
rate: 48000
channels: 2
update_rate: 0
steps:
  - {at: 0.000000, create: car_e0, position: [0, 0, 4]}
  - {at: 0.000000, emitter: car_e0, points: {id.01e2260ecdeb3f05: [4, 0, -4]}}
  - {at: 0.000000, post: siren, as: siren_s0, from: car_e0, point: id.01e2260ecdeb3f05}
  - {at: 0.100000, update: 0.1}
--- # more steps
steps:
  - {at: 0.200000, listener: 0, forward: [0, 0, -1], up: [0, 1, 0]}
  - {at: 0.200000, update: 0.02}
  - {at: 0.300000, sound: siren_s0, attenuation: none}
  - {at: 0.300000, update: 0.02}
  - {at: 0.400000, sound: siren_s0, attenuation: ""}
  - {at: 0.400000, update: 0.02}
