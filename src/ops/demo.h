/* The giant and its clips, which the build embeds from demo/. */
#pragma once

#include "ops/library.h"

/* Stores them, with their images, as one change. */
bool store_demo(struct library *library, error *err);
