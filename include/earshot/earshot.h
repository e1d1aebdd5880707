/// The whole of Earshot's runtime: what a game ships.
#ifndef EARSHOT_EARSHOT_H
#define EARSHOT_EARSHOT_H

#include <earshot/bank.h>
#include <earshot/base.h>
#include <earshot/bus.h>
#include <earshot/definitions.h>
#include <earshot/engine.h>
#include <earshot/inspect.h>
#include <earshot/parameter.h>
#include <earshot/sound.h>
#include <earshot/space.h>

#endif
