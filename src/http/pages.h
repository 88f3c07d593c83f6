/* What the server says of itself, and its embedded files. */
#pragma once

#include "ops/call.h"

operation show_editor, show_api, show_schema, show_health, show_access;
