// Opening a blob or a section: checks the header and the directory, and then each part by its kind.
#include "verify.h"

static bool is_kind(const bake_part *part, const char *kind) {
    return memcmp(part->kind, kind, sizeof part->kind) == 0;
}

static const bake_part *directory(const bake_blob_header *header) {
    return BLOB_AT(bake_part, header, sizeof *header);
}

static bake_blob_status refuse(bake_blob_error *error, bake_blob_status status, uint64_t offset,
                               const char *message) {
    error->message = message;
    error->offset = offset;
    return status;
}

static bake_blob_status check_header(const void *data, size_t size, bake_blob_error *error) {
    const size_t magic_size = sizeof BLOB_MAGIC - 1;
    if (size == 0 || memcmp(data, BLOB_MAGIC, size < magic_size ? size : magic_size) != 0) {
        bool converted = size >= 5 && memcmp(data, BLOB_MAGIC, 5) == 0;
        return refuse(error, BAKE_BLOB_NOT_A_BLOB, 0,
                      converted ? "its line ends were converted, as if it were text"
                                : "it does not start as a blob does");
    }
    if ((uintptr_t)data % 8 != 0) {
        return refuse(error, BAKE_BLOB_MISALIGNED, 0, "its memory is not aligned to 8 bytes");
    }
    if (size < sizeof(bake_blob_header)) {
        return refuse(error, BAKE_BLOB_TRUNCATED, size, "it ends inside the header");
    }
    const bake_blob_header *header = BLOB_AT(bake_blob_header, data, 0);
    if (header->version > BAKE_BLOB_VERSION) {
        return refuse(error, BAKE_BLOB_TOO_NEW, offsetof(bake_blob_header, version),
                      "its format version is newer than this reader");
    }
    uint64_t end = blob_directory_size(header->part_count);
    if (end > size) {
        return refuse(error, BAKE_BLOB_TRUNCATED, size, "it ends inside the directory");
    }
    uint64_t covered = end - sizeof(uint64_t);
    if (*BLOB_AT(uint64_t, data, covered) != blob_checksum(data, covered)) {
        return refuse(error, BAKE_BLOB_DAMAGED, 0,
                      "the checksum of the header and directory does not match");
    }
    if (header->version == 0 || header->part_count < 2 || !(header->pose_tolerance >= 0)) {
        return refuse(error, BAKE_BLOB_DAMAGED, 0, "the header has an impossible value");
    }
    return BAKE_BLOB_OK;
}

// Parts lie end to end, so that the checksums cover every byte. The types come first, and the
// sections' entries follow one another.
static bake_blob_status check_directory(const bake_blob_header *header, bake_blob_error *error) {
    const bake_part *parts = directory(header);
    const bake_part *last_section = NULL;
    uint64_t end = blob_directory_size(header->part_count);
    uint64_t entity_count = 0;
    for (uint32_t i = 0; i < header->part_count; i++) {
        const bake_part *part = &parts[i];
        uint64_t at = sizeof *header + (uint64_t)i * sizeof *part;
        if (part->offset != end || part->size == 0 || part->size % BLOB_ALIGNMENT != 0 ||
            end > header->file_size || part->size > header->file_size - end) {
            return refuse(error, BAKE_BLOB_DAMAGED, at,
                          "a part is not where the one before it ends");
        }
        end += part->size;
        if (is_kind(part, PART_TYPES) != (i == 0) || (i == 0 && end != header->head_size)) {
            return refuse(error, BAKE_BLOB_DAMAGED, at, "the types are not the first part");
        }
        if (is_kind(part, PART_SECTION)) {
            bool follows = last_section ? last_section == part - 1 &&
                                              part->section_id > last_section->section_id
                                        : part->section_id == 0;
            if (!follows || part->first_entity != entity_count) {
                return refuse(error, BAKE_BLOB_DAMAGED, at, "the sections are out of order");
            }
            entity_count += part->entity_count;
            last_section = part;
        } else if (i > 0 && !is_kind(part, PART_NAMES) && !(part->flags & PART_SKIPPABLE)) {
            return refuse(error, BAKE_BLOB_TOO_NEW, at,
                          "it needs a part that is newer than this reader");
        }
    }
    if (!last_section || end != header->file_size || entity_count != header->entity_count ||
        entity_count == BAKE_NONE) {
        return refuse(error, BAKE_BLOB_DAMAGED, 0,
                      "the parts do not add up to what the header says");
    }
    return BAKE_BLOB_OK;
}

// How many parts to open. A head has the types, and the assets if those come next and are there.
static uint32_t count_loaded_parts(const bake_blob_header *header, size_t size, bool whole) {
    const bake_part *second = &directory(header)[1];
    return whole ? header->part_count
           : is_kind(second, PART_ASSETS) && second->offset + second->size <= size ? 2
                                                                                   : 1;
}

static void locate_parts(bake_blob *blob, const void *data, uint32_t parts_loaded, bool whole) {
    memset(blob, 0, sizeof *blob);
    blob->header = BLOB_AT(bake_blob_header, data, 0);
    blob->whole = whole;
    const bake_part *parts = directory(blob->header);
    for (uint32_t i = 0; i < blob->header->part_count; i++) {
        if (is_kind(&parts[i], PART_SECTION)) {
            if (blob->section_count == 0) {
                blob->section_parts = &parts[i];
            }
            blob->section_count++;
        } else if (whole && is_kind(&parts[i], PART_NAMES)) {
            blob->names = BLOB_AT(char, data, parts[i].offset);
        } else if (i < parts_loaded && is_kind(&parts[i], PART_ASSETS)) {
            blob->reserved[BLOB_ASSETS_SLOT] = BLOB_AT(char, data, parts[i].offset);
        }
    }
    blob->types = BLOB_AT(char, data, parts[0].offset);
    blob->type_count = (uint32_t)BLOB_AT(TypesPart, blob->types, 0)->types.count;
}

void blob_adopt(bake_blob *blob, const void *data) {
    locate_parts(blob, data, BLOB_AT(bake_blob_header, data, 0)->part_count, true);
}

static bool check_part(const bake_blob *blob, const bake_part *part, const void *data,
                       bake_blob_error *error) {
    PartVerifier verifier = {blob, (const char *)data, part->offset, part->size, error};
    if (!verify_that(&verifier, blob_checksum(data, part->size) == part->checksum, data,
                     "the checksum of the part that starts here does not match")) {
        return false;
    }
    if (is_kind(part, PART_SECTION)) {
        return blob_verify_section(&verifier, part) && blob_verify_values(&verifier);
    }
    if (is_kind(part, PART_TYPES)) {
        return blob_verify_types(&verifier);
    }
    if (is_kind(part, PART_ASSETS)) {
        return blob_verify_assets(&verifier);
    }
    return !is_kind(part, PART_NAMES) || blob_verify_names(&verifier);
}

static bake_blob_status open_parts(bake_blob *blob, const void *data, size_t size, bool whole,
                                   bake_blob_error *error) {
    bake_blob_error ignored_error;
    error = error ? error : &ignored_error;
    memset(blob, 0, sizeof *blob);
    bake_blob_status status = check_header(data, size, error);
    if (status != BAKE_BLOB_OK) {
        return status;
    }
    const bake_blob_header *header = BLOB_AT(bake_blob_header, data, 0);
    status = check_directory(header, error);
    if (status != BAKE_BLOB_OK) {
        return status;
    }
    if (size < (whole ? header->file_size : header->head_size)) {
        return refuse(error, BAKE_BLOB_TRUNCATED, size, "it is shorter than its header says");
    }
    if (whole && size > header->file_size) {
        return refuse(error, BAKE_BLOB_DAMAGED, header->file_size,
                      "it is longer than its header says");
    }
    bake_blob opened;
    uint32_t parts_loaded = count_loaded_parts(header, size, whole);
    locate_parts(&opened, data, parts_loaded, whole);
    for (uint32_t i = 0; i < parts_loaded; i++) {
        const bake_part *part = &directory(header)[i];
        if (!check_part(&opened, part, BLOB_AT(char, data, part->offset), error)) {
            return BAKE_BLOB_DAMAGED;
        }
    }
    *blob = opened;
    return BAKE_BLOB_OK;
}

bake_blob_status bake_blob_open(bake_blob *blob, const void *data, size_t size,
                                bake_blob_error *error) {
    return open_parts(blob, data, size, true, error);
}

bake_blob_status bake_blob_open_head(bake_blob *blob, const void *data, size_t size,
                                     bake_blob_error *error) {
    return open_parts(blob, data, size, false, error);
}

uint32_t bake_blob_edition(const bake_blob *blob) {
    uint32_t edition = blob->header->flags >> BLOB_EDITION_SHIFT & UINT8_MAX;
    return edition ? edition : 1;
}

const bake_part *bake_blob_find_part(const bake_blob *blob, const char *kind, uint32_t index,
                                     const void **data) {
    const bake_part *parts = directory(blob->header);
    const bake_part *found = NULL;
    if (strlen(kind) == sizeof parts->kind) {
        uint32_t matches = 0;
        for (uint32_t i = 0; !found && i < blob->header->part_count; i++) {
            if (is_kind(&parts[i], kind) && matches++ == index) {
                found = &parts[i];
            }
        }
    }
    if (data) {
        *data = found && blob->whole ? BLOB_AT(char, blob->header, found->offset) : NULL;
    }
    return found;
}

bake_blob_status bake_section_open(const bake_section **section, const bake_blob *blob,
                                   uint32_t index, const void *data, size_t size,
                                   bake_blob_error *error) {
    bake_blob_error ignored_error;
    error = error ? error : &ignored_error;
    *section = NULL;
    const bake_part *part = bake_blob_section_part(blob, index);
    if (!part) {
        return refuse(error, BAKE_BLOB_NOT_A_BLOB, 0, "the blob has no section at that index");
    }
    if ((uintptr_t)data % 8 != 0) {
        return refuse(error, BAKE_BLOB_MISALIGNED, part->offset,
                      "the section's memory is not aligned to 8 bytes");
    }
    if (size < part->size) {
        return refuse(error, BAKE_BLOB_TRUNCATED, part->offset + size, "the section is cut short");
    }
    if (!check_part(blob, part, data, error)) {
        return BAKE_BLOB_DAMAGED;
    }
    *section = BLOB_AT(bake_section, data, 0);
    return BAKE_BLOB_OK;
}
