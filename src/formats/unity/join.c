#include "formats/unity/join.h"

#include "formats/unity/controller.h"

/* These keep the search linear when thousands of prefabs share a controller, or a name such as "Body". */
#define MOST_ROOTS_PER_CONTROLLER 16
#define MOST_ROOTS_PER_PATH 64

typedef struct {
    LIST(clip_root) kept;
    size_t total;
} root_list;

/* The best so far for one clip, and those that are as good. */
typedef struct {
    clip_root root;
    size_t matched, score;
    name_list rivals;
} choice;

struct joining {
    struct prefab_set *prefabs;
    struct prefab *forced;
    struct controller_set controllers;
    struct clip_job *clips;
    size_t count;
    struct arena *keep, *scratch;
    const error *unread; /* of the first prefab that failed, or NULL */
    const error *damage; /* of the first that could not even be parsed, or NULL */
    id_table clip_by_file;
    choice *played; /* by clip: among the roots that play it */
    text_map by_path;
    LIST(root_list) holders; /* of the paths in `by_path` */
    LIST(char) path;         /* room to build one */
};

static struct object *object_at(clip_root root)
{
    return &root.prefab->objects.items[root.object];
}

static bool is_player(const struct object *object)
{
    return object_has(object, COMPONENT_ANIMATOR) || object_has(object, COMPONENT_ANIMATION);
}

/* A character that a level's prefab merely holds is found in its own prefab. */
static bool can_be_root(const struct joining *joining, clip_root root)
{
    const struct object *object = object_at(root);
    if (joining->forced)
        return root.prefab == joining->forced && (root.object == 0 || is_player(object));
    return root.object == 0 || (is_player(object) && object->own_animator);
}

static bool add_root(struct arena *arena, root_list *list, clip_root root, size_t most)
{
    if (list->total++ >= most)
        return true;
    clip_root *added = list_add(arena, &list->kept);
    if (added)
        *added = root;
    return added != NULL;
}

/* `found` is an object of the root's prefab, or NOT_FOUND. */
static bool find_path(struct joining *joining, clip_root root, const char *below, size_t *found)
{
    const char *above = object_at(root)->path;
    size_t size = strlen(above) + strlen(below) + 2;
    if (*above && size > joining->path.capacity) {
        joining->path.capacity = 2 * size;
        joining->path.items = arena_raw(joining->scratch, 2, size);
    }
    if (*above && !joining->path.items)
        return false;
    if (*above)
        stpcpy(stpcpy(stpcpy(joining->path.items, above), "/"), below);
    *found = text_map_get(&root.prefab->by_path, *above ? joining->path.items : below);
    return true;
}

static bool shares_picture(const struct animated_object *animated, const struct object *object)
{
    const curve *keys = &animated->channels[CHANNEL_SPRITE];
    const char *first = keys->count ? keys->items[0].value.sprite : NULL;
    return first && object->sprite.file_id && strncmp(first, object->sprite.guid, GUID_SIZE) == 0;
}

/* More matching paths win; then a picture in common; then an object that can play clips; then the original over a
 * variant of it. */
static bool consider(struct joining *joining, const struct clip_job *clip, clip_root root, choice *best)
{
    if (best->score && best->root.prefab == root.prefab && best->root.object == root.object)
        return true;
    size_t matched = 0;
    bool alike = false;
    for (size_t i = 0; i < clip->animation.objects.count; i++) {
        const struct animated_object *animated = &clip->animation.objects.items[i];
        size_t found = root.object;
        if (*animated->path && !find_path(joining, root, animated->path, &found))
            return false;
        matched += *animated->path && found != NOT_FOUND;
        alike |= found != NOT_FOUND && shares_picture(animated, &root.prefab->objects.items[found]);
    }
    size_t score = 8 * matched + 4 * alike + 2 * is_player(object_at(root)) + !object_at(root)->inherited + 1;
    if (score > best->score)
        *best = (choice){root, matched, score};
    if (score == best->score)
        name_list_add(&best->rivals, root.prefab->path);
    return true;
}

static bool offer(struct joining *joining, size_t clip_file, clip_root root)
{
    size_t index = id_table_find(&joining->clip_by_file, (int64_t)clip_file);
    return index == NOT_FOUND || consider(joining, &joining->clips[index], root, &joining->played[index]);
}

static bool each_root(struct joining *joining, bool (*visit)(struct joining *, clip_root, void *), void *context)
{
    for (size_t i = 0; i < joining->prefabs->list.count; i++) {
        clip_root root = {joining->prefabs->list.items[i], 0};
        for (; root.object < root.prefab->objects.count; root.object++)
            if (can_be_root(joining, root) && !visit(joining, root, context))
                return false;
    }
    return true;
}

static size_t controller_file(const struct joining *joining, clip_root root)
{
    const struct object *object = object_at(root);
    return object_has(object, COMPONENT_ANIMATOR)
               ? referred_file(joining->prefabs->project, &object->controller, KIND_CONTROLLER, root.prefab->path)
               : NOT_FOUND;
}

static bool want_controller(struct joining *joining, clip_root root, void *unused)
{
    (void)unused;
    return controllers_add(&joining->controllers, controller_file(joining, root));
}

static bool report_controller(const struct joining *joining, clip_root root, size_t file)
{
    reporter out = {joining->keep, &root.prefab->warnings, root.prefab->path};
    const struct object *object = object_at(root);
    if (file == NOT_FOUND && object_has(object, COMPONENT_ANIMATOR) && object->controller.file_id)
        return report(&out, "dangling-controller",
                      "no controller has the guid %s, so clips are matched to it by their paths alone; add the "
                      "controller with its .meta",
                      object->controller.guid);
    const error *failure = file == NOT_FOUND ? NULL : joining->controllers.by_file[file]->failure;
    return !failure ||
           report(&out, "unreadable-controller", "clips are matched to it by their paths alone: %s", failure->message);
}

struct listing {
    root_list *by_file;
    bool inherited; /* which roots this pass takes: the originals go first, in case there are too many */
};

static bool list_player(struct joining *joining, clip_root root, void *context)
{
    const struct listing *listing = context;
    const struct object *object = object_at(root);
    if (object->inherited != listing->inherited)
        return true;
    for (size_t i = 0; object_has(object, COMPONENT_ANIMATION) && i < object->legacy_clips.count; i++) {
        const unity_ref *clip = &object->legacy_clips.items[i];
        if (!offer(joining, referred_file(joining->prefabs->project, clip, KIND_CLIP, root.prefab->path), root))
            return false;
    }
    size_t file = controller_file(joining, root);
    return report_controller(joining, root, file) &&
           (file == NOT_FOUND || add_root(joining->scratch, &listing->by_file[file], root, MOST_ROOTS_PER_CONTROLLER));
}

static bool join_by_controllers(struct joining *joining)
{
    root_list *by_file = arena_array(joining->scratch, joining->prefabs->project->source->path_count, sizeof *by_file);
    if (!by_file || !each_root(joining, list_player, &(struct listing){by_file, false}) ||
        !each_root(joining, list_player, &(struct listing){by_file, true}))
        return false;
    for (size_t i = 0; i < joining->controllers.list.count; i++) {
        const struct controller *controller = joining->controllers.list.items[i];
        const root_list *roots = &by_file[controller->file];
        file_list clips = {0};
        if (roots->total && !controller_clips(&joining->controllers, controller, joining->scratch, &clips))
            return false;
        for (size_t k = 0; k < clips.count * roots->kept.count; k++)
            if (!offer(joining, clips.items[k / roots->kept.count], roots->kept.items[k % roots->kept.count]))
                return false;
    }
    return true;
}

/* Objects are listed depth first, so those below a root follow it. */
static bool list_paths(struct joining *joining, clip_root root, void *unused)
{
    (void)unused;
    const object_list *objects = &root.prefab->objects;
    for (size_t i = root.object + 1; i < objects->count && objects->items[i].parent >= root.object; i++) {
        size_t index = text_map_get(&joining->by_path, path_below(object_at(root)->path, objects->items[i].path));
        if (index != NOT_FOUND &&
            !add_root(joining->scratch, &joining->holders.items[index], root, MOST_ROOTS_PER_PATH))
            return false;
    }
    return true;
}

static bool index_paths(struct joining *joining)
{
    for (size_t i = 0; i < joining->count; i++) {
        const struct animation *animation = &joining->clips[i].animation;
        for (size_t k = 0; !joining->played[i].score && k < animation->objects.count; k++) {
            const char *path = animation->objects.items[k].path;
            if (text_map_get(&joining->by_path, path) == NOT_FOUND &&
                (!text_map_put(joining->scratch, &joining->by_path, path, joining->holders.count) ||
                 !list_add(joining->scratch, &joining->holders)))
                return false;
        }
    }
    return joining->holders.count == 0 || each_root(joining, list_paths, NULL);
}

static int compare_roots(const void *a, const void *b)
{
    const clip_root *left = a, *right = b;
    if (left->prefab != right->prefab)
        return left->prefab->file < right->prefab->file ? -1 : 1;
    return (left->object > right->object) - (left->object < right->object);
}

/* Considers each root that has one of the clip's paths, once. `crowded` counts the paths with more roots than are
 * listed. */
static bool fit_paths(struct joining *joining, const struct clip_job *clip, choice *best, size_t *paths,
                      size_t *crowded)
{
    root_list all = {0};
    for (size_t i = 0; i < clip->animation.objects.count; i++) {
        const char *path = clip->animation.objects.items[i].path;
        const root_list *holders = &joining->holders.items[text_map_get(&joining->by_path, path)];
        *paths += *path != '\0';
        *crowded += holders->total > holders->kept.count;
        for (size_t k = 0; k < holders->kept.count; k++)
            if (!add_root(joining->scratch, &all, holders->kept.items[k], SIZE_MAX))
                return false;
    }
    if (!sort_stable(joining->scratch, all.kept.items, all.total, sizeof(clip_root), compare_roots))
        return false;
    for (size_t i = 0; i < all.total; i++)
        if ((i == 0 || compare_roots(&all.kept.items[i - 1], &all.kept.items[i])) &&
            !consider(joining, clip, all.kept.items[i], best))
            return false;
    return true;
}

static bool first_player(struct joining *joining, clip_root root, void *context)
{
    (void)joining;
    clip_root *chosen = context;
    if (!chosen->prefab || (!is_player(object_at(*chosen)) && is_player(object_at(root))))
        *chosen = root;
    return true;
}

static bool join_by_paths(struct joining *joining, struct clip_job *clip, clip_root fallback)
{
    reporter out = {joining->keep, &clip->result->asset.warnings, clip->result->asset.source};
    choice best = {0};
    size_t paths = 0, crowded = 0;
    if (!fit_paths(joining, clip, &best, &paths, &crowded))
        return false;
    if (joining->forced) {
        clip->root = best.score ? best.root : fallback;
        return best.score || paths == 0 ||
               report(&out, "rig-mismatch", "%s has none of its paths; name the prefab that it animates",
                      joining->forced->path);
    }
    bool fits = best.score && 2 * best.matched >= paths;
    bool unseen_rivals = best.matched <= crowded;
    if (fits && best.rivals.count == 1 && !unseen_rivals)
        clip->root = best.root;
    if (clip->root.prefab || paths == 0)
        return true;
    if (fits)
        return report(&out, "ambiguous-rig",
                      "no controller plays it, and its paths fit %s%s equally; add the controller, or choose the "
                      "clip's rig yourself",
                      name_list_text(&best.rivals), unseen_rivals ? " and perhaps others" : "");
    clip->result->asset.rig_damage = joining->damage;
    return report(&out, "no-rig",
                  "no controller plays it, and no prefab has half of its paths%s%s; add the character's prefab, or "
                  "choose the clip's rig yourself%s%s",
                  best.score ? ", the nearest being " : "", name_list_text(&best.rivals),
                  joining->unread ? ". This one could not be read: " : "",
                  joining->unread ? joining->unread->message : "");
}

static bool join_all(void *context, size_t index, const struct lane *lane, error *err)
{
    struct joining *joining = context;
    clip_root fallback = {0};
    joining->keep = lane->keep;
    joining->scratch = lane->scratch;
    joining->played = arena_array(lane->scratch, joining->count, sizeof(choice));
    bool sound = joining->played != NULL;
    for (size_t i = index; sound && i < joining->count; i++)
        sound = joining->clips[i].result->failure ||
                id_table_add(lane->scratch, &joining->clip_by_file, (int64_t)joining->clips[i].file, i);
    sound = sound && id_table_sort(lane->scratch, &joining->clip_by_file) && join_by_controllers(joining) &&
            index_paths(joining) && (!joining->forced || each_root(joining, first_player, &fallback));
    for (size_t i = index; sound && i < joining->count; i++) {
        joining->clips[i].root = joining->played[i].root;
        if (!joining->played[i].score && !joining->clips[i].result->failure)
            sound = join_by_paths(joining, &joining->clips[i], fallback);
    }
    return sound || fail_memory(err);
}

bool join_clips(struct prefab_set *prefabs, struct prefab *forced, struct clip_job *clips, size_t count, error *err)
{
    struct unity_project *project = prefabs->project;
    struct joining joining = {prefabs, forced, {.project = project}, clips, count};
    if (count == 0)
        return true;
    for (size_t i = 0; !joining.damage && i < prefabs->list.count; i++) {
        const struct prefab *prefab = prefabs->list.items[i];
        joining.damage = prefab->damage;
        joining.unread = prefab->damage ? prefab->damage : joining.unread ? joining.unread : prefab->failure;
    }
    return (prefabs->list.count == 0 || project_index(project, KIND_CLIP | KIND_CONTROLLER, err)) &&
           (each_root(&joining, want_controller, NULL) || fail_memory(err)) &&
           controllers_load(&joining.controllers, err) && project_spread(project, 1, join_all, &joining, err);
}
