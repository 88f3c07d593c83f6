/* The web page, as the build embedded it. */
#pragma once

#include "base/embedded.h"

extern const embedded_file editor_files[];
