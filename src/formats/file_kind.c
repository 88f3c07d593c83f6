#include "formats/file_kind.h"

#include "base/text.h"

#include <strings.h>

file_kind file_kind_of(const char *path)
{
    static const struct {
        const char *ending;
        file_kind kind;
    } kinds[] = {
        {"meta", FILE_UNITY_SUPPORT},
        {"png", FILE_PICTURE},
        {"anim", FILE_UNITY_CLIP},
        {"prefab", FILE_UNITY_PREFAB},
        {"controller", FILE_UNITY_SUPPORT},
        {"overrideController", FILE_UNITY_SUPPORT},
        {"json", FILE_JSON},
        {"aseprite", FILE_ASEPRITE},
        {"ase", FILE_ASEPRITE},
        {"jpg", FILE_PICTURE},
        {"jpeg", FILE_PICTURE},
        {"psd", FILE_FOREIGN_PICTURE},
        {"psb", FILE_FOREIGN_PICTURE},
        {"tga", FILE_FOREIGN_PICTURE},
        {"tif", FILE_FOREIGN_PICTURE},
        {"tiff", FILE_FOREIGN_PICTURE},
        {"gif", FILE_FOREIGN_PICTURE},
        {"bmp", FILE_FOREIGN_PICTURE},
        {"exr", FILE_FOREIGN_PICTURE},
        {"hdr", FILE_FOREIGN_PICTURE},
        {"svg", FILE_FOREIGN_PICTURE},
        {"webp", FILE_FOREIGN_PICTURE},
    };
    const char *name = last_name(path);
    const char *dot = strrchr(name, '.');
    if (!dot)
        return FILE_OTHER;
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (strcasecmp(dot + 1, kinds[i].ending) == 0)
            return kinds[i].kind;
    return text_equal(name, "TagManager.asset") ? FILE_UNITY_SUPPORT : FILE_OTHER;
}

bool is_archive_name(const char *path)
{
    static const char *const endings[] = {".zip", ".tar", ".tar.gz", ".tgz", ".unitypackage"};
    for (size_t i = 0; i < COUNT(endings); i++)
        if (text_ends_with(path, endings[i]))
            return true;
    return false;
}

static bool is_named(bytes name, const char *text)
{
    return name.size == strlen(text) && memcmp(name.data, text, name.size) == 0;
}

bool is_ignored_folder(bytes name)
{
    return name.size && (name.data[0] == '.' || name.data[name.size - 1] == '~' || is_named(name, "__MACOSX") ||
                         is_named(name, "node_modules"));
}

bool is_generated_folder(bytes name)
{
    return is_named(name, "Library") || is_named(name, "Temp") || is_named(name, "Logs") || is_named(name, "obj");
}
