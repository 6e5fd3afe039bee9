// bench-lines FILE
//
// Parses each line of a file with cJSON, and does nothing else. Prints the seconds that the parsing
// took, without the reading.
#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/os.h"

int main(int argument_count, char **arguments) {
    FILE *file = argument_count == 2 ? fopen(arguments[1], "r") : NULL;
    if (!file) {
        fputs("usage: bench-lines FILE\n", stderr);
        return EXIT_FAILURE;
    }
    char *line = NULL;
    size_t capacity = 0;
    double seconds = 0;
    bool parses = true;
    for (ssize_t length = 0; parses && (length = getline(&line, &capacity, file)) > 0;) {
        double start = os_seconds();
        cJSON *value = cJSON_ParseWithLength(line, (size_t)length);
        seconds += os_seconds() - start;
        parses = value != NULL;
        cJSON_Delete(value);
    }
    free(line);
    printf("%g\n", seconds);
    return fclose(file) == 0 && parses ? EXIT_SUCCESS : EXIT_FAILURE;
}
