#include "formats/unity/roles.h"

#include "base/text.h"
#include "formats/unity/anatomy.h"
#include "solve/world.h"

#define LOWEST_FRACTION 0.15 /* of the skeleton's height: an unnamed limb that ends there is a leg */

/* What is known of one part. A bone is any part but a helper, a picture, or something that an anchor carries. */
typedef struct {
    body_part body;
    bool is_bone, is_picture;
    bool looks_like_bone; /* it shows a sprite, has a picture child, or is called a bone */
    bool sprite_below, limb_below, has_role_child;
    size_t children, bone_children, ends_below;
    size_t named_pictures, plain_pictures; /* children that might be its picture */
} fact;

struct guess {
    const struct object *objects;
    struct part *parts;
    fact *facts;
    size_t count, trunk;
};

static bool is_limb(body_part body)
{
    return body == BODY_SHOULDER || body == BODY_ARM || body == BODY_LEG;
}

static bool is_end(body_part body)
{
    return body == BODY_HAND || body == BODY_FOOT || body == BODY_HEAD;
}

static bool shows_sprite(const struct guess *guess, size_t part)
{
    return object_has(&guess->objects[part], COMPONENT_RENDERER);
}

static bool is_offset(const struct guess *guess, size_t part)
{
    return hypot(guess->parts[part].rest.x, guess->parts[part].rest.y) > 1e-4;
}

static bool is_machinery(const struct object *object)
{
    return object->ik_target || object_has(object, COMPONENT_SKIN) ||
           (object_has(object, COMPONENT_IK_SOLVER) && !object->ik_effector);
}

static void read_names(struct guess *guess)
{
    for (size_t i = guess->count; i-- > 1;) {
        const struct object *object = &guess->objects[i];
        fact *own = &guess->facts[i], *parent = &guess->facts[object->parent];
        name_meaning meaning = meaning_of_name(object->name);
        own->body = meaning.part == BODY_HELPER && object->ik_effector ? BODY_UNKNOWN : meaning.part;
        own->body = is_machinery(object) ? BODY_HELPER : own->body;
        own->body = own->body == BODY_HEAD && own->limb_below ? BODY_TORSO : own->body;
        own->looks_like_bone = meaning.says_bone || shows_sprite(guess, i);
        own->is_picture = shows_sprite(guess, i) && own->children == 0 && own->body != BODY_HELPER &&
                          !object->ik_effector && object->parent != 0 && !shows_sprite(guess, object->parent);
        parent->children++;
        parent->sprite_below |= own->sprite_below || own->looks_like_bone || object->ik_effector;
        parent->limb_below |= own->limb_below || is_limb(own->body) || own->body == BODY_FOOT;
        parent->named_pictures += own->is_picture && own->body;
        parent->plain_pictures += own->is_picture && !own->body;
    }
}

static bool shares_name(const char *a, const char *b)
{
    return text_starts_with(a, b) || text_starts_with(b, a) || text_ends_with(a, b) || text_ends_with(b, a);
}

/* A leaf that shows a sprite under a part that shows none is that part's picture, unless it is named as the next
 * bone. A bone without a telling name takes its picture's. */
static void find_pictures(struct guess *guess)
{
    for (size_t i = 1; i < guess->count; i++) {
        size_t above = guess->parts[i].parent;
        fact *own = &guess->facts[i], *parent = &guess->facts[above];
        bool is_only = parent->named_pictures == 1 && parent->plain_pictures == 0;
        if (own->is_picture && own->body && !parent->body && is_only)
            parent->body = own->body;
        else if (own->is_picture && own->body)
            own->is_picture = own->body == parent->body &&
                              (is_only || shares_name(guess->objects[i].name, guess->objects[above].name));
        parent->looks_like_bone |= own->is_picture;
    }
}

static void find_bones(struct guess *guess)
{
    guess->facts[0].is_bone = true;
    for (size_t i = 1; i < guess->count; i++) {
        size_t above = guess->parts[i].parent;
        fact *own = &guess->facts[i], *parent = &guess->facts[above];
        /* A helper may be a mere container of the body. A folder of IK targets holds no pictures. */
        bool passes_on = parent->is_bone
                             ? !is_end(parent->body)
                             : parent->body == BODY_HELPER && parent->sprite_below && !guess->objects[above].ik_target;
        own->is_bone = passes_on && !own->is_picture && own->body != BODY_HELPER;
        parent->bone_children += own->is_bone;
    }
}

static role role_of(body_part body)
{
    return is_limb(body) ? ROLE_LIMB : is_end(body) ? ROLE_ANCHOR : body == BODY_SPINE ? ROLE_SPINE : ROLE_PLAIN;
}

/* An unnamed bone goes on with the limb or tail that it hangs from. */
static void assign_by_name(struct guess *guess)
{
    for (size_t i = 1; i < guess->count; i++) {
        size_t above = guess->parts[i].parent;
        fact *own = &guess->facts[i];
        const fact *parent = &guess->facts[above];
        if (!own->is_bone)
            continue;
        bool is_only = parent->bone_children == 1;
        if (!own->body && is_only && is_offset(guess, i) && (is_limb(parent->body) || parent->body == BODY_SPINE))
            own->body = parent->body;
        guess->parts[i].role = role_of(own->body);
        /* "ArmPivot/Arm/..": the sprite must not turn about its own centre. */
        guess->parts[i].fixed = is_only && own->body == parent->body && own->children && shows_sprite(guess, i) &&
                                !parent->looks_like_bone && !is_end(own->body) && guess->parts[i].role;
    }
}

static bool is_unnamed_link(const struct guess *guess, size_t part)
{
    const fact *own = &guess->facts[part];
    return part != 0 && own->is_bone && !own->body && own->looks_like_bone && own->bone_children == 1 &&
           guess->parts[part].role == ROLE_PLAIN;
}

/* Gives `link` as the role of up to `most` unnamed ancestors, and says how many there are. */
static size_t claim_ancestors(struct guess *guess, size_t part, size_t most, role link)
{
    size_t count = 0;
    for (; count < most && is_offset(guess, part) && is_unnamed_link(guess, guess->parts[part].parent); count++) {
        part = guess->parts[part].parent;
        guess->parts[part].role = link;
    }
    return count;
}

/* An IK solver's effector is the end of a chain, whatever it is called. */
static void assign_by_ik(struct guess *guess, size_t end)
{
    size_t chain = guess->objects[end].ik_chain ? guess->objects[end].ik_chain : 2, found = 0;
    for (size_t part = guess->parts[end].parent; found < chain && part != 0; part = guess->parts[part].parent) {
        if (guess->parts[part].role != ROLE_LIMB && guess->parts[part].role != ROLE_SPINE)
            guess->parts[part].role = chain > 3 ? ROLE_SPINE : ROLE_LIMB;
        guess->facts[end].body = guess->facts[end].body ? guess->facts[end].body : guess->facts[part].body;
        found++;
    }
    guess->parts[end].role = ROLE_ANCHOR;
    guess->parts[end].has_chain = found > 0;
    guess->parts[end].chain = found;
}

static void assign_by_shape(struct guess *guess, size_t end)
{
    const fact *own = &guess->facts[end];
    if (is_end(own->body))
        claim_ancestors(guess, end, 2, own->body == BODY_HEAD ? ROLE_SPINE : ROLE_LIMB);
    if (own->body || own->bone_children)
        return;
    size_t links = claim_ancestors(guess, end, SIZE_MAX, ROLE_PLAIN);
    bool hangs_from_body = links == 1 && own->looks_like_bone && guess->parts[guess->parts[end].parent].parent != 0;
    if (links < 2 && !hangs_from_body)
        return;
    claim_ancestors(guess, end, links, links > 3 ? ROLE_SPINE : ROLE_LIMB);
    guess->parts[end].role = ROLE_ANCHOR;
}

static bool is_link(role which)
{
    return which == ROLE_LIMB || which == ROLE_SPINE;
}

/* The last link of a chain is its handle. */
static void end_chains(struct guess *guess)
{
    for (size_t i = guess->count; i-- > 1;) {
        struct part *part = &guess->parts[i];
        fact *own = &guess->facts[i], *parent = &guess->facts[part->parent];
        if (is_link(part->role) && !own->has_role_child && guess->parts[part->parent].role == part->role &&
            !part->fixed)
            part->role = ROLE_ANCHOR;
        parent->has_role_child |= part->role != ROLE_PLAIN || own->has_role_child;
        parent->ends_below += own->ends_below + (part->role != ROLE_PLAIN && !own->has_role_child);
    }
}

/* It carries the most; then it has a trunk's name, the hips' at best. Among unnamed ones, the last is the deepest. */
static void choose_trunk(struct guess *guess)
{
    size_t best = 0;
    for (size_t i = 1; i < guess->count; i++) {
        const fact *own = &guess->facts[i];
        bool named = own->body == BODY_HIPS || own->body == BODY_TORSO;
        bool branches = own->ends_below >= 2 && (!own->body || own->body == BODY_SPINE);
        if (!own->is_bone || guess->parts[i].role == ROLE_ANCHOR || (!named && !branches))
            continue;
        size_t score = 4 * own->ends_below + (own->body == BODY_HIPS ? 3 : named ? 2 : 1);
        if (score > best || (score == best && !own->body)) {
            best = score;
            guess->trunk = i;
        }
    }
    if (guess->trunk == NO_PART && guess->facts[0].ends_below >= 2 && shows_sprite(guess, 0))
        guess->trunk = 0;
    if (guess->trunk != NO_PART)
        guess->parts[guess->trunk].role = ROLE_TRUNK;
}

static size_t run_above(const struct guess *guess, size_t part, size_t *top)
{
    size_t length = 0;
    role link = guess->parts[guess->parts[part].parent].role;
    for (*top = part; is_link(link) && guess->parts[guess->parts[*top].parent].role == link; length++)
        *top = guess->parts[*top].parent;
    return length;
}

static void settle_part(struct guess *guess, size_t index)
{
    struct part *part = &guess->parts[index];
    const fact *own = &guess->facts[index];
    role above = guess->parts[part->parent].role;
    bool is_torso = own->body == BODY_TORSO || own->body == BODY_HIPS;
    if (own->is_bone && is_torso && !part->role && own->has_role_child && (above == ROLE_TRUNK || above == ROLE_SPINE))
        part->role = ROLE_SPINE;
    if (part->role != ROLE_ANCHOR)
        return;
    size_t top, length = run_above(guess, index, &top);
    /* With no neck to bend, a head can only nod. */
    if (own->body == BODY_HEAD && length == 0)
        part->role = ROLE_LIMB;
    if (length == 3 && guess->facts[top].body == BODY_SHOULDER && !part->has_chain &&
        guess->facts[guess->parts[part->parent].parent].body != BODY_SHOULDER) {
        part->has_chain = true;
        part->chain = 2;
    }
    part->has_chain &= part->chain != length;
    part->chain = part->has_chain ? part->chain : 0;
    /* A leg's last bone starts at the knee, so only its tip can stand on the ground. */
    bool is_tip = guess->objects[index].ik_effector || !own->looks_like_bone || length >= 2;
    part->pinned = own->body == BODY_FOOT || (own->body == BODY_LEG && is_tip);
}

static bool pin_lowest_limbs(struct guess *guess, struct arena *scratch, const struct rig *rig)
{
    affine *world = arena_raw(scratch, guess->count, sizeof *world);
    if (!world)
        return false;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < guess->count; i++) {
        world[i] = affine_mul(i ? world[guess->parts[i].parent] : AFFINE_IDENTITY, affine_of(&guess->parts[i].rest));
        if (guess->parts[i].pinned)
            return true;
        low = guess->parts[i].role ? fmin(low, world[i].ty) : low;
        high = guess->parts[i].role ? fmax(high, world[i].ty) : high;
    }
    for (size_t i = 1; rig->trunk != NO_PART && i < guess->count; i++)
        guess->parts[i].pinned = guess->parts[i].role == ROLE_ANCHOR && !guess->facts[i].body &&
                                 guess->parts[guess->parts[i].parent].role == ROLE_LIMB &&
                                 world[i].ty < fmin(world[rig->trunk].ty, low + (high - low) * LOWEST_FRACTION);
    return true;
}

static bool report_roles(const reporter *out, const struct guess *guess)
{
    name_list by_role[ROLE_ANCHOR + 1] = {0}, pinned = {0};
    for (size_t i = 0; i < guess->count; i++) {
        if (guess->parts[i].role)
            name_list_add(&by_role[guess->parts[i].role], last_name(guess->parts[i].path));
        if (guess->parts[i].pinned)
            name_list_add(&pinned, last_name(guess->parts[i].path));
    }
    const char *said = "";
    for (role which = ROLE_TRUNK; said && which <= ROLE_ANCHOR; which++)
        if (by_role[which].count)
            said = arena_format(out->arena, "%s%s: %s; ", said, role_names[which], name_list_text(&by_role[which]));
    return said && (!*said || report(out, "guessed-roles",
                                     "roles were guessed from names and shape (%spinned: %s); correct any in the rig",
                                     said, pinned.count ? name_list_text(&pinned) : "none"));
}

bool guess_roles(const reporter *out, struct arena *scratch, const struct object *objects, struct rig *rig)
{
    size_t count = rig->parts.count;
    struct guess guess = {objects, rig->parts.items, arena_array(scratch, count, sizeof(fact)), count, NO_PART};
    if (!guess.facts)
        return false;
    read_names(&guess);
    find_pictures(&guess);
    find_bones(&guess);
    assign_by_name(&guess);
    for (size_t i = 1; i < count; i++)
        if (objects[i].ik_effector && guess.facts[i].is_bone)
            assign_by_ik(&guess, i);
    for (size_t i = 1; i < count; i++)
        if (!objects[i].ik_effector && guess.facts[i].is_bone)
            assign_by_shape(&guess, i);
    end_chains(&guess);
    choose_trunk(&guess);
    rig->trunk = guess.trunk;
    for (size_t i = 1; i < count; i++)
        settle_part(&guess, i);
    return pin_lowest_limbs(&guess, scratch, rig) && report_roles(out, &guess);
}
