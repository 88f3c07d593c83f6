/* Flip-book formats: Aseprite files, Aseprite and TexturePacker JSON, and folders of numbered PNGs.
 *
 * A reader appends one asset for each clip, or none if it fails. Clips are finished and have no rig. No reader decodes
 * pixels: a sprite's `image` is a key for sheet_image. The picture that a key names may be missing or unreadable, which
 * matters only to whoever wants its pixels. An error names the cause and the cure; the caller adds the file. */
#pragma once

#include "formats/asset.h"
#include "formats/source.h"
#include "model/image.h"

typedef enum {
    SHEET_READ,
    SHEET_BROKEN, /* it is a sheet, and `err` says what is wrong with it */
    SHEET_OTHER,  /* it is some other kind of file; `err` says so, for a user who named it */
} sheet_outcome;

/* A .json file: Aseprite's or TexturePacker's, told apart by content. */
sheet_outcome read_json_sheet(struct arena *arena, const struct source *source, const char *path,
                              const sheet_options *options, asset_list *assets, error *err);
/* A .aseprite or .ase file. */
sheet_outcome read_aseprite_file(struct arena *arena, const struct source *source, const char *path,
                                 const sheet_options *options, asset_list *assets, error *err);
/* The numbered PNGs directly in `folder`, which has no final '/' and is "" for the top of the source. One series is
 * one clip called `name`; of several, each is tagged with what its files are called. */
sheet_outcome read_png_folder(struct arena *arena, const struct source *source, const char *folder, const char *name,
                              const sheet_options *options, asset_list *assets, error *err);

/* True for a key that stands for frames of an Aseprite file. Any other key is the path of a PNG or JPEG. */
bool is_aseprite_key(const char *key);
/* The path of the file that holds a key's pixels; NULL only when out of memory. */
const char *sheet_image_path(struct arena *arena, const char *key);
/* The pixels of either kind of key, which alone stay in `arena`. Here the error does name the file. */
struct image *sheet_image(struct arena *arena, const struct source *source, const char *key, error *err);
