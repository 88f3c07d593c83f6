/* One thread that runs libyaml's event parser over each file named on stdin, and does nothing else. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <yaml.h>

static bool parse(FILE *file)
{
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_file(&parser, file);
    bool ended = false;
    for (yaml_event_t event; !ended && yaml_parser_parse(&parser, &event); yaml_event_delete(&event))
        ended = event.type == YAML_STREAM_END_EVENT;
    yaml_parser_delete(&parser);
    return ended;
}

int main(void)
{
    char path[4096];
    while (fgets(path, sizeof path, stdin)) {
        path[strcspn(path, "\n")] = '\0';
        FILE *file = fopen(path, "rb");
        bool parsed = file && parse(file);
        if (file)
            fclose(file);
        if (!parsed) {
            fprintf(stderr, "cannot parse %s\n", path);
            return 1;
        }
    }
    return 0;
}
