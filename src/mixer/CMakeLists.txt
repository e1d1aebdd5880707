target_sources(earshot PRIVATE stream.c stream_worker.c)
