/* Writes a zip archive. It holds no clock time, so the same files give the same bytes. */
#pragma once

#include "base/buffer.h"
#include "formats/source.h"

/* Paths are UTF-8. */
bool write_zip(const memory_file *files, size_t count, buffer *out, error *err);
