/* Unity's files: the input stands for each kind in turn, within a project that refers to it. Whatever is read must be
 * a document that can be stored.
 * Seeds: tests/fixtures/unity */
#include "base/bounds.h"
#include "codec/document.h"
#include "formats/unity/project.h"

#include <stdlib.h>

/* The fixture project's guids, so that the seeds' references resolve. */
#define SHEET "6b109dd7241acf5de03930cc9ba5846f"
#define SWORD "16b74326b92abde4386467b36dfca54c"
#define KNIGHT "a9348b006656599f369cb15342f1c690"
#define CONTROLLER "e86446f5de6bf1aa17a171f24de91ed6"
#define OVERRIDE "7aef1e1d1cf00a0d08c246867004dbd5"
#define SWING "b305ba30fce4487e8c56815e1e6a2af7"

static const char sword[] = "--- !u!1 &110\nGameObject:\n  m_Name: Sword\n"
                            "--- !u!4 &111\nTransform:\n  m_GameObject: {fileID: 110}\n  m_Father: {fileID: 0}\n"
                            "--- !u!1 &120\nGameObject:\n  m_Name: Hips\n"
                            "--- !u!4 &121\nTransform:\n  m_GameObject: {fileID: 120}\n  m_Father: {fileID: 111}\n"
                            "--- !u!212 &122\nSpriteRenderer:\n  m_GameObject: {fileID: 120}\n  m_SortingLayerID: -5\n"
                            "  m_Sprite: {fileID: 21300000, guid: " SHEET "}\n"
                            "--- !u!95 &113\nAnimator:\n  m_GameObject: {fileID: 110}\n"
                            "  m_Controller: {fileID: 1, guid: " OVERRIDE "}\n";
static const char swing[] = "--- !u!74 &1\nAnimationClip:\n  m_SampleRate: 12\n  m_PPtrCurves:\n"
                            "  - {path: Hips/Arm, classID: 212, attribute: m_Sprite, curve: [{time: 0, value: "
                            "{fileID: 21300002, guid: " SHEET "}}]}\n";

static void check_storable(struct arena *arena, const struct asset *asset)
{
    buffer text = {0};
    writer json = {&text};
    error err;
    if (asset->clip)
        write_clip(&json, NULL, asset->clip);
    else
        write_rig(&json, NULL, asset->rig);
    bool read = asset->clip ? parse_clip(arena, buffer_bytes(&text), &err) != NULL
                            : parse_rig(arena, buffer_bytes(&text), &err) != NULL;
    if (!read && err.kind != ERROR_OVER_BUDGET)
        abort();
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bytes input = {(const char *)data, size};
    const char *const documents[] = {"Input.anim", "Input.prefab", "Swing.anim", "Sword.prefab"};
    const memory_file files[] = {
        {"Input.anim", input},
        {"Input.prefab", input},
        {"Input.prefab.meta", bytes_of("guid: " KNIGHT)},
        {"Input.png.meta", input},
        {"Input.controller", input},
        {"Input.controller.meta", bytes_of("guid: " CONTROLLER)},
        {"Input.overrideController", input},
        {"Input.overrideController.meta", bytes_of("guid: " OVERRIDE)},
        {"ProjectSettings/TagManager.asset", input},
        {"Swing.anim", bytes_of(swing)},
        {"Swing.anim.meta", bytes_of("guid: " SWING)},
        {"Sword.prefab", bytes_of(sword)},
        {"Sword.prefab.meta", bytes_of("guid: " SWORD)},
    };
    json_setup();
    error err;
    text_list gathered = {0};
    struct arena *arena = arena_create(256 * MIB);
    struct unity_project *project = unity_project_open(arena, source_of_files(arena, files, COUNT(files)), NULL, &err);
    const unity_result *results =
        unity_read(project, &(unity_options){.join_rigs = true}, documents, COUNT(documents), &err);
    for (size_t i = 0; results && i < COUNT(documents); i++)
        if (!results[i].failure)
            check_storable(arena, &results[i].asset);
    unity_gather(project, documents, COUNT(documents), &gathered, &err);
    arena_destroy(arena);
    return 0;
}
