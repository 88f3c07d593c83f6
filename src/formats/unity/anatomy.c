#include "formats/unity/anatomy.h"

#include "base/text.h"

#include <stdio.h>

#define WORD_ROOM 24

/* Each list starts and ends with a space. */
static const char *const vocabulary[] = {
    [BODY_HIPS] = " hips hip pelvis ",
    [BODY_TORSO] = " body torso trunk chest belly abdomen waist thorax ",
    [BODY_SPINE] = " spine neck tail tentacle antenna ",
    [BODY_SHOULDER] = " shoulder clavicle collar ",
    [BODY_ARM] = " arm elbow bicep biceps wing ",
    [BODY_LEG] = " leg thigh knee shin calf stilt ",
    [BODY_HAND] = " hand wrist palm fist glove claw ",
    [BODY_FOOT] = " foot ankle heel hoof paw shoe boot ",
    [BODY_HEAD] = " head skull ",
    [BODY_HELPER] =
        (" ik iks target targets solver solvers effector pole hint ctrl control controls handle check checker "
         "detector sensor collider hitbox hurtbox trigger particle particles audio sound shadow light "),
};
static const char sides[] = " l r left right ";
static const char bone_words[] = " bone joint ";
/* For names that are written as one word: "leftforearm", "handl". */
static const char *const prefixes[] = {"left", "right", "upper", "lower", "front", "back",
                                       "fore", "hind",  "up",    "l",     "r"};
static const char *const suffixes[] = {"left", "right", "upper", "lower", "front", "back", "bone", "l", "r"};

static bool is_among(const char *words, bytes word)
{
    char spaced[WORD_ROOM + 3];
    snprintf(spaced, sizeof spaced, " %.*s ", (int)word.size, word.data);
    return strstr(words, spaced) != NULL;
}

static body_part look_up(bytes word)
{
    for (body_part part = BODY_HIPS; part <= BODY_HELPER; part++)
        if (is_among(vocabulary[part], word))
            return part;
    return BODY_UNKNOWN;
}

static body_part part_of_word(bytes word)
{
    body_part part = look_up(word);
    for (size_t i = 0; !part && i < COUNT(suffixes); i++) {
        size_t size = strlen(suffixes[i]);
        if (word.size > size && memcmp(word.data + word.size - size, suffixes[i], size) == 0)
            part = look_up((bytes){word.data, word.size - size});
    }
    for (size_t i = 0; !part && i < COUNT(prefixes); i++) {
        size_t size = strlen(prefixes[i]);
        if (word.size > size && memcmp(word.data, prefixes[i], size) == 0)
            part = part_of_word((bytes){word.data + size, word.size - size});
    }
    return part;
}

static bool is_upper(char character)
{
    return character >= 'A' && character <= 'Z';
}

static bool is_lower(char character)
{
    return character >= 'a' && character <= 'z';
}

/* Copies the word that starts at `*name`, in lower case, and moves past it. "IKTarget" is "ik" and "target". */
static bytes take_word(const char **name, char word[WORD_ROOM])
{
    size_t size = 0;
    for (const char *start = *name; is_upper(**name) || is_lower(**name); ++*name) {
        if (*name > start && is_upper(**name) && (is_lower((*name)[-1]) || is_lower((*name)[1])))
            break;
        if (size < WORD_ROOM)
            word[size++] = (char)(**name | 0x20);
    }
    *name += size == 0;
    return (bytes){word, size};
}

name_meaning meaning_of_name(const char *name)
{
    name_meaning meaning = {0};
    bool has_side = false;
    while (*name) {
        char room[WORD_ROOM] = "";
        bytes word = take_word(&name, room);
        if (word.size == 0)
            continue;
        body_part part = part_of_word(word);
        meaning.part = part && meaning.part != BODY_HELPER ? part : meaning.part;
        meaning.says_bone |= is_among(bone_words, word);
        has_side |= is_among(sides, word);
    }
    /* "L_hip" starts a leg. */
    meaning.part = meaning.part == BODY_HIPS && has_side ? BODY_LEG : meaning.part;
    return meaning;
}
