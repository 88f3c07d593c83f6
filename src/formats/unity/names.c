/* Unity's references and object names as Splitpin's sprite ids and paths. */
#include "formats/unity/anim.h"

#include "base/number.h"

const char *unity_sprite_id(struct arena *arena, const unity_ref *ref)
{
    char id[GUID_SIZE + 1 + NUMBER_ROOM];
    memset(id, '0', GUID_SIZE);
    memcpy(id, ref->guid, strlen(ref->guid));
    id[GUID_SIZE] = ':';
    return arena_slice(arena, id, GUID_SIZE + 1 + format_integer(id + GUID_SIZE + 1, ref->file_id));
}

bool unity_sprite_ref(const char *id, unity_ref *ref)
{
    return id && strlen(id) > GUID_SIZE && id[GUID_SIZE] == ':' && guid_read((bytes){id, GUID_SIZE}, ref->guid) &&
           unity_integer(id + GUID_SIZE + 1, &ref->file_id);
}

static bool starts_empty_name(const char *path, const char *at)
{
    return *path && (at == path || at[-1] == '/') && (*at == '/' || *at == '\0');
}

const char *unity_track_path(struct arena *arena, const char *path)
{
    size_t size = strlen(path), room = size + 1;
    for (size_t i = 0; i <= size; i++)
        room += starts_empty_name(path, path + i) ? strlen(UNITY_UNNAMED) : 0;
    char *text = arena_raw(arena, room, 1), *out = text;
    for (size_t i = 0; text && i <= size; i++) {
        if (starts_empty_name(path, path + i))
            out = stpcpy(out, UNITY_UNNAMED);
        bool is_control = i < size && ((unsigned char)path[i] < ' ' || path[i] == '\x7f');
        *out++ = (char)(is_control ? '_' : path[i]);
    }
    return text;
}
