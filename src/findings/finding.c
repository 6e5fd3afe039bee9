#include "findings/finding.h"

FileLocation file_location(Sources *sources, Place place) {
    const Source *source = sources_at(sources, place);
    return (FileLocation){.file = source ? source->path : NULL,
                          .at = sources_locate(sources, place)};
}

Finding finding_from_diag(const Diag *diag, Sources *sources, Text *path) {
    path->length = 0;
    Finding finding = {.code = diag->code,
                       .severity = diag->severity,
                       .code_name = diag_code_name(diag),
                       .message = diag->message,
                       .hint = diag->hint,
                       .path = diag_add_path(diag, path) ? text_string(path) : NULL,
                       .tick = NONE};
    if (sources) {
        finding.location = file_location(sources, diag->place);
        finding.related = file_location(sources, diag->related);
    }
    return finding;
}
