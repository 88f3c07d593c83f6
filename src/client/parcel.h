/* The upload for one project: the files that a user named, and what they refer to. */
#pragma once

#include "ops/scan/survey.h"

typedef struct {
    const char *prefix; /* put before every path, with a final '/', or "" */
    const scan_options *files;
} parcel_options;

struct parcel {
    bytes archive; /* empty when the project has no animation among its paths */
    size_t file_count;
    const char *rig;        /* its path in the archive, or NULL */
    const error **failures; /* for each of the project's paths: why it is not sent, or NULL */
    bool *other;            /* for each: its failure is only that it is no animation */
};

bool parcel_pack(struct arena *arena, const struct survey_project *project, const parcel_options *options,
                 struct parcel *parcel, error *err);
