/* An inline posing request, through every op: the reply is JSON, and its residual is a number. */
#include "base/bounds.h"
#include "ops/operations.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const ops[] = {"pose", "fk", "ik", "bend", "switch", "move", "drag"};
    for (size_t i = 0; i < COUNT(ops); i++) {
        struct call call = {
            .arena = arena_create(256 * MIB), .may_block = true, .id = ops[i], .body = {(const char *)data, size}};
        error err;
        if (op_pose_inline(&call, &err) &&
            !json_is_number(json_object_get(parse_json(call.arena, buffer_bytes(&call.reply), &err), "residual")))
            abort();
        buffer_free(&call.reply);
        arena_destroy(call.arena);
    }
    return 0;
}
