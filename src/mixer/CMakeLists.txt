target_sources(earshot PRIVATE bus.c edits.c gate.c graph.c mixer.c player.c render.c source.c timers.c voice.c)
target_sources(earshot PRIVATE stream.c stream_worker.c)
